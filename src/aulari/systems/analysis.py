"""The tags, lemmas, classes and chunks of a training text, each found when it is first needed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from aulari.corpus.words import Sentence
from aulari.morphs.learning import segment
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray
from aulari.store.arrays import fingerprint
from aulari.systems.data import TrainingText
from aulari.systems.run import Run
from aulari.tagging.analyser import Analyser
from aulari.tagging.classes import classes_of_words
from aulari.tagging.examples import Token, examples_of
from aulari.tagging.labels import Labels, word_lemmas, word_tags
from aulari.tagging.markers import marked_chunks
from aulari.tagging.settings import Analysis
from aulari.tagging.treebank import Trained, Treebank
from aulari.tagging.trees import chunk_starts
from aulari.text.rows import Sentences
from aulari.text.tokens import bare
from aulari.text.vocabulary import RESERVED, Vocabulary

__all__ = ["Analyses", "Labels"]

Tree = TypeVar("Tree")
Side = tuple[Sentences, Vocabulary, Sentences, Vocabulary]
"""A text as the pipeline's ids and as it was written, each with its vocabulary."""

_SIDES = "source", "target"


class Analyses:
    """`side` is 0 for the source and 1 for the target."""

    def __init__(
        self,
        text: TrainingText,
        sides: Sequence[Side],
        settings: Analysis,
        run: Run,
        *,
        tokenized: bool,
    ) -> None:
        paths = settings.source_treebank, settings.target_treebank
        self._sides = [
            _Language(side, tagged, path, settings, run, tokenized)
            for side, tagged, path in zip(sides, text.tagged, paths, strict=True)
        ]
        # Now, so that a faulty treebank stops the run before the long stages.
        self._stored = {
            name: side.trained
            for name, side in zip(_SIDES, self._sides, strict=True)
            if side.needs_treebank
        }

    def tags(self, side: int) -> Labels:
        return self._sides[side].tags

    def lemmas(self, side: int) -> Labels:
        return self._sides[side].lemmas

    def classes(self, side: int) -> Labels:
        return self._sides[side].classes

    def chunks(self, side: int) -> BoolArray:
        """Whether each token starts a chunk."""
        return self._sides[side].chunks

    def key(self, side: int) -> str:
        """What all of these depend on."""
        return fingerprint(self._sides[side].key, self._sides[side].classes_key)

    def describe(self) -> dict[str, Any]:
        return {name: trained.describe() for name, trained in self._stored.items()}

    def arrays(self) -> dict[str, object]:
        return {f"{name}-analyser": trained.models for name, trained in self._stored.items()}


class _Language:
    """What the text came with is used first, then the treebank, and then the text alone."""

    def __init__(
        self,
        side: Side,
        tagged: Sequence[Sentence],
        treebank: str,
        settings: Analysis,
        run: Run,
        tokenized: bool,
    ) -> None:
        self._text, self._vocabulary, self._cased, self._spellings = side
        self._words = self._vocabulary.words[len(RESERVED) :]
        self._tagged, self._settings, self._run, self._tokenized = tagged, settings, run, tokenized
        self.treebank = Treebank(treebank, tokenized=tokenized) if treebank else None

    @cached_property
    def key(self) -> str:
        given = hashlib.sha256()
        for sentence in self._tagged:
            given.update(repr(list(map(tuple, sentence))).encode())
        written = self._cased, self._spellings.to_array(), self._tokenized
        treebank = self.treebank and self.treebank.key
        return fingerprint(*written, given.hexdigest(), treebank, self._settings.cases)

    @cached_property
    def classes_key(self) -> str:
        words = self._vocabulary.to_array()
        return fingerprint(self._text, words, self._settings.classes, self._run.seed)

    @cached_property
    def trained(self) -> Trained:
        assert self.treebank
        return self._run.stages.run("tagger", Trained, self.treebank.key, self.treebank.train)

    @cached_property
    def needs_treebank(self) -> bool:
        """Whether there is one, and the text did not come with all that it gives."""
        return bool(self.treebank) and not all(map(self._comes_with, ("tag", "lemma", "relation")))

    @cached_property
    def classes(self) -> Labels:
        def induce() -> Labels:
            count = self._settings.classes
            with progress.task("Inducing word classes"):
                of_word = classes_of_words(self._text, self._vocabulary, count, self._run.seed)
            return Labels(of_word, Vocabulary(map(str, range(count))).to_array())

        return self._run.stages.run("classes", Labels, self.classes_key, induce)

    @cached_property
    def tags(self) -> Labels:
        if not (self._comes_with("tag") or self.treebank):
            return self.classes
        cases = self._settings.cases
        return self._stage(
            "tags", Labels, lambda: word_tags(self._words, self._tokens("tag"), cases=cases)
        )

    @cached_property
    def lemmas(self) -> Labels:
        def find() -> Labels:
            if self._comes_with("lemma") or (
                self.treebank and self._analyser.lemmatiser.has_lemmas
            ):
                return word_lemmas(self._words, self._tokens("lemma"))
            lower, ids = self._vocabulary.folded(str.lower)
            morphs = segment(lower.words, np.bincount(ids[self._text.words], minlength=len(lower)))
            return Labels.of(morphs[i].stem for i in ids[len(RESERVED) :].tolist())

        return self._stage("lemmas", Labels, find)

    @cached_property
    def chunks(self) -> BoolArray:
        return self._stage("chunks", np.ndarray, self._find_chunks)

    def _stage(self, name: str, kind: type[Tree], make: Callable[[], Tree]) -> Tree:
        return self._run.stages.run(name, kind, self.key, make)

    def _comes_with(self, field: str) -> bool:
        """A treebank is preferred to tags on less than half of the sentences."""
        count = sum(any(getattr(word, field) for word in words) for words in self._tagged)
        return count > (self._text.size // 2 if self.treebank else 0)

    def _tokens(self, field: str) -> Iterator[Token]:
        return chain.from_iterable(self._given if self._comes_with(field) else self._analysed)

    @cached_property
    def _given(self) -> list[list[Token]]:
        return examples_of(self._tagged, tokenized=self._tokenized)

    @cached_property
    def _analyser(self) -> Analyser:
        return Analyser(self.trained.models)

    @cached_property
    def _analysed(self) -> list[list[Token]]:
        """With no chunks, which fewer systems need."""
        sentences = []
        with progress.task("Tagging", self._text.size) as advance:
            for forms in self._forms():
                sentences.append(self._analyser.tag(forms))
                advance(1)
        return sentences

    def _forms(self) -> Iterator[list[str]]:
        words = self._spellings.words
        forms = words if self._tokenized else list(map(bare, words))
        for start, end in pairwise(self._cased.starts.tolist()):
            yield [forms[word] for word in self._cased.words[start:end].tolist()]

    def _find_chunks(self) -> BoolArray:
        starts = marked_chunks(self._text, self._vocabulary)
        given = {tuple(t.form for t in row): row for row in self._given if row[0].chunk}
        can_chunk = self.needs_treebank and len(self.trained.models.chunks)
        if not (given or can_chunk):
            return starts
        with progress.task("Chunking", self._text.size) as advance:
            for row, forms in enumerate(self._forms()):
                tokens = given.get(tuple(forms))
                if not tokens and can_chunk:
                    tokens = self._analyser.chunk(self._analysed[row])
                if tokens:
                    first = self._text.starts[row]
                    starts[first : first + len(forms)] = chunk_starts([t.chunk for t in tokens])
                advance(1)
        return starts
