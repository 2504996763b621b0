import csv
import random

import pytest

from aulari import InputError
from aulari.corpus.files import read_corpus
from aulari.curation.selection import parse_amount, select_corpus

LANGUAGES = "en", "es"
FOODS = "onion cebolla,carrot zanahoria,apple manzana,pear pera,lettuce lechuga,orange naranja"
STEPS = "Peel Pela,Chop Pica,Fry Fríe,Boil Hierve,Wash Lava"


def recipes():
    foods, steps = ([pair.split() for pair in words.split(",")] for words in (FOODS, STEPS))
    pairs = [
        (f"{step[0]} the {one[0]} and the {other[0]}.", f"{step[1]} la {one[1]} y la {other[1]}.")
        for step in steps
        for one in foods
        for other in foods
    ]
    return random.Random(1).sample(pairs, len(pairs))


def saved(path, pairs):
    path.write_text("".join(f"{a}\t{b}\n" for a, b in [LANGUAGES, *pairs]), "utf-8")
    return path


@pytest.fixture
def select(tmp_path, course):
    """Selects from the bundled corpus with 120 recipes in it."""
    pool = [*zip(*course, strict=True), *recipes()[60:]]
    corpus = saved(tmp_path / "pool.tsv", random.Random(1).sample(pool, len(pool)))

    def select(**options):
        figures = select_corpus([corpus], LANGUAGES, tmp_path / "out", force=True, **options)
        return figures, list(zip(*read_corpus(tmp_path / "out", *LANGUAGES), strict=True))

    return select


def test_the_domain_comes_first_and_little_else_is_chosen(select, tmp_path):
    like = [saved(tmp_path / "like.tsv", recipes()[:60])]
    figures, chosen = select(like=like, threads=1)
    assert set(chosen[:100]) < set(recipes()[60:])
    assert len(chosen) == figures["selected"] < 240
    assert min(figures["curve"], key=lambda point: point["perplexity"])["pairs"] == len(chosen)
    assert select(like=like, threads=2) == (figures, chosen)


def test_the_development_set_is_never_selected(select, tmp_path):
    dev = recipes()[40:80]
    figures, chosen = select(dev=saved(tmp_path / "dev.tsv", dev), top="100")
    assert (figures["in_dev"], len(chosen)) == (20, 100)
    assert set(chosen) == set(recipes()[80:])


def test_a_sample_is_needed(select, tmp_path):
    with pytest.raises(InputError, match="--like"):
        select()
    with pytest.raises(InputError, match="3 pairs, too few"):
        select(like=[saved(tmp_path / "like.tsv", recipes()[:3])])


def test_an_amount_is_a_count_or_a_share():
    amounts = [parse_amount(text) for text in ("5000", "25%", "12,5 %", "0.5", "1")]
    assert amounts == [5000, 0.25, 0.125, 0.5, 1]
    for text in "0", "101%", "5,000", "1.5", "-3", "":
        with pytest.raises(InputError, match="--top takes"):
            parse_amount(text)


def test_lectures_are_found_in_written_text(shared, tmp_path):
    folder, scores = shared / "en-es-course", tmp_path / "scores.csv"
    corpora, like = [folder / "train", folder / "lecture-train"], [folder / "lecture-dev"]
    select_corpus(corpora, LANGUAGES, tmp_path / "out", like=like, top="10%", scores=scores)
    with scores.open(encoding="utf-8-sig", newline="") as file:
        top = [row["corpus"] for row in csv.DictReader(file) if row["selected"] == "yes"]
    assert len(top) == 5274
    assert top.count(str(corpora[1])) >= 0.8 * 3412
