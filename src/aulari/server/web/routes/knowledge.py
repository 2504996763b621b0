"""What a course's translator knows: its glossary, its corrections, and suggested ones."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy import Row

from aulari.corpus.glossary import read_glossary
from aulari.corpus.term_tables import MAX_TERM
from aulari.server.records import corrections, glossaries
from aulari.server.records.courses import get_course
from aulari.server.records.rights import Role
from aulari.server.web.calls import Before, Called, Id, IdInQuery, Json, Limit
from aulari.server.web.shapes import Language, Number, Shape
from aulari.server.web.turns import TakingTurns
from aulari.server.web.uploads import file_schema, form_schema, received
from aulari.server.web.views import fields_of

router = APIRouter(route_class=TakingTurns, prefix="/api", tags=["Glossaries and corrections"])

Term = Annotated[str, Field(max_length=MAX_TERM)]
Entry = Annotated[dict[Language, Term], Field(max_length=100, fail_fast=True)]
Status = Literal["waiting", "learnt", "rejected"]


class Glossary(Shape):
    revision: Number
    """When saving, the one that was loaded."""
    terms: Annotated[list[Entry], Field(max_length=glossaries.MAX_ENTRIES, fail_fast=True)]
    """Each holds one term by language. Of two translations of a term, the first holds."""
    names: Annotated[list[Term], Field(max_length=glossaries.MAX_ENTRIES, fail_fast=True)]
    """They stay as they are in every language."""


class Correction(Shape):
    id: int
    course_id: int | None
    source_language: str
    target_language: str
    source: str
    target: str
    status: Status
    is_suggestion: bool
    """If not, it was made in the editor."""
    author: str | None
    created_at: float


class Decision(Shape):
    status: Literal["learnt", "rejected"]
    course_id: Number | None = None
    """For a suggestion that names no course."""


@router.get("/courses/{course_id}/glossary", response_model=Glossary)
def get_glossary(call: Called, course_id: Id) -> Response:
    with call.read() as (connection, caller):
        get_course(connection, caller, course_id, Role.REVIEWER)
        return Json(glossaries.load_glossary(connection, course_id)._asdict())


@router.put("/courses/{course_id}/glossary", response_model=Glossary)
def set_glossary(call: Called, course_id: Id, given: Glossary) -> Response:
    """It applies to what is transcribed and translated from now on."""
    with call.write() as (connection, caller):
        get_course(connection, caller, course_id, Role.REVIEWER)
        terms = glossaries.Terms(given.revision, given.terms, given.names)
        return Json(glossaries.store_glossary(connection, course_id, terms)._asdict())


@router.post(
    "/courses/{course_id}/glossary",
    response_model=Glossary,
    openapi_extra=form_schema(["file"], file=file_schema("CSV, TSV, XLSX or TMX.")),
)
async def add_to_glossary(call: Called, course_id: Id) -> Response:
    """The file's terms prevail over those that are there."""

    def known() -> glossaries.Terms:
        with call.read() as (connection, caller):
            get_course(connection, caller, course_id, Role.REVIEWER)
            return glossaries.load_glossary(connection, course_id)

    def work() -> Response:
        terms = glossaries.with_file(known(), read_glossary(form.file("file")))
        with call.write() as (connection, _):
            return Json(glossaries.store_glossary(connection, course_id, terms)._asdict())

    await call.slowly(known)
    async with received(call) as form:
        return await call.slowly(work)


@router.get("/corrections", response_model=list[Correction])
def list_corrections(
    call: Called,
    status: Status = "waiting",
    course: IdInQuery = None,
    before: Before = None,
    limit: Limit = 50,
) -> Response:
    """Of the courses that the caller reviews, the newest first."""
    with call.read() as (connection, caller):
        caller.require_somewhere(Role.REVIEWER)
        found = corrections.list_corrections(connection, caller, status, course, before, limit)
        return Json(list(map(_view, found)))


@router.patch("/corrections/{correction_id}", response_model=Correction)
def decide_on_correction(call: Called, correction_id: Id, given: Decision) -> Response:
    """Approves a suggestion, or takes a correction out of the course's memory."""
    with call.write() as (connection, caller):
        correction = corrections.get_correction(connection, caller, correction_id)
        if given.course_id is not None:
            get_course(connection, caller, given.course_id, Role.REVIEWER)
        return Json(
            _view(corrections.decide(connection, correction, given.status, given.course_id))
        )


def _view(correction: Row[Any]) -> dict[str, Any]:
    names = Correction.model_fields.keys() - {"is_suggestion"}
    return fields_of(correction, *sorted(names)) | {"is_suggestion": correction.track_id is None}
