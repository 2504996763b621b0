"""How each kind of translator learns from a course's text, behind one interface."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from aulari.adaptation.division import Division
from aulari.adaptation.fine_tuning import FineTuning
from aulari.adaptation.phrase import PhraseAdaptation, retuned, with_text, with_weights_of
from aulari.corpus.files import ParallelText
from aulari.hybrid import HybridEngine, HybridModel
from aulari.neural import NeuralEngine, NeuralModel
from aulari.phrase import PhraseEngine, PhraseModel
from aulari.pretrained import SEARCH, PretrainedEngine, PretrainedModel
from aulari.runtime import progress
from aulari.runtime.settings import changed
from aulari.systems.joining import join
from aulari.systems.recipe import Joining
from aulari.systems.run import Run
from aulari.translate.engine import Engine
from aulari.tune import Tuning

_FEW_PAIRS = 1000
"""A network is trained again, with what was held out, only on fewer and with no time limit."""


class Learner(Protocol):
    is_tuned: bool
    """Whether it fits weights to the development set."""
    told: dict[str, Any]

    def learn(self, parts: Division, run: Run) -> Engine: ...

    def complete(self, text: ParallelText, run: Run) -> Engine:
        """After `learn` and measuring: with all of `text`, where that is worth its time."""


class PhraseLearner:
    is_tuned = True

    def __init__(self, old: PhraseModel, settings: PhraseAdaptation) -> None:
        self._old, self._settings, self.model = old, settings, old
        self.told = {"settings": asdict(settings)}

    def learn(self, parts: Division, run: Run) -> Engine:
        only_for = [*parts.dev.source, *parts.measured.source] if parts.is_partial else None
        model = with_text(self._old, parts.train, self._settings, run, only_for)
        self.model = retuned(model, parts.dev, self._settings, run)
        return PhraseEngine(self.model)

    def complete(self, text: ParallelText, run: Run) -> Engine:
        settings = self._settings
        if self.model.factors == list(self._old.factors):  # Its part of the text was too short.
            settings = replace(settings, endings=0)
        self.model = with_weights_of(with_text(self._old, text, settings, run), self.model)
        return PhraseEngine(self.model)


class NetworkLearner:
    is_tuned = False

    def __init__(self, old: NeuralModel | PretrainedModel, settings: FineTuning) -> None:
        self._old, self._settings = old, settings
        self.told: dict[str, Any] = {}

    def learn(self, parts: Division, run: Run) -> Engine:
        self._parts, self._engine = parts, self._fine_tuned(parts.train, parts.dev, run)
        return self._engine

    def complete(self, text: ParallelText, run: Run) -> Engine:
        if run.minutes or len(text.source) >= _FEW_PAIRS:
            return self._engine
        progress.remark("Once more, with the pairs that were held out")
        return self._fine_tuned(text, self._parts.dev, run)

    def _fine_tuned(self, text: ParallelText, dev: ParallelText, run: Run) -> Engine:
        with run.stages.timed("starting"):
            from aulari.adaptation.neural import adapt_network

        assert isinstance(self._old, NeuralModel)
        self.model, self.told = adapt_network(self._old, text, dev, self._settings, run)
        return NeuralEngine(self.model, run.device)


class PretrainedLearner(NetworkLearner):
    """It leaves the new model in `folder`."""

    def __init__(
        self, old: PretrainedModel, languages: tuple[str, str], settings: FineTuning, folder: Path
    ) -> None:
        super().__init__(old, settings)
        self._languages, self._folder = languages, folder

    def _fine_tuned(self, text: ParallelText, dev: ParallelText, run: Run) -> Engine:
        with run.stages.timed("starting"):
            from aulari.adaptation.pretrained import adapt_pretrained

        assert isinstance(self._old, PretrainedModel)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        self.told = adapt_pretrained(
            self._old, self._languages, text, dev, self._settings, run, self._folder
        )
        model = PretrainedModel.open(self._folder)
        return PretrainedEngine(model, model.direction(*self._languages), SEARCH, run.device)


@dataclass(frozen=True)
class HybridAdaptation:
    phrase: PhraseAdaptation = PhraseAdaptation()
    neural: FineTuning = FineTuning()
    joining: Joining = Joining(tuning=Tuning(rounds=3, ter=2))


class HybridLearner:
    is_tuned = True

    def __init__(self, old: HybridModel, settings: HybridAdaptation) -> None:
        self._model, self._joining = old, settings.joining
        self._phrase = PhraseLearner(old.phrase, settings.phrase)
        self._forward = NetworkLearner(old.forward, settings.neural)
        self._backward = NetworkLearner(old.backward, settings.neural)
        self.told = {"settings": asdict(settings)}

    def learn(self, parts: Division, run: Run) -> Engine:
        self._phrase.learn(parts, run.part(0.2))
        self._forward.learn(parts, run.part(0.5))
        backwards = parts._replace(train=parts.train.backwards(), dev=parts.dev.backwards())
        self._backward.learn(backwards, run.rest(0.5).part(0.4))
        self._model = join(self._parts(), self._model.search, parts.dev, self._joining, run)
        return HybridEngine(self._model, run.device)

    def complete(self, text: ParallelText, run: Run) -> Engine:
        self._phrase.complete(text, run)
        self._forward.complete(text, run)
        self._backward.complete(text.backwards(), run)
        phrase, forward, backward = self._parts()
        model = replace(self._model, phrase=phrase, forward=forward, backward=backward)
        return HybridEngine(model, run.device)

    def _parts(self) -> tuple[PhraseModel, NeuralModel, NeuralModel]:
        return self._phrase.model, self._forward.model, self._backward.model


def learner_for(
    model: object, languages: tuple[str, str], settings: Mapping[str, Any], folder: Path
) -> Learner:
    """`folder` is for a pretrained model's files."""
    if isinstance(model, PhraseModel):
        return PhraseLearner(model, changed(PhraseAdaptation(), settings))
    if isinstance(model, HybridModel):
        return HybridLearner(model, changed(HybridAdaptation(), settings))
    if isinstance(model, NeuralModel):
        return NetworkLearner(model, changed(FineTuning(), settings))
    assert isinstance(model, PretrainedModel)
    return PretrainedLearner(model, languages, changed(FineTuning(), settings), folder)
