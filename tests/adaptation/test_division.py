from hypothesis import given
from hypothesis import strategies as st

from aulari.adaptation.division import divide
from aulari.corpus.files import ParallelText


@given(st.integers(1, 900), st.integers(1, 900), st.booleans())
def test_no_sentence_is_in_two_parts_and_none_is_lost(size, distinct, is_tuned):
    sources = [f"Line {n % distinct}" if n % 3 else f"line  {n % distinct}" for n in range(size)]
    parts = divide(ParallelText(sources, sources), None, is_tuned=is_tuned)
    train, dev, measured = ({line.split()[1] for line in part.source} for part in parts[:3])
    assert train and not train & (dev | measured)
    assert not dev & measured if is_tuned else dev == measured
    assert len(train | dev | measured) == min(size, distinct)


def test_pairs_are_held_out_in_runs():
    lines = list(map(str, range(4000)))
    held = list(map(int, divide(ParallelText(lines, lines), None, is_tuned=True).measured.source))
    assert held == [*range(1500, 1600), *range(3500, 3600)]
