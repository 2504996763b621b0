"""The settings of a stochastic inversion transduction grammar."""

from dataclasses import dataclass

from aulari.runtime.settings import bounded


@dataclass(frozen=True)
class Grammar:
    nonterminals: int = bounded(0, 0, 8)
    """With 0 there is no grammar, and phrases come from the word links alone."""
    rounds: int = bounded(2, 0, 100)
    """How often the rules' probabilities are re-estimated."""
    syntactic: bool = True
    """Whether the table has the grammar's probabilities of each pair as two more features."""
    beam: int = bounded(10, 1, 100)
    """How many target spans the first pass keeps for each source span."""
    cuts: int = bounded(1, 0, 4)
    """How many weak links of the first pass a constituent may cut. A strong one counts as two."""
    slack: int = bounded(4, 0, 6)
    """How far from the first pass' links a constituent's target side may start and end."""
    cells: int = bounded(10_000, 1, 1_000_000)
    """A pair whose chart outgrows this, for want of links or brackets, is pruned harder."""
    piece: int = bounded(64, 2, 128)
    """A pair with more tokens than this on a side is parsed in pieces."""
