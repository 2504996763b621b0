"""`aulari.train`: from corpus files to a tuned translator."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory
from typing import Any

from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.hybrid import HybridEngine
from aulari.neural import NeuralEngine
from aulari.phrase import PhraseEngine
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.kernels import source_digest
from aulari.runtime.languages import language_tag
from aulari.runtime.processes import process_count, process_rank, processes_on_this_machine
from aulari.runtime.threads import thread_count
from aulari.store.folder import check_output
from aulari.store.stages import Stages
from aulari.systems.best import train_best
from aulari.systems.data import Corpus, TrainingText, read_training_text
from aulari.systems.hybrid import train_hybrid_model
from aulari.systems.joining import affordable
from aulari.systems.phrase import train_phrase_model
from aulari.systems.recipe import (
    BestRecipe,
    HybridRecipe,
    NeuralRecipe,
    PhraseRecipe,
    Recipe,
    read_recipe,
)
from aulari.systems.run import Run, start_run
from aulari.translate import Translator
from aulari.translate.confidence import calibrate
from aulari.translate.engine import Engine

_PAIRS_FOR_A_HYBRID = 400
"""It translates slowly, so it is scored on so many of the development set."""
_FOR_SCORING_A_HYBRID = 0.02


def train(
    corpus: Corpus | Sequence[Corpus],
    *,
    source: str,
    target: str,
    dev: Corpus | None = None,
    mono: str | Path | Sequence[str | Path] = (),
    system: str | Path = "phrase",
    settings: Mapping[str, Any] | None = None,
    tokenized: bool = False,
    minutes: float | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: str = "auto",
    output: str | Path | None = None,
    force: bool = False,
) -> Translator:
    """Trains a translator on one corpus or several.

    With `output`, the model is saved there, and finished stages and checkpoints are kept beside it
    until then, so that the same call resumes an interrupted run.
    """
    languages = language_pair(source, target)
    recipe = read_recipe(system, settings or {})
    is_neural = isinstance(recipe, NeuralRecipe)
    if process_count() > 1 and not is_neural:
        raise InputError("A phrase-based system trains in one process. Run it without torchrun.")
    if threads is None:
        threads = max(thread_count(None) // processes_on_this_machine(), 1)
    folder = Path(output) if output is not None and process_rank() == 0 else None
    if folder:
        check_output(folder, force)

    with work_folder(folder, is_needed=not isinstance(recipe, PhraseRecipe)) as work:
        stages = Stages(work, code_version())
        run = start_run(stages, threads, seed, minutes, device)
        with stages.timed("reading"):
            corpora = [corpus] if isinstance(corpus, str | Path | ParallelText) else corpus
            texts = [mono] if isinstance(mono, str | Path) else mono
            # Networks of any seed get the same pairs, and so the vocabulary that an ensemble needs.
            text = read_training_text(
                corpora,
                dev,
                texts,
                languages,
                recipe,
                tokenized=tokenized,
                seed=1 if is_neural else seed,
            )
        translator = train_on(text, languages, recipe, run, tokenized=tokenized)
        if folder:
            with progress.task("Writing the model"):
                translator.save(folder, force=force)
    return translator


def train_on(
    text: TrainingText, languages: tuple[str, str], recipe: Recipe, run: Run, *, tokenized: bool
) -> Translator:
    """Trains on text that has been read, and notes how it went."""
    training: dict[str, Any] = {"recipe": asdict(recipe), "seed": run.seed}
    training["corpus"] = {
        "pairs": len(text.train.source),
        "dropped": text.dropped,
        "monolingual_lines": len(text.mono),
    }
    checked = text.dev
    if isinstance(recipe, HybridRecipe):
        most = affordable(checked, run.seconds(_FOR_SCORING_A_HYBRID), run)
        checked = checked.spaced(min(most, _PAIRS_FOR_A_HYBRID))

    def measure(engine: Engine) -> dict[str, float] | None:
        if not checked.source or process_rank():
            return None
        return _scores(Translator(engine, *languages, {}, run.threads), checked)

    engine, told = _train_engine(text, recipe, run, tokenized, measure)
    training["corpus"]["fingerprint"] = told.pop("fingerprint")
    training |= told
    translator = Translator(engine, *languages, training, run.threads)
    with run.stages.timed("scoring"):
        training["dev"] = told.get("dev") or measure(engine)
    with run.stages.timed("calibrating"):
        dev = checked if engine.kind == "hybrid" else text.dev
        training["confidence"] = None if process_rank() else calibrate(translator, dev)
    training["seconds"] = {stage: round(spent, 2) for stage, spent in run.stages.seconds.items()}
    return translator


def language_pair(source: str, target: str) -> tuple[str, str]:
    languages = language_tag(source), language_tag(target)
    if languages[0] == languages[1]:
        raise InputError(f"The source and the target language are both {languages[0]}. Change one.")
    return languages


def code_version(package: str = __package__) -> str:
    """A hash of a package's pipelines, also of those that are imported only when they run."""
    modules = sorted(module.name for module in iter_modules(import_module(package).__path__))
    return "".join(source_digest(f"{package}.{module}") for module in modules)


@contextmanager
def work_folder(output: Path | None, *, is_needed: bool) -> Iterator[Path | None]:
    """Beside the output, where it stays if the run fails; or else a temporary one, or none."""
    if output:
        work = output.resolve().with_name(f".{output.resolve().name}.stages")
        yield work
        shutil.rmtree(work, ignore_errors=True)
    elif is_needed:
        with TemporaryDirectory(prefix="aulari-", ignore_cleanup_errors=True) as temporary:
            yield Path(temporary)
    else:
        yield None


def _train_engine(
    text: TrainingText,
    recipe: Recipe,
    run: Run,
    tokenized: bool,
    measure: Callable[[Engine], dict[str, float] | None],
) -> tuple[Engine, dict[str, Any]]:
    """The engine, and what its pipeline has to tell."""
    if isinstance(recipe, PhraseRecipe):
        model, told = train_phrase_model(text, recipe, run, tokenized=tokenized)
        return PhraseEngine(model), told
    if isinstance(recipe, BestRecipe):
        return train_best(text, recipe, run, measure, tokenized=tokenized)
    if isinstance(recipe, HybridRecipe):
        hybrid, told = train_hybrid_model(text, recipe, run, tokenized=tokenized)
        return HybridEngine(hybrid, run.device), told
    assert isinstance(recipe, NeuralRecipe)
    with run.stages.timed("starting"):
        from aulari.systems.both_ways import train_neural_system

    neural, _, told = train_neural_system(text, recipe, run, tokenized=tokenized, both_ways=False)
    return NeuralEngine(neural, run.device), told


def _scores(translator: Translator, dev: ParallelText) -> dict[str, float]:
    tokenize = "none" if translator.engine.tokenized else "13a"
    scores = score(translator.translate(dev.source), dev.target, tokenize=tokenize)
    return {"pairs": len(dev.source), "bleu": round(scores.bleu, 2), "chrf": round(scores.chrf, 2)}
