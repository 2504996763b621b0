import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.subtitles import TED, Norm, Word, cut_into_cues, find_norm
from aulari.subtitles.lines import Page
from tests.subtitles.rules import ANY_NORM, assert_kept


def spoken(text, pace=0.3):
    return [Word(word, n * pace, (n + 1) * pace) for n, word in enumerate(text.split())]


def texts(cues):
    return [cue.text for cue in cues]


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", "When the water boils,\nwe add two spoons of fine salt."),
        ("en", "We measure the first sample\nand write down its exact weight."),
        ("en", "This was proved by Emmy Noether\nin a long and famous paper."),
        ("es-ES", "Medimos la primera muestra\ny anotamos el peso en el cuaderno."),
        ("ca", "Mesurem la primera mostra\nperquè volem saber el pes exacte."),
        ("eu", "Lehenengo lagina neurtu dugu\neta pisua koadernoan idatzi dugu."),
        ("fr", "Pourquoi le ciel est-il bleu ?\nNous allons le voir ensemble."),
    ],
)
def test_lines_break_at_punctuation_and_before_linking_words(language, lines):
    words = [Word(word) for word in lines.split()]
    assert Page(words, language, TED).markup(0, len(words)) == lines


def test_cues_end_with_their_sentences():
    sentences = ["The Moon has no light of its own.", "It only reflects the Sun."]
    cues = cut_into_cues(spoken(" ".join(sentences)), "en")
    assert texts(cues) == sentences
    assert (cues[0].start, cues[0].end, cues[1].start) == (0, 2.4, 2.4)


def test_no_cue_spans_a_long_silence():
    cues = cut_into_cues([Word("the", 9, 9.2), Word("end", 91, 91.2)], "en")
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [(9, 10, "the"), (91, 92, "end")]


def test_words_with_no_duration_or_no_time_are_kept_near_their_neighbours():
    words = [Word("So"), Word("in", 60, 60), Word("1984"), Word("it", 61, 61.2), Word("began.")]
    (cue,) = cut_into_cues(words, "en")
    assert cue.text == "So in 1984 it began."
    assert 59 < cue.start < 60 and 61.2 < cue.end < 63


def test_a_word_longer_than_a_line_is_left_whole():
    address = "https://example.org/" + "a" * 40
    assert address in texts(cut_into_cues(spoken(f"Go to {address} now."), "en"))


def test_a_script_without_spaces_is_cut_between_characters():
    words = [Word("月", n / 10, (n + 1) / 10, joint="") for n in range(60)]
    assert texts(cut_into_cues(words, "zh")) == ["月" * 30 + "\n" + "月" * 30]


@pytest.mark.parametrize("line_length", range(20, 44, 3))
def test_no_break_parts_an_article_from_its_noun_or_a_name(line_length):
    text = (
        "Yesterday the class read a long letter that Miguel de Cervantes wrote to the king and "
        "compared it with the notes that Dr. Ana Ruiz found in an old box at the city library."
    )
    cues = cut_into_cues(spoken(text, pace=0.4), "en", Norm(line_length=line_length, balance=0))
    ends = {line.split()[-1] for cue in cues for line in cue.text.split("\n")}
    assert not ends & {"the", "a", "an", "Miguel", "de", "Dr.", "Ana"}


def test_the_last_word_of_a_sentence_is_not_left_alone():
    text = (
        "Students who read notes early usually find lectures easier than others sitting nearby do."
    )
    assert len(cut_into_cues(spoken(text, pace=0.4), "en")[-1].text.split()) > 2


def test_a_cue_holds_its_words_with_their_times_and_confidence():
    words = [Word("Good", 1, 1.4, confidence=0.9), Word("morning.", 1.3, 2, confidence=0.5)]
    (cue,) = cut_into_cues(words, "en")
    assert cue.words == (Word("Good", 1, 1.3, confidence=0.9), words[1])


@pytest.mark.parametrize(("norm", "end"), [("ted", 2.6), ("netflix", 2.6 - 0.084)])
def test_a_small_gap_is_closed_as_far_as_the_norm_allows(norm, end):
    words = [Word("Look.", 0, 2), Word("Listen.", 2.6, 4)]
    assert cut_into_cues(words, "en", find_norm(norm))[0].end == pytest.approx(end)


@pytest.mark.parametrize(
    ("norm", "language", "seconds"),
    [("ted", "en", 40 / 21), ("netflix", "es", 40 / 17), ("netflix", "en", 2), ("bbc", "en", 3)],
)
def test_a_fast_cue_stays_into_the_silence_until_it_is_read(norm, language, seconds):
    words = spoken("This one has nine words, and it is fast.", pace=0.1)  # 40 characters
    (cue,) = cut_into_cues(words, language, find_norm(norm))
    assert cue.end == pytest.approx(seconds, abs=0.001)


def test_a_cue_with_no_time_after_it_comes_a_little_early():
    (cue,) = cut_into_cues([Word("Yes.", 5, 5.7)], "en", until=5.7)
    assert (cue.start, cue.end) == (4.7, 5.7)


@pytest.mark.parametrize("lines", [1, 3])
def test_a_norm_may_have_any_number_of_lines(lines):
    cues = cut_into_cues(spoken("one two six ten " * 3, pace=0.4), "en", Norm(15, lines))
    assert "\n".join(texts(cues)) == "\n".join(["one two six ten"] * 3)
    assert len(cues) == 3 // lines


TIMES = st.none() | st.just(math.nan) | st.floats(-1, 40)
WORDS = st.builds(str.__mul__, st.sampled_from("aB"), st.integers(1, 19)) | st.sampled_from(
    ["the", "and", "end.", "so,", "-"]
)


@given(st.lists(st.builds(Word, WORDS, TIMES, TIMES), max_size=40), ANY_NORM)
def test_whatever_the_times_the_norm_holds_and_no_word_is_lost(words, norm):
    cues = cut_into_cues(words, "en", norm)
    assert " ".join(texts(cues)).split() == [word.text for word in words]
    assert [[word.text for word in cue.words] for cue in cues] == list(map(str.split, texts(cues)))
    assert_kept(cues, norm)


@given(st.lists(WORDS, min_size=20, max_size=60), st.floats(0.05, 1), ANY_NORM)
def test_at_any_pace_the_norm_holds_and_cues_come_with_their_words(words, pace, norm):
    cues = cut_into_cues(spoken(" ".join(words), pace), "en", norm)
    assert_kept(cues, norm)
    assert all(abs(cue.start - cue.words[0].start) < 1.5 for cue in cues)
