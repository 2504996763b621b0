"""Finding the speech in a recording, and packing it into the 30 seconds that Whisper hears.

Whisper invents text over silence and music, and costs the same however empty its window is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from aulari.runtime.onnx import onnx_runtime
from aulari.speech.audio import RATE, Samples

WINDOW_SECONDS = 30.0
FULL_ENOUGH_SECONDS = 22.0
BLOCK_SECONDS = 120
"""How much sound is searched for speech at once."""
MARGIN_SECONDS = 0.4
"""The silence kept on each side of speech: Whisper punctuates by it."""
SLACK_SECONDS = 0.1
"""How far a word may reach beyond what the voice detector heard."""
SHORTEST_WORD_SECONDS = 0.2
NEAR_SECONDS = 1.5
"""A voice too short for a word is a click or a note, unless it is this near to a longer one."""
LONGEST_NOTE_SECONDS = 1.0
CLEAR_VOICE = 0.8
_DETECTOR_FRAME = 512


@dataclass(frozen=True)
class Stretch:
    """Speech without a pause, from `voice_start` to `voice_end`, and its sound from `start`."""

    start: float
    voice_start: float
    voice_end: float
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    def is_clear(self) -> bool:
        """Notes of music pass for a voice only briefly, and never convince the detector."""
        if self.voice_end - self.voice_start > LONGEST_NOTE_SECONDS:
            return True
        frames = np.pad(self.samples, (0, -len(self.samples) % _DETECTOR_FRAME))
        return bool(_detector().get_vad_model()(frames).max() > CLEAR_VOICE)

    def halves(self) -> list["Stretch"]:
        """Cut at the quietest twentieth of a second in the middle third."""
        third, step = len(self.samples) // 3, RATE // 20
        cut = step // 2 + min(
            range(third, 2 * third, step), key=lambda at: np.abs(self.samples[at : at + step]).sum()
        )
        time = self.start + cut / RATE
        return [
            Stretch(self.start, self.voice_start, time, self.samples[:cut]),
            Stretch(time, time, self.voice_end, self.samples[cut:]),
        ]


@dataclass(frozen=True)
class Window:
    """Stretches that Whisper hears one after another, without the silence between them."""

    stretches: list[Stretch]

    @property
    def seconds(self) -> float:
        return sum(stretch.seconds for stretch in self.stretches)

    @property
    def start(self) -> float:
        return self.stretches[0].voice_start

    @property
    def end(self) -> float:
        return self.stretches[-1].voice_end

    def samples(self) -> Samples:
        return np.concatenate([stretch.samples for stretch in self.stretches])

    def locate(self, start: float, end: float, leads_on: bool = False) -> tuple[float, float]:
        """A word's times in the recording, from its times in the window.

        Whisper counts a pause as part of a word, so it is trimmed to the voice it overlaps most.
        It does the same with music that was taken for a voice. So a word that `leads_on`, as the
        first of a sentence does, goes to the last voice that it reaches across a long pause.
        """
        placings = []
        for stretch, offset in zip(self.stretches, self._offsets(), strict=False):
            shift = stretch.start - offset
            earliest = max(stretch.voice_start - SLACK_SECONDS, stretch.start)
            latest = stretch.voice_end + SLACK_SECONDS
            overlap = min(end + shift, latest) - max(start + shift, earliest)
            first, last = (min(max(time + shift, earliest), latest) for time in (start, end))
            follows_pause = stretch.voice_start - stretch.start > MARGIN_SECONDS - SLACK_SECONDS
            is_reached = (
                leads_on
                and follows_pause
                and start + shift < earliest < end + shift + SLACK_SECONDS
            )
            placings.append((offset if is_reached else 0.0, overlap, first, last))
        *_, first, last = max(placings)
        return round(first, 3), round(last, 3)

    def voice_between(self, start: float, end: float) -> float:
        """The seconds of voice between two times of the window."""
        return sum(seconds for _, seconds in self._voices(start, end))

    def is_clear_between(self, start: float, end: float) -> bool:
        """Whether they reach a voice that is surely one, or none at all."""
        reached = [stretch for stretch, seconds in self._voices(start, end) if seconds]
        return not reached or any(stretch.is_clear() for stretch in reached)

    def halves(self, near: float | None = None) -> list["Window"]:
        """Cut at the pause nearest to this time, or else to the middle."""
        if len(self.stretches) == 1:
            return [Window([half]) for half in self.stretches[0].halves()]
        offsets = self._offsets()
        time = offsets[-1] / 2 if near is None else near
        cut = min(range(1, len(self.stretches)), key=lambda at: abs(offsets[at] - time))
        return [Window(self.stretches[:cut]), Window(self.stretches[cut:])]

    def _voices(self, start: float, end: float) -> Iterator[tuple[Stretch, float]]:
        for stretch, offset in zip(self.stretches, self._offsets(), strict=False):
            shift = stretch.start - offset
            last, first = (
                min(end + shift, stretch.voice_end),
                max(start + shift, stretch.voice_start),
            )
            yield stretch, max(last - first, 0)

    def _offsets(self) -> list[float]:
        return [0.0, *accumulate(stretch.seconds for stretch in self.stretches)]


def find_speech(sound: Iterable[Samples]) -> Iterator[Stretch]:
    """The stretches of speech in `sound`, of which only a block is in memory at a time."""
    pieces: list[Samples] = []
    held = passed = 0
    for piece in sound:
        pieces.append(piece)
        held += len(piece)
        if held < BLOCK_SECONDS * RATE:
            continue
        block = np.concatenate(pieces)
        stretches = _stretches_of(block, passed / RATE)
        done = held - RATE
        # The last stretch may go on in the next block, so it is searched again with that.
        if stretches and stretches[-1].voice_end + MARGIN_SECONDS > (passed + done) / RATE:
            done = round(stretches.pop().start * RATE) - passed
        yield from stretches
        pieces, held, passed = [block[done:]], held - done, passed + done
    if held:
        yield from _stretches_of(np.concatenate(pieces), passed / RATE)


def pack(stretches: Iterable[Stretch]) -> Iterator[Window]:
    """Nearly full windows that end at long pauses, since Whisper ends a sentence where they do."""
    waiting: list[Stretch] = []
    for stretch in stretches:
        waiting.append(stretch)
        while len(waiting) > 1 and Window(waiting).seconds > WINDOW_SECONDS:
            cuts = [
                (after.voice_start - before.voice_end, cut)
                for cut, (before, after) in enumerate(pairwise(waiting), 1)
                if Window(waiting[:cut]).seconds >= FULL_ENOUGH_SECONDS
            ]
            _, cut = max(cuts, default=(0.0, len(waiting) - 1))
            yield Window(waiting[:cut])
            waiting = waiting[cut:]
    if waiting:
        yield Window(waiting)


def _detector() -> Any:
    onnx_runtime()  # Before the detector imports it.
    from faster_whisper import vad

    return vad


def _stretches_of(block: Samples, offset: float) -> list[Stretch]:
    detector = _detector()
    longest = WINDOW_SECONDS - 2 * MARGIN_SECONDS
    options = detector.VadOptions(
        max_speech_duration_s=longest, min_silence_duration_ms=160, speech_pad_ms=0
    )
    found = [
        (voice["start"], voice["end"]) for voice in detector.get_speech_timestamps(block, options)
    ]
    words = [(start, end) for start, end in found if end - start >= SHORTEST_WORD_SECONDS * RATE]
    near = NEAR_SECONDS * RATE
    voices = [
        (a, b) for a, b in found if any(a < end + near and start < b + near for start, end in words)
    ]
    borders = [0, *((end + start) // 2 for (_, end), (start, _) in pairwise(voices)), len(block)]
    margin = round(MARGIN_SECONDS * RATE)
    stretches = []
    for (start, end), (left, right) in zip(voices, pairwise(borders), strict=False):
        first, last = max(start - margin, left), min(end + margin, right)
        times = (offset + first / RATE, offset + start / RATE, offset + end / RATE)
        stretches.append(Stretch(*times, block[first:last].copy()))
    return stretches
