"""The sound of an audio or video file, a little at a time."""

import errno
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.container import InputContainer
from av.packet import Packet
from av.stream import Disposition, Stream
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
MAX_FAILED_READS = 100
"""After so many in a row, the rest of a file is given up."""

# FFmpeg's readers of formats that hold their own sound and picture. Others follow names to files.
_CONTAINERS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,dts,dv,eac3,flac,flv,gxf,live_flv,loas,matroska,mov,"
    "mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,rm,tta,voc,w64,wav,wtv,wv,xwma"
)
_PLAYLIST = re.compile(
    rb"^\W*(EXTM3U|ffconcat|playlist]|reference])|<(\w+:)?(MPD|asx|smil|\w*playlist)\b", re.I
)


class Recording:
    """A file with a sound track. Of several, the first that is marked as default is used."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        with open_media(self.path) as container:
            if not container.streams.audio:
                raise InputError(f"{path} has no sound track. Give a recording with sound.")
            self.seconds = duration_of(container)
        self._is_damaged = False

    def samples(self, rate: int = RATE, channels: int = 1) -> Iterator[Samples]:
        """The whole sound in short pieces, on the clock that a player shows.

        The samples of two channels alternate.
        """
        with open_media(self.path) as container:
            origin = origin_of(container)
            position = 0
            frames = frames_of(container, track_that_plays(container), self._note_damage)
            for frame in _resampled(frames, rate, channels, self._note_damage):
                due = 0.0 if frame.time is None else frame.time - origin
                if due > position / rate + MAX_DRIFT:
                    refuse_if_too_long(self.path, due)
                    hole = round(due * rate) - position
                    for done in range(0, hole, rate):
                        yield np.zeros(min(rate, hole - done) * channels, np.float32)
                    position += hole
                position += frame.samples
                refuse_if_too_long(self.path, position / rate)
                yield _samples_of(frame, channels)
        if self._is_damaged and not position:
            raise InputError(f"The sound of {self.path} cannot be decoded. Export it again.")
        if self.seconds and self.seconds - position / rate > MAX_MISSING_SECONDS:
            warn(
                f"The sound of {self.path} ends after {position / rate:.0f} of its "
                f"{self.seconds:.0f} seconds. Check that the file was copied whole."
            )

    def _note_damage(self) -> None:
        if not self._is_damaged:
            warn(f"Part of the sound of {self.path} is damaged, and is taken as silence.")
        self._is_damaged = True


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """The audio or video file at `path`. FFmpeg's errors in the block are taken for its faults.

    FFmpeg gets the open file and no way to open a name, so nothing else is ever read.
    """
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise InputError(f"{path} {cause}. Give the name of an audio or video file.")
    try:
        file = path.open("rb", buffering=0)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    only = {"fd": str(file.fileno()), "protocol_whitelist": "fd", "format_whitelist": _CONTAINERS}
    with file:
        try:
            container = av.open("fd:", "r", container_options=only, metadata_errors="ignore")
        except av.FFmpegError as error:
            file.seek(0)
            raise _refusal(path, file.read(1024)) from error
        try:
            with container:
                refuse_if_too_long(path, duration_of(container) or 0)
                yield container
        except av.FFmpegError as error:
            raise _unreadable(path, error.strerror) from error


def frames_of(
    container: InputContainer, stream: Stream, on_damage: Callable[[], None] = lambda: None
) -> Iterator[Any]:
    """All that can be read and decoded of `stream`."""
    if stream.codec_context is None:
        on_damage()
        return
    failures = 0
    while failures < MAX_FAILED_READS:
        try:
            for packet in to_the_end(container.demux(stream)):
                if packet.size:  # The empty packet at the end comes again and again.
                    failures = 0
                yield from packet.decode()
            return
        except av.EOFError:
            return
        except av.FFmpegError as error:
            if error.errno == errno.EIO:
                raise  # The disk's fault, not the recording's.
            failures += 1
            on_damage()


def to_the_end(packets: Iterator["Packet[Any]"]) -> Iterator["Packet[Any]"]:
    """After the last packet, PyAV may trip over a stream that began midway, as in broadcasts."""
    with suppress(IndexError):
        yield from packets


def duration_of(container: InputContainer) -> float | None:
    """In seconds, if the file states it."""
    return container.duration / av.time_base if container.duration else None


def origin_of(container: InputContainer) -> float:
    """The time in the file at which a player's clock shows zero."""
    return (container.start_time or 0) / av.time_base


def refuse_if_too_long(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{path} lasts over {MAX_HOURS} hours, the limit. Split it.")


def track_that_plays(container: InputContainer) -> av.AudioStream:
    tracks = container.streams.audio
    return next((track for track in tracks if track.disposition & Disposition.default), tracks[0])


def _refusal(path: Path, start: bytes) -> InputError:
    if not start:
        return InputError(f"{path} is empty. Check that it was copied whole.")
    if _PLAYLIST.search(start):
        return InputError(f"{path} is a playlist, which names other files. Give the video itself.")
    return _unreadable(path, "it is damaged, or is another kind of file")


def _unreadable(path: Path, cause: str | None) -> InputError:
    return InputError(
        f"Cannot read {path} as audio or video: {cause}. Check that it plays, or export it again."
    )


def _resampled(
    frames: Iterator[av.AudioFrame], rate: int, channels: int, on_damage: Callable[[], None]
) -> Iterator[av.AudioFrame]:
    """A resampler serves one form of input, and joined recordings can change form midway."""
    for _, alike in groupby(frames, key=lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        resampler = av.AudioResampler(format="s16", layout=f"{channels}c", rate=rate)
        for frame in chain(alike, [None]):
            try:
                yield from resampler.resample(frame)
            except av.FFmpegError:  # Damage can decode to a form that does not exist.
                on_damage()
                break


def _samples_of(frame: av.AudioFrame, channels: int) -> Samples:
    integers = np.frombuffer(cast(bytes, frame.planes[0]), np.int16, frame.samples * channels)
    return np.divide(integers, 2**15, dtype=np.float32)
