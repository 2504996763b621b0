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
