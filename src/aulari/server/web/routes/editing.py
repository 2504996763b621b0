"""What the editor calls: loading a track's cues, and saving changes to them."""

from dataclasses import asdict
from functools import cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import AfterValidator, Field
from sqlalchemy import Connection, Row

from aulari.server.records import saving
from aulari.server.records.cues import MAX_CUES, MAX_TEXT, cues_as_json
from aulari.server.records.lectures import get_lecture
from aulari.server.records.rights import Role
from aulari.server.records.tracks import get_track
from aulari.server.web.calls import LARGEST_ID, Called, Id, Json
from aulari.server.web.shapes import Failure, Language, Number, Printable, Shape, Track
from aulari.server.web.turns import TakingTurns, quick
from aulari.server.web.views import track_view
from aulari.speech.audio import MAX_HOURS
from aulari.subtitles import find_norm

router = APIRouter(
    route_class=TakingTurns, prefix="/api/lectures/{lecture_id}/tracks/{language}", tags=["Editing"]
)

Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
Seconds = Annotated[float, Field(ge=0, le=MAX_HOURS * 3600)]
Text = Annotated[Printable, Field(max_length=MAX_TEXT)]
Heard = tuple[Text, Seconds | None, Seconds | None, Annotated[float, Field(ge=0, le=1)] | None]


def _few(words: list[Heard]) -> list[Heard]:
    if sum(len(word[0]) for word in words) > 2 * MAX_TEXT:
        raise ValueError("they are far longer than a cue can be")
    return words


class Cue(Shape):
    """A field that is empty, false or unknown is left out."""

    id: str
    revision: int
    """Changes whenever its text or times do."""
    start: float | None = None
    end: float | None = None
    text: str | None = None
    """With line breaks, and WebVTT's tags such as `<i>`. Any other `<` or `&` is text."""
    author: str | None = None
    """Who last changed it, if a person has."""
    deleted: bool = False
    checked: bool = False
    """A reviewer has ticked it off."""
    flag: Literal["outdated", "retranslated"] | None = None
    """The transcript has changed under it, and it was kept or was translated again."""
    suggestion: str | None = None
    """For an outdated cue: the machine's translation of the changed sentence."""
    expected_ter: float | None = None
    words: list[Heard] | None = None
    """What the recogniser heard: each word's text, start, end, and confidence from 0 to 1."""


class Change(Shape):
    """A field that is left out stays as it is. A new cue needs `start`, `end` and `text`."""

    id: Token
    """For a new cue, a random one."""
    base: Number | None = None
    """The cue's revision that this change was made to. None for a new cue."""
    start: Seconds | None = None
    end: Seconds | None = None
    text: Text | None = None
    deleted: bool = False
    """To bring a deleted cue back, send it whole, with the revision of its deletion."""
    checked: bool | None = None
    """True also clears its flag, as changing its text does."""
    words: (
        Annotated[
            list[Heard], Field(max_length=MAX_TEXT // 2, fail_fast=True), AfterValidator(_few)
        ]
        | None
    ) = None
    """To carry them along when cues are split or merged."""


class Sitting(Shape):
    id: Token
    """Random, for one opening of the editor."""
    seconds: Annotated[float, Field(ge=0, le=10**7)]
    """Of active review, in the whole sitting so far."""


class Save(Shape):
    changes: list[Change] = Field(default=[], max_length=2 * MAX_CUES, fail_fast=True)
    since: Number | None = None
    """The track's revision that the caller has. The answer holds all that changed after it."""
    sitting: Sitting | None = None


class Draft(Track):
    cues: list[Cue]
    """All of them in order; or with `since`, the changed and the deleted ones in any order."""
    others: list[str]
    """Who else has saved in the last minute."""
    norm: dict[str, float] | None = None
    """The course's limits for this language, where 0 is none. Not with `since`."""


class Clash(Failure):
    cues: list[Cue]
    """As they are now."""


@router.get("", response_model=Draft)
@quick
def get_draft(
    call: Called,
    lecture_id: Id,
    language: Language,
    since: Annotated[int | None, Query(ge=0, le=LARGEST_ID, description="A revision.")] = None,
) -> Response:
    with call.read() as (connection, caller):
        lecture = get_lecture(connection, caller, lecture_id, Role.REVIEWER)
        draft = draft_view(
            connection, get_track(connection, lecture_id, language), caller.name, since
        )
    return Json(draft | {"norm": _limits(lecture.norm, language)} if since is None else draft)


@router.patch("", response_model=Draft, responses={409: {"model": Clash}})
def save(call: Called, lecture_id: Id, language: Language, given: Save) -> Response:
    """Stores all the changes, or none if any of them is to a cue that has changed since `base`.

    Once it is answered, the save is on disk. Sending it again is harmless.
    """
    changes = [saving.Change(**vars(change)) for change in given.changes]
    with call.write() as (connection, caller):
        get_lecture(connection, caller, lecture_id, Role.REVIEWER, hold=True)
        track = get_track(connection, lecture_id, language)
        since = track.revision if given.since is None else given.since
        track = saving.save(connection, track, caller.name, changes, given.since)
        if sitting := given.sitting:
            track = saving.note_sitting(connection, track, caller.name, sitting.id, sitting.seconds)
        return Json(draft_view(connection, track, caller.name, since))


def draft_view(
    connection: Connection, track: Row[Any], caller: str, since: int | None
) -> dict[str, Any]:
    cues = [] if since == track.revision else cues_as_json(connection, track.id, since)
    return track_view(track) | {
        "cues": cues,
        "others": saving.others_present(connection, track.id, caller),
    }


@cache
def _limits(name: str, language: str) -> dict[str, float]:
    norm = asdict(find_norm(name).for_language(language))
    return {key: value for key, value in norm.items() if isinstance(value, int | float)}
