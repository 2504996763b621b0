"""Lectures: uploading, listing, renaming and deleting."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from sqlalchemy import Connection, Row

from aulari.lecture.sidecars import language_named
from aulari.runtime.languages import listed_codes
from aulari.server.errors import Refusal
from aulari.server.imports import Given, read_given
from aulari.server.intake import Arrival, set_spoken, take_in
from aulari.server.records import jobs, lectures
from aulari.server.records.courses import get_course
from aulari.server.records.rights import Caller, Role
from aulari.server.records.tracks import IN_REVIEW, REVIEWED, has_work_in_it, tracks_of
from aulari.server.storage.folder import ORIGINAL
from aulari.server.web.calls import Before, Called, Id, IdInQuery, Json, Limit
from aulari.server.web.shapes import Job, Language, Named, RoleName, Shape, State, Title, Track
from aulari.server.web.turns import TakingTurns, quick
from aulari.server.web.uploads import Form, file_schema, form_schema, received
from aulari.server.web.views import fields_of, job_view, track_view
from aulari.subtitles.markup import one_line

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Lectures"])

_UPLOAD = form_schema(
    ["media"],
    media=file_schema("The video or sound."),
    slides=file_schema("PDF, PPTX, DOCX or text, whose terms the recogniser should know."),
    subtitles={"type": "array", "items": file_schema("Named NAME.LANGUAGE.FORMAT.")},
    title={"type": "string", "description": "Default: the file's name."},
    language={"type": "string", "description": "The spoken one. Default: detected."},
    targets={"type": "string", "description": "Such as `en,eu`, or empty. Default: the course's."},
    state={"enum": [IN_REVIEW, REVIEWED], "description": "Of the subtitles. Default: reviewed."},
)


class LectureChange(Shape):
    title: Title | None = None
    language: Language | None = None
    """The spoken one. Another has the lecture transcribed again, and only before any review."""


class Lecture(Shape):
    id: int
    title: str
    course: Named
    language: str | None
    """The spoken one, once it is known."""
    seconds: float | None
    has_video: bool
    is_playable: bool
    """False while a copy that browsers can play is being made."""
    is_public: bool
    """Whether its course is."""
    created_at: float
    role: RoleName
    """The caller's."""
    tracks: list[Track]
    """The transcript first. Viewers get only the published ones."""
    jobs: list[Job] | None = None
    """For reviewers, and not in lists."""


@router.get("/lectures", response_model=list[Lecture])
@quick
def list_lectures(
    call: Called,
    course: IdInQuery = None,
    state: Annotated[
        list[State] | None, Query(description="For reviewers: with a language in it.")
    ] = None,
    before: Before = None,
    limit: Limit = 24,
) -> Response:
    """The newest first."""
    with call.read() as (connection, caller):
        found = lectures.list_lectures(
            connection, caller, course_id=course, states=state or (), before=before, limit=limit
        )
        tracks = lectures.tracks_by_lecture(connection, [one.id for one in found])
    return Json([_view(one, tracks[one.id], caller) for one in found])


@router.post(
    "/courses/{course_id}/lectures", response_model=Lecture, status_code=201, openapi_extra=_UPLOAD
)
async def upload_lecture(call: Called, course_id: Id) -> Response:
    """Stores the recording, and starts the jobs that transcribe and translate it."""

    def course() -> Row[Any]:
        with call.read() as (connection, caller):
            return get_course(connection, caller, course_id, Role.REVIEWER)

    def work() -> Response:
        with call.site.folder.scratch() as scratch:
            lecture = take_in(call.site, course(), _arrival(form, scratch))
        with call.read() as (connection, caller):
            return Json(_whole(connection, caller, lecture.id), 201)

    await call.slowly(course)
    async with received(call) as form:
        return await call.slowly(work)


@router.get("/lectures/{lecture_id}", response_model=Lecture)
@quick
def get_lecture(call: Called, lecture_id: Id) -> Response:
    with call.read() as (connection, caller):
        return Json(_whole(connection, caller, lecture_id))


@router.patch("/lectures/{lecture_id}", response_model=Lecture)
def change_lecture(call: Called, lecture_id: Id, given: LectureChange) -> Response:
    with call.write() as (connection, caller):
        lecture = lectures.get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
        if given.title:
            lectures.change_lecture(connection, lecture_id, title=given.title)
        if given.language and given.language != lecture.language:
            set_spoken(connection, lecture, given.language)
        return Json(_whole(connection, caller, lecture_id))


@router.delete("/lectures/{lecture_id}", status_code=204, response_class=Response)
def remove_lecture(call: Called, lecture_id: Id) -> None:
    """With its files, its history and its corrections. A reviewer may only before any review."""
    with call.write() as (connection, caller):
        lecture = lectures.get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
        if any(map(has_work_in_it, tracks_of(connection, lecture_id))):
            lectures.get_lecture(connection, caller, lecture_id, Role.ADMINISTRATOR)
        lectures.remove_lecture(connection, lecture)
    call.site.folder.remove(lecture.folder)


def _arrival(form: Form, scratch: Path) -> Arrival:
    media, language = form.file("media"), form.text("language")
    title = one_line(form.text("title") or "") or one_line(Path(form.names[media]).stem) or "?"
    form.move(media, scratch / ORIGINAL)
    if (state := form.text("state") or REVIEWED) not in (IN_REVIEW, REVIEWED):
        raise Refusal("invalid", f"state must be {IN_REVIEW} or {REVIEWED}.")
    subtitles: dict[str, Given] = {}
    for path in form.files["subtitles"]:
        stem = Path(form.names[path]).stem
        label = (
            "" if stem == Path(form.names[media]).stem else stem.rpartition(".")[2] * ("." in stem)
        )
        file = read_given(path, language_named(label) if label else None)
        if subtitles.setdefault(str(file.language), Given(file, state)).subtitles is not file:
            raise Refusal(
                "invalid",
                f"{path} is the second file in {file.language}. Send one for each language.",
            )
    targets = listed_codes(form.fields["targets"]) if form.fields["targets"] else None
    slides = form.file("slides") if form.files["slides"] else None
    return Arrival(scratch, title, language, targets, slides, subtitles)


def _whole(connection: Connection, caller: Caller, lecture_id: int) -> dict[str, Any]:
    lecture = lectures.get_lecture(connection, caller, lecture_id, Role.VIEWER)
    if lectures.role_for(caller, lecture) < Role.REVIEWER:
        return _view(lecture, list(tracks_of(connection, lecture_id)), caller)
    # Jobs first: whoever sees that one is done must also see what it made.
    pending = list(map(job_view, jobs.jobs_of_lecture(connection, lecture_id)))
    lecture = lectures.find_lecture(connection, lecture_id) or lecture
    return _view(lecture, list(tracks_of(connection, lecture_id)), caller) | {"jobs": pending}


def _view(lecture: Row[Any], tracks: list[Row[Any]], caller: Caller) -> dict[str, Any]:
    role = lectures.role_for(caller, lecture)
    is_reviewer = role >= Role.REVIEWER
    shown = fields_of(
        lecture, "id", "title", "language", "seconds", "has_video", "is_public", "created_at"
    )
    return shown | {
        "course": {"id": lecture.course_id, "title": lecture.course_title},
        "is_playable": lecture.media_file is not None,
        "role": role.label,
        "tracks": [
            track_view(one, is_reviewer) for one in tracks if is_reviewer or one.published_revision
        ],
    }
