"""The phrase-based engine: sentences as tokens in, cased hypotheses with their links out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from aulari.phrase.lesson import can_learn
from aulari.phrase.listing import Listing, best_translations
from aulari.phrase.memory import Corrections, PhraseMemory
from aulari.phrase.model import PhraseModel
from aulari.phrase.recaser import Recaser, match_sentence_case
from aulari.phrase.sources import Source, fixed_token, passed_through, read_sources
from aulari.phrase.weights import named_scores
from aulari.phrase.word_counts import Dictionary
from aulari.runtime.arrays import Int64Array
from aulari.runtime.errors import InputError
from aulari.runtime.threads import in_order
from aulari.text.hypothesis import Hypothesis


class PhraseEngine:
    kind = "phrase"
    spells = False

    def __init__(self, model: PhraseModel, memory: PhraseMemory | None = None) -> None:
        self.model, self._memory = model, memory
        self.tokenized = model.casing is None
        self.knowing_model = memory.model if memory else model
        """With the words of the memory, which the stored model never has."""
        casing = self.knowing_model.casing
        self._recaser = Recaser(casing, memory.spellings if memory else {}) if casing else None

    @property
    def drafter(self) -> "PhraseEngine":
        return self

    @cached_property
    def dictionaries(self) -> list[Dictionary]:
        """The model's, and then the memory's."""
        if self._memory:
            return self._memory.dictionaries
        return [Dictionary.of(self.model.decoder.table.pairs)]

    def describe(self) -> dict[str, Any]:
        return self.model.describe()

    def arrays(self) -> dict[str, object]:
        return self.model.arrays()

    def fits(self, tokens: Sequence[str]) -> bool:
        return True

    def fixed(self, translation: Sequence[str]) -> str:
        return fixed_token(translation)

    def knowing(self, corrections: Corrections, threads: int) -> "PhraseEngine":
        if not corrections or not can_learn(self.model):
            return PhraseEngine(self.model)
        return PhraseEngine(
            self.model, PhraseMemory(self.model, corrections, threads, self._memory)
        )

    def force(
        self,
        sources: Sequence[Sequence[str]],
        targets: Sequence[Sequence[str]],
        *,
        details: bool,
        threads: int,
    ) -> list[Hypothesis]:
        raise InputError(
            "A phrase-based model cannot score or align given translations, since its phrases can "
            "build only few of them. Use a neural model."
        )

    def translate(
        self, sentences: Sequence[Sequence[str]], *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        def work(source: Source) -> list[list[Hypothesis]]:
            model = self._memory.model_for(source.block.text) if self._memory else self.model
            return self._hypotheses(source, best_translations(model, source, wanted), details)

        sources = read_sources(self.knowing_model, sentences, self.model.listed(wanted))
        return list(chain.from_iterable(in_order(work, sources, threads)))

    def _hypotheses(
        self, source: Source, listing: Listing, details: bool
    ) -> list[list[Hypothesis]]:
        decoded = listing.decoded
        links, copied = decoded.links()
        words = self.knowing_model.vocabularies.target.words
        tokens = [words[word] for word in decoded.text.words.tolist()]
        if self._recaser:
            self._recaser.restore(tokens, decoded.text, source, links)
        end = 0
        for i, j in zip(links[0][copied].tolist(), links[1][copied].tolist(), strict=True):
            if j >= end:
                copy = passed_through(source.spellings[source.text.words[i]])
                end = j + len(copy)
                tokens[j:end] = copy

        bounds = pairwise(decoded.text.starts.tolist())
        scores = decoded.paths.score.tolist()
        found = [
            Hypothesis(tokens[a:b], score) for (a, b), score in zip(bounds, scores, strict=True)
        ]
        if details:
            found = list(_with_details(found, listing, links))
        if morphology := self.knowing_model.morphology:
            found = morphology.joined(found)
        results: list[list[Hypothesis]] = [[] for _ in source.sentences]
        for n, hypothesis in zip(decoded.paths.sentence.tolist(), found, strict=True):
            if self._recaser:
                match_sentence_case(hypothesis.tokens, source.sentences[n])
            results[n].append(hypothesis)
        return results


def _with_details(
    found: list[Hypothesis], listing: Listing, links: tuple[Int64Array, Int64Array]
) -> Iterator[Hypothesis]:
    decoded, weights = listing.decoded, listing.decoded.decoder.weights
    first_link = np.searchsorted(links[1], decoded.text.starts)
    derivation = np.repeat(np.arange(len(found)), np.diff(first_link))
    source = links[0] - decoded.source.starts[decoded.paths.sentence[derivation]]
    target = links[1] - decoded.text.starts[derivation]
    pairs = list(zip(source.tolist(), target.tolist(), strict=True))
    reranking = listing.further_features()
    groups: dict[str, Any] = weights.like(decoded.features()).to_lists()
    groups |= {"reranking": reranking.tolist()} if reranking.size else {}
    for d, (start, end) in enumerate(pairwise(first_link.tolist())):
        features = named_scores({name: rows[d] for name, rows in groups.items()})
        yield found[d]._replace(links=pairs[start:end], features=features)
