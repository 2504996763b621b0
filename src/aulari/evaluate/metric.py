"""What a measure is: counts for each sentence, then a score from their sum."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

Texts = Sequence[Sequence[str]]
"""Several versions of the same sentences: one for each system, or for each reference."""

Formula = Callable[[NDArray[Any]], Any]
"""From counts of shape (..., columns) to scores of shape (...)."""


class PreparedReferences(Protocol):
    def counts(self, hypotheses: Sequence[str]) -> NDArray[Any]:
        """A row of counts for each hypothesis: shape (sentences, columns)."""


Prepare = Callable[[Texts], PreparedReferences]
"""Gets the references of a block of sentences ready, once for all the systems."""


class Metric(NamedTuple):
    title: str
    preparer: Callable[[str, Iterable[Texts]], Prepare]
    """Given the way to tokenise and, for a measure that needs them, all blocks of references."""
    from_counts: Formula
    signature: str
    """The settings behind the score, in which `{tokenize}` and `{one_sentence}` are filled in."""
    from_sentence_counts: Formula | None = None
    """Where a single sentence needs another formula."""
    lower_is_better: bool = False
    ignores_case: bool = False
    """Whether the convention is to, unless told otherwise."""
    decimals: int = 2

    def of_sentences(self, counts: NDArray[Any]) -> Any:
        return (self.from_sentence_counts or self.from_counts)(counts)
