"""Taking a lecture in, whether it was uploaded or lies in a folder."""

import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, select, update

from aulari.lecture.outputs import hash_of_file
from aulari.lecture.revising import Basis, basis_of
from aulari.lecture.revising.holding import words_of
from aulari.lecture.transcripts import language_of
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.errors import Absent, Conflict, Refusal
from aulari.server.media import probe
from aulari.server.records import jobs, reviewing, tracks, versions
from aulari.server.records.courses import offered
from aulari.server.records.cues import Kept, kept_from, load_cues
from aulari.server.records.lectures import change_lecture, find_lecture
from aulari.server.site import Site
from aulari.server.storage import tables
from aulari.server.storage.folder import ORIGINAL, SLIDES
from aulari.server.storage.tables import courses, lectures
from aulari.subtitles import Subtitles, read_subtitles

SLIDE_FORMATS = (".pdf", ".pptx", ".docx", ".md", ".html", ".txt")
MAX_TITLE = 300
LOST_WORDS = "\ufffc"
"""Stands for what a transcript said before it was corrected elsewhere."""


class Given(NamedTuple):
    """Subtitles that a lecture comes with."""

    subtitles: Subtitles
    state: str = tracks.REVIEWED
    """`automatic` says that a machine made them and nobody has corrected them."""
    is_outdated: bool = False
    """Whether they are a machine's translation of a transcript that has since been corrected."""


class _Draft(NamedTuple):
    """`Given`, made ready before the transaction, for which every save has to wait."""

    given: Given
    cues: list[Kept]
    basis: Sequence[Basis]


@dataclass(frozen=True)
class Arrival:
    scratch: Path
    """From `DataFolder.scratch`, with the recording in it as `ORIGINAL`."""
    title: str
    language: str | None = None
    targets: Sequence[str] | None = None
    """By default the course's languages."""
    slides: Path | None = None
    subtitles: Mapping[str, Given] = field(default_factory=dict)
    priority: int = jobs.AFTER_AN_UPLOAD
    digest: str | None = None
    """The recording's SHA-256, if it is known."""


def read_given(path: Path, language: str | None) -> Subtitles:
    """In the `language` that its name gives, or else the one that it states or seems to be in."""
    subtitles = read_subtitles(path, language)
    if not any(cue.text.strip() for cue in subtitles.cues):
        raise InputError(f"{path} has no cues. Check the file, or leave it out.")
    found = language or subtitles.language or language_of(subtitles)
    return replace(subtitles, language=base_language(found))


def take_in(site: Site, course: Row[Any], arrival: Arrival) -> Row[Any]:
    """Stores the lecture and asks for what it lacks. A course takes one recording only once."""
    media = arrival.scratch / ORIGINAL
    facts, language = probe(media), _spoken(arrival)
    known = site.setup().languages
    wanted = [code for code in course.languages if code in known]
    targets = wanted if arrival.targets is None else offered(arrival.targets, known)
    if arrival.slides:
        _keep_slides(arrival.slides, arrival.scratch)
    digest, drafts = arrival.digest or hash_of_file(media), _drafts(arrival.subtitles, language)
    values = {"course_id": course.id, "title": arrival.title[:MAX_TITLE], "language": language}
    values |= {"targets": targets, "seconds": facts.seconds, "has_video": facts.has_video}
    values |= {"media_file": facts.playable_as and ORIGINAL, "media_type": facts.playable_as}
    values |= {"digest": digest, "created_at": time.time()}
    folder = site.folder.keep(arrival.scratch)
    try:
        with site.database.write() as connection:
            _refuse_twin(connection, course.id, digest)
            added = insert(lectures).returning(lectures.c.id)
            number = connection.execute(added, values | {"folder": folder}).scalar_one()
            lecture = change_lecture(connection, number, language=language)
            _begin(connection, lecture, drafts, arrival.priority)
            return lecture
    except Exception:
        site.folder.remove(folder)
        raise


