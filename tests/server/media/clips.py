"""Tiny recordings, stored with no extension as uploads are, and ways to look into them."""

import io
from fractions import Fraction

import av
import numpy as np
from av.stream import Disposition

from aulari.speech.audio import RATE, Recording

EVENT = 1.0
"""From this second on the picture's top left quarter is white, and a tone sounds."""


def clip(
    path,
    format="mp4",
    picture="libx264",
    sound="aac",
    *,
    size=(64, 48),
    start=0,
    hole=(),
    frames=range(50),
    rate=48_000,
    layout="mono",
    prepare=None,
    options=None,
    **settings,
):
    """Two seconds. `hole` lists the 25ths of a second that have no sound."""
    with av.open(str(path), "w", format, container_options=options or {}) as container:
        video = picture and container.add_stream(picture, 25, width=size[0], height=size[1])
        audio = sound and container.add_stream(sound, rate, layout=layout)
        for name, value in ({"thread_count": 1} | settings).items() if video else ():
            setattr(video.codec_context, name, value)
        container.mux((prepare and prepare(container)) or [])
        for index in range(50):
            is_on = index >= 25 * EVENT
            if video and index in frames:
                pixels = np.zeros((size[1], size[0]), np.uint8)
                pixels[: size[1] // 2, : size[0] // 2] = 255 * is_on
                frame = av.VideoFrame.from_ndarray(pixels, "gray")
                frame.time_base, frame.pts = Fraction(1, 25), 25 * start + index
                container.mux(video.encode(frame))
            if audio and index not in hole:
                tone = 0.5 * is_on * np.sin(np.arange(rate // 25) * 2 * np.pi * 500 / rate)
                container.mux(audio.encode(_sound(tone, rate, (25 * start + index) * rate // 25)))
        for stream in filter(None, (video, audio)):
            container.mux(stream.encode(None))
    return path


def wav(path, wave):
    with av.open(str(path), "w", "wav") as container:
        container.mux(
            container.add_stream("pcm_s16le", RATE, layout="mono").encode(_sound(wave, RATE, 0))
        )
    return path


def _sound(wave, rate, position):
    frame = av.AudioFrame.from_ndarray(wave.astype(np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), position
    return frame


def add_cover(container):
    cover = container.add_stream("png", width=16, height=16, pix_fmt="rgb24")
    cover.disposition = Disposition.attached_pic
    return cover.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8)))


def pictures(path):
    """Each frame's time and its grey pixels."""
    with av.open(io.BytesIO(path) if isinstance(path, bytes) else str(path)) as container:
        return [(f.time, f.to_ndarray(format="gray")) for f in container.decode(video=0)]


def white_corner(pixels):
    corners = {"top left": (4, 4), "top right": (4, -4)}
    corners |= {"bottom left": (-4, 4), "bottom right": (-4, -4)}
    return [name for name, place in corners.items() if pixels[place] > 200]


def seen_at(path):
    return next(time for time, pixels in pictures(path) if pixels.max() > 200)


def heard_at(path):
    """On the clock of the subtitles."""
    return np.argmax(np.abs(np.concatenate(list(Recording(path).samples()))) > 0.1) / RATE


def played_at(path):
    """In a player that runs the samples together, as browsers do."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    sound = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    return frames[0].time + np.argmax(np.abs(sound) > 0.1) / frames[0].sample_rate
