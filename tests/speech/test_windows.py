from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest

from aulari.speech import Recording, windows
from aulari.speech.audio import RATE
from aulari.speech.windows import Stretch, Window, find_speech, pack


def stretch(start, end):
    """Voice from `start` to `end`, with half a second of margin on each side."""
    return Stretch(start - 0.5, start, end, np.zeros(round((end - start + 1) * RATE), np.float32))


def test_times_in_a_window_are_put_back_on_the_recordings_clock():
    window = Window([stretch(9, 11), stretch(91, 93)])
    assert window.locate(1.0, 1.5) == (9.5, 10.0)
    # The second voice starts 3.5 s into the window; this word has swallowed the pause before it.
    assert window.locate(2.5, 4.0) == pytest.approx((90.9, 91.5))


def test_the_first_word_of_a_sentence_is_not_left_in_the_music_before_it():
    window = Window([stretch(1, 2), stretch(31, 33)])
    assert window.locate(0, 2.6)[0] < 2
    assert window.locate(0, 2.6, leads_on=True) == pytest.approx((30.9, 31.1))


def test_a_window_ends_at_the_longest_pause_once_it_is_nearly_full():
    spans = [(0, 10), (20, 32), (35, 38), (39, 45)]
    packed = pack(stretch(*span) for span in spans)
    assert [(window.start, window.end) for window in packed] == [(0, 32), (35, 45)]


def test_speech_is_found_once_across_blocks_and_not_in_music(monkeypatch):
    monkeypatch.setattr(windows, "BLOCK_SECONDS", 35)
    time = np.arange(30 * RATE) / RATE
    notes = 220 * 2 ** (np.random.default_rng(1).integers(0, 12, 60).repeat(RATE // 2) / 12)
    tune = sum(0.1 * np.sin(2 * np.pi * notes * ratio * time) for ratio in (1, 1.25, 1.5))
    talk = np.concatenate(list(Recording(files("aulari.demo") / "data/lecture.opus").samples()))
    sound = np.concatenate([tune.astype(np.float32), talk])

    found = list(find_speech(np.array_split(sound, 200)))
    assert 30 <= found[0].voice_start < 31.5
    assert all(one.voice_end <= other.voice_start for one, other in pairwise(found))
    assert sum(np.square(one.samples).sum() for one in found) == pytest.approx(
        np.square(talk).sum(), rel=0.01
    )
