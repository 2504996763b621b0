from pathlib import Path
from types import SimpleNamespace

import pytest

from aulari import InputError
from aulari.adaptation.asr.held_out import compare, split
from aulari.adaptation.asr.lessons import Excerpt, Passage

SAID = "Euler wrote pi, and not tau."


def excerpt(window=0, heard=SAID, said=SAID):
    return Excerpt(Path("talk.mp4"), Passage(window, 25.0, said, heard, []), Path())


def hearing_of(windows):
    excerpts = list(map(excerpt, range(windows)))
    return SimpleNamespace(excerpts=lambda *_: excerpts, seconds=0, forget=list, is_cut=False)


@pytest.mark.parametrize(("windows", "count"), [(2, 1), (9, 2), (80, 10), (1000, 60)])
def test_the_end_is_held_out_and_not_learnt(windows, count):
    learnt, held_out = split(hearing_of(windows), {}, {}, 60, 10)
    assert [one.passage.window for one in learnt + held_out] == list(range(windows))
    assert len(held_out) == count


def test_one_window_is_too_little():
    with pytest.raises(InputError, match=r"Only 25 seconds.*a minute of speech"):
        split(hearing_of(1), {}, {}, 60, 10)


@pytest.mark.parametrize(("windows", "has_gained"), [(1, False), (5, True)])
def test_a_word_or_two_is_no_gain(windows, has_gained):
    held_out = [excerpt(heard="Oiler wrote pie and not tau")] * windows
    outcome = compare(held_out, ["euler wrote pie; and not tau"] * windows, "en")
    assert (outcome.before, outcome.after) == ({"wer": 33.33}, {"wer": 16.67})
    assert outcome.has_gained == has_gained


def test_a_language_without_spaces_counts_characters():
    outcome = compare([excerpt(heard="举阵向量", said="矩阵向量。")], ["矩阵向量"], "zh")
    assert (outcome.before, outcome.after) == ({"cer": 25}, {"cer": 0})
