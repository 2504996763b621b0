"""A track's cues as the server keeps them: with who changed each, and what it is flagged for."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import orjson
from sqlalchemy import Connection, bindparam, select

from aulari.server.storage.database import put
from aulari.server.storage.tables import cues
from aulari.subtitles import Cue, Word
from aulari.subtitles.markup import escape, parse, plain, render, tidy

MAX_CUES = 50_000
MAX_TEXT = 2000
OUTDATED, RETRANSLATED = "outdated", "retranslated"

Heard = tuple[str, float | None, float | None, float | None]
"""A recognised word: its text, start, end and confidence."""

_PLACING = ("identifier", "settings", "overrides", "notes", "ass_fields", "ttml_attributes")
_HIDDEN = ("holds", "placing", "is_imported", "stale")

_OF_TRACK = cues.c.track_id == bindparam("track")
_LIVING = select(cues).where(_OF_TRACK, cues.c.start.is_not(None)).order_by(cues.c.start, cues.c.id)
_NAMED = select(cues).where(_OF_TRACK, cues.c.id.in_(bindparam("ids", expanding=True)))
_SHOWN = _LIVING.with_only_columns(cues.c.shown)
_SINCE = select(cues.c.shown).where(_OF_TRACK, cues.c.changed_in > bindparam("since"))


@dataclass(frozen=True, slots=True)
class Kept:
    """One cue. `web.routes.editing.Cue` describes the fields that callers see."""

    id: str
    start: float = 0.0
    end: float = 0.0
    text: str = ""
    revision: int = 0
    author: str | None = None
    deleted: bool = False
    checked: bool = False
    flag: str | None = None
    suggestion: str | None = None
    expected_ter: float | None = None
    words: Sequence[Heard] = ()
    holds: Sequence[Sequence[int]] = ()
    """Which sentences of the transcript it translates: see `lecture.revising`."""
    placing: dict[str, Any] = field(default_factory=dict)
    """The fields of a `Cue` that the editor does not show."""
    is_imported: bool = False
    stale: Sequence[str] = ()
    """The wording that was flagged as outdated, and its suggestion, until someone accepts it."""
    changed_in: int = 0
    """The track's revision at any change, whereas `revision` is that at a change of `content`."""

    @property
    def content(self) -> tuple[float, float, str] | None:
        return None if self.deleted else (self.start, self.end, self.text)

    @property
    def plain(self) -> str:
        return " ".join(plain(self.text).split())

    def outdated_by(self, wording: str, suggestion: str) -> "Kept":
        marks: dict[str, Any] = {
            "flag": OUTDATED,
            "suggestion": suggestion or None,
            "checked": False,
        }
        return replace(self, stale=[wording, suggestion], **marks)

    def settled(self) -> "Kept":
        return replace(self, flag=None, suggestion=None, stale=())

    def shown(self) -> dict[str, Any]:
        always = {"id": self.id, "revision": self.revision}
        if not self.deleted:
            always |= {"start": self.start, "end": self.end, "text": self.text}
        if self.expected_ter is not None:
            always["expected_ter"] = self.expected_ter
        some = {name: getattr(self, name) for name in _OPTIONAL}
        return always | {name: value for name, value in some.items() if value}

    def hidden(self) -> dict[str, Any]:
        return {name: value for name in _HIDDEN if (value := getattr(self, name))}

    def as_cue(self) -> Cue:
        words = tuple(Word(escape(text), a, b, confidence=sure) for text, a, b, sure in self.words)
        placing = {name: _tuples(value) for name, value in self.placing.items()}
        return Cue(self.start, self.end, tidy(parse(self.text)), words=words, **placing)


_OPTIONAL = ("author", "deleted", "checked", "flag", "suggestion", "words")


def kept_from(cue: Cue, **more: Any) -> Kept:
    words = [
        (word.text, *map(_rounded, (word.start, word.end, word.confidence))) for word in cue.words
    ]
    return Kept(
        secrets.token_hex(6),
        round(cue.start, 3),
        round(cue.end, 3),
        as_typed(cue.markup),
        words=words,  # type: ignore[arg-type]
        placing={name: value for name in _PLACING if (value := getattr(cue, name))},
        **more,
    )


def as_typed(markup: str) -> str:
    """With `<` and `&` as a person types them, unless they would then be read as markup."""
    if "&" not in markup:
        return markup
    typed = render(runs := parse(markup), encode=str)
    return typed if parse(typed) == runs else markup


def load_cues(connection: Connection, track_id: int) -> list[Kept]:
    return [_read(row) for row in connection.execute(_LIVING, {"track": track_id}).all()]


def load_named(connection: Connection, track_id: int, ids: Sequence[str]) -> dict[str, Kept]:
    """Deleted ones too."""
    parts = (ids[at : at + 10_000] for at in range(0, len(ids), 10_000))
    found = (connection.execute(_NAMED, {"track": track_id, "ids": part}) for part in parts)
    return {row.id: _read(row) for rows in found for row in rows}


def cues_as_json(
    connection: Connection, track_id: int, since: int | None = None
) -> orjson.Fragment:
    """All, in order; or those changed or deleted after the revision `since`. Nothing is parsed."""
    rows = connection.scalars(
        _SHOWN if since is None else _SINCE, {"track": track_id, "since": since}
    )
    return orjson.Fragment(f"[{','.join(rows.all())}]")


def store_cues(connection: Connection, track_id: int, changed: Iterable[Kept]) -> None:
    rows = [
        {
            "track_id": track_id,
            "id": cue.id,
            "changed_in": cue.changed_in,
            "start": None if cue.deleted else cue.start,
            "shown": orjson.dumps(cue.shown()).decode(),
            "hidden": orjson.dumps(cue.hidden()).decode(),
        }
        for cue in changed
    ]
    put(connection, cues, rows)


def _read(row: Any) -> Kept:
    return Kept(**orjson.loads(row.shown), **orjson.loads(row.hidden), changed_in=row.changed_in)


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(float(number), 2)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
