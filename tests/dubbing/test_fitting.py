from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.dubbing.fitting import fit
from aulari.lecture.script import Line


def fitted(*sentences, until=None):
    """Each sentence is its start, its end, and the seconds that the voice takes for it."""
    lines = [Line("", start, end) for start, end, _ in sentences]
    return fit(lines, [length for *_, length in sentences], until)


def test_a_sentence_that_fits_starts_on_time_at_the_voices_rate():
    spoken = fitted((1, 3, 2), (4, 7, 3))
    assert [(s.start, s.end, s.rate) for s in spoken] == [(1, 3, 1), (4, 7, 1)]


def test_the_pause_after_a_sentence_is_used_rather_than_haste():
    first, second = fitted((1, 3, 4), (8, 10, 2))
    assert first.rate <= 1.05
    assert (first.start, second.start) == (1, 8)


def test_a_slow_speaker_is_followed_only_as_far_as_is_natural():
    assert [(s.start, s.rate) for s in fitted((0, 30, 15), (31, 60, 15))] == [(0, 0.9), (31, 0.9)]


def test_a_tight_sentence_borrows_from_both_neighbours():
    # Alone, 4.5 seconds in 3 would need a rate of 1.5.
    _, tight, after = fitted((0, 3, 1.5), (3, 6, 4.5), (6, 9, 1.5))
    assert tight.start < 3
    assert 6 < after.start < 7
    assert 1 < tight.rate <= 1.25


def test_neighbours_have_like_rates():
    spoken = fitted(*[(4 * n, 4 * n + 4, 5.2 if n % 2 else 3.6) for n in range(12)])
    assert max(abs(a.rate - b.rate) for a, b in pairwise(spoken)) <= 0.101
    assert max(abs(s.delay) for s in spoken) < 0.6


def test_what_cannot_fit_runs_late_and_catches_up_at_the_next_pause():
    spoken = fitted((0, 2, 7), (2, 4, 7), (4, 6, 2), (20, 22, 2))
    assert [s.rate for s in spoken[:2]] == [1.4, 1.4]
    assert spoken[2].start == pytest.approx(2 * (7 / 1.4 + 0.2))
    assert (spoken[3].start, spoken[3].rate) == (20, 1)


def test_the_last_sentence_hurries_to_end_with_the_recording():
    assert fitted((5, 9, 5), until=9)[0].end <= 9.05
    assert fitted((5, 9, 5), until=20)[0].end > 9.5


@given(st.lists(st.tuples(st.floats(0, 5), st.floats(0, 8), st.floats(0, 12)), max_size=8))
def test_sentences_are_whole_in_order_apart_and_at_a_natural_rate(shapes):
    sentences, time = [], 0
    for pause, seconds, length in shapes:
        sentences.append((time + pause, time + pause + seconds, length))
        time += pause + seconds
    spoken = fitted(*sentences, until=time)
    for sentence, (start, _, length) in zip(spoken, sentences, strict=True):
        assert 0.9 <= sentence.rate <= 1.4
        assert sentence.start >= max(start - 0.3, 0)
        assert (sentence.end - sentence.start) * sentence.rate == pytest.approx(length, abs=1e-9)
    assert all(b.start - a.end > 0.199 for a, b in pairwise(spoken))
