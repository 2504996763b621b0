"""A reviewer's save: all of it or none, and never over a change that they have not seen."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, select

from aulari.server.errors import Conflict, Refusal, TooLarge
from aulari.server.records.cues import MAX_CUES, Heard, Kept, load_named
from aulari.server.records.tracks import AUTOMATIC, IN_REVIEW, change_cues, change_track
from aulari.server.storage.database import put
from aulari.server.storage.tables import cues, sittings

SECONDS_PRESENT = 60
"""For this long after a save, others are told that its author is here."""
MOST_SECONDS_UNSEEN = 8 * 3600
"""Of editing, that a sitting's first save may bring."""
MOST_STALE = 200
"""Outdated cues whose words are followed through one save."""

_SITTINGS = select(sittings).where(sittings.c.track_id == bindparam("track"))
_SITTING = _SITTINGS.where(sittings.c.id == bindparam("id"))
_PRESENT = (
    _SITTINGS.with_only_columns(sittings.c.author)
    .where(sittings.c.seen_at > bindparam("since"))
    .distinct()
)
_COUNT = select(func.count(cues.c.start)).where(cues.c.track_id == bindparam("track"))


class Change(NamedTuple):
    """`web.routes.editing.Change` describes the fields. One that is None stays as it is."""

    id: str
    base: int | None = None
    start: float | None = None
    end: float | None = None
    text: str | None = None
    deleted: bool = False
    checked: bool | None = None
    words: Sequence[Heard] | None = None


def save(
    connection: Connection,
    track: Row[Any],
    author: str,
    changes: Sequence[Change],
    seen: int | None = None,
) -> Row[Any]:
    """`seen` is the revision of the track that the author has. Sending a save twice is harmless."""
    ids = [change.id for change in changes]
    if len(set(ids)) < len(ids):
        raise Refusal("invalid", "A save names one cue twice. Send each cue's final form.")
    stored = load_named(connection, track.id, ids)
    edits, clashes, forestalled = [], [], []
    for change in changes:
        old = stored.get(change.id)
        if old is None and change.deleted:
            continue
        if old is not None and old.deleted and not (change.deleted or change.base == old.revision):
            clashes.append(old)
            continue
        new = _changed(old, change, author, track.revision if seen is None else seen)
        if old is not None and new.content != old.content and change.base != old.revision:
            clashes.append(old)
        elif new != old:
            edits.append((old, new))
        elif old and old.author != author and change.base not in (None, old.revision):
            forestalled.append(old)
    # Two people who split a cue alike agree on its first half, but each adds a second.
    clashes += forestalled if any(old is None for old, _ in edits) else []
    if clashes:
        raise Conflict(
            "conflict",
            "Someone else has changed these cues, so nothing was saved. Choose what to keep, and "
            "save again with their revisions.",
            cues=[cue.shown() for cue in clashes],
        )
    ticked = {change.id for change in changes if change.checked}
    stale = [old for old, _ in edits if old and old.stale and not old.deleted][:MOST_STALE]
    edits = [(old, new if new.id in ticked else _still_flagged(new, stale)) for old, new in edits]
    if added := sum(old is None for old, _ in edits):
        _refuse_too_many(connection, track, added - sum(new.deleted for _, new in edits))
    return change_cues(connection, track, edits, author)


def note_sitting(
    connection: Connection, track: Row[Any], author: str, name: str, seconds: float
) -> Row[Any]:
    """`seconds` is all the active time of one sitting so far, so a repeated save adds nothing."""
    now = time.time()
    before = connection.execute(_SITTING, {"track": track.id, "id": name}).first()
    counted, possible = (
        (before.seconds, now - before.seen_at + 60) if before else (0, MOST_SECONDS_UNSEEN)
    )
    gained = min(max(seconds - counted, 0), possible)
    row = {"track_id": track.id, "id": name, "author": author, "seconds": counted + gained}
    put(connection, sittings, [row | {"seen_at": now}])
    if not gained or track.state not in (AUTOMATIC, IN_REVIEW):
        return track
    return change_track(connection, track.id, review_seconds=track.review_seconds + gained)


def others_present(connection: Connection, track_id: int, caller: str) -> list[str]:
    names = connection.scalars(
        _PRESENT, {"track": track_id, "since": time.time() - SECONDS_PRESENT}
    )
    return sorted(set(names) - {caller})


def _changed(old: Kept | None, change: Change, author: str, seen: int) -> Kept:
    if change.deleted and old:
        return old if old.deleted else replace(old, deleted=True, author=author)
    if (old is None or old.deleted) and None in (change.start, change.end, change.text):
        raise Refusal("invalid", f"The cue {change.id} is new, so it needs start, end and text.")
    old = old or Kept(change.id, deleted=True)
    given = {name: getattr(change, name) for name in ("start", "end", "text", "checked", "words")}
    new = replace(
        old, deleted=False, **{k: value for k, value in given.items() if value is not None}
    )
    new = replace(new, start=round(new.start, 3), end=round(new.end, 3))
    is_moved = old.deleted or (new.start, new.end) != (old.start, old.end)
    if is_moved and new.end <= new.start:
        raise Refusal("invalid", f"The cue {change.id} must end after it starts.")
    if new.content != old.content:
        new = replace(new, author=author, holds=() if is_moved else old.holds)
    # A flag goes only when someone who could see it rewords the cue or ticks it off.
    if old.flag and old.changed_in > seen:
        return replace(new, checked=False)
    if change.checked and _has_stale_words(new, old):
        return new.settled()
    is_seen_to = change.checked or new.plain != old.plain
    return replace(new, flag=None, suggestion=None) if is_seen_to else new


def _still_flagged(cue: Kept, stale: Sequence[Kept]) -> Kept:
    """Outdated words stay so when they are split, merged, or brought back by undoing.

    Otherwise they could be approved unread, and learnt as the new sentence's translation.
    """
    for old in stale:
        is_there = not cue.deleted and cue.start < old.end and old.start < cue.end
        if is_there and _has_stale_words(cue, old):
            return cue.outdated_by(*old.stale)
    return cue


def _has_stale_words(cue: Kept, old: Kept) -> bool:
    """All of those that `old` was flagged with, or nothing but some of them."""
    if not (old.stale and cue.plain):
        return False
    own, flagged = f" {cue.plain} ", f" {old.stale[0]} "
    return own in flagged or flagged in own


def _refuse_too_many(connection: Connection, track: Row[Any], more: int) -> None:
    if connection.execute(_COUNT, {"track": track.id}).scalar_one() + more > MAX_CUES:
        raise TooLarge("too_large", f"A language holds up to {MAX_CUES:,} cues.")
