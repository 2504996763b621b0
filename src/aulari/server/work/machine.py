"""The heavy part of each job. It runs in a child process, and writes nothing to the database."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from aulari.lecture.revising import Basis, Revision, Shown, flag_changes, revise
from aulari.lecture.subtitling import UNDETERMINED, cut_heard
from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn
from aulari.server import media
from aulari.server.records.glossaries import Terms
from aulari.server.site import Setup, Site
from aulari.server.storage.folder import ORIGINAL, PLAYABLE, POSTER, SLIDES, WAVEFORM
from aulari.store.atomic import new_file
from aulari.subtitles import TED, Norm, Subtitles, find_norm

if TYPE_CHECKING:
    from aulari import speech
    from aulari.server.translators import Translators
    from aulari.speech import Recogniser


class Transcribed(NamedTuple):
    subtitles: Subtitles
    expected_wer: float | None
    """How unsure the recogniser was of the mean word, in percent."""


class Machine:
    """Loads each model when it is first needed, and keeps it."""

    def __init__(self, site: Site, setup: Setup, device: str, threads: int | None) -> None:
        self._site, self._setup, self._device, self._threads = site, setup, device, threads

    def draw(self, folder: Path) -> float:
        """Makes the waveform and the poster. Returns the seconds of sound."""
        peaks = media.waveform(folder / ORIGINAL)
        for name, content in (WAVEFORM, peaks), (POSTER, media.poster(folder / ORIGINAL)):
            if content is not None:
                with new_file(folder / name) as draft:
                    draft.write_bytes(content)
        return len(peaks) / media.PEAKS_PER_SECOND

    def make_playable(self, folder: Path) -> str:
        return media.make_playable(folder / ORIGINAL, folder / PLAYABLE, self._threads)

    def transcribe(
        self, folder: Path, language: str | None, glossary: Terms, norm: str
    ) -> Transcribed:
        from aulari import speech

        def terms(spoken: str) -> speech.Terms:
            return speech.Terms(_slides(folder), glossary.as_glossary([spoken]).terms(spoken))

        return self.hear(folder / ORIGINAL, language, terms, find_norm(norm))

    def hear(
        self,
        file: Path,
        language: str | None,
        terms_in: Callable[[str], "speech.Terms"],
        norm: Norm = TED,
    ) -> Transcribed:
        """`terms_in` gets the language, which may have to be detected first."""
        from aulari import speech

        recording = speech.Recording(file)
        language = language or self._recogniser.detect_language(recording) or UNDETERMINED
        words = self._recogniser.transcribe(recording, language, terms_in(language))
        if not words:
            warn("No speech was found in the recording.")
        doubts = [100 * (1 - word.confidence) for word in words if word.confidence is not None]
        subtitles = cut_heard(words, language, recording, norm)
        return Transcribed(subtitles, fmean(doubts) if doubts else None)

    def revise(
        self,
        transcript: Subtitles,
        cues: Sequence[Shown],
        basis: Sequence[Basis],
        target: str,
        course_id: int,
        norm: str,
    ) -> Revision:
        try:
            translator = self._translators.get(str(transcript.language), target, course_id)
        except InputError as error:
            if not (cues and all(cue.is_edited for cue in cues)):
                raise
            warn(f"The transcript's changes are flagged, but not translated. {error}")
            return flag_changes(transcript, cues, basis, target)
        return revise(transcript, cues, basis, translator, find_norm(norm))

    def error_rate(self, automatic: list[str], reviewed: list[str], measure: str) -> float:
        """The reviewed text is cut as the automatic one is. WER leaves out case and punctuation."""
        from aulari.evaluate import Settings, score
        from aulari.evaluate.resegment import resegment

        is_transcript = measure == "wer"
        settings = Settings(lowercase=True, transcript=is_transcript)
        reference = resegment(reviewed, automatic, settings, ("The review", "The automatic text"))
        scores = score(automatic, reference, metrics=[measure], transcript=is_transcript, threads=1)
        return float(scores[measure])

    @cached_property
    def _recogniser(self) -> "Recogniser":
        from aulari.speech import Recogniser

        return Recogniser(self._setup.asr, self._device, self._threads)

    @cached_property
    def _translators(self) -> "Translators":
        from aulari.server.translators import Translators

        return Translators(self._site, self._setup, self._device, self._threads)


def _slides(folder: Path) -> str:
    from aulari.documents import read_slides

    try:
        return "\n".join(map(read_slides, folder.glob(f"{SLIDES}.*")))
    except InputError as error:
        warn(f"The slides were not used. {error}")
        return ""
