"""The bundled lecture as a video."""

from pathlib import Path

import av

import aulari.demo

DEMO = Path(aulari.demo.__file__).parent / "data"


def film(path, picture_at, seconds):
    """MPEG-4 in Matroska, which browsers do not play. `picture_at(second)` gives RGB pixels."""
    with av.open(DEMO / "lecture.opus") as lecture, av.open(path, "w", "matroska") as video:
        height, width, _ = picture_at(0).shape
        picture = video.add_stream("mpeg4", 1, {"qmax": "2"}, width=width, height=height)
        sound = video.add_stream_from_template(lecture.streams.audio[0])
        for second in range(seconds):
            video.mux(picture.encode(av.VideoFrame.from_ndarray(picture_at(second), "rgb24")))
        video.mux(picture.encode(None))
        for packet in lecture.demux():
            if packet.size and packet.pts * packet.time_base < seconds:
                packet.stream = sound
                video.mux(packet)
    return path
