"""The sound of an audio or video file, a little at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn

Samples = NDArray[np.float32]
"""Mono, at `RATE` samples a second."""

RATE = 16_000
MAX_HOURS = 24
MAX_MISSING_SECONDS = 5
MAX_DRIFT = 0.1
"""A longer hole in a sound track, in seconds, is filled with silence to keep the picture's time."""


class Recording:
    """A file with a sound track. Of several, the first that is marked as default is used."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        with open_media(self.path) as container:
            if not container.streams.audio:
                raise InputError(f"{path} has no sound track. Give a recording with sound.")
            self.seconds = duration_of(container)
        self._is_damaged = False

    def samples(self) -> Iterator[Samples]:
        """The whole sound in short pieces, on the clock that a player shows."""
        with open_media(self.path) as container:
            origin = origin_of(container)
            position = 0
            for frame in _resampled(self._frames(container)):
                due = 0.0 if frame.time is None else frame.time - origin
                if due > position / RATE + MAX_DRIFT:
                    refuse_if_too_long(self.path, due)
                    hole = round(due * RATE) - position
                    for done in range(0, hole, RATE):
                        yield np.zeros(min(RATE, hole - done), np.float32)
                    position += hole
                position += frame.samples
                refuse_if_too_long(self.path, position / RATE)
                yield _samples_of(frame)
        if self._is_damaged and not position:
            raise InputError(f"The sound of {self.path} cannot be decoded. Export it again.")
        if self.seconds and self.seconds - position / RATE > MAX_MISSING_SECONDS:
            warn(
                f"The sound of {self.path} ends after {position / RATE:.0f} of its "
                f"{self.seconds:.0f} seconds. Check that the file was copied whole."
            )

    def _frames(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        for packet in container.demux(_track_that_plays(container)):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                if not self._is_damaged:
                    warn(f"Part of the sound of {self.path} is damaged, and is taken as silence.")
                self._is_damaged = True


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """The audio or video file at `path`. FFmpeg's errors in the block are taken for its faults."""
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {cause}. Give the name of an audio or video file.")
    # FFmpeg would take `a:b.mp4` for an address, and follow those in a playlist.
    name, options = str(path.absolute()), {"protocol_whitelist": "file"}
    try:
        with av.open(name, "r", options=options, metadata_errors="ignore") as container:
            refuse_if_too_long(path, duration_of(container) or 0)
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"Cannot read {path} as audio or video: {error.strerror}. "
            "Check that it plays, or export it again."
        ) from error


def duration_of(container: InputContainer) -> float | None:
    """In seconds, if the file states it."""
    return container.duration / av.time_base if container.duration else None


def origin_of(container: InputContainer) -> float:
    """The time in the file at which a player's clock shows zero."""
    return (container.start_time or 0) / av.time_base


def refuse_if_too_long(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{path} lasts over {MAX_HOURS} hours, the limit. Split it.")


def _track_that_plays(container: InputContainer) -> av.AudioStream:
    tracks = container.streams.audio
    return next((track for track in tracks if track.disposition & Disposition.default), tracks[0])


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A resampler serves one form of input, and joined recordings can change form midway."""
    for _, alike in groupby(frames, key=lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
        for frame in chain(alike, [None]):
            yield from resampler.resample(frame)


def _samples_of(frame: av.AudioFrame) -> Samples:
    integers = np.frombuffer(cast(bytes, frame.planes[0]), np.int16, frame.samples)
    return np.divide(integers, 2**15, dtype=np.float32)
