from hypothesis import given
from hypothesis import strategies as st

from aulari.text.packed import PackedLines

PLACES = st.none() | st.integers(-6, 6)


@given(
    st.lists(st.text("añ😀 \u2028", max_size=3), max_size=5),
    PLACES,
    PLACES,
    st.sampled_from([1, 2, -1]),
)
def test_packed_lines_behave_as_a_list(lines, start, stop, step):
    packed = PackedLines.joined([lines[:2], lines[2:]])
    assert list(packed) == [packed[i - len(lines)] for i in range(len(lines))] == lines
    assert packed[start:stop:step] == lines[start:stop:step]


def test_a_last_line_needs_no_end():
    assert list(PackedLines(b"a\n\nb")) == ["a", "", "b"]
