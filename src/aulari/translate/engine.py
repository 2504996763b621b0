"""What a `Translator` needs from an engine."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from aulari.text.hypothesis import Hypothesis


class Engine(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def tokenized(self) -> bool:
        """Whether users give it text that is tokenised already."""

    @property
    def spells(self) -> bool:
        """Whether it writes piece by piece, and so may drop or garble what it ought to copy."""

    def fits(self, tokens: Sequence[str]) -> bool:
        """Whether it can translate this much at once."""

    def translate(
        self, sentences: Sequence[Sequence[str]], *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        """Up to `wanted` hypotheses for each sentence, best first; with `details`, with links.

        A sentence whose search never ended has none.
        """

    def force(
        self,
        sources: Sequence[Sequence[str]],
        targets: Sequence[Sequence[str]],
        *,
        details: bool,
        threads: int,
    ) -> list[Hypothesis]:
        """The scores of given translations; with `details`, their links."""

    def describe(self) -> dict[str, Any]:
        """Its part of a model folder's manifest."""

    def arrays(self) -> dict[str, object]:
        """The trees of arrays that go beside the manifest."""


@runtime_checkable
class TakesOrders(Protocol):
    """An engine whose search can be told what part of a sentence must become."""

    def fixed(self, translation: Sequence[str]) -> str:
        """A source token that it translates by exactly these tokens."""


@runtime_checkable
class Learns(Protocol):
    """An engine whose search can draw on corrections."""

    @property
    def drafter(self) -> Engine:
        """One that translates much as it does, and quickly."""

    def knowing(
        self, corrections: Sequence[tuple[Sequence[str], Sequence[str]]], threads: int
    ) -> Engine:
        """One of the same model that has studied just these, the latest last."""


@runtime_checkable
class FixedAlphabet(Protocol):
    """An engine that can neither read nor copy some characters."""

    def lacks(self, character: str) -> bool: ...
