"""Writing a recording's streams, packet for packet, with a new sound track among them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import langcodes
import numpy as np
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from aulari.dubbing.containers import Kind, add_copy, is_cover, kind_of
from aulari.dubbing.packets import Copy, timed_packets
from aulari.dubbing.sound import TRACK_RATE, Sound, as_frame
from aulari.runtime.errors import InputError
from aulari.runtime.progress import task, warn
from aulari.speech.audio import (
    MAX_MISSING_SECONDS,
    duration_of,
    open_media,
    origin_of,
    refuse_if_too_long,
)

BIT_RATES = {"aac": 96_000, "libopus": 64_000, "libmp3lame": 96_000}
PIECE = TRACK_RATE // 2
"""How many samples are encoded at once, and so how far the track is ahead of the picture."""

Clip = tuple[float, Sound]
"""The time at which a sound starts, and the sound."""


def write_dubbed(
    media: Path,
    streams: Sequence[int],
    clips: Iterable[Clip],
    language: str,
    output: Path,
    draft: Path,
) -> float:
    """Writes `streams` and a track of `clips` to `draft`, and returns the length of `media`."""
    kind = kind_of(output)
    with (
        open_media(media) as source,
        _opened(draft, kind, media, output) as target,
        task(f"Writing {output}", duration_of(source)) as advance,
    ):
        # The output starts at zero, where every player agrees with the subtitles about the time.
        origin = max(origin_of(source), 0)
        _copy_metadata(source, target, origin)
        kept = [source.streams[index] for index in streams]
        pictures = [stream for stream in kept if stream.type == "video" and not is_cover(stream)]
        copies = {stream.index: Copy(add_copy(target, stream, kind)) for stream in pictures}
        # Browsers play the first sound track, and other players the one marked as default.
        track = _Track(target, kind, clips, language)
        for stream in kept:
            if is_cover(stream) and kind.cover == "attachment":
                _attach_cover(target, stream, media)
            elif stream.index not in copies:
                copies[stream.index] = Copy(add_copy(target, stream, kind))
        target.start_encoding()

        end = 0.0
        for packet in timed_packets(source, origin, media):
            if packet.stream.type in ("video", "audio") and packet.pts is not None:
                reached = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                refuse_if_too_long(media, reached)
                advance(max(reached - end, 0))
                end = max(end, reached)
                track.write_until(end - PIECE / TRACK_RATE)
            if copy := copies.get(packet.stream.index):
                target.mux(copy.adopt(packet, media))
        track.finish(end)
        if (duration_of(source) or 0) > origin + end + MAX_MISSING_SECONDS:
            warn(f"{media} breaks off after {end:.0f} seconds. Check that it was copied whole.")
    return end


class _Track:
    """The dubbed track, encoded no sooner than the other streams reach its time."""

    def __init__(
        self, target: OutputContainer, kind: Kind, clips: Iterable[Clip], language: str
    ) -> None:
        stream = target.add_stream(kind.codec, TRACK_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BIT_RATES.get(kind.codec, 0)
        stream.disposition = Disposition.default | Disposition.dub
        spoken = langcodes.get(language)
        stream.metadata["language"] = spoken.to_alpha3(kind.language_codes)
        if kind.is_audio:
            target.metadata["language"] = stream.metadata["language"]
        else:
            name = "handler_name" if kind.is_quicktime else "title"
            stream.metadata[name] = f"{spoken.language_name()} (synthetic voice)"
        self._target, self._stream = target, stream
        self._pieces = _pieces_of(clips)
        self._position = 0

    def write_until(self, seconds: float) -> None:
        while (missing := round(seconds * TRACK_RATE) - self._position) > 0:
            self._write(next(self._pieces, np.zeros(min(PIECE, missing), np.float32)))

    def finish(self, seconds: float) -> None:
        """The track lasts as long as the recording, or longer if there is more to say."""
        for piece in self._pieces:
            self._write(piece)
        self.write_until(seconds)
        self._target.mux(self._stream.encode(None))

    def _write(self, piece: Sound) -> None:
        self._target.mux(self._stream.encode(as_frame(piece, TRACK_RATE, self._position)))
        self._position += len(piece)


def _pieces_of(clips: Iterable[Clip]) -> Iterator[Sound]:
    """The clips and the silence before each."""
    position = 0
    for start, sound in clips:
        silence = max(round(start * TRACK_RATE) - position, 0)
        for done in range(0, silence, PIECE):
            yield np.zeros(min(PIECE, silence - done), np.float32)
        for done in range(0, len(sound), PIECE):
            yield sound[done : done + PIECE]
        position += silence + len(sound)


@contextmanager
def _opened(draft: Path, kind: Kind, media: Path, output: Path) -> Iterator[OutputContainer]:
    # With its index first, a video plays while it downloads.
    options = {"movflags": "+faststart"} if kind.is_quicktime else {}
    try:
        with av.open(str(draft), "w", format=kind.format, container_options=options) as target:
            yield target
    except av.FFmpegError as error:
        way_out = "Check that it plays and that the disk has room, or give the output as .mkv."
        raise InputError(f"Cannot copy {media} to {output}: {error.strerror}. {way_out}") from error


def _copy_metadata(source: InputContainer, target: OutputContainer, origin: float) -> None:
    target.metadata.update(source.metadata)
    chapters = source.chapters()
    for chapter in chapters:
        shift = round(origin / (chapter["time_base"] or Fraction(1)))
        chapter["start"] = max(chapter["start"] - shift, 0)
        chapter["end"] = max(chapter["end"] - shift, 0)
    target.set_chapters(chapters)


def _attach_cover(target: OutputContainer, cover: Stream, media: Path) -> None:
    """As a stream, Matroska would hold it as a second video."""
    with open_media(media) as source:
        picture = bytes(next(source.demux(source.streams[cover.index])))
    format = cover.codec_context.name.replace("mjpeg", "jpeg")
    name = cover.metadata.get("filename", f"cover.{format.replace('jpeg', 'jpg')}")
    target.add_attachment(name, cover.metadata.get("mimetype", f"image/{format}"), picture)
