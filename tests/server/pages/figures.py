"""Made-up figures for the dashboard, put straight into the database."""

from uuid import uuid4

from aulari.server.storage import tables

HOUR = 3600


def add_hour(connection, course, **tracks):
    """A lecture of an hour. `tracks` has the columns of each language; the first is spoken."""
    spoken = next(iter(tracks))
    lecture = {"course_id": course, "title": "An hour", "language": spoken, "seconds": HOUR}
    lecture |= {"targets": [], "has_video": False, "folder": uuid4().hex}
    added = connection.execute(tables.lectures.insert(), lecture | {"digest": "", "created_at": 0})
    for language, track in tracks.items():
        own = {"language": language, "is_transcript": language == spoken, "updated_at": 0}
        own["lecture_id"] = added.inserted_primary_key[0]
        connection.execute(tables.tracks.insert(), track | own)


def add_plays(connection, course, language, *counts):
    """`counts` are (subtitles, audience, total)."""
    for subtitles, audience, total in counts:
        row = {"subtitles": subtitles, "audience": audience, "total": total}
        connection.execute(tables.plays.insert(), row | {"course_id": course, "language": language})