def extend(site: Site, lecture_id: int, arrival: Arrival) -> list[str]:
    """Gives a lecture what it lacks of `arrival`. Returns the languages added or asked for."""
    with site.database.read() as connection:
        lecture = _lecture(connection, lecture_id)
        language = lecture.language or _spoken(arrival)
        transcript = _transcript(connection, lecture) if arrival.subtitles else None
    if (arrival.scratch / ORIGINAL).exists():
        (folder := site.folder.of_lecture(lecture.folder)).mkdir(parents=True, exist_ok=True)
        (arrival.scratch / ORIGINAL).replace(folder / ORIGINAL)
    if not (arrival.subtitles or set(arrival.targets or ()) - {language, *lecture.targets}):
        return []
    drafts = _drafts(arrival.subtitles, language, transcript)
    with site.database.write() as connection:
        lecture = _lecture(connection, lecture_id, hold=True)
        had = {track.language for track in tracks.tracks_of(connection, lecture_id)}
        if lecture.language not in (None, language) or (
            language in had and drafts and not transcript
        ):
            raise Conflict("changed", "The lecture has just been transcribed. Try again.")
        drafts = {code: draft for code, draft in drafts.items() if code not in had}
        asked = [code for code in arrival.targets or () if code not in {*lecture.targets, *had}]
        if language in drafts or language != lecture.language:
            jobs.drop_job(connection, lecture.id, jobs.TRANSCRIBE)
            if language not in drafts:
                jobs.request_job(connection, lecture_id, jobs.TRANSCRIBE, priority=arrival.priority)
        targets = [*lecture.targets, *asked]
        lecture = change_lecture(connection, lecture_id, language=language, targets=targets)
        if language in drafts:
            _add(connection, lecture, drafts[language], arrival.priority)
            transcript_arrived(connection, lecture, arrival.priority)
        for code in drafts.keys() - {language}:
            jobs.drop_job(connection, lecture.id, jobs.TRANSLATE, code)
            _add(connection, lecture, drafts[code], arrival.priority)
        for code in set(asked) - drafts.keys() if language in had else ():
            jobs.request_job(connection, lecture_id, jobs.TRANSLATE, code, arrival.priority)
    return list({*drafts, *asked})


def find_twin(connection: Connection, course_id: int, digest: str) -> Row[Any] | None:
    """The course's lecture with that recording."""
    same = select(lectures).where(lectures.c.digest == digest)
    return connection.execute(same.where(lectures.c.course_id + 0 == course_id)).first()


