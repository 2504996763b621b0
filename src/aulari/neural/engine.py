"""The neural engine: sentences as tokens in, hypotheses with their links out."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from aulari.neural.compiled import CompiledRunner
from aulari.neural.decoding import Output, Runner
from aulari.neural.links import NO_TOKEN, links_by_position, links_from_attention
from aulari.neural.model import NeuralModel
from aulari.neural.pieces import Words
from aulari.neural.shapes import MAX_POSITIONS
from aulari.runtime.devices import choose_device
from aulari.runtime.errors import InputError
from aulari.text.hypothesis import Hypothesis
from aulari.text.vocabulary import END, RESERVED, UNKNOWN

Tokens = Sequence[str]


class NeuralEngine:
    """Unless a `runner` is given, one Transformer runs in CTranslate2, and all else in PyTorch."""

    spells = True

    def __init__(
        self, model: NeuralModel, device: str = "auto", runner: Runner | None = None
    ) -> None:
        self.model, self.kind, self.tokenized = model, model.kind, model.speller.tokenized
        self._device, self._runner = device, runner
        self._copies = isinstance(model.speller, Words)

    def describe(self) -> dict[str, Any]:
        return self.model.describe()

    def arrays(self) -> dict[str, object]:
        return dict(self.model.files())

    def fits(self, tokens: Tokens) -> bool:
        return len(self.model.speller.cut(tokens)) < self.model.longest_source

    def translate(
        self, sentences: Sequence[Tokens], *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        sources = list(map(self._source, sentences))
        found = self._ready(threads).search(
            sources, self.model.search, wanted=wanted, attention=details or self._copies
        )
        return [
            [self._hypothesis(sentence, source, output, None, details) for output in outputs]
            for sentence, source, outputs in zip(sentences, sources, found, strict=True)
        ]

    def force(
        self, sources: Sequence[Tokens], targets: Sequence[Tokens], *, details: bool, threads: int
    ) -> list[Hypothesis]:
        given = list(map(self._source, sources)), list(map(self.model.speller.cut, targets))
        for number, pair in enumerate(zip(*given, strict=True), 1):
            if max(map(len, pair)) >= MAX_POSITIONS:
                raise InputError(
                    f"Pair {number:,} has a side of over {MAX_POSITIONS - 1:,} pieces, which is "
                    "more than the model can read. Cut it into sentences."
                )
        outputs = self._ready(threads).force(*given, attention=details)
        every = zip(sources, given[0], outputs, targets, strict=True)
        return [self._hypothesis(*each, details) for each in every]

    def log_probabilities(
        self, sources: Sequence[Tokens], targets: Sequence[Tokens], threads: int
    ) -> list[float]:
        """Of given translations, or of as much of each as the model can read."""
        cut, most = cache(self.model.speller.cut), MAX_POSITIONS - 2
        outputs = self._ready(threads).force(
            [[*cut(tuple(source))[:most], RESERVED[END]] for source in sources],
            [cut(tuple(target))[:most] for target in targets],
            attention=False,
        )
        return [output.log_probability for output in outputs]

    def _source(self, tokens: Tokens) -> list[str]:
        return [*self.model.speller.cut(tokens), RESERVED[END]]

    def _ready(self, threads: int) -> Runner:
        """The weights are loaded on first use."""
        self._runner = self._runner or (self._compiled if self.model.compiled else self._eager)(
            threads
        )
        return self._runner

    def _compiled(self, threads: int) -> Runner:
        from ctranslate2 import get_cuda_device_count

        files = {name: blob.read() for name, blob in self.model.compiled.items()}
        device = choose_device(self._device, get_cuda_device_count)
        banned = self.model.speller.banned
        return CompiledRunner(
            files, device=device, threads=threads, banned=banned, first_attention=False
        )

    def _eager(self, threads: int) -> Runner:
        from aulari.neural.eager import EagerRunner

        return EagerRunner.of(self.model, self._device, threads)

    def _hypothesis(
        self,
        sentence: Tokens,
        source: list[str],
        output: Output,
        given: Tokens | None,
        details: bool,
    ) -> Hypothesis:
        speller, score = self.model.speller, output.score(self.model.search)
        tokens = speller.join(output.pieces) if given is None else list(given)
        attention = output.attention
        if attention is not None:
            # A Transformer's guided head looks at a piece's source one step later, having read it.
            attention = attention[1:] if self.kind == "transformer" else attention[:-1]
        if given is None and self._copies:
            by_position = links_by_position(len(sentence), len(tokens))
            for j, piece in enumerate(output.pieces):
                if piece == RESERVED[UNKNOWN]:
                    i = by_position[j][0] if attention is None else attention[j, :-1].argmax()
                    tokens[j] = sentence[int(i)]
        if not details:
            return Hypothesis(tokens, score)
        if attention is None:
            links = links_by_position(len(sentence), len(tokens))
        else:
            owners = [*speller.owners(source[:-1], sentence), NO_TOKEN]
            links = links_from_attention(attention, owners, speller.owners(output.pieces, tokens))
        return Hypothesis(tokens, score, links, output.features)
