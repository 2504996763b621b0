"""A lecture's languages: adding and removing them, their states, and their history."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from sqlalchemy import Connection, Row

from aulari.server.errors import Absent, Conflict
from aulari.server.imports import import_track, read_given
from aulari.server.records import jobs, reviewing, tracks, versions
from aulari.server.records.courses import offered
from aulari.server.records.lectures import change_lecture, get_lecture
from aulari.server.records.rights import Caller, Role
from aulari.server.web.calls import Called, Id, Json
from aulari.server.web.routes.editing import Cue
from aulari.server.web.shapes import Language, Number, Shape, Track
from aulari.server.web.turns import TakingTurns
from aulari.server.web.uploads import file_schema, form_schema, received
from aulari.server.web.views import fields_of, track_view

router = APIRouter(
    route_class=TakingTurns, prefix="/api/lectures/{lecture_id}/tracks", tags=["Languages"]
)


class NewTranslation(Shape):
    language: Language


class Seen(Shape):
    revision: Number | None = None
    """The track's revision that the caller has seen. If it is not the latest, nothing happens."""


class NewState(Seen):
    state: Literal["in_review", "reviewed", "published"]


class Version(Shape):
    id: int
    revision: int
    reason: Literal[
        "automatic", "imported", "edited", "retranslated", "restored", "reviewed", "published"
    ]
    author: str | None
    created_at: float
    cue_count: int


@router.post("", status_code=202, response_class=Response)
def add_translation(call: Called, lecture_id: Id, given: NewTranslation) -> None:
    """Starts the job that translates the lecture, as soon as there is a transcript."""
    with call.write() as (connection, caller):
        lecture = get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
        [target] = offered([given.language], call.service.setup.languages)
        if target == lecture.language or tracks.find_track(connection, lecture_id, target):
            raise Conflict("has_language", f"The lecture is in {target} already.")
        change_lecture(
            connection, lecture_id, targets=list(dict.fromkeys([*lecture.targets, target]))
        )
        if lecture.language and tracks.find_track(connection, lecture_id, lecture.language):
            jobs.request_job(connection, lecture_id, jobs.TRANSLATE, target)


@router.put(
    "/{language}/file",
    response_model=Track,
    openapi_extra=form_schema(
        ["file"],
        file=file_schema("SRT, WebVTT, SBV, ASS, TTML or JSON."),
        revision={"type": "integer", "description": "That of the track it replaces, as last seen."},
    ),
)
async def upload_subtitles(call: Called, lecture_id: Id, language: Language) -> Response:
    """Adds the language, or replaces its cues. The old ones stay in the history."""

    def check() -> None:
        with call.read() as (connection, caller):
            if not get_lecture(connection, caller, lecture_id, Role.REVIEWER).language:
                raise Conflict(
                    "needs_language",
                    "The spoken language is not known yet. Set it, or wait for the transcript.",
                )

    def work() -> Response:
        file = read_given(form.file("file"), language)
        with call.write() as (connection, caller):
            lecture = get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
            if (seen := form.text("revision")) and (
                old := tracks.find_track(connection, lecture_id, language)
            ):
                reviewing.require_revision(
                    old, int(seen) if seen.isdecimal() and len(seen) < 12 else 0
                )
            track = import_track(connection, lecture, file, caller.name)
            track = reviewing.set_state(connection, lecture, track, tracks.IN_REVIEW, caller.name)
            return Json(track_view(track))

    await call.slowly(check)
    async with received(call) as form:
        return await call.slowly(work)


@router.delete("/{language}", status_code=204, response_class=Response)
def remove_translation(call: Called, lecture_id: Id, language: Language) -> None:
    """With its history and its corrections. A reviewer may only before any review."""
    with call.write() as (connection, caller):
        lecture = get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
        track = tracks.find_track(connection, lecture_id, language)
        if track and tracks.has_work_in_it(track):
            get_lecture(connection, caller, lecture_id, Role.ADMINISTRATOR)
        if language == lecture.language:
            raise Conflict("transcript", "The transcript cannot be removed. Delete the lecture.")
        if not track and language not in lecture.targets:
            raise Absent("language of the lecture")
        reviewing.remove_language(connection, lecture, language)
        change_lecture(
            connection, lecture_id, targets=[one for one in lecture.targets if one != language]
        )


@router.put("/{language}/state", response_model=Track)
def set_state(call: Called, lecture_id: Id, language: Language, given: NewState) -> Response:
    """Only reviewed subtitles can be published, and only those with no outdated cue reviewed."""
    with call.write() as (connection, caller):
        lecture, track = _held(connection, caller, lecture_id, language)
        reviewing.require_revision(track, given.revision)
        return Json(
            track_view(reviewing.set_state(connection, lecture, track, given.state, caller.name))
        )


@router.delete("/{language}/publication", response_model=Track)
def unpublish(call: Called, lecture_id: Id, language: Language) -> Response:
    with call.write() as (connection, caller):
        return Json(
            track_view(
                reviewing.unpublish(connection, *_held(connection, caller, lecture_id, language))
            )
        )


@router.get("/{language}/versions", response_model=list[Version])
def list_versions(call: Called, lecture_id: Id, language: Language) -> Response:
    """The newest first."""
    with call.read() as (connection, caller):
        get_lecture(connection, caller, lecture_id, Role.REVIEWER)
        track = tracks.get_track(connection, lecture_id, language)
        return Json(
            [
                fields_of(version, *Version.model_fields)
                for version in versions.list_versions(connection, track.id)
            ]
        )


@router.get("/{language}/versions/{version_id}", response_model=list[Cue])
def get_version(call: Called, lecture_id: Id, language: Language, version_id: Id) -> Response:
    with call.read() as (connection, caller):
        get_lecture(connection, caller, lecture_id, Role.REVIEWER)
        track = tracks.get_track(connection, lecture_id, language)
        cues = versions.load_version(connection, track.id, version_id).cues
    return Json([cue.shown() for cue in cues])


@router.post("/{language}/versions/{version_id}/restore", response_model=Track)
def restore_version(
    call: Called, lecture_id: Id, language: Language, version_id: Id, given: Seen
) -> Response:
    """The present state stays in the history."""
    with call.write() as (connection, caller):
        _, track = _held(connection, caller, lecture_id, language)
        reviewing.require_revision(track, given.revision)
        return Json(track_view(reviewing.restore(connection, track, version_id, caller.name)))


def _held(
    connection: Connection, caller: Caller, lecture_id: int, language: str
) -> tuple[Row[Any], Row[Any]]:
    lecture = get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
    return lecture, tracks.get_track(connection, lecture_id, language)
