"""The job that makes a translation, or brings it up to date with a corrected transcript."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row

from aulari.lecture.revising import Basis, Revision, Shown, expected_ter, is_current
from aulari.server.records import jobs, tracks
from aulari.server.records.cues import OUTDATED, RETRANSLATED, Kept, kept_from, load_cues
from aulari.server.work.execution import Execution
from aulari.server.work.machine import Machine


def translate(work: Execution) -> None:
    lecture, target = work.lecture, work.job.language
    with work.site.database.snapshot() as connection:
        source = tracks.get_track(connection, lecture.id, lecture.language)
        transcript = tracks.as_subtitles(connection, source, load_cues(connection, source.id))
        track = tracks.find_track(connection, lecture.id, target)
        cues = load_cues(connection, track.id) if track else []
        stored = tracks.load_basis(connection, track.id) if track else []
    basis, revision = [Basis(*one) for one in stored], None
    if not (track and is_current(transcript, basis)):
        arguments = transcript, as_shown(cues), basis, target, lecture.course_id, lecture.norm
        revision = work.compute(Machine.revise, *arguments)
    with work.finishing() as (connection, lecture):
        is_stored = revision is None or _store(
            connection, lecture, target, track, cues, stored, revision
        )
        latest = tracks.get_track(connection, lecture.id, lecture.language)
        if not is_stored or latest.revision != source.revision:
            jobs.request_job(connection, lecture.id, jobs.TRANSLATE, target, jobs.AFTER_AN_EDIT)


def as_shown(cues: Sequence[Kept]) -> list[Shown]:
    return [
        Shown(
            cue.id,
            cue.as_cue(),
            tuple((key, count) for key, count in cue.holds),
            is_edited=bool(cue.author) or cue.is_imported,
            is_corrected=bool(cue.author) and cue.flag != OUTDATED,
        )
        for cue in cues
    ]


def _store(
    connection: Connection,
    lecture: Row[Any],
    target: str,
    before: Row[Any] | None,
    cues: list[Kept],
    basis: list[list[Any]],
    revision: Revision,
) -> bool:
    """False, with nothing stored, if someone has meanwhile edited what it would replace."""
    track, error = tracks.find_track(connection, lecture.id, target), _expected(revision.basis)
    if not (track and before):
        if not (track or before):
            made = list(_made(revision))
            tracks.add_track(
                connection, lecture, target, made, basis=revision.basis, expected_error=error
            )
        return not (track or before)
    kept = {one.id: one for one in revision.cues if one.id}
    replaced = [cue for cue in cues if cue.id not in kept]
    now = {
        cue.id: cue
        for cue in (cues if track.revision == before.revision else load_cues(connection, track.id))
    }
    if tracks.load_basis(connection, track.id) != basis or any(
        now.get(cue.id) != cue for cue in replaced
    ):
        return False
    changes: list[tuple[Kept | None, Kept]] = [
        (cue, replace(cue, deleted=True)) for cue in replaced
    ]
    known = {cue.plain: cue for cue in replaced}
    for cue in _made(revision):
        same = known.get(cue.plain)  # It has only moved.
        flag = same.flag if same else RETRANSLATED if track.state != tracks.AUTOMATIC else None
        changes.append((None, replace(cue, flag=flag, checked=bool(same and same.checked))))
    for old in now.values():
        new = (
            replace(old, holds=list(map(list, kept[old.id].holds)))
            if old.holds and old.id in kept
            else old
        )
        if old.id in revision.outdated:
            new = replace(new, flag=OUTDATED, suggestion=revision.outdated[old.id], checked=False)
        changes += [(old, new)] if new != old else []
    tracks.change_cues(connection, track, changes, None)
    tracks.store_basis(connection, track.id, revision.basis)
    tracks.change_track(connection, track.id, expected_error=error)
    return True


def _made(revision: Revision) -> Iterator[Kept]:
    by_key = {one.key: one for one in revision.basis}
    for one in revision.cues:
        if not one.id:
            yield kept_from(one.cue, holds=one.holds, expected_ter=expected_ter(one, by_key))


def _expected(basis: Sequence[Basis]) -> float | None:
    """Of the whole lecture, if the model gave one for most of it."""
    known = [(len(one.source), one.expected_ter) for one in basis if one.expected_ter is not None]
    if 2 * len(known) <= len(basis):
        return None
    return sum(length * ter for length, ter in known) / sum(length for length, _ in known)
