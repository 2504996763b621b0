"""Hearing windows: greedily and in batches, then again where Whisper failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aulari.runtime.languages import base_language
from aulari.runtime.progress import warn
from aulari.speech.biasing import Heard, try_guesses
from aulari.speech.loops import find_loop
from aulari.speech.terms import Lexicon
from aulari.speech.whisper import MAX_TOKENS, Encoded, Piece, Whisper
from aulari.speech.words import is_spoken, words_of
from aulari.subtitles.breaks import ends_sentence
from aulari.subtitles.writing import clock

RETRIES = 2
BEAM_ON_RETRY = 5
MAX_TOKENS_A_SECOND = 12
MAX_UNHEARD_SECONDS = 4.0
MIN_SECONDS_TO_HALVE = 2.0
MIN_INVENTED_WORDS = 3
MAX_LETTERS_A_SECOND = 45
"""Three times the usual pace of speech."""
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

    def hear(self, batch: Sequence[Encoded], retries: int = RETRIES) -> list[Heard]:
        decoded = self.decode(batch, beam=1 if retries == RETRIES else BEAM_ON_RETRY)
        return [
            heard
            for encoded, pieces in zip(batch, decoded, strict=True)
            for heard in self._checked(encoded, pieces, retries)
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
        """A window that loops, breaks off or runs on into silence is heard again, in halves."""
        window = encoded.window
        tokens = [token for piece in pieces for token in piece.tokens]
        loop = find_loop(tokens)
        is_overfull = len(tokens) >= min(MAX_TOKENS - 1, 10 + MAX_TOKENS_A_SECOND * window.seconds)
        breaks_off = bool(pieces) and window.seconds - pieces[-1].end > MAX_UNHEARD_SECONDS
        can_retry = retries and window.seconds > MIN_SECONDS_TO_HALVE
        invented = 0 if loop else _over_silence(pieces)
        if (loop or is_overfull or breaks_off or invented) and can_retry:
            return self.hear(list(map(self.whisper.encode, window.halves())), retries - 1)
        if loop or invented or (not pieces and window.seconds > MAX_UNHEARD_SECONDS):
            trouble = (
                "repeats itself" if loop else "invents words" if pieces else "makes out no words"
            )
            warn(
                f"{self.path}: the recogniser {trouble} between {clock(window.start)} "
                f"and {clock(window.end)}. Check that stretch."
            )
        # A repetition that survives, and that a person could have said in the time, may be real.
        pieces = pieces[: len(pieces) - invented]
        words = words_of(window, _without_loops(pieces) if is_overfull else pieces, self.language)
        return [try_guesses(words, self.lexicon.guesses(words), encoded, self.whisper, self.voice)]


def _is_bare(text: str) -> bool:
    return len(text.split()) > MAX_WORDS_WITHOUT_A_MARK and not set(text) & set(".,?!")


def _over_silence(pieces: list[Piece]) -> int:
    """How many pieces make a last sentence that takes no time: credits, as a rule."""
    ends = [at + 1 for at, piece in enumerate(pieces[:-1]) if ends_sentence(piece.text)]
    for first in (at for at in [0, *ends] if at == 0 or pieces[at].text.startswith(" ")):
        words = [piece for piece in pieces[first:] if is_spoken(piece.text)]
        letters = sum(len(word.text) for word in words)
        seconds = sum(word.end - word.start for word in words)
        if len(words) >= MIN_INVENTED_WORDS and letters > MAX_LETTERS_A_SECOND * seconds:
            return len(pieces) - first
    return 0


def _without_loops(pieces: list[Piece]) -> list[Piece]:
    owners = [index for index, piece in enumerate(pieces) for _ in piece.tokens]
    loop = find_loop([token for piece in pieces for token in piece.tokens])
    if not loop:
        return pieces
    return _without_loops(pieces[: owners[loop[0]]] + pieces[owners[loop[-1]] + 1 :])
