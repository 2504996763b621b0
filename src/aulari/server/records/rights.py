"""Who is asking, and what they may do in each course."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from sqlalchemy import ColumnElement, false, or_, select, true

from aulari.server.errors import Absent, Forbidden, Unidentified
from aulari.server.storage.tables import courses

_PUBLIC = select(courses.c.id).where(courses.c.is_public)


class Role(IntEnum):
    """Each may do all that the ones before it may."""

    NONE = 0
    VIEWER = 1
    REVIEWER = 2
    ADMINISTRATOR = 3

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Caller:
    """By default, a visitor who has not signed in."""

    id: int | None = None
    name: str = ""
    is_admin: bool = False
    """Of the whole server, and so of every course."""
    roles: Mapping[int, Role] = field(default_factory=dict, hash=False)
    has_session: bool = False
    key_course: int | None = None
    """The one course that the API key is for."""

    def role_in(self, course_id: int, is_public: bool = False) -> Role:
        if self.is_admin:
            return Role.ADMINISTRATOR
        return self.roles.get(course_id, Role.VIEWER if is_public else Role.NONE)

    def require_account(self) -> int:
        if self.id is None:
            raise Unidentified()
        return self.id

    def require_session(self) -> int:
        """So that a key that leaks cannot make itself lasting."""
        account = self.require_account()
        if not self.has_session:
            raise Forbidden("needs_session", "An API key cannot do this. Sign in.")
        return account

    def require_admin(self) -> None:
        self.require_account()
        if not self.is_admin:
            raise Forbidden("role", "Only an administrator of the server may do this.")

    def require(self, wanted: Role, held: Role, what: str) -> None:
        if held == Role.NONE:
            raise self.absent(what)
        if held < wanted:
            self.require_account()
            raise Forbidden("role", f"This needs the role of {wanted.label} in the course.")

    def require_somewhere(self, wanted: Role) -> None:
        self.require_account()
        if not (self.is_admin or any(role >= wanted for role in self.roles.values())):
            raise Forbidden("role", f"This needs the role of {wanted.label} in some course.")

    def absent(self, what: str) -> Absent | Unidentified:
        return Unidentified() if self.id is None else Absent(what)

    def holds(self, wanted: Role, course_id: ColumnElement[int]) -> ColumnElement[bool]:
        """The condition on a column of courses that the caller has the role there."""
        if self.is_admin:
            return true()
        own = [course for course, role in self.roles.items() if role >= wanted]
        is_own = course_id.in_(own) if own else false()
        return or_(is_own, course_id.in_(_PUBLIC)) if wanted == Role.VIEWER else is_own
