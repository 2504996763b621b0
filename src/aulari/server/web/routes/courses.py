"""Courses and their members."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy import Row

from aulari.server.records import courses
from aulari.server.records.accounts import get_user
from aulari.server.records.rights import Caller, Role
from aulari.server.web.calls import Called, Id, Json
from aulari.server.web.shapes import Language, RoleName, Shape, Title
from aulari.server.web.turns import TakingTurns, quick
from aulari.server.web.views import fields_of

router = APIRouter(route_class=TakingTurns, prefix="/api/courses", tags=["Courses"])

NormName = Literal["ted", "netflix", "bbc"]


class CourseChange(Shape):
    title: Title | None = None
    is_public: bool | None = None
    """Whether anyone, without an account, may watch and search what is published. Default: no."""
    languages: Annotated[list[Language], Field(max_length=100)] | None = None
    """Those that its lectures are translated into. Default: all of the server's."""
    norm: NormName | None = None


class NewCourse(CourseChange):
    title: Title


class Course(Shape):
    id: int
    title: str
    is_public: bool
    languages: list[str]
    norm: NormName
    role: RoleName
    """The caller's."""


class Membership(Shape):
    role: RoleName


class Member(Membership):
    name: str


@router.get("", response_model=list[Course])
def list_courses(call: Called) -> Response:
    with call.read() as (connection, caller):
        return Json([_view(course, caller) for course in courses.list_courses(connection, caller)])


@router.post("", response_model=Course, status_code=201)
def add_course(call: Called, given: NewCourse) -> Response:
    with call.write() as (connection, caller):
        caller.require_admin()
        known = call.service.setup.languages
        values: dict[str, Any] = {"languages": known} | _values(given, known)
        return Json(_view(courses.add_course(connection, **values), caller), 201)


@router.get("/{course_id}", response_model=Course)
@quick
def get_course(call: Called, course_id: Id) -> Response:
    with call.read() as (connection, caller):
        return Json(_view(courses.get_course(connection, caller, course_id, Role.VIEWER), caller))


@router.patch("/{course_id}", response_model=Course)
def change_course(call: Called, course_id: Id, given: CourseChange) -> Response:
    with call.write() as (connection, caller):
        courses.get_course(connection, caller, course_id, Role.ADMINISTRATOR)
        values = _values(given, call.service.setup.languages)
        return Json(_view(courses.change_course(connection, course_id, **values), caller))


@router.delete("/{course_id}", status_code=204, response_class=Response)
def remove_course(call: Called, course_id: Id) -> None:
    """Only one that has no lectures."""
    with call.write() as (connection, caller):
        courses.get_course(connection, caller, course_id, Role.ADMINISTRATOR)
        caller.require_admin()
        courses.remove_course(connection, course_id)


@router.get("/{course_id}/members", response_model=list[Member])
def list_members(call: Called, course_id: Id) -> Response:
    with call.read() as (connection, caller):
        courses.get_course(connection, caller, course_id, Role.ADMINISTRATOR)
        return Json(
            [
                fields_of(member, "name", "role")
                for member in courses.list_members(connection, course_id)
            ]
        )


@router.put("/{course_id}/members/{name}", response_model=Member)
def set_member(call: Called, course_id: Id, name: str, given: Membership) -> Response:
    with call.write() as (connection, caller):
        courses.get_course(connection, caller, course_id, Role.ADMINISTRATOR)
        user = get_user(connection, name)
        courses.set_role(connection, course_id, user.id, Role[given.role.upper()])
        return Json({"name": user.name, "role": given.role})


@router.delete("/{course_id}/members/{name}", status_code=204, response_class=Response)
def remove_member(call: Called, course_id: Id, name: str) -> None:
    with call.write() as (connection, caller):
        courses.get_course(connection, caller, course_id, Role.ADMINISTRATOR)
        courses.set_role(connection, course_id, get_user(connection, name).id, Role.NONE)


def _values(given: CourseChange, known: tuple[str, ...]) -> dict[str, Any]:
    values = given.model_dump(exclude_none=True)
    if given.languages is not None:
        values["languages"] = courses.offered(given.languages, known)
    return values


def _view(course: Row[Any], caller: Caller) -> dict[str, Any]:
    shown = fields_of(course, "id", "title", "is_public", "languages", "norm")
    return shown | {"role": caller.role_in(course.id, course.is_public).label}
