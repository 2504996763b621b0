"""The tags, lemmas, classes and chunks of a training text, each found when it is first needed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from aulari.runtime import progress
from aulari.runtime.arrays import Int32Array, UInt8Array
from aulari.store.arrays import fingerprint
from aulari.systems.data import TrainingText
from aulari.systems.run import Run
from aulari.tagging.classes import classes_of_words
from aulari.tagging.settings import Analysis
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary


class Labels(NamedTuple):
    of_word: Int32Array
    names: UInt8Array


class Analyses:
    def __init__(
        self,
        text: TrainingText,
        sides: Sequence[tuple[Sentences, Vocabulary, Sentences, Vocabulary]],
        settings: Analysis,
        run: Run,
        *,
        tokenized: bool,
    ) -> None:
        self._sides, self._settings, self._run = sides, settings, run

    def key(self, side: int) -> str:
        text, vocabulary, *_ = self._sides[side]
        return fingerprint(text, vocabulary.to_array(), self._settings.classes, self._run.seed)

    def classes(self, side: int) -> Labels:
        text, vocabulary, *_ = self._sides[side]
        count = self._settings.classes

        def induce() -> Labels:
            with progress.task("Inducing word classes"):
                of_word = classes_of_words(text, vocabulary, count, self._run.seed)
            return Labels(of_word, Vocabulary(map(str, range(count))).to_array())

        return self._run.stages.run("classes", Labels, self.key(side), induce)

    def tags(self, side: int) -> Labels:
        return self.classes(side)

    def describe(self) -> dict[str, Any]:
        return {}

    def arrays(self) -> dict[str, object]:
        return {}
