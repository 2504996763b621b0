"""How widely a hybrid searches."""

from dataclasses import dataclass

from aulari.runtime.settings import bounded


@dataclass(frozen=True)
class HybridSearch:
    nbest: int = bounded(100, 1, 10_000)
    """How many translations the phrase-based engine proposes."""
    beam: int = bounded(6, 1, 200)
    """How many the network proposes."""
    scored: int = bounded(7, 1, 1000)
    """How many candidates the networks score in each round."""
    rounds: int = bounded(2, 0, 100)
    """How often the best so far is spliced with the proposals. At 0 it is one of them."""
