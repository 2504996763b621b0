"""The still picture that stands for a recording."""

from fractions import Fraction
from pathlib import Path

import av

from aulari.server.media.pictures import Size, as_shown, picture_of, shown_size
from aulari.speech.audio import duration_of, frames_of, open_media, origin_of

BOX = Size(640, 1280)
SECONDS_IN = 5.0
"""Past a fade from black."""


def poster(source: Path) -> bytes | None:
    """A JPEG of a frame some seconds in, or None if there is no picture."""
    with open_media(source) as container:
        video = picture_of(container, source)
        if video is None:
            return None
        half = (duration_of(container) or 2 * SECONDS_IN) / 2
        moment = origin_of(container) + min(SECONDS_IN, half)
        frame = None
        for frame in frames_of(container, video):
            if frame.time is None or frame.time >= moment:
                break
        if frame is None:
            return None
        size = shown_size(video, frame).within(BOX)
        (still,) = as_shown(video, [frame], size, "out_range=full:out_color_matrix=bt601", 1)
        return _as_jpeg(still)


def _as_jpeg(frame: av.VideoFrame) -> bytes:
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, frame.format.name
    encoder.color_range, encoder.time_base = frame.color_range, Fraction(1)
    encoder.qmin = encoder.qmax = 3
    return b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode(None)]))
