"""What each kind of job does: it reads, has the machine compute, and stores in one transaction."""

from collections.abc import Callable

from aulari.lecture.revising import corrections
from aulari.lecture.subtitling import UNDETERMINED
from aulari.server.imports import transcript_arrived
from aulari.server.records import jobs, tracks, versions
from aulari.server.records.corrections import learn_from_track
from aulari.server.records.cues import kept_from, load_cues
from aulari.server.records.glossaries import load_glossary
from aulari.server.records.lectures import change_lecture
from aulari.server.storage.folder import PLAYABLE, WAVEFORM
from aulari.server.work.execution import Execution
from aulari.server.work.machine import Machine
from aulari.server.work.translating import as_shown, basis_of_track, translate

SHARE_OF_DRAWING = 0.1
"""Of preparing a recording that also needs a copy."""


def prepare(work: Execution) -> None:
    lecture, changes = work.lecture, dict[str, object]()
    work.stretch = 0.0, 1.0 if lecture.media_file else SHARE_OF_DRAWING
    if not (lecture.seconds and (work.folder / WAVEFORM).exists()):
        changes["seconds"] = work.compute(Machine.draw, work.folder)
    if not lecture.media_file:
        work.stretch = SHARE_OF_DRAWING, 1.0
        changes["media_type"] = work.compute(Machine.make_playable, work.folder)
        changes["media_file"] = PLAYABLE
    with work.finishing() as (connection, _):
        change_lecture(
            connection, lecture.id, **changes | {"seconds": lecture.seconds or changes["seconds"]}
        )


def transcribe(work: Execution) -> None:
    with work.site.database.read() as connection:
        glossary = load_glossary(connection, work.lecture.course_id)
    heard = work.compute(
        Machine.transcribe, work.folder, work.lecture.language, glossary, work.lecture.norm
    )
    cues, language = list(map(kept_from, heard.subtitles.cues)), str(heard.subtitles.language)
    with work.finishing() as (connection, lecture):
        lecture = change_lecture(connection, lecture.id, language=language)
        tracks.add_track(connection, lecture, language, cues, expected_error=heard.expected_wer)
        if language != UNDETERMINED:
            transcript_arrived(connection, lecture, work.job.priority)


def learn(work: Execution) -> None:
    language = work.job.language
    with work.site.database.snapshot() as connection:
        track = tracks.get_track(connection, work.lecture.id, language)
        cues, basis = load_cues(connection, track.id), basis_of_track(connection, track)
    pairs = corrections(as_shown(cues), basis, language)
    with work.finishing() as (connection, lecture):
        learn_from_track(connection, lecture, track, pairs)


def measure(work: Execution) -> None:
    """The error of the automatic text against the reviewed one. Imported text has none."""
    with work.site.database.snapshot() as connection:
        track = tracks.get_track(connection, work.lecture.id, work.job.language)
        first = versions.list_versions(connection, track.id)[-1]
        reviewed = [cue.plain for cue in load_cues(connection, track.id) if cue.plain]
        if track.is_transcript:
            automatic = [
                cue.plain for cue in versions.load_version(connection, track.id, first.id).cues
            ]
        else:
            automatic = [one.translation for one in basis_of_track(connection, track)]
    error = None
    if first.reason == versions.AUTOMATIC and any(automatic) and reviewed:
        kind = "wer" if track.is_transcript else "ter"
        error = work.compute(Machine.error_rate, list(filter(None, automatic)), reviewed, kind)
    with work.finishing() as (connection, _):
        tracks.change_track(connection, track.id, measured_error=error)


STEPS: dict[str, tuple[str, Callable[[Execution], None]]] = {
    jobs.PREPARE: ("media", prepare),
    jobs.TRANSCRIBE: ("speech", transcribe),
    jobs.TRANSLATE: ("text", translate),
    jobs.MEASURE: ("text", measure),
    jobs.LEARN: ("memory", learn),
}
"""Each with its lane. A worker runs one job in each, so none waits behind work of another kind."""
