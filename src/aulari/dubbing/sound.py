"""A spoken sentence made ready for the track: trimmed, at an even loudness, at its rate."""

import gc
from fractions import Fraction

import av
import numpy as np
from av.filter import Graph
from numpy.typing import NDArray

Sound = NDArray[np.float32]
"""Mono, from -1 to 1."""

TRACK_RATE = 48_000
LOUDNESS = 10 ** (-19 / 20)
"""The root mean square of speech, without its pauses."""
CEILING = 10 ** (-3 / 20)
"""Leaves room for the peaks that a lossy codec adds."""
SILENCE = 10 ** (-40 / 20)
PAUSE = 10 ** (-25 / 20)
"""These two are relative to the loudest moment of a sentence."""
MOMENT = 0.02
"""In seconds."""


def levelled(sound: Sound, sample_rate: int) -> Sound:
    """`sound` at `LOUDNESS`, without the silence at its ends. Its peaks are not yet limited."""
    if not sound.any():
        return sound[:0]
    size = round(MOMENT * sample_rate)
    levels = np.sqrt(np.mean(np.pad(sound, (0, -len(sound) % size)).reshape(-1, size) ** 2, axis=1))
    heard = np.flatnonzero(levels > SILENCE * levels.max())
    gain = LOUDNESS / float(np.sqrt(np.mean(levels[levels > PAUSE * levels.max()] ** 2)))
    return sound[max(heard[0] - 1, 0) * size : (heard[-1] + 2) * size] * np.float32(gain)


def at_rate(sound: Sound, sample_rate: int, rate: float) -> Sound:
    """`sound`, `rate` times as fast at the same pitch, under `CEILING` and at `TRACK_RATE`.

    Piper's own `length_scale` gives neither a proportional nor a repeatable length, so fitting
    with it would take several syntheses of each sentence.
    """
    # The last sentence's graph holds megabytes, and refers to itself, so only this frees it soon.
    gc.collect(1)
    graph = Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add("abuffer", f"sample_rate={sample_rate}:sample_fmt=flt:channel_layout=mono"),
        *([graph.add("atempo", str(rate))] if rate != 1 else []),
        graph.add("aresample", str(TRACK_RATE)),
        graph.add("alimiter", f"limit={CEILING}:level=false:latency=true"),
        graph.add("aformat", "sample_fmts=flt"),
        graph.add("abuffersink"),
    ).configure()
    # The filter for tempo may lose the end of what it is given, or shift it a little.
    graph.push(as_frame(np.pad(sound, (0, sample_rate // 4)), sample_rate, 0))
    graph.push(None)
    pieces = []
    try:
        while True:
            pieces.append(graph.pull().to_ndarray()[0])
    except av.EOFError:
        seconds = len(sound) / sample_rate / rate + 2 * MOMENT
        return np.concatenate(pieces, dtype=np.float32)[: round(seconds * TRACK_RATE)]


def as_frame(sound: Sound, sample_rate: int, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(sound[None], format="flt", layout="mono")
    frame.sample_rate, frame.time_base, frame.pts = sample_rate, Fraction(1, sample_rate), position
    return frame
