"""Telling which of the languages beside a recording is the spoken one.

Told the wrong language, Whisper translates, and what it writes is then much like a translation's
subtitles. So neither a file's name nor a fair match proves that a file is a transcript.
"""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from aulari.adaptation.asr.scripts import Script, scripts_in
from aulari.lecture.sidecars import Sidecar
from aulari.runtime.errors import InputError
from aulari.speech import Recogniser, Recording, Terms
from aulari.speech.ability import weakness
from aulari.speech.biasing import Heard
from aulari.speech.listener import Listener
from aulari.speech.recogniser import UNSURE_OF_LANGUAGE
from aulari.speech.spelling import sounds
from aulari.speech.whisper import whisper_code

POSSIBLE = 0.01
"""The probability from which a language is tried."""
VERBATIM = 85
"""In percent of letters. Two translations of one speech are less alike."""
SECONDS_COMPARED = 600


def spoken_scripts(
    recogniser: Recogniser, recording: Recording, files: list[Sidecar], source: str | None
) -> tuple[str, list[Script]]:
    """The spoken language, and the scripts in it. It is an error if there are none."""
    votes, opening = recogniser.weigh_languages(recording)
    if not votes:
        raise InputError("Nobody speaks in it.")
    expected = whisper_code(source) if source else max(votes, key=votes.__getitem__)
    possible = dict.fromkeys([expected, *(code for code in votes if votes[code] >= POSSIBLE)])
    scripts = {code: own for code in possible if (own := list(scripts_in(files, code)))}
    if expected not in scripts:
        names = ", ".join(file.path.name for file in files)
        raise InputError(
            f"It is taken to be in {expected}, and no text in that language is in {names}. "
            f"Check --from, or name its transcript like {recording.path.stem}.{expected}.srt."
        )
    size = recogniser.origin.size
    must_be_told = source and (not size or weakness(size, expected))
    is_clear = votes.get(expected, 0) >= UNSURE_OF_LANGUAGE or must_be_told
    if is_clear and len(scripts) == 1:
        return expected, scripts[expected]

    def likeness(code: str) -> float:
        listener = quiet_listener(recogniser, recording, code)
        heard = sounds(" ".join(map(text_of, listener.hear(opening))))
        texts = (sounds(script.text(SECONDS_COMPARED)) for script in scripts[code])
        return max(fuzz.partial_ratio(heard, text) for text in texts)

    likenesses = {code: likeness(code) for code in scripts}
    best = max(likenesses, key=likenesses.__getitem__)
    if likenesses[best] < VERBATIM and not (is_clear and best == expected):
        raise InputError(
            f"{scripts[expected][0].path.name} may be a translation, since it is unclear whether "
            f"the speech is in {expected}. Give its language with --from."
        )
    return best, scripts[best]


def quiet_listener(recogniser: Recogniser, recording: Recording, language: str) -> Listener:
    """It does not ask anybody to check what it hears."""
    return replace(recogniser.listener(recording, language, Terms()), warns=False)


def text_of(parts: Sequence[Heard]) -> str:
    return "".join(word.joint + word.text for part in parts for word in part.words).strip()
