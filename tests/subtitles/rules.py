"""Norms to test with, and the rules that never give way, counted apart from `find_faults`."""

from itertools import pairwise

from hypothesis import strategies as st

from aulari.subtitles import Norm
from aulari.subtitles.norms import NORMS

ANY_NORM = st.sampled_from(list(NORMS.values())) | st.builds(
    Norm,
    line_length=st.integers(21, 60),
    lines=st.integers(1, 4),
    balance=st.sampled_from([0, 0.5, 0.8]),
    characters_per_second=st.sampled_from([0, 5, 21]),
    min_seconds=st.sampled_from([0, 1, 2]),
    max_seconds=st.sampled_from([0, 2, 7]),
    gap_frames=st.integers(0, 6),
)


def assert_kept(cues, norm):
    assert all(before.end <= after.start for before, after in pairwise(cues))
    for cue in cues:
        lengths = [len(line) for line in cue.text.split("\n")]
        assert cue.start >= 0 and 0 < round(cue.end - cue.start, 3) <= (norm.max_seconds or 1e9)
        assert len(lengths) <= norm.lines and 0 < max(lengths) <= norm.line_length
        assert min(lengths) >= norm.balance * max(lengths)
