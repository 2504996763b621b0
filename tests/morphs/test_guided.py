import random
from collections import Counter, defaultdict
from gzip import open as open_gzip
from itertools import product

import pytest

from aulari.morphs import Morphs
from aulari.morphs.generation import Generator
from aulari.morphs.guided import segment_by_lemmas


def analysed(lemma_of):
    words = list(lemma_of)
    analyses = segment_by_lemmas(words, list(lemma_of.values()), [1] * len(words))
    return dict(zip(words, analyses, strict=True))


@pytest.fixture(scope="module")
def basque():
    lemma_of = {}
    for letters in product("bgmps", "io", "dln", "io", ["", "r", "n", "la"]):
        lemma = "".join(letters)
        doubled = lemma + "r" * lemma.endswith("r")
        for suffix in "ak", "aren", "ari":
            lemma_of[doubled.removesuffix("a") + suffix] = lemma
        lemma_of[doubled + "e" * (lemma[-1] in "rn") + "ko"] = lemma
    lemma_of |= {"urrak": "ur", "gauzak": "gauza", "laneko": "lan", "mendiko": "Mendi"}
    lemma_of |= {f"ber{lemma}ak": lemma for lemma in ("idatzi", "piztu", "sortu")}
    lemma_of |= {"xsortuak": "sortu", "da": "izan", "2008ko": "2008", "e-mailak": "e-mail"}
    return analysed(lemma_of | {"￭ak": "￭", "etxe": "etxe", "etxexyz": "etxe", "har": "hartu"})


def test_an_ending_is_one_morph_whatever_changes_at_the_join(basque):
    assert basque["urrak"] == Morphs((), "ur", ("ak",))
    assert basque["gauzak"] == Morphs((), "gauza", ("ak",))
    assert basque["laneko"] == Morphs((), "lan", ("eko",))  # The commoner spelling here.
    assert basque["mendiko"] == Morphs((), "mendi", ("eko",))


def test_a_prefix_that_recurs_is_cut(basque):
    assert basque["bersortuak"] == Morphs(("ber",), "sortu", ("ak",))


@pytest.mark.parametrize(
    "word", ["da", "2008ko", "e-mailak", "￭ak", "etxe", "etxexyz", "xsortuak", "har"]
)
def test_odd_words_and_lemmas_stay_whole(basque, word):
    assert basque[word] == Morphs((), word, ())


def test_endings_that_differ_by_vowel_harmony_are_one():
    lemma_of = {}
    for own, suffixes in ("aıou", ["lar", "da", "dan"]), ("ei", ["ler", "de", "den"]):
        for *letters, suffix in product("bgks", own, "mz", suffixes):
            lemma_of["".join(letters) + suffix] = "".join(letters)
    analyses = analysed(lemma_of)
    assert analyses["kızlar"].suffixes == analyses["gezler"].suffixes == ("lar",)
    generator = Generator.learn(list(analyses), list(analyses.values()), [1] * len(analyses))
    assert generator.word(Morphs((), "ev", ("dan",))) == "evden"


@pytest.mark.parametrize("size", [0, 1, 2000])
def test_every_word_comes_back_whatever_its_lemma(size):
    chance = random.Random(size)
    words = sorted({"".join(chance.choices("aekr1", k=chance.randint(1, 7))) for _ in range(size)})
    lemmas = [
        w[chance.randrange(2) : chance.randrange(5)] + chance.choice(["", "a"]) for w in words
    ]
    counts = [chance.randrange(4) for _ in words]
    analyses = segment_by_lemmas(words, lemmas, counts)
    generator = Generator.from_array(Generator.learn(words, analyses, counts).to_array())
    assert list(map(generator.word, analyses)) == words


def test_most_unseen_forms_of_a_treebank_are_generated(shared):
    lemmas = defaultdict(Counter)
    with open_gzip(shared / "treebanks/eu_bdt-dev.conllu.gz", "rt", encoding="utf-8") as lines:
        for fields in (line.lower().split("\t") for line in lines if line[0].isdigit()):
            lemmas[fields[1]][fields[2]] += 1
    analyses = analysed({word: found.most_common(1)[0][0] for word, found in lemmas.items()})
    unseen = {word: m for word, m in list(analyses.items())[::10] if m.suffixes}
    seen = {word: m for word, m in analyses.items() if word not in unseen}
    generator = Generator.learn(list(seen), list(seen.values()), [1] * len(seen))
    assert len(unseen) > 300
    assert sum(generator.word(m) == word for word, m in unseen.items()) > 0.93 * len(unseen)
