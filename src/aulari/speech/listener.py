"""Hearing windows: greedily and in batches, then again where Whisper failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from aulari.runtime.languages import base_language
from aulari.runtime.progress import warn
from aulari.runtime.threads import in_order
from aulari.speech.biasing import Heard, try_guesses
from aulari.speech.terms import Lexicon
from aulari.speech.troubles import find_trouble
from aulari.speech.whisper import Encoded, Piece, Whisper
from aulari.speech.words import words_of
from aulari.subtitles.writing import clock

RETRIES = 2
BEAM_ON_RETRY = 5
MIN_SECONDS_TO_HALVE = 2.0
MAX_WORDS_WITHOUT_A_MARK = 20

_PUNCTUATED = {
    "ca": "Bon dia a tothom. Avui, com ja sabeu, continuem amb el tema. Comencem?",
    "en": "Good morning, everyone. Today, as you know, we go on with the subject. Shall we start?",
    "es": "Buenos días a todos. Hoy, como ya sabéis, seguimos con el tema. ¿Empezamos?",
    "eu": "Egun on guztioi. Gaur, dakizuenez, gaiarekin jarraituko dugu. Hasiko gara?",
}


@dataclass(frozen=True)
class Listener:
    """Writes down the windows of the recording at `path`, in `language`."""

    whisper: Whisper
    voice: Any
    language: str
    path: Path
    lexicon: Lexicon
    warns: bool = True

    def hear_all(self, windows: Iterator[Encoded]) -> Iterator[tuple[Encoded, list[Heard]]]:
        """All threads encode each window. Then each worker decodes a batch of them."""
        size, workers = self.whisper.batch, self.whisper.workers
        while ready := list(islice(windows, size * workers)):
            batches = [ready[at : at + size] for at in range(0, len(ready), size)]
            heard = list(chain.from_iterable(in_order(self.hear, batches, workers)))
            yield from zip(ready, heard, strict=True)

    def hear(self, batch: Sequence[Encoded], retries: int = RETRIES) -> list[list[Heard]]:
        """For each window, the parts in which it was heard."""
        decoded = self.decode(batch, beam=1 if retries == RETRIES else BEAM_ON_RETRY)
        return [
            self._checked(encoded, pieces, retries)
            for encoded, pieces in zip(batch, decoded, strict=True)
        ]

    def decode(self, batch: Sequence[Encoded], beam: int) -> list[list[Piece]]:
        """What Whisper hears in each window, unchecked."""
        tokens = self.whisper.write(batch, self.voice, beam)
        # Whisper sometimes drops all punctuation, but it copies the style of a text before its own.
        bare = [at for at, heard in enumerate(tokens) if _is_bare(self.voice.decode(heard))]
        if bare and (example := _PUNCTUATED.get(base_language(self.language))):
            again = self.whisper.write([batch[at] for at in bare], self.voice, beam, example)
            for at, heard in zip(bare, again, strict=True):
                tokens[at] = max(tokens[at], heard, key=len)
        return [self.whisper.align(*pair, self.voice) for pair in zip(batch, tokens, strict=True)]

    def _checked(self, encoded: Encoded, pieces: list[Piece], retries: int) -> list[Heard]:
        """A window in trouble is heard again, in two parts."""
        window = encoded.window
        if trouble := find_trouble(window, pieces):
            if retries and pieces and window.seconds > MIN_SECONDS_TO_HALVE:
                parts = list(map(self.whisper.encode, window.halves(trouble.at)))
                return list(chain.from_iterable(self.hear(parts, retries - 1)))
            if trouble.remark and self.warns:
                warn(
                    f"{self.path}: the recogniser {trouble.remark} between {clock(window.start)} "
                    f"and {clock(window.end)}. Check that stretch."
                )
            pieces = trouble.kept
        words = words_of(window, pieces, self.language)
        return [try_guesses(words, self.lexicon.guesses(words), encoded, self.whisper, self.voice)]


def _is_bare(text: str) -> bool:
    return len(text.split()) > MAX_WORDS_WITHOUT_A_MARK and not set(text) & set(".,?!")
