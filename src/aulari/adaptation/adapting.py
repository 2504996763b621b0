"""`aulari.adapt`: from a translator and a course's text to a new translator, measured."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from aulari.adaptation.division import divide
from aulari.adaptation.learners import learner_for
from aulari.adaptation.measuring import Measured, measure, outcome
from aulari.corpus.files import ParallelText
from aulari.pretrained import ADAPTED, SEARCH, PretrainedEngine, PretrainedModel
from aulari.pretrained.card import Card
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.runtime.processes import process_count
from aulari.store.atomic import new_folder
from aulari.store.folder import check_output
from aulari.store.stages import Stages
from aulari.systems.data import Corpus, read_training_text
from aulari.systems.joining import affordable
from aulari.systems.recipe import Recipe
from aulari.systems.run import start_run
from aulari.systems.training import code_version, language_pair, work_folder
from aulari.translate import Translator, load
from aulari.translate.confidence import calibrate
from aulari.translate.engine import Engine
from aulari.translate.loading import Trained, open_model

_MOST_OF_DEV = 1000
_FOR_MEASURING_A_HYBRID = 0.05
_FOR_LEARNING = 0.85
"""Of the time that is left once the old model is measured."""


def adapt(
    model: str | Path,
    corpus: Corpus | Sequence[Corpus],
    *,
    output: str | Path,
    dev: Corpus | None = None,
    source: str | None = None,
    target: str | None = None,
    settings: Mapping[str, Any] | None = None,
    minutes: float | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: str = "auto",
    force: bool = False,
) -> Translator:
    """Writes to `output` a model that has learnt from `corpus`, and leaves `model` as it is.

    `source` and `target` are for a pretrained model of several languages. The scores before and
    after are in the result's `training["adaptations"][-1]`.
    """
    folder = Path(output)
    if process_count() > 1:
        raise InputError("Adapting runs in one process. Run it without torchrun.")
    if folder.resolve().is_relative_to(Path(model).resolve()) and Path(model).exists():
        raise InputError(f"Adapting leaves {model} as it is. Choose another folder for the output.")
    with work_folder(folder, is_needed=True) as work:
        assert work
        stages = Stages(work, code_version(__package__))
        run = start_run(stages, threads, seed, minutes, device)
        opened = open_model(model)
        is_pretrained = isinstance(opened, PretrainedModel)
        check_output(folder, force, *([ADAPTED] if is_pretrained else []))
        old = _translator(opened, source, target, device, run.threads)
        languages = old.source, old.target
        start = opened.model if isinstance(opened, Trained) else opened
        learner = learner_for(start, languages, settings or {}, work / "pretrained")
        with stages.timed("reading"):
            corpora = [corpus] if isinstance(corpus, str | Path | ParallelText) else corpus
            recipe, tokenized = Recipe(dev_pairs=0), old.engine.tokenized
            text = read_training_text(
                corpora, dev, (), languages, recipe, tokenized=tokenized, seed=1
            )
            given = None if dev is None else text.dev.spaced(_MOST_OF_DEV)
            parts = divide(text.train, given, is_tuned=learner.is_tuned)
        sets = {"held-out pairs": parts.measured}
        if given and learner.is_tuned:
            sets["development pairs, which it was tuned on"] = given

        def within_time(pairs: ParallelText) -> ParallelText:
            most = affordable(pairs, run.seconds(_FOR_MEASURING_A_HYBRID), run)
            return pairs.spaced(most) if old.engine.kind == "hybrid" else pairs

        sets = {name: within_time(pairs) for name, pairs in sets.items() if pairs.source}

        def measured(engine: Engine) -> list[Measured]:
            with stages.timed("measuring"), progress.task("Measuring"):
                translator = Translator(engine, *languages, {}, run.threads)
                return [measure(translator, pairs) for pairs in sets.values()]

        before, spent = measured(old.engine), stages.seconds["measuring"]
        learning = run._replace(deadline=run.deadline - 3 * spent).part(_FOR_LEARNING)
        engine = learner.learn(parts, learning)
        names = [f"{len(pairs.source):,} {name}" for name, pairs in sets.items()]
        outcomes = list(map(outcome, names, before, measured(engine)))
        with stages.timed("calibrating"):
            seen = Translator(engine, *languages, {}, run.threads)
            confidence = calibrate(seen, within_time(parts.dev))
        if parts.is_partial:
            engine = learner.complete(text.train, run)

        told = learner.told | {
            "pairs": len(text.train.source),
            "seed": seed,
            "outcomes": [each._asdict() for each in outcomes],
            "seconds": {stage: round(spent, 2) for stage, spent in stages.seconds.items()},
        }
        adaptations = [*old.training.get("adaptations", []), told]
        training = {**old.training, "adaptations": adaptations, "confidence": confidence}
        with progress.task("Writing the model"):
            if is_pretrained:
                _save_pretrained(work / "pretrained", training, folder, force)
            else:
                Translator(engine, *languages, training).save(folder, force=force)
    return load(folder, device=device, threads=threads)


def _translator(
    model: Trained | PretrainedModel,
    source: str | None,
    target: str | None,
    device: str,
    threads: int,
) -> Translator:
    if isinstance(model, Trained):
        for given, own in (source, model.source), (target, model.target):
            if given and not same_language(given, own):
                raise InputError(
                    f"{model.name} translates {model.source} to {model.target}, and adapting keeps "
                    "that. Leave out --from and --to."
                )
        engine = model.engine(model.model.search, device)
        return Translator(engine, model.source, model.target, model.training, threads)
    if source and target:
        model = model.for_pair(*language_pair(source, target))
    direction = model.direction(source, target)
    engine = PretrainedEngine(model, direction, SEARCH, device)
    return Translator(engine, *direction[:2], model.card.training, threads)


def _save_pretrained(made: Path, training: dict[str, Any], folder: Path, force: bool) -> None:
    replace(Card.read(made), training=training).write(made)
    with new_folder(folder) as draft:
        shutil.copytree(made, draft, dirs_exist_ok=True)
        check_output(folder, force, ADAPTED)
