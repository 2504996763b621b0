"""Taking a stream into an MP4 as it is, and telling beforehand whether that plays.

A browser stops at a damaged packet, so such a stream is encoded anew.
"""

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
from aulari.speech.audio import MAX_DRIFT, open_media, origin_of, track_that_plays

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
            for frame in container.decode(sound):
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
        form, last = (video.width, video.height, video.pix_fmt), None
        try:
            for number, packet in enumerate(container.demux(video)):
                if packet.is_corrupt or (number == 0 and not packet.is_keyframe):
                    return False
                if packet.dts is not None:
                    if last is not None and (last - packet.dts) * packet.time_base > MAX_STEP_BACK:
                        return False
                    last = packet.dts
                for frame in packet.decode():
                    if frame.is_corrupt or (frame.width, frame.height, frame.format.name) != form:
                        return False
        except av.FFmpegError:
            return False
    return True
