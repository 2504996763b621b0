"""What holds for every engine. To add one, name in ENGINES a fixture that gives its translator."""

import re
from typing import NamedTuple

import pytest

import aulari
from tests.pretrained.conftest import t5  # noqa: F401


class Case(NamedTuple):
    fixture: str
    """Gives a translator from English."""
    planet: str | None = None
    """Its `the <i>red</i> planet`, if it is good enough to be held to one."""
    long_line: int = 5000
    """Words. Fewer, where 5,000 take too long for a test."""


ENGINES = [
    Case("trained", "el planeta <i>rojo</i>"),
    Case("transformer", "el planeta <i>rojo</i>"),
    Case("lstm"),
    Case("t5_french", "la planète <i>rouge</i>", long_line=200),
]


@pytest.fixture(scope="module")
def t5_french(t5):  # noqa: F811
    return aulari.load(t5, target="fr", threads=1)


@pytest.fixture(scope="module")
def transformer(transformer_model):
    return aulari.load(transformer_model)


@pytest.fixture(scope="module")
def lstm(lstm_model):
    return aulari.load(lstm_model, threads=1)


@pytest.fixture(params=ENGINES, ids=lambda case: case.fixture)
def case(request):
    return request.param


@pytest.fixture
def translator(request, case):
    return request.getfixturevalue(case.fixture)


def test_both_sentences_of_a_line_are_translated_on_one_line(translator):
    sentences = ["The Moon is small.", "The star is red."]
    apart = translator.translate(sentences)
    assert translator.translate(" ".join(sentences)) == " ".join(apart)
    assert not set(apart) & set(sentences)


def test_a_sentence_in_capitals_is_translated_as_an_ordinary_one(translator):
    assert (
        translator.translate("THE STAR IS RED.") == translator.translate("The star is red.").upper()
    )


def test_nothing_is_invented_for_a_line_without_words(translator):
    lines = ["", "-", "…", "42", "https://example.org/a"]
    assert translator.translate(lines) == lines


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Room 204 holds 1,250 people.", ["204", "1[,. ]?250"]),
        (
            "Look at https://Example.org/A_b?c=1 at 10:30.",
            [r"https://Example\.org/A_b\?c=1", "10.+30"],
        ),
        ("The star is red if x < 3 and y >= 2.", ["x < 3", "y >= 2"]),
        ("Look at /star/light with --red in C++.", ["/star/light", "--red", r"C\+\+"]),
    ],
)
def test_numbers_addresses_and_formulas_are_in_the_output(translator, source, kept):
    translation = translator.translate(source)
    assert [part for part in kept if re.search(part, translation)] == kept


def test_tags_are_balanced_and_follow_their_words(translator, case):
    translation = translator.translate("the <i>red</i> planet")
    assert re.findall("<.*?>", translation) == ["<i>", "</i>"]
    assert translation == (case.planet or translation)


def test_no_part_of_a_long_line_is_cut_off(translator, case):
    numbers = [str(n) for n in range(101, 101 + case.long_line // 10)]
    source = " ".join(f"and then we look at the light of star {n}" for n in numbers)
    translation = translator.translate(source)
    assert set(re.findall(r"\d+", translation)) >= set(numbers)
    assert len(source) / 2 < len(translation) < 2 * len(source)


def test_odd_text_keeps_its_lines_and_its_links_stay_inside_it(translator):
    texts = [
        "a\n\nb\tc",
        "￭ ▁ </s> <unk> ⁇",
        "\u200b é\u0301 \x00 x",
        "<i></b> {\\an8}Hi",
        "天 " * 3,
    ]
    for text, translation in zip(texts, translator.translate_aligned(texts), strict=True):
        assert translation.text.count("\n") == text.count("\n")
        sources, targets = len(text.split()), len(translation.text.split())
        assert all(i < sources and j < targets for i, j in translation.links)
