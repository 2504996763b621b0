"""Dubbing from end to end: speak each sentence, fit them all to their times, write the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from aulari.dubbing.containers import kind_of, streams_to_copy
from aulari.dubbing.fitting import Placement, fit
from aulari.dubbing.language import spoken_language
from aulari.dubbing.muxing import Clip, write_dubbed
from aulari.dubbing.sound import at_rate, levelled
from aulari.dubbing.voices import Voice, load_voice, refuse_other_language
from aulari.lecture.script import Line, find_lines
from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark, task, warn
from aulari.speech.audio import duration_of, open_media, refuse_if_too_long
from aulari.store.atomic import new_file, refuse_to_replace
from aulari.subtitles import Subtitles, read_subtitles

LATE = 1.0
"""A sentence that starts more than this many seconds after its time is reported."""
FAST = 1.25
"""And so is one that is spoken at a higher rate than this."""
MAX_SECONDS_PAST_THE_END = 60
MAX_CHARACTERS = 2000
"""In a sentence."""
TIMES_IN_A_WARNING = 5


@dataclass(frozen=True)
class Dubbing:
    """What was written, and how each sentence was spoken."""

    output: Path
    language: str
    sentences: list[Placement]
    overrun: float
    """The seconds for which the voice goes on after the recording has ended."""

    @property
    def late(self) -> list[Placement]:
        return [sentence for sentence in self.sentences if sentence.delay > LATE]

    @property
    def fast(self) -> list[Placement]:
        return [sentence for sentence in self.sentences if sentence.rate > FAST]


def dub(
    media: str | Path,
    subtitles: str | Path | Subtitles,
    output: str | Path,
    *,
    voice: str | Path | Voice | None = None,
    language: str | None = None,
    force: bool = False,
    threads: int | None = None,
    seed: int = 1,
) -> Dubbing:
    """Writes `media` to `output` with a new default sound track, in which `voice` says `subtitles`.

    `voice` is the name of a Piper voice or its .onnx file; by default, one for the language.
    """
    media, output = Path(media), Path(output)
    kind_of(output)
    with open_media(media) as source:
        if output.exists() and output.samefile(media):
            raise InputError(f"{output} is the recording itself. Give the output another name.")
        refuse_to_replace(output, force)
        streams = streams_to_copy(source, media, output)
        seconds = duration_of(source)

    path = None
    if not isinstance(subtitles, Subtitles):
        path = Path(subtitles)
        subtitles = read_subtitles(path, language)
    language = spoken_language(path, subtitles.language, language)
    if voice is None or isinstance(voice, str | Path):
        voice = load_voice(voice, language, threads, seed)
    refuse_other_language(voice.language, language)
    language = language or voice.language
    lines = find_lines(subtitles.cues, language)
    _check(lines, path or Path("The subtitles' text"), media, seconds)

    # The speech waits on the output's disk: the folder for temporary files is often in memory.
    folder = None if output.exists() and not output.is_file() else output.resolve().parent
    with new_file(output) as draft, TemporaryFile(dir=folder) as spool:
        placements = fit(lines, _speak(lines, voice, spool), seconds)
        clips = _clips(placements, voice, spool)
        seconds = write_dubbed(media, streams, clips, language, output, draft)
    dubbing = Dubbing(output, language, placements, max(placements[-1].end - seconds, 0))
    _report(dubbing)
    return dubbing


def _check(lines: Sequence[Line], path: Path, media: Path, seconds: float | None) -> None:
    if not lines:
        raise InputError(f"{path} has nothing to speak. Give subtitles with words in them.")
    if seconds and lines[-1].start > seconds + MAX_SECONDS_PAST_THE_END:
        raise InputError(
            f"{path} goes on until {_clock(lines[-1].end)}, but {media} ends at "
            f"{_clock(seconds)}. Give the subtitles of this recording, or correct their times."
        )
    refuse_if_too_long(path, lines[-1].start)
    for line in lines:
        if len(line.text) > MAX_CHARACTERS:
            raise InputError(
                f"{path} has a sentence of over {MAX_CHARACTERS:,} characters, the limit, at "
                f"{_clock(line.start)}. Split it."
            )


def _speak(lines: Sequence[Line], voice: Voice, spool: IO[bytes]) -> list[float]:
    """Writes the sound of each line to `spool`, and returns their lengths in seconds."""
    lengths = []
    with task("Speaking", sum(len(line.text) for line in lines)) as advance:
        for line in lines:
            sound = levelled(voice.speak(line.text), voice.sample_rate)
            if not len(sound):
                warn(f"The voice cannot say {line.text[:60]!r}, at {_clock(line.start)}.")
            np.save(spool, sound)
            lengths.append(len(sound) / voice.sample_rate)
            advance(len(line.text))
    return lengths


def _clips(placements: Sequence[Placement], voice: Voice, spool: IO[bytes]) -> Iterator[Clip]:
    spool.seek(0)
    for placement in placements:
        yield placement.start, at_rate(np.load(spool), voice.sample_rate, placement.rate)


def _report(dubbing: Dubbing) -> None:
    rates = [sentence.rate for sentence in dubbing.sentences]
    remark(f"Sentences spoken: {len(rates)}, at {min(rates)} to {max(rates)} of the voice's rate.")
    if fast := dubbing.fast:
        warn(f"Faster than {FAST} times the voice's rate: {_listed(fast)}")
    if late := dubbing.late:
        worst = max(sentence.delay for sentence in late)
        warn(f"Late by {LATE} to {worst:.1f} seconds: {_listed(late)}")
    if round(dubbing.overrun, 1):
        warn(f"The voice goes on for {dubbing.overrun:.1f} seconds after the recording ends.")


def _listed(sentences: Sequence[Placement]) -> str:
    times = [_clock(sentence.line.start) for sentence in sentences[:TIMES_IN_A_WARNING]]
    more = len(sentences) - len(times)
    rest = f" and {more} more, which --json lists" if more else ""
    return f"what is said at {', '.join(times)}{rest}. Shorten the subtitles around there."


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=int(seconds)))
