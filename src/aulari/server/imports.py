"""Subtitle files becoming a lecture's tracks, and what follows when it gets a transcript."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select, update

from aulari.lecture.revising import Basis, basis_of
from aulari.lecture.revising.holding import words_of
from aulari.lecture.transcripts import language_of
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.records import jobs, reviewing, tracks, versions
from aulari.server.records.cues import Kept, kept_from, load_cues
from aulari.server.storage import tables
from aulari.subtitles import Subtitles, read_subtitles

LOST_WORDS = "\ufffc"
"""Stands for what a transcript said before it was corrected elsewhere."""


class Given(NamedTuple):
    """Subtitles that a lecture comes with."""

    subtitles: Subtitles
    state: str = tracks.REVIEWED
    """`automatic` says that a machine made them and nobody has corrected them."""
    is_outdated: bool = False
    """Whether they are a machine's translation of a transcript that has since been corrected."""


class Draft(NamedTuple):
    """`Given`, made ready before the transaction, for which every save has to wait."""

    given: Given
    cues: list[Kept]
    basis: Sequence[Basis]


def read_given(path: Path, language: str | None) -> Subtitles:
    """In the `language` that its name gives, or else the one that it states or seems to be in."""
    subtitles = read_subtitles(path, language)
    if not any(cue.text.strip() for cue in subtitles.cues):
        raise InputError(f"{path} has no cues. Check the file, or leave it out.")
    found = language or subtitles.language or language_of(subtitles)
    return replace(subtitles, language=base_language(found))


def drafts_of(
    subtitles: Mapping[str, Given], language: str | None, transcript: Subtitles | None = None
) -> dict[str, Draft]:
    """The transcript first. If the lecture has one already, it is `transcript`."""
    drafts: dict[str, Draft] = {}
    if language and language in subtitles and not transcript:
        cues = sorted(_cues(subtitles[language]), key=lambda cue: (cue.start, cue.id))
        drafts[language] = Draft(subtitles[language], cues, [])
        transcript = replace(subtitles[language].subtitles, cues=[cue.as_cue() for cue in cues])
    translations = {code: given for code, given in subtitles.items() if code != language}
    basis = basis_of(transcript) if transcript and translations else []
    for code, given in translations.items():
        draft = Draft(given, _cues(given), basis)
        drafts[code] = _of_lost_words(draft) if given.is_outdated and basis else draft
    return drafts


def add_draft(connection: Connection, lecture: Row[Any], draft: Draft, priority: int) -> None:
    (file, state, is_outdated), cues, basis = draft
    language = str(file.language)
    # A machine's transcript starts its history as automatic, so that its error is measured.
    is_heard = state == tracks.AUTOMATIC and language == lecture.language
    track = tracks.add_track(
        connection, lecture, language, cues, file=None if is_heard else file, basis=basis
    )
    for step in tracks.STATES[1 : tracks.STATES.index(state) + 1]:
        track = reviewing.set_state(connection, lecture, track, step, None)
    if is_outdated:
        tracks.catch_up(connection, track, priority)


def import_track(
    connection: Connection, lecture: Row[Any], file: Subtitles, author: str
) -> Row[Any]:
    """Adds the file's language to the lecture. Over one that it has, the file counts as edits."""
    language, cues = str(file.language), _cues(Given(file))
    if track := tracks.find_track(connection, lecture.id, language):
        edited = list(_as_edits(cues, load_cues(connection, track.id), author))
        content = versions.Content(
            edited, tracks.load_basis(connection, track.id), tracks.frame_of(file)
        )
        return reviewing.replace_all(connection, track, content, versions.IMPORTED, author)
    is_transcript = language == lecture.language
    basis = [] if is_transcript else _basis(connection, lecture)
    track = tracks.add_track(connection, lecture, language, cues, file=file, basis=basis)
    if is_transcript:
        jobs.drop_job(connection, lecture.id, jobs.TRANSCRIBE)
        transcript_arrived(connection, lecture, jobs.AFTER_AN_UPLOAD)
    else:
        jobs.drop_job(connection, lecture.id, jobs.TRANSLATE, language)
    return track


def transcript_arrived(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Translations that came before it are taken to be of it, and the others are asked for."""
    if earlier := tracks.tracks_of(connection, lecture.id)[1:]:
        basis = _basis(connection, lecture)
        for track in earlier:
            tracks.store_basis(connection, track.id, basis)
            _base_history(connection, track, basis)
    request_translations(connection, lecture, priority)


def request_translations(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Of the targets that the lecture lacks."""
    had = {track.language for track in tracks.tracks_of(connection, lecture.id)}
    for target in lecture.targets:
        if target not in had:
            jobs.request_job(connection, lecture.id, jobs.TRANSLATE, target, priority)


def load_transcript(connection: Connection, lecture: Row[Any]) -> Subtitles | None:
    track = tracks.find_track(connection, lecture.id, lecture.language)
    return (
        tracks.as_subtitles(connection, track, load_cues(connection, track.id)) if track else None
    )


def _as_edits(cues: Sequence[Kept], present: Sequence[Kept], author: str) -> Iterator[Kept]:
    """A cue at the times of one that is there takes over what is known of that."""
    by_times = {(cue.start, cue.end): cue for cue in present}
    for cue in cues:
        if not (old := by_times.pop((cue.start, cue.end), None)):
            yield replace(cue, author=author)
        elif old.plain == cue.plain:
            yield replace(old, text=cue.text, placing=cue.placing)
        else:
            yield replace(old.settled(), text=cue.text, placing=cue.placing, author=author)


def _basis(connection: Connection, lecture: Row[Any]) -> Sequence[Basis]:
    transcript = load_transcript(connection, lecture)
    return basis_of(transcript) if transcript else []


def _base_history(connection: Connection, track: Row[Any], basis: Sequence[Basis]) -> None:
    """Or going back to a version from before the transcript would flag every cue."""
    table = tables.versions
    for version in connection.execute(select(table).where(table.c.track_id == track.id)).all():
        content = versions.unpacked(version.content) | {"basis": list(map(list, basis))}
        own = update(table).where(table.c.id == version.id)
        connection.execute(own.values(content=versions.packed(content)))


def _cues(given: Given) -> list[Kept]:
    by_people = given.state != tracks.AUTOMATIC
    return [
        kept_from(cue, is_imported=by_people) for cue in given.subtitles.cues if cue.text.strip()
    ]


def _of_lost_words(draft: Draft) -> Draft:
    """All the cues hold one sentence that the transcript lacks, so translating replaces them."""
    cues = [replace(cue, holds=[[0, len(words_of(cue.as_cue().markup))]]) for cue in draft.cues]
    end = max(one.end for one in draft.basis)
    return Draft(draft.given, cues, [Basis(0, 0.0, end, LOST_WORDS, "", None)])
