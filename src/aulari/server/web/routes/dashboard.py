"""The dashboard's figures."""

from typing import Literal

from fastapi import APIRouter, Response

from aulari.server.records.courses import get_course
from aulari.server.records.dashboard import dashboard
from aulari.server.records.rights import Role
from aulari.server.web.calls import Called, IdInQuery, Json
from aulari.server.web.shapes import Shape, State
from aulari.server.web.turns import TakingTurns

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Dashboard"])

Measure = Literal["wer", "ter"]


class Group(Shape):
    """Transcripts, whose `target` is their `source`, or translations of one pair of languages."""

    source: str
    target: str
    measure: Measure


class Hours(Group):
    lectures: int
    hours: float
    by_state: dict[State, float]


class Fit(Shape):
    """RTF = β·ln(error), through the origin."""

    beta: float | None
    r2: float | None
    p: float | None
    n: int


class Reviews(Group):
    lectures: int
    error: float
    """In percent: the automatic text against the reviewed one."""
    timed: int
    """How many were reviewed in the editor. The figures below are of those."""
    rtf: float | None
    """Active review time over the lectures' length."""
    review_hours: float
    hours_saved: float
    """Against an RTF of 10 for transcribing from scratch, and 30 for translating."""
    fit: Fit | None


class Point(Group):
    error: float
    rtf: float


class Plot(Shape):
    measure: Measure
    fit: Fit
    curve: list[tuple[float, float]]
    points: list[Point]
    """The latest reviews. The fit is of all."""


class Waiting(Group):
    lectures: int
    hours: float
    review_hours: float
    """Predicted, less the time already spent."""
    unpredicted_hours: float
    """Of lectures whose error nothing tells yet."""
    coefficients: Literal["fit", "published"]


class Plays(Shape):
    language: str
    """The lectures'."""
    plays: int
    subtitles: dict[str, int]
    """The plays with subtitles, by their language."""
    other_language_share: float | None
    """Of the plays, from 0 to 1, in which the browser's language was not the lecture's."""


class Dashboard(Shape):
    hours: list[Hours]
    reviews: list[Reviews]
    plots: list[Plot]
    waiting: list[Waiting]
    plays: list[Plays]


@router.get("/dashboard", response_model=Dashboard)
def get_dashboard(call: Called, course: IdInQuery = None) -> Response:
    """Of one course, or of all that the caller administers."""
    with call.read() as (connection, caller):
        caller.require_somewhere(Role.ADMINISTRATOR)
        if course:
            get_course(connection, caller, course, Role.ADMINISTRATOR)
        return Json(dashboard(connection, caller, course))
