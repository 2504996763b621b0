"""What happens to a track as a whole: its state, its publication, and going back in its history."""

import re
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from aulari.server.errors import Absent, Conflict
from aulari.server.records import jobs, tracks, versions
from aulari.server.records.courses import note_new_knowledge
from aulari.server.records.cues import Kept, load_cues, load_named
from aulari.server.records.indexing import index_track, withdraw_from_index
from aulari.server.records.tracks import IN_REVIEW, PUBLISHED, REVIEWED
from aulari.server.storage import tables
from aulari.server.storage.database import put
from aulari.server.storage.tables import lectures, publications
from aulari.subtitles import Subtitles

_ASS_COMMENT = re.compile(r"^(?:Comment:|; ).*\n?", re.MULTILINE | re.IGNORECASE)
_PUBLICATION = select(publications).where(publications.c.track_id == bindparam("track"))


def require_revision(track: Row[Any], seen: int | None) -> None:
    if seen is not None and seen != track.revision:
        raise Conflict(
            "changed",
            "The subtitles have changed since you loaded them. Look at them and try again.",
            revision=track.revision,
        )


def set_state(
    connection: Connection, lecture: Row[Any], track: Row[Any], state: str, author: str | None
) -> Row[Any]:
    if state == track.state:
        return track
    if state == PUBLISHED:
        return _publish(connection, lecture, track, author)
    if state == REVIEWED and track.state == PUBLISHED:
        return unpublish(connection, lecture, track)
    if state == REVIEWED:
        return _approve(connection, track, author)
    return tracks.change_track(connection, track.id, state=IN_REVIEW)


def unpublish(connection: Connection, lecture: Row[Any], track: Row[Any]) -> Row[Any]:
    connection.execute(delete(publications).where(publications.c.track_id == track.id))
    withdraw_from_index(connection, track.id)
    state = REVIEWED if track.state == PUBLISHED else track.state
    track = tracks.change_track(connection, track.id, state=state, published_revision=None)
    _note_publications(connection, lecture.id)
    return track


def published_vtt(connection: Connection, track: Row[Any]) -> str:
    return str(_publication(connection, track).vtt)


def published_subtitles(connection: Connection, track: Row[Any]) -> Subtitles:
    version_id = _publication(connection, track).version_id
    cues, _, frame = versions.load_version(connection, track.id, version_id)
    return _for_learners(tracks.in_frame(frame, track.language, cues))


def restore(connection: Connection, track: Row[Any], version_id: int, author: str) -> Row[Any]:
    content = versions.load_version(connection, track.id, version_id)
    track = replace_all(connection, track, content, versions.RESTORED, author)
    # The transcript may have been corrected since.
    return (
        track if track.is_transcript else tracks.catch_up(connection, track, jobs.AFTER_AN_UPLOAD)
    )


def replace_all(
    connection: Connection, track: Row[Any], content: versions.Content, reason: str, author: str
) -> Row[Any]:
    """The present state stays in the history."""
    cues, basis, frame = content
    tracks.check_size(cues)
    versions.keep_work_so_far(connection, track)
    track = tracks.get_track(connection, track.lecture_id, track.language)
    stored = load_named(connection, track.id, [cue.id for cue in cues])
    going = [old for old in load_cues(connection, track.id) if old.id not in stored]
    changes: list[tuple[Kept | None, Kept]]
    changes = [(old, replace(old, deleted=True, author=author)) for old in going]
    changes += [(stored.get(cue.id), cue) for cue in cues]
    tracks.store_basis(connection, track.id, basis, frame=frame)
    track = tracks.change_cues(connection, track, changes, author)
    versions.keep_version(connection, track, reason, author)
    return tracks.get_track(connection, track.lecture_id, track.language)


def remove_language(connection: Connection, lecture: Row[Any], language: str) -> None:
    """With its track, if it has got one, and its jobs and corrections."""
    note_new_knowledge(connection, lecture.course_id)
    for table in tables.tracks, tables.jobs:
        connection.execute(
            delete(table).where(table.c.lecture_id == lecture.id, table.c.language == language)
        )
    _note_publications(connection, lecture.id)


def _for_learners(subtitles: Subtitles) -> Subtitles:
    """Without comments, which no reviewer has seen, and without the recogniser's words."""
    blocks = [block for block in subtitles.header.split("\n\n") if not block.startswith("NOTE")]
    return replace(
        subtitles,
        cues=[replace(cue, notes=(), words=()) for cue in subtitles.cues],
        header="\n\n".join(blocks),
        closing_notes=(),
        ass_script=_ASS_COMMENT.sub("", subtitles.ass_script),
    )


def _approve(connection: Connection, track: Row[Any], author: str | None) -> Row[Any]:
    _require_up_to_date(connection, track)
    cues = load_cues(connection, track.id)
    cleared = [(cue, cue.settled()) for cue in cues if cue.flag or cue.stale]
    track = tracks.change_cues(connection, track, cleared, author)
    if author:
        versions.keep_version(connection, track, REVIEWED, author)
        jobs.request_job(connection, track.lecture_id, jobs.MEASURE, track.language)
    return tracks.change_track(connection, track.id, state=REVIEWED)


def _require_up_to_date(connection: Connection, track: Row[Any]) -> None:
    if track.outdated:
        raise Conflict(
            "outdated",
            f"The transcript has changed under {track.outdated:,} edited cues. "
            "Correct or check each of them first.",
            count=track.outdated,
        )
    if track.is_behind:
        raise Conflict(
            "translating",
            "The transcript has changes that are not translated yet. Wait for that job, or retry "
            "it if it has stopped.",
        )


def _publish(
    connection: Connection, lecture: Row[Any], track: Row[Any], author: str | None
) -> Row[Any]:
    if track.state != REVIEWED:
        raise Conflict("not_reviewed", "Mark the subtitles as reviewed before publishing them.")
    _require_up_to_date(connection, track)
    cues = load_cues(connection, track.id)
    version_id = versions.keep_version(connection, track, PUBLISHED, author, cues=cues)
    vtt = _for_learners(tracks.as_subtitles(connection, track, cues)).render("vtt")
    put(connection, publications, [{"track_id": track.id, "version_id": version_id, "vtt": vtt}])
    track = tracks.change_track(
        connection, track.id, state=PUBLISHED, published_revision=track.revision
    )
    index_track(connection, lecture, track, cues, publishes=True)
    _note_publications(connection, lecture.id)
    return track


def _publication(connection: Connection, track: Row[Any]) -> Row[Any]:
    if publication := connection.execute(_PUBLICATION, {"track": track.id}).first():
        return publication
    raise Absent("language of the lecture")


def _note_publications(connection: Connection, lecture_id: int) -> None:
    is_published = any(one.published_revision for one in tracks.tracks_of(connection, lecture_id))
    connection.execute(
        update(lectures).where(lectures.c.id == lecture_id).values(is_published=is_published)
    )
