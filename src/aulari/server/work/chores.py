"""Work too small and frequent to be a job: indexing what reviewers have just saved."""

import time

from sqlalchemy import select

from aulari.server.records.cues import load_cues
from aulari.server.records.indexing import index_track, texts_of
from aulari.server.records.lectures import find_lecture
from aulari.server.records.tracks import find_track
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
        with site.database.read() as connection:
            texts = texts_of(load_cues(connection, track.id))
        with site.database.write() as connection:
            lecture = find_lecture(connection, track.lecture_id, hold=True)
            now = find_track(connection, track.lecture_id, track.language)
            if (
                lecture
                and now
                and (now.id, now.revision, now.is_indexed) == (track.id, track.revision, False)
            ):
                index_track(connection, lecture, now, texts)
