"""Importing recordings that lie in folders, with the subtitles and slides that they have."""

import errno
import os
import shutil
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Row

from aulari import speech
from aulari.lecture.batch import describe
from aulari.lecture.outputs import Making, Outputs, hash_of_cues, hash_of_file
from aulari.lecture.recordings import Entry, find_recordings, is_recording
from aulari.lecture.sidecars import SLIDES, TEXT, Folders, Sidecar
from aulari.lecture.subtitling import UNDETERMINED
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, listed_codes
from aulari.server import intake
from aulari.server.imports import Given, read_given
from aulari.server.intake import MAX_TITLE, Arrival
from aulari.server.media import probe
from aulari.server.records import courses, jobs, tracks
from aulari.server.site import Site
from aulari.server.storage.folder import ORIGINAL, DataFolder
from aulari.speech.recogniser import SURE_OF_LANGUAGE
from aulari.subtitles import READABLE, Subtitles, read_subtitles
from aulari.subtitles.markup import one_line
from aulari.subtitles.writing import extension

OUTCOMES = ADDED, EXTENDED, UP_TO_DATE, FAILED = "added", "extended", "up to date", "failed"


@dataclass
class Wishes:
    course: str | None = None
    source: str | None = None
    targets: Sequence[str] = ()
    """As they were typed, with commas. With none, a lecture gets its course's."""
    state: str = tracks.REVIEWED
    link: bool = False
    device: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        self.source = base_language(self.source) if self.source else None
        if self.course is not None and not _title(self.course):
            raise InputError("--course is empty. Give a title, or leave it out.")


@dataclass
class Outcome:
    media: str
    outcome: str = FAILED
    error: str | None = None
    course: str | None = None
    lecture_id: int | None = None
    language: str | None = None
    subtitles: dict[str, str] = field(default_factory=dict)
    """The state of each language that this run added."""


class _Found(NamedTuple):
    file: Sidecar
    subtitles: Subtitles
    making: Making | None
    """If Aulari wrote it and nobody has changed it."""


def recordings_in(folders: Sequence[str], data: DataFolder) -> list[Entry]:
    """Without the server's own, since its folder may lie among them."""
    if absent := [name for name in folders if name != "-" and not os.path.lexists(name)]:
        raise InputError(f"{absent[0]} does not exist. Give a folder of recordings.")
    own, entries = data.media.resolve(), find_recordings(folders, None)
    return [one for one in entries if not one.media.parent.resolve().is_relative_to(own)]


