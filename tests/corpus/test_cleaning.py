import pytest

from aulari.corpus.cleaning import Cleaning, clean, hold_out, tidy
from aulari.corpus.files import ParallelText, read_corpus
from aulari.runtime.errors import InputError


def words(count):
    return " ".join(["word"] * count)


def test_an_empty_line_drops_its_pair_and_no_other():
    text, dropped = clean(
        ParallelText(["a", "", "c"], ["x", "y", "z"]), Cleaning(), tokenized=False
    )
    assert text == (["a", "c"], ["x", "z"])
    assert dropped == {"empty": 1, "overlong": 0, "ill-proportioned": 0}


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        (words(1), words(4), None),
        (words(1), words(8), None),
        (words(1), words(9), "ill-proportioned"),
        (words(5), words(20), None),
        (words(5), words(21), "ill-proportioned"),
        ("Erabiltzailearen herrialdea.", "El país en el que se encuentra el usuario.", None),
        (
            "学生们明天要参加一场很难的考试。",
            "The students will sit a very hard exam tomorrow.",
            None,
        ),
        (words(100), words(100), None),
        (words(100), words(101), "overlong"),
        (" \t&nbsp;", words(200), "empty"),
    ],
)
def test_a_pair_is_judged_alike_in_both_directions(one, other, reason):
    text, dropped = clean(ParallelText([one, other], [other, one]), Cleaning(), tokenized=False)
    assert {name: n for name, n in dropped.items() if n} == ({reason: 2} if reason else {})
    assert len(text.source) == (0 if reason else 2)


def test_almost_all_of_a_good_spanish_basque_corpus_is_kept(shared):
    text = read_corpus(shared / "es-eu" / "train", "es", "eu")
    assert len(text.source) == 56_491
    assert len(clean(text, Cleaning(), tokenized=False)[0].source) > 0.999 * 56_491


@pytest.mark.parametrize(
    ("line", "tidied"),
    [
        ("l&apos;aigua &#124; sal", "l'aigua | sal"),
        ("&#91;&quot;caf&eacute;&quot;&#x5D;", '["café"]'),
        ("&amp;lt; is a sign", "&lt; is a sign"),
        ("cafe\u0301 cafe&#769;", "café café"),
        ("one&#10;line", "one line"),
    ],
)
def test_escapes_are_undone_and_accents_composed(line, tidied):
    assert tidy(line) == tidied
    assert clean(ParallelText([line], [line]), Cleaning(), tokenized=False)[0].target == [tidied]
    assert clean(ParallelText([line], [line]), Cleaning(), tokenized=True)[0].target == [line]


@pytest.mark.parametrize("line", ["?a&copy=1", "R&D; &copyright;", "&#0; &#1; &#xD800;", "m² ﬁ"])
def test_what_only_resembles_an_escape_is_left(line):
    assert tidy(line) == line


@pytest.mark.parametrize("setting", [{"max_words": 0}, {"max_ratio": float("nan")}])
def test_settings_that_would_drop_everything_are_refused(setting):
    with pytest.raises(InputError, match="must be 1 or more"):
        Cleaning(**setting)


def numbered(sources):
    return ParallelText(list(sources), [str(number) for number in range(len(sources))])


def test_holding_out_is_seeded_and_loses_no_pair_while_it_can():
    text = numbered([f"s{number}" for number in range(40)] + ["thanks"] * 60)
    rest, held = hold_out(text, 10, seed=1)
    assert len(held.source) == 10
    pairs = [*zip(*rest, strict=True), *zip(*held, strict=True)]
    assert sorted(pairs) == sorted(zip(*text, strict=True))
    assert hold_out(text, 10, seed=1)[1] == held != hold_out(text, 10, seed=2)[1]


def test_no_held_sentence_stays_in_the_rest():
    rest, held = hold_out(numbered("abcdefABCDEF"), 2, seed=1)
    assert (len(held.source), len(rest.source)) == (2, 8)
    assert set(held.source).isdisjoint(map(str.lower, rest.source))


@pytest.mark.parametrize(("sources", "sizes"), [("abcde", (3, 2)), ("aaa", (3, 0)), ("", (0, 0))])
def test_the_rest_is_never_emptied(sources, sizes):
    assert tuple(len(part.source) for part in hold_out(numbered(sources), 100, seed=1)) == sizes
