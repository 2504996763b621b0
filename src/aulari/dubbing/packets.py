"""A recording's packets with times that another format accepts. Their bytes are left alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import Flags, InputContainer
from av.packet import Packet
from av.stream import Stream

from aulari.dubbing.containers import is_cover
from aulari.runtime.errors import InputError
from aulari.speech.audio import open_media, to_the_end

MAX_STEP_BACK = 1.0
"""In seconds. Rounding can put a packet a little before the one that it follows."""


def timed_packets(source: InputContainer, origin: float, media: Path) -> Iterator[Packet[Any]]:
    """The packets of all the streams, on a clock that shows zero at `origin`."""
    # AVI and MPEG leave some times out.
    source.flags |= Flags.gen_pts.value  # type: ignore[operator]
    shown = {
        stream.index: _times_of_showing(media, number)
        for number, stream in enumerate(source.streams.video)
        if source.format.name == "avi" and stream.name == "h264" and stream.has_b_frames
    }
    delays = {
        index: max((stored - time for stored, time in times.items()), default=0)
        for index, times in shown.items()
    }
    for packet in to_the_end(source.demux()):
        if not packet.size:
            continue
        if (index := packet.stream.index) in shown and packet.dts is not None:
            packet.pts = shown[index].get(packet.dts, packet.dts)
            packet.dts -= delays[index]
        if is_cover(packet.stream):
            packet.pts = packet.dts = 0
        else:
            shift = round(origin / packet.time_base)
            packet.pts = None if packet.pts is None else packet.pts - shift
            packet.dts = None if packet.dts is None else packet.dts - shift
        yield packet


class Copy:
    """A stream of the output that takes another's packets."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._last = -math.inf

    def adopt(self, packet: Packet[Any], media: Path) -> Packet[Any]:
        """Formats refuse a packet that is not decoded after the last, so it is moved a tick."""
        packet.stream = self._stream
        if packet.dts is None or self._stream.time_base is None:
            return packet
        if (self._last - packet.dts) * packet.time_base > MAX_STEP_BACK:
            raise InputError(
                f"The times in {media} jump back, as in recordings that were joined end to end. "
                "Export it again as one video."
            )
        if packet.dts <= self._last:
            packet.dts = int(self._last) + math.ceil(self._stream.time_base / packet.time_base)
        if packet.pts is None or packet.pts < packet.dts:
            packet.pts = packet.dts
        self._last = packet.dts
        return packet


def _times_of_showing(media: Path, number: int) -> dict[int, int]:
    """When each frame is shown, by when it is stored.

    AVI does not say, and for H.264 only decoding tells. Wrong times make the picture judder.
    """
    order = []
    with open_media(media) as source:
        for packet in to_the_end(source.demux(source.streams.video[number])):
            packet.pts = packet.dts
            with suppress(av.InvalidDataError):
                order += [frame.pts for frame in packet.decode() if frame.pts is not None]
    return dict(zip(order, sorted(order), strict=True))
