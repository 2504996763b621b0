"""What the player needs: the recording, its poster and its subtitles; and counting its plays."""

import re
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from aulari.server.errors import Absent
from aulari.server.records import reviewing, tracks
from aulari.server.records.cues import load_cues
from aulari.server.records.lectures import get_lecture, role_for
from aulari.server.records.plays import count_play
from aulari.server.records.rights import Role
from aulari.server.storage.folder import POSTER, WAVEFORM
from aulari.server.web.calls import Call, Called, Id
from aulari.server.web.rates import PLAYS
from aulari.server.web.shapes import Language, Shape
from aulari.server.web.turns import TakingTurns, quick

router = APIRouter(route_class=TakingTurns, prefix="/api/lectures/{lecture_id}", tags=["Watching"])

Format = Literal["vtt", "srt", "ttml", "txt", "json", "sbv", "ass"]

_TYPES = {"vtt": "text/vtt", "json": "application/json", "ttml": "application/ttml+xml"}
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|]')


class Play(Shape):
    subtitles: Language | None = None
    """The language of those that were on."""


@router.get("/media", response_class=FileResponse)
@quick
def get_media(call: Called, lecture_id: Id) -> Response:
    """In a form that browsers play. It takes `Range`."""
    return _file(call, lecture_id, Role.VIEWER)


@router.get("/poster", response_class=FileResponse)
@quick
def get_poster(call: Called, lecture_id: Id) -> Response:
    return _file(call, lecture_id, Role.VIEWER, POSTER, "image/jpeg")


@router.get("/waveform", response_class=FileResponse)
@quick
def get_waveform(call: Called, lecture_id: Id) -> Response:
    """One byte for each fiftieth of a second: the sound's peak."""
    return _file(call, lecture_id, Role.REVIEWER, WAVEFORM, "application/octet-stream")


@router.get("/subtitles/{language}.{format}", response_class=Response)
def get_subtitles(
    call: Called,
    lecture_id: Id,
    language: Language,
    format: Format,
    draft: Annotated[bool, Query(description="For reviewers: as they stand now.")] = False,
) -> Response:
    """The published subtitles, as a file."""
    with call.read() as (connection, caller):
        lecture = get_lecture(
            connection, caller, lecture_id, Role.REVIEWER if draft else Role.VIEWER
        )
        track = tracks.get_track(connection, lecture_id, language)
        if draft:
            text = tracks.as_subtitles(connection, track, load_cues(connection, track.id)).render(
                format
            )
        elif format == "vtt":
            text = reviewing.published_vtt(connection, track)
        else:
            text = reviewing.published_subtitles(connection, track).render(format)
    name = quote(f"{_NOT_IN_A_NAME.sub('_', lecture.title)[:100]}.{language}.{format}", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(text, headers=headers, media_type=_TYPES.get(format, "text/plain"))


@router.post("/plays", status_code=204, response_class=Response)
def add_play(call: Called, lecture_id: Id, given: Play) -> None:
    """Adds one to a total, by `Accept-Language`. Plays by the course's reviewers do not count."""
    call.service.rates.take(PLAYS, call.address)
    with call.read() as (connection, caller):
        lecture = get_lecture(connection, caller, lecture_id, Role.VIEWER)
        if role_for(caller, lecture) > Role.VIEWER:
            return
        if (
            given.subtitles
            and not tracks.get_track(connection, lecture_id, given.subtitles).published_revision
        ):
            raise Absent("language of the lecture")
    browser = re.split("[,;]", call.request.headers.get("accept-language", "")[:100])[0]
    with call.site.database.write() as connection:
        count_play(connection, lecture, given.subtitles or "", browser)


def _file(call: Call, lecture_id: int, wanted: Role, name: str = "", kind: str = "") -> Response:
    """A browser may keep it, but must ask each time whether it may still show it."""
    with call.read() as (connection, caller):
        lecture = get_lecture(connection, caller, lecture_id, wanted)
    path = call.site.folder.of_lecture(lecture.folder) / (name or lecture.media_file or "")
    if not path.is_file():
        raise Absent("file yet")
    headers = {"cache-control": "private, no-cache"}
    response = FileResponse(path, 200, headers, kind or lecture.media_type, stat_result=path.stat())
    if call.request.headers.get("if-none-match") == response.headers["etag"]:
        return Response(status_code=304, headers=headers | {"etag": response.headers["etag"]})
    return response
