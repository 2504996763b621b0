"""The outline of a recording's sound, for the editor to draw."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from aulari.runtime.progress import task
from aulari.speech.audio import RATE, Recording, Samples

PEAKS_PER_SECOND = 50
FULL_HEIGHT = 0.98
"""This quantile of the peaks fills the height, so that a click does not flatten the speech."""
QUIETEST = 10 ** (-54 / 20)
"""Anything softer is noise, and is not drawn at full height."""

_STEP = RATE // PEAKS_PER_SECOND
_BLOCK = 10 * RATE


def waveform(source: Path) -> bytes:
    """The peak of each fiftieth of a second, from 0 to 255."""
    recording = Recording(source)
    parts = [np.zeros(0, np.float32)]
    with task("Drawing the waveform", recording.seconds) as advance:
        for block in _blocks(recording.samples()):
            parts.append(np.maximum.reduceat(np.abs(block), np.arange(0, len(block), _STEP)))
            advance(len(block) / RATE)
    peaks = np.concatenate(parts)
    heard = peaks[peaks > 0]
    top = float(np.quantile(heard, FULL_HEIGHT, method="lower")) if len(heard) else 0
    return bytes(np.minimum(np.rint(peaks * (255 / max(top, QUIETEST))), 255).astype(np.uint8))


def _blocks(pieces: Iterable[Samples]) -> Iterator[Samples]:
    """The same sound, cut only between two steps."""
    held: list[Samples] = []
    size = 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size >= _BLOCK:
            block, rest = np.split(np.concatenate(held), [size - size % _STEP])
            yield block
            held, size = [rest], len(rest)
    if size:
        yield np.concatenate(held)
