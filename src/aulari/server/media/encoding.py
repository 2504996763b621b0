"""A recording's sound as AAC and its picture as H.264, on the subtitles' clock."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer
from av.video.frame import PictureType

from aulari.dubbing.packets import MAX_STEP_BACK
from aulari.server.media.copying import Packets
from aulari.server.media.pictures import Size, as_shown, shown_size, undecodable
from aulari.speech.audio import Recording, frames_of, origin_of, refuse_if_too_long

SAMPLE_RATE = 48_000
BITS_PER_CHANNEL = 64_000
MAX_FRAME_RATE = 60
TICK = Fraction(1, 90_000)
X264 = {"preset": "veryfast", "crf": "23", "bf": "0", "g": "150"}
"""Without B-frames: where frames come at uneven times, they make MP4 misstate the length."""


def encoded_sound(recording: Recording, channels: int, target: OutputContainer) -> Packets:
    """Adds a stream to `target` at once, and gives its packets."""
    layout = "mono" if channels == 1 else "stereo"
    stream = target.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout=layout)
    stream.bit_rate = BITS_PER_CHANNEL * stream.channels

    def packets() -> Packets:
        position = 0
        for piece in recording.samples(SAMPLE_RATE, stream.channels):
            frame = av.AudioFrame.from_ndarray(piece[None], format="flt", layout=layout)
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts = position
            position += frame.samples
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()


def encoded_picture(
    source: Path, video: av.VideoStream, largest: Size, target: OutputContainer, threads: int
) -> Packets:
    """Adds a stream to `target` at once, and gives its packets. `largest` may lie either way."""
    video.thread_type, video.thread_count = "AUTO", threads
    rate = min(video.guessed_rate or Fraction(25), Fraction(MAX_FRAME_RATE))
    frames = _timed(source, video, float(1 / rate))
    first = next(frames, None)
    if first is None:
        raise undecodable(source)
    shown = shown_size(video, first)
    size = shown.within(largest if shown.width >= shown.height else Size(*reversed(largest)))
    is_rgb = first.format.is_rgb or first.format.has_palette
    colours = "out_range=limited" + (":out_color_matrix=bt709" if is_rgb else "")
    pictures = as_shown(video, chain([first], frames), size, colours, threads)
    model = next(pictures)

    stream = target.add_stream("libx264", rate, X264, time_base=TICK, **size._asdict())
    stream.thread_type, stream.thread_count = "FRAME", threads
    for name in ("color_range", "colorspace", "color_primaries", "color_trc"):
        setattr(stream, name, getattr(model, name))
    return _encoded(chain([model], pictures), stream)


def _encoded(pictures: Iterable[av.VideoFrame], stream: av.VideoStream) -> Packets:
    for picture in pictures:
        picture.pict_type = PictureType.NONE  # Or x264 would repeat the source's key frames.
        yield from stream.encode(picture)
    yield from stream.encode(None)


def _timed(source: Path, video: av.VideoStream, interval: float) -> Iterator[av.VideoFrame]:
    """The frames, with times that rise from zero. `interval` is the usual one, in seconds."""
    container = video.container
    assert isinstance(container, InputContainer)
    origin, last = origin_of(container), None
    # AVI knows only when a frame is stored, which is some frames before the decoder gives it out.
    is_avi = container.format.name == "avi"
    if is_avi:
        origin += video.codec_context.reorder_depth * interval
    for frame in _without_strays(frames_of(container, video)):
        stamp = frame.dts if is_avi else frame.pts
        if last is None:
            time = 0.0  # A picture that starts late is shown from the start.
        elif stamp is None or video.time_base is None:
            time = last + interval
        else:
            time = float(stamp * video.time_base) - origin
            if time < last - MAX_STEP_BACK:  # Recordings joined end to end, whose sound runs on.
                origin -= last + interval - time
                time = last + interval
            elif time < last + 0.75 / MAX_FRAME_RATE:
                continue
        refuse_if_too_long(source, time)
        frame.time_base, frame.pts, frame.duration = (
            TICK,
            round(time / TICK),
            round(interval / TICK),
        )
        last = time
        yield frame


def _without_strays(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """A time far from those on both sides is damage, and must not move the rest of the picture."""
    before = None
    for frame, following in pairwise(chain(frames, [None])):
        assert frame is not None
        time, after = frame.time, None if following is None else following.time
        if before is not None and time is not None and after is not None:
            is_between = before - MAX_STEP_BACK <= time <= after + MAX_STEP_BACK
            if before <= after and not is_between:
                continue
        before = time
        yield frame
