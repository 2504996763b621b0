"""A development set as tuning sees it: weights in, n-best lists with their BLEU counts out."""

from collections.abc import Callable, Sequence

import numpy as np

from aulari.evaluate.bleu import BleuReferences
from aulari.evaluate.tokens import tokenizer
from aulari.phrase.listing import Listing
from aulari.phrase.model import PhraseModel
from aulari.phrase.sources import Source, read_sources
from aulari.phrase.wording import Spelt, distinct_rows
from aulari.runtime.arrays import Float32Array, starts_of
from aulari.runtime.threads import in_order
from aulari.text.rows import Sentences
from aulari.text.tokens import JOINER, detokenize
from aulari.text.vocabulary import expand
from aulari.tune import Candidates
from aulari.tune.measure import EditCounter


class DevelopmentSet:
    """BLEU is that of the detokenised text, without case, just as `aulari score` would count it."""

    def __init__(
        self,
        model: PhraseModel,
        sources: Sequence[Sequence[str]],
        references: Sequence[str],
        threads: int,
        *,
        edits: bool = False,
    ) -> None:
        """With `edits`, TER's counts follow BLEU's."""
        self._edits = EditCounter(references) if edits else None
        self._model, self._sources, self._threads = model, sources, threads
        self._joins = model.casing is not None
        scheme = "13a" if self._joins else "none"
        self._references = BleuReferences([references], tokenize=scheme, lowercase=self._joins)
        self._split = tokenizer(scheme, self._joins)
        self._ids_of_word: dict[str, list[int]] = {}
        self._touching = self._touches(model.words.words)

    def decode(self, weights: Float32Array, wanted: int) -> Candidates:
        model = self._model.with_weights(weights)
        return self._candidates(model, wanted, lambda listing: listing.decoded.features())

    def lists_to_rerank(self, model: PhraseModel) -> Candidates:
        """Their features are the decoder's score, and then the reranker's."""

        def features(listing: Listing) -> Float32Array:
            return np.column_stack([listing.decoded.paths.score, listing.further_features()])

        return self._candidates(model, model.search.reranked, features)

    def _candidates(
        self, model: PhraseModel, wanted: int, features: Callable[[Listing], Float32Array]
    ) -> Candidates:
        def work(block: tuple[int, Source]) -> Candidates:
            first, source = block
            listing = Listing(
                model, source, model.decoder.decode(source.block, model.search, wanted)
            )
            sentence = listing.decoded.paths.sentence + first
            words, spellings = self._joined(listing.words)
            counts = self._references.counts_from_ids(*self._as_scored(words, spellings), sentence)
            if self._edits:
                counts = np.hstack([counts, self._edits.counts(words, spellings, sentence)])
            return Candidates(sentence, features(listing), counts.astype(np.int16))

        sources = list(read_sources(model, self._sources, wanted))
        firsts = starts_of([source.text.size for source in sources]).tolist()
        parts = list(in_order(work, zip(firsts, sources, strict=False), self._threads))
        return Candidates._make(map(np.concatenate, zip(*parts, strict=True)))

    def _touches(self, tokens: list[str]) -> np.ndarray:
        """[token, (the one before, the one after)]"""
        joiner = JOINER if self._joins else None
        ends = [(token[0] == joiner, token[-1] == joiner) for token in tokens]
        return np.array(ends, bool).reshape(-1, 2)

    def _joined(self, spelt: Spelt) -> tuple[Sentences, list[str]]:
        """Tokens as the words that stand between spaces, and how each of those is spelt."""
        text, spellings = spelt.text, self._model.words.words + spelt.others
        touching = np.concatenate([self._touching, self._touches(spelt.others)])
        begins = np.append(~touching[:, 0].take(text.words), True)
        begins[1:] &= ~touching[:, 1].take(text.words)
        begins[text.starts] = True
        words = Sentences(text.words, np.flatnonzero(begins))
        examples, numbers = distinct_rows(words)
        join = detokenize if self._joins else "".join
        written = [join([spellings[token] for token in row]) for row in examples]
        return Sentences(numbers, np.searchsorted(words.starts, text.starts)), written

    def _as_scored(self, words: Sentences, spellings: list[str]) -> Sentences:
        """Cuts each distinct word as BLEU does."""
        for word in spellings:
            if word not in self._ids_of_word:
                self._ids_of_word[word] = self._references.ids_of(self._split(word)).tolist()
        rows = [self._ids_of_word[word] for word in spellings]
        cut = Sentences(
            np.array([i for row in rows for i in row], np.int32), starts_of(list(map(len, rows)))
        )
        return expand(words, cut)