class Ingestion:
    def __init__(self, site: Site, wishes: Wishes) -> None:
        self._site, self._wishes, self._setup = site, wishes, site.setup()
        self._folders = Folders()
        codes = listed_codes(wishes.targets)
        self._targets = courses.offered(codes, self._setup.languages) if wishes.targets else None
        self._deafness: str | None = None
        """Why the recogniser cannot be used, once that is known."""

    def run(self, entries: Sequence[Entry]) -> Iterator[Outcome]:
        """A recording that fails is skipped. A full disk or a lost database stops them all."""
        for folder in dict.fromkeys(one.folder for one in entries if not one.error):
            self._warn_of_strays(folder)
        with progress.task("Importing recordings", len(entries)) as advance:
            for entry in entries:
                outcome = Outcome(_shown(entry.media))
                try:
                    if entry.error:
                        raise InputError(entry.error)
                    self._take(entry.media, outcome)
                except Exception as error:
                    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                        raise InputError(
                            f"The disk of {self._site.folder.root} is full. Make room or use "
                            "--link, and run this again to go on."
                        ) from None
                    self._site.database.check()
                    outcome.error = _shown(describe(error))
                    progress.warn(f"Skipped {outcome.media}: {outcome.error}")
                advance(1)
                yield outcome

    def _take(self, media: Path, outcome: Outcome) -> None:
        title = _title(self._wishes.course or media.parent.resolve().name) or "?"
        probe(media)
        stamp, digest = _stamp(media), hash_of_file(media)
        with self._site.database.read() as connection:
            course = courses.find_course(connection, title)
            lecture = course and intake.find_twin(connection, course.id, digest)
            had = tracks.tracks_of(connection, lecture.id) if lecture else []
        outcome.course = course.title if course else title
        record, files = self._sidecars(media)
        found = _read_best(files, record, _settled(had))
        language = (lecture and lecture.language) or self._spoken(media, record, found)
        if lecture and self._wishes.source not in (None, language):
            progress.warn(f"{media} is on the server as spoken in {language}, and stays so.")
        given = self._given(found, language, record, had)
        with self._site.folder.scratch() as scratch:
            folder = lecture and self._site.folder.of_lecture(lecture.folder)
            if lacks_recording := not (folder and (folder / ORIGINAL).exists()):
                self._place(media, scratch / ORIGINAL, stamp)
            slides = next((file.path for file in files if file.format in SLIDES), None)
            name = _title(media.stem) or "?"
            arrival = Arrival(
                scratch, name, language, self._targets, slides, given, jobs.IN_BULK, digest
            )
            if lecture:
                added = intake.extend(self._site, lecture.id, arrival)
                outcome.outcome = EXTENDED if added or lacks_recording else UP_TO_DATE
            else:
                lecture, added = intake.take_in(self._site, self._course(title), arrival), [*given]
                outcome.outcome = ADDED
        outcome.lecture_id, outcome.language = lecture.id, language
        outcome.subtitles = {code: given[code].state for code in sorted(added) if code in given}

    def _course(self, title: str) -> Row[Any]:
        with self._site.database.write() as connection:
            if course := courses.find_course(connection, title):
                return course
            languages = self._setup.languages if self._targets is None else self._targets
            progress.remark(f"Adding the private course {title!r} to {self._site.folder.root}.")
            return courses.add_course(connection, title, languages)

    def _place(self, media: Path, place: Path, stamp: tuple[int, int]) -> None:
        if self._wishes.link:
            place.symlink_to(media.resolve())
        else:
            shutil.copyfile(media, place)
        if _stamp(media) != stamp:
            raise InputError(f"{media} is still being written. Run this again when it is whole.")

    def _sidecars(self, media: Path) -> tuple[Outputs, list[Sidecar]]:
        """Those of `x.webm` have its whole name if `aulari subtitle` gave the stem to `x.mp4`."""
        folder = media.parent
        record = Outputs(media, folder, media.stem, "vtt")
        is_anothers = record.owner and record.owner.is_file() and not record.owner.samefile(media)
        if is_anothers or self._folders.sidecars(folder, media.name):
            record = Outputs(media, folder, media.name, "vtt")
        if record.is_of_another_recording() and record.paths():
            progress.warn(
                f"{media} has changed since its subtitles were made. Check that they fit."
            )
        return record, self._folders.sidecars(folder, record.name)

    def _warn_of_strays(self, folder: Path) -> None:
        paths = sorted(path for path in folder.glob("*") if path.name[0] != ".")
        names = [name for path in paths if is_recording(path) for name in (path.stem, path.name)]
        claimed = {file.path for name in names for file in self._folders.sidecars(folder, name)}
        for path in paths:
            if names and path not in claimed and extension(path) in set(READABLE) - {"json"}:
                progress.warn(
                    f"{path} is named after no recording, so it is left aside. "
                    f"Name it NAME.LANG.{extension(path)}, and run this again."
                )

    def _spoken(self, media: Path, record: Outputs, found: dict[str, _Found]) -> str | None:
        """A name such as `talk.en.srt` says nothing of the speech: it may be a translation.

        With no subtitles it can wait for the job that transcribes.
        """
        if self._wishes.source:
            return self._wishes.source
        if record.language not in (None, UNDETERMINED):
            return base_language(str(record.language))
        if not found:
            return None
        (code, first), *others = found.items()
        if not (others or first.file.language) and code in self._setup.languages:
            return code
        votes: dict[str, float] = {}
        if not self._deafness:
            try:
                votes, _ = self._recogniser.weigh_languages(speech.Recording(media))
            except speech.RecogniserError as error:
                self._deafness = str(error)
                progress.warn(f"Languages cannot be detected. {error}")
        if max(votes.values(), default=0) < SURE_OF_LANGUAGE:
            raise InputError(
                f"It has subtitles in {', '.join(sorted(found))}, but which language is spoken is "
                "unclear. Give it with --from."
            )
        return base_language(max(votes, key=votes.__getitem__))

    @cached_property
    def _recogniser(self) -> "speech.Recogniser":
        progress.remark("Listening for the spoken languages. With --from, that is not needed.")
        return speech.Recogniser(self._setup.asr, self._wishes.device, self._wishes.threads)

    def _given(
        self,
        found: dict[str, _Found],
        language: str | None,
        record: Outputs,
        had: Sequence[Row[Any]],
    ) -> dict[str, Given]:
        given, there = {}, {track.language for track in had}
        origin = None
        is_corrected = any(track.is_transcript and track.revision > 1 for track in had)
        if transcript := found.get(language or ""):
            made = transcript.making
            origin = made.origin if made else hash_of_cues(transcript.subtitles)
        for code, (file, subtitles, making) in found.items():
            if code in there:
                if not making:
                    progress.warn(
                        f"The lecture has automatic subtitles in {code}, so {file.path} is left "
                        "aside. To replace them, upload it on the lecture's page."
                    )
            elif not file.language and code not in (language, *self._setup.languages):
                raise InputError(
                    f"{file.path} seems to be in {code}, and the speech is in {language}. "
                    f"Put its language in its name, as in {record.name}.{language}.{file.format}."
                )
            elif making:
                is_outdated = is_corrected or origin not in (None, making.origin)
                given[code] = Given(subtitles, tracks.AUTOMATIC, is_outdated and code != language)
            else:
                given[code] = Given(subtitles, self._wishes.state)
        return given


