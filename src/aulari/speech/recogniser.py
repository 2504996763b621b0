"""A recording in; its language, or its words with their times, out."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from aulari.runtime.languages import base_language
from aulari.runtime.progress import task, warn
from aulari.runtime.threads import thread_count
from aulari.speech.ability import weakness
from aulari.speech.adapted import Adapted
from aulari.speech.audio import Recording
from aulari.speech.biasing import Heard, with_terms
from aulari.speech.listener import Listener
from aulari.speech.models import DEFAULT_MODEL, RecogniserError, load_whisper, origin_of
from aulari.speech.terms import Lexicon, Terms
from aulari.speech.timing import time_words
from aulari.speech.whisper import Encoded, Whisper, whisper_code
from aulari.speech.windows import find_speech, pack
from aulari.subtitles import Word

WINDOWS_FOR_LANGUAGE = 3
SURE_OF_LANGUAGE = 0.9
UNSURE_OF_LANGUAGE = 0.7


class Recogniser:
    """A Whisper model, which is fetched and loaded only once there is speech for it to hear."""

    def __init__(
        self, name: str | Path | None = None, device: str = "auto", threads: int | None = None
    ) -> None:
        self.name = str(name or DEFAULT_MODEL)
        self._device = device
        self._threads = thread_count(threads)
        self._begun: tuple[Recording, Iterator[Encoded]] | None = None
        self._warned = {"und"}

    def detect_language(self, recording: Recording) -> str | None:
        """The language at the start of `recording`; None if nobody speaks."""
        votes, _ = self.weigh_languages(recording)
        if not votes:
            return None
        best = max(votes, key=votes.__getitem__)
        if votes[best] < UNSURE_OF_LANGUAGE:
            warn(f"The language of {recording.path} is unclear. If it is not {best}, give --from.")
        return base_language(best)

    def weigh_languages(self, recording: Recording) -> tuple[dict[str, float], list[Encoded]]:
        """The probability of each language at the start, and the windows that told."""
        votes: Counter[str] = Counter()
        windows, seen = self.windows(recording), []
        for encoded in islice(windows, WINDOWS_FOR_LANGUAGE):
            seen.append(encoded)
            is_multilingual = self._whisper.is_multilingual
            probabilities = self._whisper.languages(encoded) if is_multilingual else {"en": 1.0}
            votes.update(probabilities)
            if max(probabilities.values()) > SURE_OF_LANGUAGE:
                break
        self._begun = recording, chain(seen, windows)
        return {code: vote / votes.total() for code, vote in votes.items()}, seen

    def transcribe(
        self,
        recording: Recording,
        language: str,
        terms: Terms = Terms(),  # noqa: B008 (frozen)
        *,
        into_english: bool = False,
    ) -> list[Word]:
        """The words spoken in `recording`, with their times and confidences."""
        if self.origin.size and language not in self._warned:
            self._warned.add(language)
            is_adapted = whisper_code(language) in self.origin.languages
            if not is_adapted and (warning := weakness(self.origin.size, language)):
                warn(warning)
        return self._hear(recording, language, terms, into_english)

    def time_text(self, recording: Recording, language: str, text: str) -> list[Word]:
        """The words of `text`, unchanged, with the times at which they are said."""
        return time_words(text, self._hear(recording, language, Terms()), language, recording)

    def _hear(
        self, recording: Recording, language: str, terms: Terms, into_english: bool = False
    ) -> list[Word]:
        heard: list[Heard] = []
        windows = self.windows(recording)
        if not (first := list(islice(windows, 1))):
            return []
        listener, done = self.listener(recording, language, terms, into_english), 0.0
        with task(f"Transcribing {recording.path.name}", recording.seconds) as advance:
            for encoded, parts in listener.hear_all(chain(first, windows)):
                heard += parts
                advance(encoded.window.end - done)
                done = encoded.window.end
        return with_terms(heard, listener.lexicon.terms)

    def listener(
        self, recording: Recording, language: str, terms: Terms, into_english: bool = False
    ) -> Listener:
        if not (voice := self._whisper.voice(language, into_english)):
            raise RecogniserError(
                f"The recogniser {self.name} does not know the language {language}. "
                "Check --from, or choose another with --asr."
            )
        size = self.origin.size
        if into_english and size == "large-v3-turbo" and base_language(language) != "en":
            raise RecogniserError(
                f"Whisper {size} was not trained to translate. Choose medium or large-v3."
            )
        written, lexicon = "en" if into_english else language, Lexicon(terms, voice.encode)
        return Listener(self._whisper, voice, written, recording.path, lexicon)

    def windows(self, recording: Recording) -> Iterator[Encoded]:
        """Those that were encoded to tell the language are not encoded again."""
        begun, self._begun = self._begun, None
        if begun and begun[0] is recording:
            return begun[1]
        return (self._whisper.encode(window) for window in pack(find_speech(recording.samples())))

    @cached_property
    def origin(self) -> Adapted:
        return origin_of(self.name)

    @cached_property
    def _whisper(self) -> Whisper:
        return load_whisper(self.name, self._device, self._threads)
