"""One system with one seed: training it and translating the tests, as far as that is missing."""

from typing import NamedTuple

from aulari.experiments.design import System
from aulari.experiments.folder import STAMP, Folder, Trained, Translated
from aulari.experiments.sharing import SharedStages
from aulari.experiments.texts import Texts
from aulari.runtime import progress
from aulari.store.stages import Cost
from aulari.systems.run import start_run
from aulari.systems.training import code_version, train_on
from aulari.translate import load

_LINES_OF_WARMING_UP = 8


class Result(NamedTuple):
    trained: Trained
    translations: dict[str, Translated]


class Job(NamedTuple):
    label: str
    system: System
    seed: int
    key: str
    """A fingerprint of all that the model depends on."""
    texts: Texts
    folder: Folder
    device: str

    def result(self) -> Result | None:
        """None if anything is missing or out of date."""
        trained = self.folder.trained(self.label, self.key)
        if not trained:
            return None
        found = {test: each for test in self.texts.tests if (each := self._translated(test))}
        return Result(trained, found) if len(found) == len(self.texts.tests) else None

    def do(self, threads: int, *, anew: bool) -> None:
        if anew or not self.folder.trained(self.label, self.key):
            for test in self.texts.tests:
                self.folder.translation(test, self.label).unlink(missing_ok=True)
            self._train(threads)
        if tests := [test for test in self.texts.tests if not self._translated(test)]:
            self._translate(tests, threads)

    def _translated(self, test: str) -> Translated | None:
        return self.folder.translated(test, self.label, self.texts.tests[test].source)

    def _train(self, threads: int) -> None:
        texts, recipe, minutes = self.texts, self.system.recipe, self.system.minutes
        stages = SharedStages(self.folder.stages, code_version())
        # Two systems that are the same in all but their names would write the same checkpoint.
        with stages.alone("system", self.key), stages.without_compiling():
            run = start_run(stages, threads, self.seed, minutes, self.device)
            with stages.timed("reading"):
                text = texts.for_training(self.system)
            translator = train_on(text, texts.languages, recipe, run, tokenized=texts.tokenized)
        stamp = {"key": self.key, **stages.cost._asdict()}
        translator.training = {**translator.training, STAMP: stamp}
        translator.save(self.folder.model(self.label), force=True)

    def _translate(self, tests: list[str], threads: int) -> None:
        translator = load(self.folder.model(self.label), device=self.device, threads=threads)
        for test in tests:
            source = self.texts.tests[test].source
            with progress.task(f"Translating {test}"):
                translator.translate(source[:_LINES_OF_WARMING_UP])
                started = Cost.now()
                made = Translated(translator.translate(source), Cost.now().since(started))
            self.folder.write_translation(test, self.label, source, made)
