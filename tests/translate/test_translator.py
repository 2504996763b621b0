import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari import InputError, Translator
from aulari.text.hypothesis import Hypothesis
from aulari.translate.source import MAX_PIECE

WORDS = {"the": "el", "red": "rojo", "cable": "cable"}


class Scripted:
    """An engine that answers with `respond(tokens)`: lists of (word, source position)."""

    kind, tokenized, spells = "scripted", False, False

    def __init__(self, respond):
        self.respond, self.seen = respond, []

    def fits(self, tokens):
        return True

    def translate(self, sentences, *, wanted, details, threads):
        self.seen += sentences
        return [
            [
                Hypothesis(
                    [w for w, _ in answer], -rank, [(i, j) for j, (_, i) in enumerate(answer)]
                )
                for rank, answer in enumerate(self.respond(tokens)[:wanted])
            ]
            for tokens in sentences
        ]


def scripted(respond):
    return Translator(Scripted(respond), "en", "es", {})


def spanish(tokens):
    order = list(range(len(tokens)))
    for i in range(len(tokens) - 1):
        if tokens[i : i + 2] == ["red", "cable"]:
            order[i : i + 2] = i + 1, i
    return [[(WORDS.get(tokens[i], tokens[i]), i) for i in order]]


def backwards(tokens):
    return [[(token + "o", i) for i, token in enumerate(tokens)][::-1]]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("the <i>red</i> cable", "el cable <i>rojo</i>"),
        ("<b>the <i>red</i> cable</b>.", "<b>el cable <i>rojo</i></b>."),
        ('the <a href="x y">red cable</a>, yes', 'el <a href="x y">cable rojo</a>, yes'),
        ("the <b>red</b> <i>cable</i>", "el <i>cable</i> <b>rojo</b>"),
        ("the <i>red </i>cable", "el cable <i>rojo</i>"),
        ("the r<b>e</b>d cable", "el cable <b>rojo</b>"),
        ("{\\an8}the red cable", "{\\an8}el cable rojo"),
        ("<v Ana Gil>the red cable", "<v Ana Gil>el cable rojo"),
        ("the red<br>cable", "el rojo<br>cable"),
        ("the red\tcable\r\n\nthe", "el rojo\tcable\r\n\nel"),
        ("the List<int> red", "el List<int> rojo"),
        ("the <stdio.h> red", "el <stdio.h> rojo"),
        ("  the red cable ", "  el cable rojo "),
        ("the &amp; a < b and c > d", "el &amp; a < b and c > d"),
    ],
)
def test_tags_follow_their_words_and_the_layout_stays(source, target):
    assert scripted(spanish).translate(source) == target


@st.composite
def marked_up(draw, depth=0):
    parts = []
    for _ in range(draw(st.integers(1, 3))):
        tag = draw(st.sampled_from(["", "", "i", "b"])) if depth < 3 else ""
        plain = st.sampled_from(["aa", "bb.", "Cc", "<img/>", "<br>", "\t", ""])
        parts.append(f"<{tag}>{draw(marked_up(depth + 1))}</{tag}>" if tag else draw(plain))
    return " ".join(parts)


@given(marked_up())
def test_every_tag_survives_properly_nested(text):
    [translation] = scripted(backwards).translate_aligned([text])
    tags = re.findall(r"<[^>]+>|\t", translation.text)
    assert Counter(tags) == Counter(re.findall(r"<[^>]+>|\t", text))
    opened = []
    for closes, name in re.findall(r"<(/?)([ib])>", translation.text):
        if closes:
            assert opened.pop() == name
        else:
            opened.append(name)
    for i, j in translation.links:
        assert re.search("aa|bb|Cc", text.split()[i])
        assert re.search("aa|bb|Cc|\\.", translation.text.split()[j])


@pytest.mark.parametrize("text", ["", "   ", "-", "…", "42", "<i></i>", "♪  ♪"])
def test_a_line_without_words_is_returned_as_it_is(text):
    assert scripted(backwards).translate(text) == text


