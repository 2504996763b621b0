from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.speech import Recogniser, Recording, WrongTextError
from aulari.speech.timing import time_words
from aulari.subtitles import Word

RECORDING = SimpleNamespace(path=Path("talk.mp4"), seconds=500)
FIRST = "Today we measure how the shadow of a stick grows during the afternoon."
SECOND = "Eratosthenes did that in two cities, and found the size of the whole Earth."
ASIDE = "could somebody please close the window at the back, it is rather noisy outside " * 2


def heard(*stretches):
    """Half a second for each word, from the start of each stretch."""
    return [
        Word(word, start + n / 2, start + (n + 1) / 2)
        for start, text in stretches
        for n, word in enumerate(text.split())
    ]


def starts(text, *stretches, language="en"):
    words = time_words(text, heard(*stretches), language, RECORDING)
    assert "".join(word.joint + word.text for word in words).split() == text.split()
    return {word.text: word.start for word in reversed(words)}


def test_a_corrected_word_takes_the_time_of_what_was_heard_on_its_side_of_a_pause():
    misheard = SECOND.replace("Eratosthenes", "Her toast in ease")
    found = starts(f"{FIRST}\r\n\r\n{SECOND} x<3", (2, FIRST.lower()), (60, misheard))
    assert (found["Today"], found["afternoon."], found["did"]) == (2, 8, 62)
    assert 60 <= found["Eratosthenes"] < 60.5


def test_speech_that_the_text_leaves_out_draws_no_word_to_it(caplog):
    found = starts(f"{FIRST} {SECOND}", (0, FIRST), (10, ASIDE), (40, SECOND))
    assert (found["afternoon."], found["Eratosthenes"]) == (6, 40)
    assert "leaves out speech between 00:00:06.500 and 00:00:40.000" in caplog.text


def test_words_that_were_not_heard_share_the_silence_in_their_place(caplog):
    found = starts(f"{FIRST} {ASIDE} {SECOND}", (0, FIRST), (40, SECOND))
    assert 6.5 <= found["could"] < 8 and 20 < found["outside"] < 26
    assert found["Eratosthenes"] == 40
    assert "has words that were not heard" in caplog.text


def test_text_without_spaces_is_timed_by_characters():
    found = starts("今天我们测量影子。", (0, "今 天 我 们 测 量 影 子"), language="zh")
    assert (found["今"], found["测"], found["子。"]) == (0, 2, 3.5)


@pytest.mark.parametrize("stretches", [[(0, SECOND)], []])
def test_another_text_or_a_silent_recording_is_refused(stretches):
    with pytest.raises(WrongTextError, match=r"not a transcript of talk\.mp4"):
        starts(FIRST, *stretches)


@given(
    st.lists(
        st.tuples(st.integers(0, 26), st.sampled_from(["", "—", "1,250", "a b c"])), max_size=8
    )
)
def test_any_edit_keeps_every_word_in_order(edits):
    words = f"{FIRST} {SECOND}".split()
    for at, new in edits:
        words[at] = new
    timed = time_words(" ".join(words), heard((1, FIRST), (30, SECOND)), "en", RECORDING)
    assert [word.text for word in timed] == " ".join(words).split()
    assert all(0 <= word.start <= word.end for word in timed)
    spoken = [word.start for word in timed if word.text != "—"]
    assert spoken == sorted(spoken)


def test_real_sentences_start_where_their_clips_do(whisper, shared):
    rows = [
        line.split("\t") for line in (shared / "speech/printing.en.tsv").read_text().splitlines()
    ]
    recording = Recording(shared / "speech/printing.en.opus")
    text = "\n".join(row[2] for row in rows[1:])
    words = Recogniser(whisper, "cpu", 2).time_text(recording, "en", text)
    for start, end, clip in rows[1:]:
        own, words = words[: len(clip.split())], words[len(clip.split()) :]
        assert (own[0].start, own[-1].end) == pytest.approx((float(start), float(end)), abs=0.45)
