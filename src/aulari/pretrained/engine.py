"""The engine of a pretrained model, for one pair of languages."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from aulari.neural.decoding import Beam, Output, Runner, most_steps
from aulari.neural.links import NO_TOKEN, links_by_position, links_from_attention
from aulari.pretrained.card import Direction
from aulari.pretrained.model import PretrainedModel
from aulari.pretrained.pieces import tokens_of
from aulari.runtime.errors import InputError
from aulari.text.hypothesis import Hypothesis

Tokens = Sequence[str]

_LONGEST_SOURCE = 128
"""In pieces. These models learnt from sentences, and leave out parts of anything much longer."""


class _Source(NamedTuple):
    pieces: list[str]
    owners: list[int]
    """For each piece, the token that it starts in."""
    tokens: int


class PretrainedEngine:
    kind = "pretrained"
    tokenized = False
    spells = True

    def __init__(
        self, model: PretrainedModel, direction: Direction, search: Beam, device: str = "auto"
    ) -> None:
        self.model, self.direction, self.search = model, direction, search
        self._device = device

    def describe(self) -> dict[str, Any]:
        family = self.model.card.family
        return {"name": self.model.name, "family": family, "search": asdict(self.search)}

    def arrays(self) -> dict[str, object]:
        raise InputError(
            f"{self.model.name} is pretrained, so there is nothing to save. For a copy, run "
            f"`aulari export {self.model.name} --format ctranslate2 -o DIR`."
        )

    def lacks(self, character: str) -> bool:
        return self.model.cutters[0].lacks(character)

    def fits(self, tokens: Tokens) -> bool:
        pieces = self._source(tokens).pieces
        steps = most_steps(pieces) + len(self.direction.prefix)
        return len(pieces) <= _LONGEST_SOURCE and steps <= self.model.card.positions

    def translate(
        self, sentences: Sequence[Tokens], *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        sources = list(map(self._source, sentences))
        found = self._runner(threads).search(
            [source.pieces for source in sources],
            self.search,
            wanted=wanted,
            attention=details and self.model.card.aligns,
        )
        return [
            [self._hypothesis(source, one, *tokens_of(one.pieces), details) for one in outputs]
            for source, outputs in zip(sources, found, strict=True)
        ]

    def force(
        self, sources: Sequence[Tokens], targets: Sequence[Tokens], *, details: bool, threads: int
    ) -> list[Hypothesis]:
        read = list(map(self._source, sources))
        cut = list(map(self.model.cutters[1].tokens, targets))
        most = self.model.card.positions - len(self.direction.prefix) - 1
        for source, (pieces, _), tokens in zip(read, cut, sources, strict=True):
            if max(len(source.pieces), len(pieces)) > most:
                raise InputError(
                    f"The pair that starts {' '.join(tokens[:8])!r} has over {most:,} pieces on a "
                    f"side, which is more than {self.model.name} can read. Cut it into sentences."
                )
        outputs = self._runner(threads).force(
            [source.pieces for source in read],
            [pieces for pieces, _ in cut],
            attention=details and self.model.card.aligns,
        )
        return [
            self._hypothesis(source, output, list(target), owners, details)
            for source, output, target, (_, owners) in zip(read, outputs, targets, cut, strict=True)
        ]

    def _runner(self, threads: int) -> Runner:
        return self.model.runner(self._device, threads).starting_with(self.direction.prefix)

    def _source(self, tokens: Tokens) -> _Source:
        cutter, ending = self.model.cutters[0], self.direction.ending
        before = self.direction.opening(cutter)
        pieces, owners = cutter.tokens(tokens)
        return _Source(
            [*before, *pieces, *ending],
            [NO_TOKEN] * len(before) + owners + [NO_TOKEN] * len(ending),
            len(tokens),
        )

    def _hypothesis(
        self, source: _Source, output: Output, tokens: list[str], owners: list[int], details: bool
    ) -> Hypothesis:
        if not details:
            return Hypothesis(tokens, output.score(self.search))
        if output.attention is None:
            links = links_by_position(source.tokens, len(tokens))
        else:
            # An unguided head rests on the tags and the end, whether or not a word has a source.
            on_text = output.attention[:-1] * np.not_equal(source.owners, NO_TOKEN)
            links = links_from_attention(on_text, source.owners, owners)
        return Hypothesis(tokens, output.score(self.search), links, output.features)
