"""A copy of a recording that every browser plays, in step with its subtitles."""

import heapq
from pathlib import Path
from typing import Any

import av
from av.packet import Packet

from aulari.runtime.progress import task
from aulari.runtime.threads import thread_count
from aulari.server.media.copying import can_copy_picture, can_copy_sound, copied
from aulari.server.media.encoding import encoded_picture, encoded_sound
from aulari.server.media.pictures import Size, picture_of
from aulari.server.media.probe import probe
from aulari.speech.audio import Recording, open_media, track_that_plays
from aulari.store.atomic import new_file

FULL_HD = Size(1920, 1080)


def make_playable(source: Path, output: Path, threads: int | None = None) -> str:
    """Writes an MP4 of H.264 and AAC, encoding only what needs it, and returns its MIME type."""
    threads = thread_count(threads)
    with (
        task("Making a copy for browsers", probe(source).seconds) as advance,
        open_media(source) as container,
        new_file(output) as draft,
        av.open(str(draft), "w", "mp4", container_options={"movflags": "+faststart"}) as target,
    ):
        video, sound = picture_of(container, source), track_that_plays(container)
        tracks = []
        if video is not None and can_copy_picture(source, video.index, FULL_HD):
            tracks.append(copied(source, video, target))
        elif video is not None:
            tracks.append(encoded_picture(source, video, FULL_HD, target, threads))
        if can_copy_sound(source):
            tracks.append(copied(source, sound, target))
        else:
            tracks.append(encoded_sound(Recording(source), sound.channels, target))
        target.start_encoding()

        done = 0.0
        for packet in heapq.merge(*tracks, key=_time_of):
            if (reached := _time_of(packet)) > done:
                advance(reached - done)
                done = reached
            target.mux(packet)
    return "audio/mp4" if video is None else "video/mp4"


def _time_of(packet: "Packet[Any]") -> float:
    return (packet.dts or 0) * float(packet.time_base)
