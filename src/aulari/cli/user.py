"""`aulari user`: a server's accounts."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from aulari.cli import options
from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark
from aulari.text.tables import Table

if TYPE_CHECKING:
    from sqlalchemy import Connection

_shared = options.together(options.site, options.common())


@click.group("user")
def user_command() -> None:
    """Add, list and remove the server's accounts."""


@user_command.command("add")
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make it an administrator of the whole server.")
@click.option(
    "--course", "titles", multiple=True, metavar="TITLE", help="A course to give it a role in."
)
@click.option(
    "--role",
    type=click.Choice(["viewer", "reviewer", "administrator"], case_sensitive=False),
    help="In those courses. Default: viewer.",
)
@_shared
def add(name: str, admin: bool, titles: tuple[str, ...], role: str | None, **site: Any) -> None:
    """Add an account. Its password is asked for, or read from standard input."""
    from aulari.server.records import accounts, courses
    from aulari.server.records.rights import Role

    if role and not titles:
        raise InputError(
            "--role is for the courses that --course names. For the whole server, use --admin."
        )
    password_hash = accounts.hashed(_password())
    with _opened(**site, create=True) as connection:
        user = accounts.add_user(connection, name, password_hash, admin)
        for title in titles:
            course = courses.course_named(connection, title)
            courses.set_role(connection, course.id, user.id, Role[(role or "viewer").upper()])
    remark(f"Added {user.name}.")


@user_command.command("list")
@options.as_json
@_shared
def list_(as_json: bool, **site: Any) -> None:
    """List the accounts, with their roles."""
    from aulari.server.records import accounts, courses

    with _opened(**site) as connection:
        roles = courses.roles_by_user(connection)
        users = [
            {"name": user.name, "is_admin": user.is_admin, "roles": roles[user.id]}
            for user in accounts.list_users(connection)
        ]
    if as_json:
        options.print_json(users)
        return
    rows = [
        [
            user["name"],
            "yes" * user["is_admin"],
            ", ".join(f"{role} in {title}" for title, role in user["roles"].items()),
        ]
        for user in users
    ]
    options.print_table(
        Table(("name", "administrator", "roles"), rows, text_columns=(0, 1, 2)), "text"
    )


@user_command.command("passwd")
@click.argument("name")
@_shared
def passwd(name: str, **site: Any) -> None:
    """Set an account's password, and end its sessions."""
    from aulari.server.records import accounts

    with _opened(**site) as connection:
        user = accounts.get_user(connection, name)
    password_hash = accounts.hashed(_password())
    with _opened(**site) as connection:
        accounts.set_password(connection, user.id, password_hash)
    remark(f"Changed the password of {user.name}.")


@user_command.command("remove")
@click.argument("name")
@_shared
def remove(name: str, **site: Any) -> None:
    """Remove an account with its sessions and keys. Its edits stay."""
    from aulari.server.records import accounts

    with _opened(**site) as connection:
        user = accounts.get_user(connection, name)
        accounts.remove_user(connection, user.id)
    remark(f"Removed {user.name}.")


@user_command.command("key")
@click.argument("name")
@click.option("--course", "title", metavar="TITLE", help="Limit the key to this course.")
@click.option("--label", default="command line", metavar="TEXT", help="To know it by in the list.")
@_shared
def key(name: str, title: str | None, label: str, **site: Any) -> None:
    """Print a new API key for an account."""
    from aulari.server.records import accounts, courses, credentials

    with _opened(**site) as connection:
        course_id = courses.course_named(connection, title).id if title else None
        _, secret = credentials.add_key(
            connection, accounts.get_user(connection, name).id, label, course_id
        )
    click.echo(secret)


@contextmanager
def _opened(data: str, database: str | None, create: bool = False) -> Iterator[Connection]:
    from aulari.server.site import open_site

    site = open_site(data, database, create=create)
    with site.database.write() as connection:
        yield connection
    site.database.close()


def _password() -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.buffer.readline().decode("utf-8-sig", "replace").rstrip("\r\n")