def request_translations(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Of the targets that the lecture lacks."""
    had = {track.language for track in tracks.tracks_of(connection, lecture.id)}
    for target in lecture.targets:
        if target not in had:
            jobs.request_job(connection, lecture.id, jobs.TRANSLATE, target, priority)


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
    jobs.drop_job(
        connection,
        lecture.id,
        *((jobs.TRANSCRIBE,) if is_transcript else (jobs.TRANSLATE, language)),
    )
    if is_transcript:
        transcript_arrived(connection, lecture, jobs.AFTER_AN_UPLOAD)
    return track


def set_spoken(connection: Connection, lecture: Row[Any], language: str) -> None:
    """Starts again from the sound, for a lecture whose language was not detected, or wrongly."""
    made = tracks.tracks_of(connection, lecture.id)
    if any(map(tracks.has_work_in_it, made)):
        raise Conflict(
            "under_review",
            "The spoken language cannot change once a review has begun. Delete the lecture.",
        )
    for code in {*lecture.targets, *(track.language for track in made)}:
        reviewing.remove_language(connection, lecture, code)
    change_lecture(connection, lecture.id, language=language)
    jobs.drop_job(connection, lecture.id, jobs.TRANSCRIBE)
    jobs.request_job(connection, lecture.id, jobs.TRANSCRIBE)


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


def transcript_arrived(connection: Connection, lecture: Row[Any], priority: int) -> None:
    """Translations that came before it are taken to be of it, and the others are asked for."""
    if earlier := tracks.tracks_of(connection, lecture.id)[1:]:
        basis = _basis(connection, lecture)
        for track in earlier:
            tracks.store_basis(connection, track.id, basis)
            _base_history(connection, track, basis)
    request_translations(connection, lecture, priority)


def _lecture(connection: Connection, lecture_id: int, *, hold: bool = False) -> Row[Any]:
    if lecture := find_lecture(connection, lecture_id, hold=hold):
        return lecture
    raise Absent("lecture")


def _transcript(connection: Connection, lecture: Row[Any]) -> Subtitles | None:
    track = tracks.find_track(connection, lecture.id, lecture.language)
    return (
        tracks.as_subtitles(connection, track, load_cues(connection, track.id)) if track else None
    )


def _basis(connection: Connection, lecture: Row[Any]) -> Sequence[Basis]:
    transcript = _transcript(connection, lecture)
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


def _drafts(
    subtitles: Mapping[str, Given], language: str | None, transcript: Subtitles | None = None
) -> dict[str, _Draft]:
    """The transcript first. If the lecture has one already, it is `transcript`."""
    drafts: dict[str, _Draft] = {}
    if language and language in subtitles and not transcript:
        cues = sorted(_cues(subtitles[language]), key=lambda cue: (cue.start, cue.id))
        drafts[language] = _Draft(subtitles[language], cues, [])
        transcript = replace(subtitles[language].subtitles, cues=[cue.as_cue() for cue in cues])
    translations = {code: given for code, given in subtitles.items() if code != language}
    basis = basis_of(transcript) if transcript and translations else []
    for code, given in translations.items():
        draft = _Draft(given, _cues(given), basis)
        drafts[code] = _of_lost_words(draft) if given.is_outdated and basis else draft
    return drafts


def _of_lost_words(draft: _Draft) -> _Draft:
    """All the cues hold one sentence that the transcript lacks, so translating replaces them."""
    cues = [replace(cue, holds=[[0, len(words_of(cue.as_cue().markup))]]) for cue in draft.cues]
    end = max(one.end for one in draft.basis)
    return _Draft(draft.given, cues, [Basis(0, 0.0, end, LOST_WORDS, "", None)])


def _spoken(arrival: Arrival) -> str | None:
    if arrival.language:
        return base_language(arrival.language)
    if arrival.subtitles:
        raise Refusal(
            "needs_language",
            f"There are subtitles in {', '.join(arrival.subtitles)}. Say which language is spoken, "
            "so that the transcript can be told from the translations.",
        )
    return None


def _keep_slides(slides: Path, scratch: Path) -> None:
    """They are read by the job that transcribes."""
    if (kind := slides.suffix.lower()) not in SLIDE_FORMATS:
        raise Refusal(
            "slides", f"Cannot read {slides} as slides. Give one of {', '.join(SLIDE_FORMATS)}."
        )
    shutil.copyfile(slides, scratch / f"{SLIDES}{kind}")


def _refuse_twin(connection: Connection, course_id: int, digest: str) -> None:
    connection.execute(
        select(courses.c.id).where(courses.c.id == course_id).with_for_update(key_share=True)
    )
    if twin := find_twin(connection, course_id, digest):
        message = f"The course has this recording already, as {twin.title!r}."
        raise Conflict("duplicate", message, lecture_id=twin.id)


def _begin(
    connection: Connection, lecture: Row[Any], drafts: dict[str, _Draft], priority: int
) -> None:
    jobs.request_job(connection, lecture.id, jobs.PREPARE, priority=priority)
    for draft in drafts.values():
        _add(connection, lecture, draft, priority)
    if lecture.language in drafts:
        request_translations(connection, lecture, priority)
    else:
        jobs.request_job(connection, lecture.id, jobs.TRANSCRIBE, priority=priority)


def _add(connection: Connection, lecture: Row[Any], draft: _Draft, priority: int) -> None:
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
