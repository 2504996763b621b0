"""From a recording to its subtitles, in the spoken language and in others."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aulari.lecture.settings import Settings
from aulari.lecture.translation import report_faults, translate_subtitles
from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.runtime.progress import remark, warn
from aulari.subtitles import (
    READABLE,
    Norm,
    Subtitles,
    Word,
    cut_into_cues,
    find_norm,
    read_subtitles,
)
from aulari.subtitles.timing import tick_of
from aulari.subtitles.writing import extension
from aulari.text.files import display_name, read_text
from aulari.text.kinds import is_subtitle_file

if TYPE_CHECKING:
    from aulari.speech import Recording
    from aulari.translate import Model, Translator

UNDETERMINED = "und"


def subtitle(
    media: str | Path, source: str | None = None, translators: Sequence[Model] = (), **options: Any
) -> dict[str, Subtitles]:
    """The subtitles of `media` by language: the spoken one first, then each translation.

    `source`, the spoken language, is detected if not given. `translators` are loaded ones, or names
    as for `aulari.load`. The `options` are those of `aulari subtitle`: `targets`, `asr`, `slides`,
    `glossary`, `memory`, `confidence`, `transcript`, `norm`, `keep_times`, `device` and `threads`.
    The translation of a calibrated model has a `review`: its minutes, and its doubtful sentences.
    Only the files named are read, and nothing is written until `Subtitles.save` is called.
    """
    subtitler, media = Subtitler(Settings(source, translators, **options)), Path(media)
    language = subtitler.settings.source or subtitler.detect(media) or subtitler.usual_language
    targets = subtitler.choose_translators(language)
    transcript = subtitler.given_subtitles(language)
    if transcript is None and subtitler.text:
        transcript = subtitler.time_text(media, language, subtitler.text)
    elif transcript is None:
        transcript = subtitler.transcribe(media, language, subtitler.slides)
    return {language: transcript} | {tag: subtitler.translate(transcript, tag) for tag in targets}


class Subtitler:
    """The models and the files that `settings` names, and each step that needs a model.

    Making one finds what is wrong with the settings. A model is loaded once, when first needed.
    """

    def __init__(self, settings: Settings) -> None:
        from aulari.corpus.glossary import read_glossary
        from aulari.documents import read_slides
        from aulari.lecture.memories import Memories
        from aulari.speech import Recogniser
        from aulari.translate import Models

        self.settings = settings
        self.norm = find_norm(settings.norm)
        self.slides = "\n".join(map(read_slides, settings.slides))
        self.text = _untimed_text(settings.transcript)
        self.given_subtitles(settings.source)
        self._glossary = read_glossary(settings.glossary) if settings.glossary else None
        self.memories = Memories(settings.memory)
        self._recogniser = Recogniser(settings.asr, settings.device, settings.threads)
        self._models = Models(
            settings.translators, device=settings.device, threads=settings.threads
        )
        self._translators: dict[tuple[str, str], Translator] = {}
        self._targets: dict[str, list[str]] = {}
        self._begun: Recording | None = None
        if self._glossary:
            self._glossary.check_targets(settings.targets)
        if not settings.targets:
            self._models.check_told()
        if settings.source:
            self.choose_translators(settings.source)

    @property
    def usual_language(self) -> str:
        """For a recording in which nobody speaks: the one that the first translator takes."""
        return next(iter(self._models.sources), UNDETERMINED)

    def given_subtitles(self, language: str | None) -> Subtitles | None:
        path = self.settings.transcript
        return read_transcript(Path(path), language) if path and not self.text else None

    def targets(self, source: str) -> list[str]:
        if source == UNDETERMINED:
            return []
        if source not in self._targets:
            wanted = self.settings.targets or self._models.targets(source)
            if self._models and not wanted:
                warn(f"No model translates from {source}, so there will only be a transcript.")
            self._targets[source] = [tag for tag in wanted if not same_language(tag, source)]
        return self._targets[source]

    def choose_translators(self, source: str) -> list[str]:
        """The targets. Stops, before the recording is heard, if one of them has no translator."""
        if self._glossary:
            self._glossary.check_targets(self.targets(source))
        self.memories.check(source, self.targets(source), is_only_source=bool(self.settings.source))
        for target in self.targets(source):
            self._translator(source, target)
        return self.targets(source)

    def detect(self, media: Path) -> str | None:
        """The spoken language; None if nobody speaks."""
        self._begun = self._open(media)
        if language := self._recogniser.detect_language(self._begun):
            remark(f"The language of {media} seems to be {language}.")
        return language

    def transcribe(
        self, media: Path, language: str, slides: str = "", *, into_english: bool = False
    ) -> Subtitles:
        from aulari.speech import Terms

        terms = Terms(slides, self._glossary.terms(language) if self._glossary else ())
        recording = self._open(media)
        words = self._recogniser.transcribe(recording, language, terms, into_english=into_english)
        if not words:
            warn(f"No speech was found in {media}, so its subtitles have no cues.")
        return cut_heard(words, "en" if into_english else language, recording, self.norm)

    def time_text(self, media: Path, language: str, text: str) -> Subtitles:
        recording = self._open(media)
        words = self._recogniser.time_text(recording, language, text)
        return cut_heard(words, language, recording, self.norm)

    def translate(self, transcript: Subtitles, target: str, format: str = "vtt") -> Subtitles:
        translator = self._translator(transcript.language or UNDETERMINED, target)
        return translate_subtitles(
            transcript,
            translator,
            norm=self.norm,
            keep_times=self.settings.keep_times,
            tick=tick_of(format),
            confidence=self._has_confidence(translator),
        )

    def _open(self, media: Path) -> Recording:
        """The recogniser goes on with the recording whose language it has just told."""
        from aulari.speech import Recording

        begun, self._begun = self._begun, None
        return begun if begun and begun.path == media else Recording(media)

    def _translator(self, source: str, target: str) -> Translator:
        if (source, target) not in self._translators:
            translator = self._models.choose(source, target, or_public=True)
            if self._glossary:
                translator = translator.with_glossary(self._glossary)
            if self.memories.hash(source, target):
                known = self.memories.corrections(source, target, after=translator.corrections)
                translator = translator.with_memory(known)
            self._has_confidence(translator)
            self._translators[source, target] = translator
        return self._translators[source, target]

    def _has_confidence(self, translator: Translator) -> bool:
        """Stops if it has none, and one was asked for."""
        from aulari.translate.confidence import read_calibration

        try:
            read_calibration(translator)
        except InputError:
            if self.settings.confidence:
                raise
            return False
        return True


def cut_heard(words: list[Word], language: str, recording: Recording, norm: Norm) -> Subtitles:
    # Some files say that they are shorter than they are.
    end = max([recording.seconds or math.inf, *(word.end or 0 for word in words)])
    transcript = Subtitles(cut_into_cues(words, language, norm, end), language)
    report_faults(transcript, norm)
    return transcript


def read_transcript(path: Path, language: str | None) -> Subtitles:
    return replace(read_subtitles(path, language), language=language)


def _untimed_text(path: str | Path | None) -> str:
    if not path or extension(path) in READABLE or is_subtitle_file(path):
        return ""
    if not (text := read_text(path)).strip():
        raise InputError(f"{display_name(path)} is empty. Give --transcript the text that is said.")
    return text
