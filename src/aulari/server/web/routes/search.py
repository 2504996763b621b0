"""Searching all transcripts and translations."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from aulari.server.records.search import MOST_RANKED, search
from aulari.server.web.calls import Called, IdInQuery, Json
from aulari.server.web.shapes import Language, Named, Shape
from aulari.server.web.turns import TakingTurns

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Search"])


class Moment(Shape):
    start: float
    text: str
    parts: list[str]
    """`text` in pieces, of which every second one is a word that was looked for."""


class Result(Shape):
    lecture_id: int
    title: str
    course: Named
    language: str
    is_published: bool
    """Whether this text is. Only reviewers find any other."""
    moments: list[Moment]
    """The best few, in order. None if only the title matched."""


class Results(Shape):
    results: list[Result]
    has_more: bool


@router.get("/search", response_model=Results)
def search_lectures(
    call: Called,
    q: Annotated[str, Query(max_length=500, description='Words, and "phrases in quotes".')],
    language: Language | None = None,
    course: IdInQuery = None,
    offset: Annotated[int, Query(ge=0, le=MOST_RANKED)] = 0,
    limit: Annotated[int, Query(ge=1, le=50)] = 10,
) -> Response:
    """The lectures that have all the words, whatever their case and accents, the best first."""
    with call.read() as (connection, caller):
        return Json(
            search(
                connection,
                caller,
                q,
                language=language,
                course_id=course,
                offset=offset,
                limit=limit,
            )
        )
