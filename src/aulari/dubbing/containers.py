"""The kinds of file that dubbing writes, and which of a recording's streams each can hold."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import av
from av.container import InputContainer, OutputContainer
from av.stream import Discard, Disposition, Stream

from aulari.runtime.errors import InputError
from aulari.runtime.progress import warn


@dataclass(frozen=True)
class Kind:
    format: str
    """FFmpeg's name for it."""
    codec: str
    """For the dubbed track."""
    cover: Literal["stream", "attachment"] | None = None
    is_audio: bool = False
    """Whether it holds the dubbed track alone, since players of sound offer no choice of track."""
    language_codes: Literal["T", "B"] = "T"
    """Which of ISO 639-2's two sets it uses: Basque is `eus` or `baq`."""

    @property
    def is_quicktime(self) -> bool:
        return self.format in ("mp4", "mov")


KINDS = {
    "mp4": Kind("mp4", "aac", "stream"),
    "m4v": Kind("mp4", "aac", "stream"),
    "mov": Kind("mov", "aac", language_codes="B"),
    "mkv": Kind("matroska", "libopus", "attachment", language_codes="B"),
    "webm": Kind("webm", "libopus", language_codes="B"),
    "m4a": Kind("mp4", "aac", "stream", is_audio=True),
    "mp3": Kind("mp3", "libmp3lame", "stream", is_audio=True),
    "opus": Kind("opus", "libopus", is_audio=True),
    "ogg": Kind("ogg", "libopus", is_audio=True),
    "flac": Kind("flac", "flac", "stream", is_audio=True),
    "wav": Kind("wav", "pcm_s16le", is_audio=True),
}


def kind_of(output: Path) -> Kind:
    if kind := KINDS.get(output.suffix[1:].lower()):
        return kind
    raise InputError(f"Cannot write {output}. End its name in one of .{', .'.join(KINDS)}.")


def is_cover(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.attached_pic)


def streams_to_copy(source: InputContainer, media: Path, output: Path) -> list[int]:
    """The numbers of the streams that `output` can hold. The picture must be among them."""
    kind = kind_of(output)
    if not source.streams.video and not source.streams.audio:
        raise InputError(f"{media} has no picture and no sound. Give an audio or video file.")
    way_out = "" if kind.format == "matroska" else " An .mkv file holds nearly anything."
    kept = []
    for stream in source.streams:
        if _is_written_anew(stream) or (kind.is_audio and not is_cover(stream)):
            continue
        if kind.cover is not None if is_cover(stream) else _holds(kind, stream):
            kept.append(stream.index)
        elif stream.type == "video" and not is_cover(stream):
            raise InputError(
                f"{output} cannot hold the picture of {media} ({_codec_of(stream)}), which dubbing "
                f"never re-encodes. Give the output another extension.{way_out}"
            )
        else:
            what = "cover" if is_cover(stream) else f"{stream.type} stream"
            warn(
                f"{output} cannot hold the {what} of {media} (number {stream.index}, "
                f"{_codec_of(stream)}), so it is left out.{way_out}"
            )
    return kept


def add_copy(target: OutputContainer, stream: Stream, kind: Kind) -> Stream:
    """A stream of `target` that takes the packets of `stream` as they are."""
    copy = target.add_stream_from_template(stream, opaque=True)
    copy.metadata.update(stream.metadata)
    copy.disposition = stream.disposition
    if stream.type == "audio":
        copy.disposition &= ~Disposition.default
    if isinstance(stream, av.VideoStream) and isinstance(copy, av.VideoStream):
        if stream.sample_aspect_ratio:
            copy.codec_context.sample_aspect_ratio = stream.sample_aspect_ratio
        # Apple's players refuse HEVC under FFmpeg's tag, and ProRes has its quality in the tag.
        is_tagged = (
            _codec_of(stream) in ("hevc", "prores") and "mov" in stream.container.format.name
        )
        if is_tagged and kind.is_quicktime:
            copy.codec_context.codec_tag = stream.codec_context.codec_tag
    return copy


def _is_written_anew(stream: Stream) -> bool:
    """MP4 has tracks for chapters and time codes, which FFmpeg makes again from the metadata."""
    is_timecode = stream.type == "data" and "timecode" in stream.metadata
    return is_timecode or stream.discard == Discard.all


def _holds(kind: Kind, stream: Stream) -> bool:
    """Only writing a header tells: a format's list of codecs has some that it then refuses."""
    if stream.type == "attachment":
        return kind.cover == "attachment"
    try:
        with av.open(io.BytesIO(), "w", format=kind.format) as trial:
            add_copy(trial, stream, kind)
            trial.start_encoding()
    except (av.FFmpegError, ValueError):
        return False
    return True


def _codec_of(stream: Stream) -> str:
    return stream.codec_context.codec.canonical_name if stream.codec_context else "unknown format"
