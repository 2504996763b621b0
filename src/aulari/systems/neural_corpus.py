"""What a network learns from: the vocabulary, and examples in either direction."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aulari.align import Alignment
from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.neural.examples import Examples, make_examples
from aulari.neural.pieces import SPELLERS, Speller
from aulari.neural.shapes import MAX_PIECES
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.systems import sizing
from aulari.systems.recipe import NeuralRecipe
from aulari.systems.run import Run
from aulari.text.rows import Sentences, concatenate
from aulari.text.vocabulary import END, encode_words, expand, number


class Prepared(NamedTuple):
    speller: Speller
    examples: Examples
    fingerprint: str

    def backwards(self, alignment: Alignment, run: Run) -> "Prepared":
        """From the target language to the source's."""
        return self._of("backwards", lambda: Bitext(*self._pairs()[::-1]), alignment, run)

    def with_more(self, pairs: Bitext, alignment: Alignment, run: Run) -> "Prepared":
        def both() -> Bitext:
            return Bitext(*map(concatenate, zip(self._pairs(), pairs, strict=True)))

        return self._of(pairs, both, alignment, run)

    def _of(
        self, change: object, pairs: Callable[[], Bitext], alignment: Alignment, run: Run
    ) -> "Prepared":
        key, names = fingerprint(self.fingerprint, change), self.speller.names
        examples = run.stages.run(
            "alignment",
            Examples,
            (key, fingerprint(names), alignment),
            lambda: make_examples(pairs(), names, alignment, run.threads),
        )
        return Prepared(self.speller, examples, key)

    def _pairs(self) -> Bitext:
        """Without the sentences' ends."""
        return Bitext._make(
            Sentences(side.words[side.words != END], side.starts - np.arange(side.size + 1))
            for side in (self.examples.source, self.examples.target)
        )


def prepare(text: ParallelText, recipe: NeuralRecipe, run: Run, *, tokenized: bool) -> Prepared:
    """The vocabulary and the examples. Once they are on disk, the text is no longer needed."""
    with run.stages.timed("tokenising"), progress.task("Tokenising"):
        sides = [encode_words(lines, tokenized=tokenized) for lines in text]
        data = fingerprint(*(part for side in sides for part in side), tokenized)

    def learn_vocabulary() -> np.ndarray:
        counts: Counter[str] = Counter()
        for words, spellings in sides:
            counts.update(dict(zip(spellings, np.bincount(words.words).tolist(), strict=True)))
        size = sizing.vocabulary_size(recipe.vocabulary, counts.total())
        with progress.task("Learning the vocabulary"):
            return np.frombuffer(kind.learn(counts, size, tokenized).to_bytes(), np.uint8)

    def cut_and_align() -> Examples:
        ids = {name: n for n, name in enumerate(speller.names)}.__getitem__
        source, target = (expand(w, number(speller.cut_words(each), ids)) for w, each in sides)
        rows = np.flatnonzero(np.maximum(source.lengths, target.lengths) < MAX_PIECES)
        if not len(rows):
            raise InputError(
                f"Every pair has over {MAX_PIECES} pieces. Put one sentence on each line."
            )
        if len(rows) < source.size:
            progress.remark(f"Dropped {source.size - len(rows):,} more overlong pairs")
        corpus = Bitext(source.take(rows), target.take(rows))
        return make_examples(corpus, speller.names, recipe.alignment, run.threads)

    kind, inputs = SPELLERS[recipe.vocabulary.kind], (data, recipe.vocabulary)
    stored = run.stages.run("vocabulary", np.ndarray, inputs, learn_vocabulary)
    speller = kind(stored.tobytes(), tokenized)
    examples = run.stages.run("alignment", Examples, (inputs, recipe.alignment), cut_and_align)
    return Prepared(speller, examples, data)
