"""Counting plays. Only totals are kept: no account, address, time or browser."""

from typing import Any

from sqlalchemy import Connection, Row

from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.server.storage.database import upsert
from aulari.server.storage.tables import plays

SAME, OTHER, UNKNOWN = "same", "other", "unknown"
"""The browser's language, beside the lecture's."""


def count_play(connection: Connection, lecture: Row[Any], subtitles: str, browser: str) -> None:
    try:
        audience = SAME if same_language(browser, lecture.language) else OTHER
    except InputError:
        audience = UNKNOWN
    row = {"course_id": lecture.course_id, "language": lecture.language, "subtitles": subtitles}
    one_more = upsert(connection, plays).on_conflict_do_update(
        index_elements=plays.primary_key, set_={"total": plays.c.total + 1}
    )
    connection.execute(one_more, row | {"audience": audience, "total": 1})
