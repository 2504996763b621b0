"""Taking a lecture in, whether it was uploaded or lies in a folder."""

import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from aulari.lecture.outputs import hash_of_file
from aulari.runtime.languages import base_language
from aulari.server.errors import Absent, Conflict, Refusal
from aulari.server.imports import (
    Draft,
    Given,
    add_draft,
    drafts_of,
    load_transcript,
    request_translations,
    transcript_arrived,
)
from aulari.server.media import probe
from aulari.server.records import jobs, reviewing, tracks
from aulari.server.records.courses import offered
from aulari.server.records.lectures import change_lecture, find_lecture
from aulari.server.site import Site
from aulari.server.storage.folder import ORIGINAL, SLIDES
from aulari.server.storage.tables import courses, lectures

SLIDE_FORMATS = (".pdf", ".pptx", ".docx", ".md", ".html", ".txt")
MAX_TITLE = 300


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
    digest: str | None = None
    """The recording's SHA-256, if it is known."""


def take_in(site: Site, course: Row[Any], arrival: Arrival) -> Row[Any]:
    """Stores the lecture and asks for what it lacks. A course takes one recording only once."""
    media = arrival.scratch / ORIGINAL
    facts, language = probe(media), _spoken(arrival)
    known = site.setup().languages
    wanted = [code for code in course.languages if code in known]
    targets = wanted if arrival.targets is None else offered(arrival.targets, known)
    if arrival.slides:
        _keep_slides(arrival.slides, arrival.scratch)
    digest, drafts = arrival.digest or hash_of_file(media), drafts_of(arrival.subtitles, language)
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
            lecture = change_lecture(connection, number, language=language)
            _begin(connection, lecture, drafts, arrival.priority)
            return lecture
    except Exception:
        site.folder.remove(folder)
        raise


def extend(site: Site, lecture_id: int, arrival: Arrival) -> list[str]:
    """Gives a lecture what it lacks of `arrival`. Returns the languages added or asked for."""
    with site.database.read() as connection:
        lecture = _lecture(connection, lecture_id)
        language = lecture.language or _spoken(arrival)
        transcript = load_transcript(connection, lecture) if arrival.subtitles else None
    if (arrival.scratch / ORIGINAL).exists():
        (folder := site.folder.of_lecture(lecture.folder)).mkdir(parents=True, exist_ok=True)
        (arrival.scratch / ORIGINAL).replace(folder / ORIGINAL)
    if not (arrival.subtitles or set(arrival.targets or ()) - {language, *lecture.targets}):
        return []
    drafts = drafts_of(arrival.subtitles, language, transcript)
    with site.database.write() as connection:
        lecture = _lecture(connection, lecture_id, hold=True)
        had = {track.language for track in tracks.tracks_of(connection, lecture_id)}
        if lecture.language not in (None, language) or (
            language in had and drafts and not transcript
        ):
            raise Conflict("changed", "The lecture has just been transcribed. Try again.")
        drafts = {code: draft for code, draft in drafts.items() if code not in had}
        asked = [code for code in arrival.targets or () if code not in {*lecture.targets, *had}]
        if language in drafts or language != lecture.language:
            jobs.drop_job(connection, lecture.id, jobs.TRANSCRIBE)
            if language not in drafts:
                jobs.request_job(connection, lecture_id, jobs.TRANSCRIBE, priority=arrival.priority)
        targets = [*lecture.targets, *asked]
        lecture = change_lecture(connection, lecture_id, language=language, targets=targets)
        if language in drafts:
            add_draft(connection, lecture, drafts[language], arrival.priority)
            transcript_arrived(connection, lecture, arrival.priority)
        for code in drafts.keys() - {language}:
            jobs.drop_job(connection, lecture.id, jobs.TRANSLATE, code)
            add_draft(connection, lecture, drafts[code], arrival.priority)
        for code in set(asked) - drafts.keys() if language in had else ():
            jobs.request_job(connection, lecture_id, jobs.TRANSLATE, code, arrival.priority)
    return list({*drafts, *asked})


def find_twin(connection: Connection, course_id: int, digest: str) -> Row[Any] | None:
    """The course's lecture with that recording."""
    same = select(lectures).where(lectures.c.digest == digest)
    return connection.execute(same.where(lectures.c.course_id + 0 == course_id)).first()


def set_spoken(connection: Connection, lecture: Row[Any], language: str) -> None:
    """Starts again from the sound, for a lecture whose language was not detected, or wrongly."""
    made = tracks.tracks_of(connection, lecture.id)
    if any(map(tracks.has_work_in_it, made)):
        raise Conflict(
            "under_review",
            "The spoken language cannot change once a review has begun. Delete the lecture.",
        )
    for code in {*lecture.targets, *(track.language for track in made)}:
        reviewing.remove_language(connection, lecture, code)
    change_lecture(connection, lecture.id, language=language)
    jobs.drop_job(connection, lecture.id, jobs.TRANSCRIBE)
    jobs.request_job(connection, lecture.id, jobs.TRANSCRIBE)


def _lecture(connection: Connection, lecture_id: int, *, hold: bool = False) -> Row[Any]:
    if lecture := find_lecture(connection, lecture_id, hold=hold):
        return lecture
    raise Absent("lecture")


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
    if twin := find_twin(connection, course_id, digest):
        message = f"The course has this recording already, as {twin.title!r}."
        raise Conflict("duplicate", message, lecture_id=twin.id)


def _begin(
    connection: Connection, lecture: Row[Any], drafts: dict[str, Draft], priority: int
) -> None:
    jobs.request_job(connection, lecture.id, jobs.PREPARE, priority=priority)
    for draft in drafts.values():
        add_draft(connection, lecture, draft, priority)
    if lecture.language in drafts:
        request_translations(connection, lecture, priority)
    else:
        jobs.request_job(connection, lecture.id, jobs.TRANSCRIBE, priority=priority)
