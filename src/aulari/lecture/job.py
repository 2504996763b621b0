"""One recording's part of a batch: what is missing or outdated is made, and corrections stay."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from aulari.lecture.outcomes import DONE, SILENT, UP_TO_DATE, Outcome
from aulari.lecture.outputs import Forecast, Making, Outputs, Summary, hash_of_file, hash_of_text
from aulari.lecture.review import report_path, save_report
from aulari.lecture.sidecars import SLIDES, TEXT, Folders, Sidecar, language_named
from aulari.lecture.subtitling import UNDETERMINED, Subtitler, read_transcript
from aulari.lecture.transcripts import Found, Search, Transcript
from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.subtitles import TED, Subtitles, find_faults
from aulari.subtitles.writing import extension


@dataclass(frozen=True)
class Order:
    """What is asked for every recording of a batch."""

    subtitler: Subtitler
    format: str
    force: bool
    folders: Folders = field(default_factory=Folders)

    @cached_property
    def options(self) -> str:
        """Those that are the same for every language."""
        settings, norm = self.subtitler.settings, self.subtitler.norm
        glossary = settings.glossary and _hash_if_file(settings.glossary)
        chosen = glossary or None, None if norm == TED else norm, settings.keep_times
        return hash_of_text(repr(chosen)) if any(chosen) else ""

    @cached_property
    def transcript(self) -> str:
        path = self.subtitler.settings.transcript
        return hash_of_text(self.subtitler.text) + _hash_if_file(path) if path else ""


class Job:
    """It can be run again after an interruption, and then goes on where it was."""

    def __init__(self, outcome: Outcome, folder: Path, name: str, order: Order) -> None:
        self.outcome, self.media = outcome, outcome.media
        self._folder, self._name, self._order = folder, name, order
        self._subtitler = order.subtitler

    def is_up_to_date(self) -> bool:
        """Whether nothing has changed since a run finished. This reads no cues and no sound."""
        if self._order.force or not (summary := (outputs := self._outputs()).summary):
            return False
        language = self._subtitler.settings.source or outputs.language or UNDETERMINED
        if summary.state != self._state(language, _hashes(self._sidecars(outputs))):
            return False
        if any(
            self._lacks_report(outputs, outputs.path(tag))
            for tag in self._subtitler.targets(language)
        ):
            return False
        self.outcome.status, self.outcome.language = UP_TO_DATE, language
        self.outcome.seconds, self.outcome.faults = summary.seconds, summary.faults
        self.outcome.forecasts = summary.forecasts or {}
        return True

    def run(self, worker: Subtitler) -> Iterator[Path]:
        """Yields each path once it is written. `worker` takes the steps that need a model."""
        check_writable(self._folder)
        outputs = self._outputs()
        sidecars = self._sidecars(outputs)
        # Taken before anything is read, so that the next run notices an edit made during this one.
        hashes = _hashes(sidecars)
        language = self.outcome.language or self._language(outputs, sidecars, worker)
        self.outcome.language = language
        paths = {tag: outputs.path(tag) for tag in (language, *self._targets(language))}
        found = self._found(outputs, sidecars, set(paths.values()))
        self._check_recording(outputs)
        transcript = Search(outputs, language, found, self._subtitler, worker).transcript()
        outputs.language = language

        status = DONE if self.outcome.written else UP_TO_DATE
        for tag, path in paths.items():
            making = Making(transcript.origin)
            if tag != language:
                making = Making(transcript.origin, True, self._options(language, tag))
            if self._is_due(outputs, path, making, transcript):
                source = transcript.load()
                subtitles = source
                if making.is_translation:
                    subtitles = worker.translate(source, tag, outputs.format)
                    making = making._replace(forecast=_forecast(subtitles))
                    report_path(path).unlink(missing_ok=True)  # It is of the last translation.
                if digest := outputs.write(subtitles, path, making, self._order.force):
                    hashes[path] = digest
                    status = DONE if source.cues else SILENT
                    self.outcome.written.append(path)
                    self._count_faults(subtitles, tag)
                    yield path
                    yield from self._report(subtitles, path)
            elif making.is_translation and self._lacks_report(outputs, path):
                again = worker.translate(transcript.load(), tag, outputs.format)
                if hash_of_text(again.render(outputs.format)) == hash_of_file(path):
                    status = DONE
                    yield from self._report(again, path)
                else:
                    warn(f"{path} was translated otherwise. For a report, renew it with --force.")
            if (own := outputs.untouched(path)) and own.forecast:
                self.outcome.forecasts[tag] = own.forecast
            if tag not in self.outcome.faults and extension(path) != TEXT:
                with suppress(InputError):
                    self._count_faults(read_transcript(path, tag), tag)

        state = self._state(language, hashes)
        outcome = self.outcome
        outputs.summary = Summary(state, outcome.seconds, outcome.faults, outcome.forecasts)
        outputs.save_record()
        outcome.status = status

    def _options(self, source: str, target: str) -> str:
        """As in `Making`."""
        return self._order.options + self._subtitler.memories.hash(source, target)

    def _lacks_report(self, outputs: Outputs, path: Path) -> bool:
        """A translation that somebody has edited needs none."""
        is_wanted = self._subtitler.settings.confidence and not report_path(path).exists()
        return is_wanted and bool(outputs.untouched(path))

    def _report(self, subtitles: Subtitles, path: Path) -> Iterator[Path]:
        if self._subtitler.settings.confidence and subtitles.review:
            save_report(subtitles.review, path)
            self.outcome.written.append(report_path(path))
            yield report_path(path)

    def _outputs(self, folder: Path | None = None) -> Outputs:
        return Outputs(self.media, folder or self._folder, self._name, self._order.format)

    @cached_property
    def _is_beside(self) -> bool:
        return os.path.realpath(self._folder) == os.path.realpath(self.media.parent)

    def _sidecars(self, outputs: Outputs) -> list[Sidecar]:
        """In another folder only those that name a language, since nothing else ties them to it."""
        folders = self._order.folders
        files = folders.sidecars(self._folder, self._name)
        if not self._is_beside:
            files = [file for file in files if file.language]
            files += folders.sidecars(self.media.parent, self._name)
        # The listing may be older than what has just been written.
        files += [
            Sidecar(path, extension(path), language_named(path.suffixes[-2][1:]))
            for path in outputs.paths()
        ]
        return list({file.path: file for file in files if file.path.is_file()}.values())

    def _found(self, outputs: Outputs, sidecars: list[Sidecar], wanted: set[Path]) -> list[Found]:
        """With --force, as if the files that are wanted, and all of Aulari's own, were missing."""
        beside = outputs if self._is_beside else self._outputs(self.media.parent)
        found = []
        for file in sidecars:
            record = outputs if file.path.parent == self._folder else beside
            one = Found(file, record.making(file.path), bool(record.untouched(file.path)))
            if not (self._is_forced(file.path) and (one.is_untouched or file.path in wanted)):
                found.append(one)
        return found

    def _is_forced(self, path: Path) -> bool:
        return self._order.force and path not in self.outcome.written

    def _language(self, outputs: Outputs, sidecars: list[Sidecar], worker: Subtitler) -> str:
        """A file's name says nothing about the speech, since the file may be a translation."""
        if source := self._subtitler.settings.source:
            return source
        named = {file.language for file in sidecars if file.language} - {UNDETERMINED}
        if outputs.language and outputs.language in named and not self._order.force:
            return outputs.language
        if detected := worker.detect(self.media):
            return detected
        return named.pop() if len(named) == 1 else self._subtitler.usual_language

    def _targets(self, language: str) -> list[str]:
        try:
            return self._subtitler.choose_translators(language)
        except InputError as error:
            self.outcome.language = None
            raise InputError(
                f"{self.media} is taken to be in {language}; if it is not, give --from. {error}"
            ) from error

    def _check_recording(self, outputs: Outputs) -> None:
        if outputs.is_of_another_recording() and outputs.paths() and not self._order.force:
            warn(
                f"{self.media} has changed since its subtitles in {self._folder} were made. "
                "If they no longer fit it, use --force."
            )
        else:
            outputs.adopt_recording()

    def _is_due(self, outputs: Outputs, path: Path, making: Making, transcript: Transcript) -> bool:
        if self._is_forced(path) or not path.exists():
            return True
        if path == transcript.path or not (earlier := outputs.making(path)):
            return False
        is_outdated, is_own = earlier.origin != making.origin, bool(outputs.untouched(path))
        if is_outdated and making.is_translation:
            if is_own:
                return True
            warn(f"Keeping {path}, which has been edited, although its transcript has changed.")
        elif is_outdated and is_own:
            warn(f"{path} lacks the corrections in {transcript.path}. Delete it, or use --force.")
        elif is_own and making.options not in ("", earlier.options):
            warn(f"{path} was made with other options. Delete it, or use --force, to renew it.")
        return False

    def _count_faults(self, subtitles: Subtitles, language: str) -> None:
        faults = find_faults(subtitles, self._subtitler.norm)
        self.outcome.faults[language] = len({fault.cue for fault in faults})

    def _state(self, language: str, hashes: dict[Path, str]) -> str:
        """A hash of all that decides what is due. It survives moving the archive."""
        order = self._order
        targets = self._subtitler.targets(language)
        asked = language, targets, order.format, [self._options(language, tag) for tag in targets]
        files = sorted((path.name, digest) for path, digest in hashes.items())
        return hash_of_text(json.dumps([asked, order.transcript, self.media.stat().st_size, files]))


def check_writable(folder: Path) -> None:
    """Finding out only when the transcript is ready would waste all the work."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write subtitles in {folder}. Choose another folder with -o.")


def _forecast(subtitles: Subtitles) -> Forecast | None:
    review = subtitles.review
    return review and {"expected_ter": review.expected_ter, "review_minutes": review.minutes}


def _hashes(sidecars: list[Sidecar]) -> dict[Path, str]:
    paths = (file.path for file in sidecars if file.format not in SLIDES)
    return {path: hash_of_file(path) for path in paths}


def _hash_if_file(path: str | Path) -> str:
    """A pipe has been read already, and cannot be read again."""
    return hash_of_file(Path(path)) if Path(path).is_file() else ""
