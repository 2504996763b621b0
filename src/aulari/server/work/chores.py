"""Work too small and frequent to be a job: indexing what reviewers have just saved."""

import time
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.exc import DBAPIError

from aulari.runtime.progress import warn
from aulari.server.records.cues import load_cues
from aulari.server.records.indexing import index_track, texts_of
from aulari.server.records.lectures import find_lecture
from aulari.server.records.tracks import change_track, find_track
from aulari.server.site import Site
from aulari.server.storage.tables import tracks

PAUSE = 1.0
"""In seconds since the last save, so that a track is not indexed at every word."""
AT_A_TIME = 10


def index_edits(site: Site, pause: float = PAUSE) -> None:
    stale = select(tracks).where(
        tracks.c.is_indexed.is_(False), tracks.c.updated_at < time.time() - pause
    )
    with site.database.read() as connection:
        found = connection.execute(stale.order_by(tracks.c.updated_at).limit(AT_A_TIME)).all()
    for track in found:
        try:
            _index(site, track)
        except DBAPIError as error:
            # As when PostgreSQL finds too many distinct words. The others must not wait for it.
            with site.database.write() as connection:
                change_track(connection, track.id, is_indexed=True)
            warn(f"An edit of lecture {track.lecture_id} cannot be indexed: {error.orig}")


def _index(site: Site, track: Row[Any]) -> None:
    with site.database.read() as connection:
        texts = texts_of(load_cues(connection, track.id))
    with site.database.write() as connection:
        lecture = find_lecture(connection, track.lecture_id, hold=True)
        now = find_track(connection, track.lecture_id, track.language)
        if lecture and now and now.revision == track.revision and not now.is_indexed:
            index_track(connection, lecture, now, texts)
