"""Taking a stream into an MP4 as it is, and telling beforehand whether that plays.

A browser stops at a damaged packet, so such a stream is encoded anew.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av
from av.container import OutputContainer
from av.packet import Packet
from av.stream import Stream

from aulari.dubbing.containers import KINDS, add_copy
from aulari.dubbing.packets import MAX_STEP_BACK, Copy, timed_packets
from aulari.server.media.browsers import is_fine_aac, is_fine_h264
from aulari.server.media.pictures import Size
from aulari.speech.audio import MAX_DRIFT, open_media, origin_of, to_the_end, track_that_plays

MAX_WAIT = 60
"""More seconds between decoding a frame and showing it are a damaged time."""

Packets = Iterator["Packet[Any]"]


def copied(source: Path, stream: Stream, target: OutputContainer) -> Packets:
    """Adds `stream` to `target` at once, and gives its packets on the subtitles' clock."""
    copy, index = Copy(add_copy(target, stream, KINDS["mp4"])), stream.index

    def packets() -> Packets:
        with open_media(source) as container:
            for packet in timed_packets(container, origin_of(container), source):
                if packet.stream.index == index:
                    yield copy.adopt(packet, source)

    return packets()


def can_copy_sound(source: Path) -> bool:
    """Whether it is AAC of one form that keeps time from the start, with no holes."""
    with open_media(source) as container:
        sound = track_that_plays(container)
        if sound.codec_context is None or not is_fine_aac(sound):
            return False
        form, due = (sound.sample_rate, sound.channels), origin_of(container)
        try:
            packets = to_the_end(container.demux(sound))
            for frame in (frame for packet in packets for frame in packet.decode()):
                if frame.time is None or abs(frame.time - due) > MAX_DRIFT:
                    return False
                if (frame.sample_rate, frame.layout.nb_channels) != form:
                    return False
                due += frame.samples / frame.sample_rate
        except av.FFmpegError:
            return False
    return True


def can_copy_picture(source: Path, index: int, largest: Size) -> bool:
    """Whether it is H.264 of one form, whose times run forward from a key frame."""
    with open_media(source) as container:
        video = container.streams[index]
        assert isinstance(video, av.VideoStream)
        if not is_fine_h264(video, largest):
            return False
        # The other frames are still parsed, which finds most damage in a fraction of the time.
        video.codec_context.skip_frame = "NONKEY"
        form = video.width, video.height, video.pix_fmt
        tick, last = float(video.time_base or 0), -math.inf
        try:
            for number, packet in enumerate(to_the_end(container.demux(video))):
                if packet.is_corrupt or (number == 0 and not packet.is_keyframe):
                    return False
                if packet.dts is not None and packet.pts is not None:
                    stored, shown = packet.dts * tick, packet.pts * tick
                    if stored < last - MAX_STEP_BACK or abs(shown - stored) > MAX_WAIT:
                        return False
                    last = stored
                for frame in packet.decode():
                    if frame.is_corrupt or (frame.width, frame.height, frame.format.name) != form:
                        return False
        except av.FFmpegError:
            return False
    return True
