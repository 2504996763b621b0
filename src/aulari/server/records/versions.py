"""A track's history: whole copies of its cues, to look at and to go back to."""

import time
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, Row, bindparam, insert, select, update

from aulari.server.errors import Absent
from aulari.server.records.cues import Kept, load_cues
from aulari.server.storage.tables import backgrounds, tracks, versions

AUTOMATIC, IMPORTED, EDITED, RETRANSLATED = "automatic", "imported", "edited", "retranslated"
RESTORED = "restored"
SECONDS_BETWEEN = 600
"""While one person goes on editing."""

_LISTED = versions.c["id", "revision", "reason", "author", "created_at", "cue_count"]
_BACKGROUND = select(*backgrounds.c["frame", "basis"]).where(
    backgrounds.c.track_id == bindparam("track")
)


class Content(NamedTuple):
    cues: Sequence[Kept]
    basis: Sequence[Sequence[Any]]
    """The sentences that they translated."""
    frame: dict[str, Any]
    """What their file held besides."""


def packed(value: Any) -> bytes:
    return zlib.compress(orjson.dumps(value), 1)


def unpacked(data: bytes) -> Any:
    return orjson.loads(zlib.decompress(data))


def keep_version(
    connection: Connection,
    track: Row[Any],
    reason: str,
    author: str | None,
    *,
    made_at: float | None = None,
    cues: Sequence[Kept] | None = None,
) -> int:
    """Keeps the track as it stands, which is `cues` if the caller has them. Returns the id."""
    cues = load_cues(connection, track.id) if cues is None else cues
    frame, basis = connection.execute(_BACKGROUND, {"track": track.id}).one()
    shown = [cue.shown() | cue.hidden() for cue in cues]
    content = {"cues": shown, "basis": unpacked(basis), "frame": frame}
    values = {"track_id": track.id, "revision": track.revision, "reason": reason, "author": author}
    values |= {
        "created_at": made_at or time.time(),
        "cue_count": len(cues),
        "content": packed(content),
    }
    kept = {"kept_revision": track.revision, "kept_at": time.time()}
    connection.execute(update(tracks).where(tracks.c.id == track.id).values(kept))
    return int(connection.execute(insert(versions).returning(versions.c.id), values).scalar_one())


def keep_work_so_far(connection: Connection, track: Row[Any]) -> None:
    """Unless the latest version holds it already."""
    if track.kept_revision < track.revision:
        reason = EDITED if track.updated_by else RETRANSLATED
        keep_version(connection, track, reason, track.updated_by, made_at=track.updated_at)


def keep_before_change(connection: Connection, track: Row[Any], author: str | None) -> None:
    """When someone else takes over, and otherwise every few minutes."""
    if author != track.updated_by or time.time() - track.kept_at > SECONDS_BETWEEN:
        keep_work_so_far(connection, track)


def list_versions(connection: Connection, track_id: int) -> Sequence[Row[Any]]:
    listed = select(*_LISTED).where(versions.c.track_id == track_id)
    return connection.execute(listed.order_by(versions.c.id.desc())).all()


def load_version(connection: Connection, track_id: int, version_id: int) -> Content:
    wanted = versions.c.track_id == track_id, versions.c.id == version_id
    if (data := connection.scalar(select(versions.c.content).where(*wanted))) is None:
        raise Absent("version")
    content = unpacked(data)
    return Content([Kept(**cue) for cue in content["cues"]], content["basis"], content["frame"])
