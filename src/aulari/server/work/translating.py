"""The job that makes a translation, or brings it up to date with a corrected transcript."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from aulari.lecture.revising import Basis, Revision, Shown, expected_ter, is_current
from aulari.server.records import jobs, tracks
from aulari.server.records.cues import OUTDATED, RETRANSLATED, Kept, kept_from, load_cues
from aulari.server.work.execution import Execution
from aulari.server.work.machine import Machine

_MARKS = "flag", "suggestion", "stale", "checked"


class _Before(NamedTuple):
    """The translation as the job found it."""

    track: Row[Any] | None = None
    cues: Sequence[Kept] = ()
    basis: Sequence[Basis] = ()


def translate(work: Execution) -> None:
    lecture, target, before = work.lecture, work.job.language, _Before()
    with work.site.database.snapshot() as connection:
        source = tracks.get_track(connection, lecture.id, lecture.language)
        transcript = tracks.as_subtitles(connection, source, load_cues(connection, source.id))
        if track := tracks.find_track(connection, lecture.id, target):
            before = _Before(
                track, load_cues(connection, track.id), basis_of_track(connection, track)
            )
    revision = None
    if not (track and is_current(transcript, before.basis)):
        known = transcript, as_shown(before.cues), before.basis
        revision = work.compute(Machine.revise, *known, target, lecture.course_id, lecture.norm)
    with work.finishing() as (connection, lecture):
        is_stored = not revision or _store(connection, lecture, target, before, revision)
        latest = tracks.get_track(connection, lecture.id, lecture.language)
        if is_behind := not is_stored or latest.revision != source.revision:
            jobs.request_job(connection, lecture.id, jobs.TRANSLATE, target, jobs.AFTER_AN_EDIT)
        if track := tracks.find_track(connection, lecture.id, target):
            tracks.change_track(connection, track.id, is_behind=is_behind)


def basis_of_track(connection: Connection, track: Row[Any]) -> list[Basis]:
    return [Basis(*sentence) for sentence in tracks.load_basis(connection, track.id)]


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
    connection: Connection, lecture: Row[Any], target: str, before: _Before, revision: Revision
) -> bool:
    """False, with nothing stored, if someone has meanwhile changed what it would replace."""
    track, error = tracks.find_track(connection, lecture.id, target), _expected(revision.basis)
    by_key = {sentence.key: sentence for sentence in revision.basis}
    made = [
        kept_from(one.cue, holds=one.holds, expected_ter=expected_ter(one, by_key))
        for one in revision.cues
        if not one.id
    ]
    if not track and not before.track:
        tracks.add_track(
            connection, lecture, target, made, basis=revision.basis, expected_error=error
        )
        return True
    if not track or not before.track:
        return False
    kept = {one.id: one for one in revision.cues if one.id}
    replaced = [cue for cue in before.cues if cue.id not in kept]
    cues = before.cues
    if track.revision != before.track.revision:
        cues = load_cues(connection, track.id)
    now = {cue.id: cue for cue in cues}
    is_untouched = all(now.get(cue.id) == cue for cue in replaced)
    if not is_untouched or basis_of_track(connection, track) != before.basis:
        return False
    changes = [
        *_replacements(replaced, made, is_flagged=track.state != tracks.AUTOMATIC),
        *((cue, new) for cue in cues if (new := _marked(cue, kept, revision, by_key)) != cue),
    ]
    tracks.change_cues(connection, track, changes, None)
    tracks.store_basis(connection, track.id, revision.basis)
    tracks.change_track(connection, track.id, expected_error=error)
    return True


def _replacements(
    old: Sequence[Kept], made: Sequence[Kept], *, is_flagged: bool
) -> Iterator[tuple[Kept | None, Kept]]:
    """A cue that has only moved keeps what the reviewer knew of it."""
    by_text = {cue.plain: cue for cue in old}
    for cue in old:
        yield cue, replace(cue, deleted=True)
    for cue in made:
        if same := by_text.get(cue.plain):
            yield (
                None,
                replace(cue, **{name: getattr(same, name) for name in _MARKS}),
            )
        else:
            yield None, replace(cue, flag=RETRANSLATED if is_flagged else None)


def _marked(
    cue: Kept, kept: Mapping[str, Shown], revision: Revision, by_key: Mapping[int, Basis]
) -> Kept:
    """A cue that stays, with the sentences that it now stands for."""
    if cue.holds and (same := kept.get(cue.id)) and same.holds != tuple(map(tuple, cue.holds)):
        cue = replace(cue, holds=same.holds, expected_ter=expected_ter(same, by_key))
    if cue.id in revision.outdated:
        cue = cue.outdated_by(cue.plain, revision.outdated[cue.id])
    return cue


def _expected(basis: Sequence[Basis]) -> float | None:
    """Of the whole lecture, if the model gave one for most of it."""
    known = [(len(one.source), one.expected_ter) for one in basis if one.expected_ter is not None]
    if 2 * len(known) <= len(basis):
        return None
    return sum(length * ter for length, ter in known) / sum(length for length, _ in known)