def test_each_sentence_of_a_line_is_translated_on_its_own():
    translator = scripted(spanish)
    assert translator.translate("It rains. We stay the day.") == "It rains. We stay el day."
    assert translator.engine.seen == [["It", "rains", "￭."], ["We", "stay", "the", "day", "￭."]]


def test_a_long_line_goes_in_pieces_and_loses_nothing():
    translator = scripted(backwards)
    words = [f"w{n}" for n in range(5000)]
    assert sorted(translator.translate(" ".join(words)).split()) == sorted(w + "o" for w in words)
    assert max(map(len, translator.engine.seen)) <= MAX_PIECE


def test_a_loop_gives_way_to_the_next_best():
    loop = [("muy", 0), ("bien", 0)] * 40
    assert scripted(lambda tokens: [loop, [("bien", 0)]]).translate("fine") == "bien"


def test_a_loop_is_never_written_as_a_translation(caplog):
    assert scripted(lambda tokens: [[("muy", 0), ("bien", 0)] * 40]).translate("fine") == "fine"
    assert "Left untranslated" in caplog.text


@pytest.mark.parametrize(
    ("source", "answer", "target"),
    [
        ("Yes.", ["¡￭", "Sí", "￭."], "Sí."),
        ("Yes!", ["¡￭", "Sí", "￭!"], "¡Sí!"),
        ("Yes (no)", ["Sí", "￭)", "(￭", "no", "￭)"], "Sí (no)"),
        ('"Yes"', ["„￭", "Ja", "￭“"], "„Ja“"),
        ('"Yes"', ["»￭", "Ja", "￭«"], "»Ja«"),
        ("Yes", ["«￭", "Sí"], "Sí"),
        ("a) Yes", ["a", "￭)", "Sí"], "a) Sí"),
    ],
)
def test_no_half_of_a_pair_of_marks_is_invented(source, answer, target):
    assert scripted(lambda tokens: [[(word, 0) for word in answer]]).translate(source) == target


def test_a_repetition_in_the_source_is_translated():
    assert scripted(spanish).translate("red " * 40) == "rojo " * 40


def test_nbest_lists_combine_the_sentences_of_a_line():
    translator = scripted(lambda tokens: [[(f"{tokens[0]}{n}", 0)] for n in range(3)])
    [found] = translator.nbest(["Aa. Bb."], 6)
    assert [t.score for t in found] == [0, -1, -1, -2, -2, -2]
    assert {t.text for t in found} == {f"Aa{a} Bb{b}" for a in range(3) for b in range(3 - a)}


@pytest.mark.parametrize("given", [None, ["a", None], b"bytes"])
def test_what_is_not_text_is_refused(given):
    with pytest.raises(InputError, match="string"):
        scripted(spanish).translate(given)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Room 204 holds 1,250 people.", ["204", "1,250"]),
        ("Look at https://Example.org/A_b?c=1 at 10:30.", ["https://Example.org/A_b?c=1", "10:30"]),
        ("The star is red if x < 3 and y >= 2.", ["x < 3", "y >= 2"]),
        ("Look at /star/light with --red.", ["/star/light", "--red"]),
        ("the <i>red</i> planet", ["el planeta <i>rojo</i>"]),
    ],
)
def test_a_trained_model_keeps_numbers_addresses_formulas_and_tags(trained, source, kept):
    translation = trained.translate(source)
    assert [part for part in kept if part in translation] == kept


@given(st.text() | st.text("<>/i{\\}an8 .\t\n￭x=1'\"()"))
def test_any_text_keeps_its_lines(trained, text):
    [translation] = trained.translate_aligned([text])
    assert translation.text.count("\n") == text.count("\n")
    assert all(
        i < len(text.split()) and j < len(translation.text.split()) for i, j in translation.links
    )