def _settled(had: Sequence[Row[Any]]) -> set[str]:
    """The languages whose files need no reading, since people have worked on them."""
    return {track.language for track in had if tracks.has_work_in_it(track)}


def _read_best(
    files: Sequence[Sidecar], record: Outputs, settled: Collection[str]
) -> dict[str, _Found]:
    """For each language a person's file before Aulari's, and then the newest."""
    makings = {file: record.untouched(file.path) for file in files if file.format in READABLE}
    best: dict[str, _Found] = {}
    for file in sorted(makings, key=lambda one: (bool(makings[one]), -one.path.stat().st_mtime)):
        is_named = file.language not in (None, UNDETERMINED)
        code = base_language(str(file.language)) if is_named else None
        if code not in (*best, *settled):
            if not (subtitles := _read(file, record, file.language if is_named else None)):
                continue
            code = str(subtitles.language)
            if code not in (*best, *settled):
                best[code] = _Found(file, subtitles, makings[file])
        if code in best and best[code].file != file:
            progress.remark(f"Leaving aside {file.path} for {best[code].file.path.name}.")
    for file in files:
        if file.format == TEXT and file.language and not (best or settled):
            progress.remark(f"Leaving aside {file.path}, which has no times.")
    return best


def _read(file: Sidecar, record: Outputs, language: str | None) -> Subtitles | None:
    """None for another program's JSON, and for what Aulari wrote of a silent recording."""
    if record.untouched(file.path) and not read_subtitles(file.path).cues:
        return None
    try:
        return read_given(file.path, language)
    except InputError as error:
        if file.format != "json" or record.making(file.path):
            raise
        progress.remark(f"{file.path} is not taken for subtitles. {error}")
        return None


def _stamp(media: Path) -> tuple[int, int]:
    status = media.stat()
    return status.st_size, status.st_mtime_ns


def _title(name: str) -> str:
    """A name that is not UTF-8 is most often from an old Windows machine."""
    spelling = name.encode(errors="surrogateescape")
    try:
        name = spelling.decode()
    except UnicodeDecodeError:
        name = spelling.decode("cp1252", "replace")
    return one_line(unicodedata.normalize("NFC", name))[:MAX_TITLE]


def _shown(text: str | Path) -> str:
    return str(text).encode(errors="backslashreplace").decode()
