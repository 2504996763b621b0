"""A recording's frames as a viewer should see them: upright, whole, and with square pixels."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer
from av.filter import Graph
from av.stream import Disposition

from aulari.dubbing.containers import is_cover
from aulari.runtime.errors import InputError

MAX_SIDE = 10_000


class Size(NamedTuple):
    width: int
    height: int

    def within(self, box: "Size") -> "Size":
        """The same shape with even sides, made smaller if it does not fit."""
        scale = min(1, box.width / self.width, box.height / self.height)
        return Size(*(max(round(side * scale) // 2 * 2, 2) for side in self))


def picture_of(container: InputContainer, path: Path) -> av.VideoStream | None:
    """The video that a player shows. Cover art is none."""
    videos = [stream for stream in container.streams.video if not is_cover(stream)]
    if not videos:
        return None
    video = next((one for one in videos if one.disposition & Disposition.default), videos[0])
    if video.codec_context is None:
        raise undecodable(path)
    if max(video.width, video.height) > MAX_SIDE:
        raise InputError(
            f"The picture of {path} has {video.width} × {video.height} pixels, and the limit is "
            f"{MAX_SIDE:,} a side. Export it smaller."
        )
    # A stream can grow after its first frame.
    video.codec_context.options = {"max_pixels": str(MAX_SIDE**2)}
    return video


def undecodable(path: Path) -> InputError:
    return InputError(f"The picture of {path} cannot be decoded. Export it again as MP4.")


def shown_size(video: av.VideoStream, frame: av.VideoFrame) -> Size:
    width = max(round(frame.width * (video.sample_aspect_ratio or 1)), 1)
    return Size(frame.height, width) if "transpose" in _turns(frame) else Size(width, frame.height)


def as_shown(
    video: av.VideoStream, frames: Iterable[av.VideoFrame], size: Size, colours: str, threads: int
) -> Iterator[av.VideoFrame]:
    """`frames` at `size`, in 4:2:0. `colours` are options of FFmpeg's `scale`."""
    # A graph serves one form of input, and a shared screen can change its size midway.
    for _, alike in groupby(frames, key=lambda f: (f.width, f.height, f.format.name)):
        first = next(alike)
        graph = _graph(video, first, size, colours, threads)
        for frame in chain([first], alike, [None]):
            graph.vpush(frame)
            with suppress(av.BlockingIOError, av.EOFError):
                while True:
                    yield graph.vpull()


def _graph(
    video: av.VideoStream, frame: av.VideoFrame, size: Size, colours: str, threads: int
) -> Graph:
    shown = shown_size(video, frame)
    fitted = shown.within(size)
    # Rounding must not leave a thin border.
    if abs(shown.width * size.height / shown.height - size.width) < 0.02 * size.width + 2:
        fitted = size
    source = (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:pixel_aspect=1"
        f":time_base={frame.time_base}:colorspace={frame.colorspace}:range={frame.color_range}"
    )
    graph = Graph()
    graph.threads = threads
    graph.link_nodes(
        graph.add("buffer", source),
        graph.add("yadif", "mode=send_frame:deint=interlaced"),
        *(graph.add(turn) for turn in _turns(frame)),
        graph.add("scale", f"{fitted.width}:{fitted.height}:{colours}"),
        graph.add("format", "yuv420p"),
        graph.add("pad", f"{size.width}:{size.height}:-1:-1"),
        graph.add("setsar", "1"),
        graph.add("buffersink"),
    ).configure()
    return graph


def _turns(frame: av.VideoFrame) -> list[str]:
    """The filters that do what the display matrix asks: (x, y) goes to (ax + cy, bx + dy)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return []
    a, b, _, c, d = np.frombuffer(cast(bytes, matrix), np.int32)[:5].tolist()
    is_turned = abs(b) > abs(a)
    across, down = (c, b) if is_turned else (a, d)
    needed = {"transpose": is_turned, "hflip": across < 0, "vflip": down < 0}
    return [name for name, is_needed in needed.items() if is_needed]
