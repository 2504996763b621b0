"""What a network is asked and what it answers, whichever library runs it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from aulari.runtime.arrays import Float32Array
from aulari.runtime.settings import bounded
from aulari.runtime.threads import in_order

Pieces = Sequence[str]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Beam:
    beam: int = bounded(4, 1, 200)
    """1 is greedy search."""
    length_penalty: float = bounded(1.0, 0, 3)
    """Hypotheses are ranked by their log probability over their length to this power."""
    shortlist: bool = True
    """Whether a Transformer writes only pieces that its training targets or its source have."""


class Output(NamedTuple):
    pieces: list[str]
    """Without the end of the sentence."""
    log_probability: float
    """With the end of the sentence."""
    attention: Float32Array | None = None
    """Over the source's pieces, at each step: one for each piece, and one for the end."""

    @property
    def features(self) -> dict[str, list[float]]:
        """As an n-best list names them."""
        return {"LogProbability0": [self.log_probability], "Length0": [len(self.pieces) + 1.0]}

    def score(self, settings: Beam) -> float:
        return float(self.log_probability / (len(self.pieces) + 1) ** settings.length_penalty)


class Runner(Protocol):
    """A source has every piece that the encoder sees, its end included."""

    def search(
        self, sources: Sequence[Pieces], settings: Beam, *, wanted: int, attention: bool
    ) -> list[list[Output]]:
        """Up to `wanted` for each source, best first. One that never ends is not among them."""

    def force(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], *, attention: bool
    ) -> list[Output]:
        """What the network makes of given translations."""


def most_steps(source: Pieces) -> int:
    """No translation is this long: a search that gets here has run away."""
    return 3 * len(source) + 20


def batches_by_length(sources: Sequence[Pieces], pieces: int) -> Iterator[list[int]]:
    """The numbers of the sources, the longest first, about `pieces` at a time with padding."""
    order = sorted(range(len(sources)), key=lambda n: -len(sources[n]))
    start = 0
    while start < len(order):
        size = max(pieces // len(sources[order[start]]), 1)
        yield order[start : start + size]
        start += size


def in_batches(
    work: Callable[[list[int]], list[Result]],
    sources: Sequence[Pieces],
    pieces: int,
    threads: int = 1,
) -> list[Result]:
    """A result for each source, in their order, from `work` on the numbers of each batch."""
    batches = list(batches_by_length(sources, pieces))
    found: dict[int, Result] = {}
    done = in_order(work, batches, max(min(threads, len(batches)), 1))
    for rows, results in zip(batches, done, strict=True):
        found.update(zip(rows, results, strict=True))
    return [found[row] for row in range(len(sources))]
