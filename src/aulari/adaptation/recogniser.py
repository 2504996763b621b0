"""Fitting Whisper to a speaker or a course, from recordings with reviewed subtitles."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aulari.adaptation.asr.held_out import compare, hear_again, split
from aulari.adaptation.asr.lessons import Excerpt, Hearing
from aulari.adaptation.asr.scripts import with_reviewed_files
from aulari.adaptation.asr.settings import Listening
from aulari.adaptation.outcome import Outcome
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.kernels import source_digest
from aulari.runtime.languages import language_tag
from aulari.runtime.processes import process_count
from aulari.runtime.settings import changed
from aulari.speech import Recogniser
from aulari.speech.adapted import FILES, copy_recogniser, decoder_folder, files_of, write_manifest
from aulari.speech.models import official_size, whisper_folder
from aulari.store.atomic import new_folder
from aulari.store.folder import check_output
from aulari.store.stages import Stages
from aulari.systems.run import start_run
from aulari.systems.training import work_folder

Media = str | Path | Sequence[str | Path]

HEARING = 0.45
"""The share of the time that goes to hearing the recordings, at most."""
MEASURING = 2
"""What the held-out windows cost after training, as a multiple of hearing them first."""
BYTES_A_SECOND = 50e6
"""At which the new model is expected to be written and loaded."""


def adapt_recogniser(
    name: str | Path,
    media: Media,
    *,
    output: str | Path,
    source: str | None = None,
    dev: Media = (),
    minutes: float | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 1,
    threads: int | None = None,
    device: str = "auto",
    force: bool = False,
) -> Outcome:
    """Writes the recogniser `name`, adapted to `media`, into the folder `output`.

    It is measured on the recordings `dev`, or else on the end of `media`. What has been heard, and
    checkpoints, are kept beside `output` until then, so that the same call resumes.
    """
    run = start_run(Stages(), threads, seed, minutes, device)
    if process_count() > 1:
        raise InputError("A recogniser is adapted in one process. Run it without torchrun.")
    listening = changed(Listening(), settings or {}, section="learning")
    source, folder = language_tag(source) if source else None, Path(output)
    if official_size(str(folder)):
        raise InputError(f"--asr {folder} means OpenAI's model of that size. Choose another -o.")
    _check_apart(Path(name), folder)
    check_output(folder, force, FILES)
    recordings, given = (with_reviewed_files(_listed(one)) for one in (media, dev))
    if not recordings:
        raise InputError("Give the recordings to learn from, with reviewed subtitles beside them.")

    old = Recogniser(name, device, threads)
    original = whisper_folder(old.name)
    _check_apart(original, folder)
    with work_folder(folder, is_needed=True) as work:
        run = run._replace(stages=Stages(work, source_digest(__name__)))
        inputs = _stamps(original), source, minutes, listening.hours
        hearing = Hearing(old, source, run.stages, inputs)
        seconds = HEARING * (run.deadline - time.monotonic())
        learnt, held_out = split(hearing, recordings, given, seconds, listening.hours)
        language, origin = hearing.language, old.origin
        closing = MEASURING * len(held_out) * hearing.pace + _size(original) / BYTES_A_SECOND
        del old, hearing  # Training needs their memory.

        from aulari.adaptation.asr.learning import train_decoder
        from aulari.speech.weights import write_decoder

        start = decoder_folder(original, language) if language in origin.languages else original
        weights, history = train_decoder(start, learnt, held_out, listening, run, closing)
        with new_folder(folder) as draft:
            with progress.task("Writing the recogniser"):
                copy_recogniser(original, draft, without=decoder_folder(original, language))
                write_decoder(weights, original, decoder_folder(draft, language))
                adapted = origin._replace(languages=tuple(sorted({*origin.languages, language})))
                write_manifest(draft, adapted)
            del weights
            after = hear_again(Recogniser(draft, device, threads), held_out, language)
            outcome = compare(held_out, after, language)
            notes = _notes(learnt, language, listening, seed) | outcome._asdict()
            notes["epochs"] = history.scores[-1][0]
            write_manifest(draft, adapted._replace(adaptations=(*origin.adaptations, notes)))
            check_output(folder, force, FILES)
    return outcome


def _listed(media: Media) -> Sequence[str | Path]:
    return [media] if isinstance(media, str | Path) else media


def _check_apart(old: Path, new: Path) -> None:
    if old.is_dir() and new.resolve().is_relative_to(old.resolve()):
        raise InputError(f"Writing {new} would change the recogniser {old}. Choose another -o.")


def _stamps(folder: Path) -> list[tuple[str, int]]:
    return [(str(file.resolve()), file.stat().st_mtime_ns) for file in files_of(folder)]


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in files_of(folder))


def _notes(
    learnt: Sequence[Excerpt], language: str, settings: Listening, seed: int
) -> dict[str, Any]:
    return {
        "language": language,
        "recordings": len({one.media for one in learnt}),
        "speech_minutes": round(sum(one.passage.seconds for one in learnt) / 60, 1),
        "settings": asdict(settings),
        "seed": seed,
    }
