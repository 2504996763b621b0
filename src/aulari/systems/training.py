"""`aulari.train`: from corpus files to a tuned translator."""

import math
import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory
from typing import Any

from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.neural import NeuralEngine
from aulari.phrase import PhraseEngine
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.kernels import source_digest
from aulari.runtime.languages import language_tag
from aulari.runtime.processes import process_count, process_rank, processes_on_this_machine
from aulari.runtime.threads import thread_count
from aulari.store.folder import check_output
from aulari.store.stages import Cost, Stages
from aulari.systems.data import Corpus, TrainingText, read_training_text
from aulari.systems.phrase import train_phrase_model
from aulari.systems.recipe import NeuralRecipe, PhraseRecipe, Recipe, read_recipe
from aulari.systems.run import Run
from aulari.translate import Translator
from aulari.translate.engine import Engine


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
    if minutes is not None and not minutes > 0:
        raise InputError(f"--minutes must be more than 0, not {minutes}.")
    deadline = time.monotonic() + 60 * minutes if minutes else math.inf
    languages = language_pair(source, target)
    recipe = read_recipe(system, settings or {})
    is_neural = isinstance(recipe, NeuralRecipe)
    if is_neural and mono:
        raise InputError("--mono serves the language model of --system phrase. Leave it out here.")
    if process_count() > 1 and not is_neural:
        raise InputError("A phrase-based system trains in one process. Run it without torchrun.")
    if threads is None:
        threads = max(thread_count(None) // processes_on_this_machine(), 1)
    folder = Path(output) if output is not None and process_rank() == 0 else None
    if folder:
        check_output(folder, force)

    with _work_folder(folder, is_needed=is_neural) as work:
        stages = Stages(work, code_version())
        run = Run(stages, thread_count(threads), seed, deadline, minutes, device)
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
    engine = _train_engine(text, recipe, run, tokenized, training)
    translator = Translator(engine, *languages, training, run.threads)
    with run.stages.timed("scoring"):
        is_scored = text.dev.source and process_rank() == 0
        training["dev"] = _scores(translator, text.dev) if is_scored else None
    training["seconds"] = {stage: round(spent, 2) for stage, spent in run.stages.seconds.items()}
    return translator


def language_pair(source: str, target: str) -> tuple[str, str]:
    languages = language_tag(source), language_tag(target)
    if languages[0] == languages[1]:
        raise InputError(f"The source and the target language are both {languages[0]}. Change one.")
    return languages


def code_version() -> str:
    """A hash of every pipeline, also of those that are imported only when they run."""
    modules = sorted(module.name for module in iter_modules([str(Path(__file__).parent)]))
    return "".join(source_digest(f"{__package__}.{module}") for module in modules)


@contextmanager
def _work_folder(output: Path | None, *, is_needed: bool) -> Iterator[Path | None]:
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
    text: TrainingText, recipe: Recipe, run: Run, tokenized: bool, training: dict[str, Any]
) -> Engine:
    """Adds to `training` what the pipeline has to tell."""
    if isinstance(recipe, PhraseRecipe):
        model, told = train_phrase_model(text, recipe, run, tokenized=tokenized)
        training["corpus"]["fingerprint"] = told.pop("fingerprint")
        training |= told
        return PhraseEngine(model)
    assert isinstance(recipe, NeuralRecipe)
    # PyTorch's idle threads would spin on the cores that the kernels' threads need.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    with run.stages.timed("starting"):
        from aulari.systems.neural import prepare, train_neural_model

    corpus = prepare(text.train, recipe, run, tokenized=tokenized)
    training["corpus"]["fingerprint"] = corpus.fingerprint
    for lines in text.train:
        lines.clear()  # From here on, the corpus is only mapped from the disk.
    neural, told = train_neural_model(corpus, text.dev, recipe, run)
    training |= told
    learnt = (sum(one[key] for one in told["runs"]) for key in ("seconds", "learning_cpu_seconds"))
    run.stages.took_at_least("training", Cost(*learnt))
    return NeuralEngine(neural, run.device)


def _scores(translator: Translator, dev: ParallelText) -> dict[str, float]:
    tokenize = "none" if translator.engine.tokenized else "13a"
    scores = score(translator.translate(dev.source), dev.target, tokenize=tokenize)
    return {"pairs": len(dev.source), "bleu": round(scores.bleu, 2), "chrf": round(scores.chrf, 2)}
