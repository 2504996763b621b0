"""Taking a lecture in, whether it was uploaded or lies in a folder."""

import hashlib
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, select

from aulari.lecture.revising import basis_of
from aulari.lecture.transcripts import language_of
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.errors import Conflict, Refusal
from aulari.server.media import probe
from aulari.server.records import jobs, reviewing, tracks, versions
from aulari.server.records.courses import offered
from aulari.server.records.cues import Kept, kept_from, load_cues
from aulari.server.records.lectures import change_lecture
from aulari.server.site import Site
from aulari.server.storage.folder import ORIGINAL, SLIDES
from aulari.server.storage.tables import courses, lectures
from aulari.subtitles import Subtitles, read_subtitles

SLIDE_FORMATS = (".pdf", ".pptx", ".docx", ".md", ".html", ".txt")
MAX_TITLE = 300


class Given(NamedTuple):
    """Subtitles that a lecture comes with."""

    subtitles: Subtitles
    state: str = tracks.REVIEWED
    """`automatic` says that a machine made them and nobody has corrected them."""


@dataclass(frozen=True)
class Arrival:
    scratch: Path
    """From `DataFolder.scratch`, with the recording in it as `ORIGINAL`."""
    title: str
    language: str | None = None
    targets: Sequence[str] | None = None
    """By default the course's languages."""
    slides: Path | None = None
    subtitles: Mapping[str, Given] = field(default_factory=dict)
    priority: int = jobs.AFTER_AN_UPLOAD


def read_given(path: Path, language: str | None) -> Subtitles:
    """In the `language` that its name gives, or else the one that it states or seems to be in."""
    subtitles = read_subtitles(path, language)
    if not any(cue.text.strip() for cue in subtitles.cues):
        raise InputError(f"{path} has no cues. Check the file, or leave it out.")
    found = language or subtitles.language or language_of(subtitles)
    return replace(subtitles, language=base_language(found))


def take_in(site: Site, course: Row[Any], arrival: Arrival) -> Row[Any]:
    """Stores the lecture and asks for what it lacks. A course takes one recording only once."""
    media = arrival.scratch / ORIGINAL
    facts, language = probe(media), _spoken(arrival)
    known = site.setup().languages
    wanted = [code for code in course.languages if code in known]
    targets = wanted if arrival.targets is None else offered(arrival.targets, known)
    if arrival.slides:
        _keep_slides(arrival.slides, arrival.scratch)
    with media.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    values = {"course_id": course.id, "title": arrival.title[:MAX_TITLE], "language": language}
    values |= {"targets": targets, "seconds": facts.seconds, "has_video": facts.has_video}
    values |= {"media_file": facts.playable_as and ORIGINAL, "media_type": facts.playable_as}
    values |= {"digest": digest, "created_at": time.time()}
    folder = site.folder.keep(arrival.scratch)
    try:
        with site.database.write() as connection:
            _refuse_twin(connection, course.id, digest)
            added = insert(lectures).returning(lectures.c.id)
            number = connection.execute(added, values | {"folder": folder}).scalar_one()
            return _begin(
                connection, change_lecture(connection, number, language=language), arrival
            )
    except Exception:
        site.folder.remove(folder)
        raise


def request_translations(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Of the targets that the lecture lacks."""
    had = {track.language for track in tracks.tracks_of(connection, lecture.id)}
    for target in lecture.targets:
        if target not in had:
            jobs.request_job(connection, lecture.id, jobs.TRANSLATE, target, priority)


def import_track(
    connection: Connection,
    lecture: Row[Any],
    file: Subtitles,
    author: str | None,
    *,
    by_people: bool = True,
) -> Row[Any]:
    """Adds the file's language to the lecture, or replaces it with the old text in the history."""
    language = str(file.language)
    cues = [kept_from(cue, is_imported=by_people) for cue in file.cues if cue.text.strip()]
    basis = [] if language == lecture.language else _basis(connection, lecture)
    if not (track := tracks.find_track(connection, lecture.id, language)):
        return tracks.add_track(connection, lecture, language, cues, file=file, basis=basis)
    track = reviewing.replace_all(connection, track, cues, basis, versions.IMPORTED, author)
    tracks.store_basis(connection, track.id, basis, frame=tracks.frame_of(file))
    return track


def transcript_arrived(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Translations that came before it are taken to be of it, and the others are asked for."""
    if earlier := tracks.tracks_of(connection, lecture.id)[1:]:
        basis = _basis(connection, lecture)
        for track in earlier:
            tracks.store_basis(connection, track.id, basis)
    request_translations(connection, lecture, priority)


def _basis(connection: Connection, lecture: Row[Any]) -> Sequence[Sequence[Any]]:
    if not (transcript := tracks.find_track(connection, lecture.id, lecture.language)):
        return []
    cues: list[Kept] = load_cues(connection, transcript.id)
    return basis_of(tracks.as_subtitles(connection, transcript, cues))


def _spoken(arrival: Arrival) -> str | None:
    if arrival.language:
        return base_language(arrival.language)
    if arrival.subtitles:
        raise Refusal(
            "needs_language",
            f"There are subtitles in {', '.join(arrival.subtitles)}. Say which language is spoken, "
            "so that the transcript can be told from the translations.",
        )
    return None


def _keep_slides(slides: Path, scratch: Path) -> None:
    """They are read by the job that transcribes."""
    if (kind := slides.suffix.lower()) not in SLIDE_FORMATS:
        raise Refusal(
            "slides", f"Cannot read {slides} as slides. Give one of {', '.join(SLIDE_FORMATS)}."
        )
    shutil.copyfile(slides, scratch / f"{SLIDES}{kind}")


def _refuse_twin(connection: Connection, course_id: int, digest: str) -> None:
    connection.execute(
        select(courses.c.id).where(courses.c.id == course_id).with_for_update(key_share=True)
    )
    same = select(*lectures.c["id", "title"]).where(lectures.c.digest == digest)
    if twin := connection.execute(same.where(lectures.c.course_id + 0 == course_id)).first():
        message = f"The course has this recording already, as {twin.title!r}."
        raise Conflict("duplicate", message, lecture_id=twin.id)


def _begin(connection: Connection, lecture: Row[Any], arrival: Arrival) -> Row[Any]:
    jobs.request_job(connection, lecture.id, jobs.PREPARE, priority=arrival.priority)
    for code in sorted(arrival.subtitles, key=lambda code: code != lecture.language):
        file, state = arrival.subtitles[code]
        track = import_track(connection, lecture, file, None, by_people=state != tracks.AUTOMATIC)
        for step in tracks.STATES[1 : tracks.STATES.index(state) + 1]:
            track = reviewing.set_state(connection, lecture, track, step, None)
    if lecture.language in arrival.subtitles:
        request_translations(connection, lecture, arrival.priority)
    else:
        jobs.request_job(connection, lecture.id, jobs.TRANSCRIBE, priority=arrival.priority)
    return lecture
