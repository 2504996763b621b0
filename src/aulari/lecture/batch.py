"""Subtitling recordings into files, doing only what is missing and keeping all corrections."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.lecture.outputs import Outputs
from aulari.lecture.subtitling import (
    UNDETERMINED,
    check_targets,
    detect,
    transcribe,
    translators_by_target,
)
from aulari.lecture.translation import translate_subtitles
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag
from aulari.runtime.progress import remark, warn
from aulari.subtitles import Subtitles, read_subtitles

if TYPE_CHECKING:
    from aulari.speech import Recogniser, Recording
    from aulari.translate import Model, Models, Translator


@dataclass(frozen=True)
class Skipped:
    """A recording of a batch that could not be subtitled."""

    media: Path
    error: InputError


def subtitle_files(
    media: Sequence[str | Path],
    source: str | None = None,
    targets: Sequence[str] = (),
    translators: Sequence[Model] = (),
    *,
    folder: str | Path | None = None,
    format: str = "vtt",
    force: bool = False,
    asr: str | Path | None = None,
    device: str = "auto",
    threads: int | None = None,
) -> Iterator[Path | Skipped]:
    """Writes `folder/NAME.LANG.FORMAT` for each recording, and yields each path once it is written.

    A bad recording among several is yielded as `Skipped`; on its own it raises `InputError`.
    """
    from aulari.speech import Recogniser, RecogniserError, Recording
    from aulari.translate import Models

    source = language_tag(source) if source else None
    targets = [language_tag(target) for target in targets]
    folders = _output_folders([Path(path) for path in media], folder)
    models = Models(translators, device=device, threads=threads)
    check_targets(models, source, targets)
    job = _Job(source, targets, models, Recogniser(asr, device, threads), force)
    for path, destination in folders.items():
        try:
            recording = Recording(path)
            _check_writable(destination)
            yield from job.run(recording, Outputs(path, destination, format))
        except InputError as error:
            if len(folders) == 1 or isinstance(error, RecogniserError):
                raise
            yield Skipped(path, error)


@dataclass(frozen=True)
class _Job:
    source: str | None
    targets: Sequence[str]
    models: Models
    recogniser: Recogniser
    force: bool

    def run(self, recording: Recording, outputs: Outputs) -> Iterator[Path]:
        language = self.source or self.remembered_language(outputs)
        language = language or detect(recording, self.recogniser, self.models)
        translators = self.translators_from(language, recording)
        path = outputs.path(language)
        if not self.force and outputs.is_of_another_recording():
            warn(
                f"{recording.path} is not the file that its subtitles in {outputs.folder} were "
                "made from. If it is another lecture, choose another folder or use --force."
            )

        transcript = None if self.force else self.existing_transcript(outputs, language)
        if transcript is None and path.exists() and not self.force:
            _refuse_unreadable_corrections(outputs, path, translators)
            if all(outputs.path(target).exists() for target in translators):
                remark(f"The subtitles of {recording.path} exist already.")
                return
        if transcript is None:
            transcript = transcribe(recording, self.recogniser, language)
        if self.force or not path.exists():
            yield outputs.write_transcript(transcript, language, self.force)

        for target, translator in translators.items():
            if self.force or _is_due(outputs, outputs.path(target), transcript):
                translation = translate_subtitles(transcript, translator)
                # Asked again, since somebody may have saved the file in the meantime.
                may_replace = self.force or outputs.is_untouched(outputs.path(target))
                yield outputs.write_translation(translation, target, transcript, may_replace)

    def remembered_language(self, outputs: Outputs) -> str | None:
        language = outputs.language
        if self.force or language in (None, UNDETERMINED):
            return None
        is_there = language and (outputs.transcript(language) or outputs.path(language).exists())
        return language if is_there else None

    def translators_from(self, language: str, recording: Recording) -> dict[str, Translator]:
        try:
            return translators_by_target(self.models, language, self.targets)
        except InputError as error:
            raise InputError(
                f"{recording.path} is taken to be in {language}; if it is not, give --from. {error}"
            ) from error

    def existing_transcript(self, outputs: Outputs, language: str) -> Subtitles | None:
        if not (path := outputs.transcript(language)):
            return None
        if outputs.is_translation(path):
            raise InputError(
                f"{path} is a translation from {outputs.language}, not a transcript. "
                f"If the recording is really in {language}, use --force."
            )
        remark(f"Using the transcript {path}. --force would make it again.")
        return replace(read_subtitles(path), language=language)


def _is_due(outputs: Outputs, path: Path, transcript: Subtitles) -> bool:
    """Whether the translation `path` is missing, or outdated and Aulari's own."""
    if not path.exists():
        return True
    if not outputs.is_outdated(path, transcript):
        remark(f"Keeping {path}.")
    elif outputs.is_untouched(path):
        return True
    else:
        warn(f"Keeping {path}, which has been edited, although its transcript has changed.")
    return False


def _refuse_unreadable_corrections(
    outputs: Outputs, path: Path, translators: dict[str, Translator]
) -> None:
    if translators and not outputs.is_untouched(path):
        raise InputError(
            f"{path} may hold corrections, but only WebVTT and SRT can be read back. "
            f"Save it as {path.with_suffix('.vtt').name}, or replace it with --force."
        )


def _output_folders(media: list[Path], folder: str | Path | None) -> dict[Path, Path]:
    """Where each recording's subtitles go. A file that is given twice counts once."""
    folders = {}
    owners: dict[tuple[str, str], Path] = {}
    for path in media:
        destination = path.parent if folder is None else Path(folder)
        # Some file systems ignore letter case.
        owner = owners.setdefault((os.path.realpath(destination), path.stem.casefold()), path)
        if os.path.realpath(owner) != os.path.realpath(path):
            raise InputError(
                f"The subtitles of {owner} and of {path} would both be "
                f"{destination / path.stem}.*. Rename one, or give each its own folder with -o."
            )
        folders[owner] = destination
    return folders


def _check_writable(folder: Path) -> None:
    """Finding out only when the transcript is ready would waste all the work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write subtitles in {folder}. Choose another folder with -o.")
