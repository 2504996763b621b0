"""What Chrome, Firefox and Safari all play, and seek to the right moment.

WebM, Ogg and FLAC are left out, since what Safari makes of them depends on the device.
"""

import struct
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer

from aulari.dubbing.containers import is_cover
from aulari.server.media.pictures import Size
from aulari.speech.audio import MAX_DRIFT, duration_of, origin_of

LARGEST = Size(4096, 2304)
"""H.264's level 5.2, where the decoders of phones end."""
MAX_BOXES = 100

_H264_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
_AAC_PROFILES = ("LC", "HE-AAC", "HE-AACv2")
_UNKNOWN_OR_PROGRESSIVE = (0, 1)


def playable_as(container: InputContainer, path: Path) -> str | None:
    """The MIME type under which the file plays as it is, on the clock of its subtitles."""
    sounds = container.streams.audio
    videos = [stream for stream in container.streams.video if not is_cover(stream)]
    # Browsers differ in the track that they choose, and in where their clock starts.
    if len(sounds) > 1 or len(videos) > 1 or abs(origin_of(container)) > MAX_DRIFT:
        return None
    sound = sounds[0]
    if not duration_of(container) or not _is_ordinary(sound):
        return None
    match container.format.name.split(",")[0], sound.codec_context.codec.canonical_name:
        case "mov", "aac" if _is_whole_mp4(path) and is_fine_aac(sound) and _has_no_holes(sound):
            if all(is_fine_h264(video, LARGEST) for video in videos):
                return "video/mp4" if videos else "audio/mp4"
        case "mp3", "mp3" if _has_constant_bit_rate(container):
            return "audio/mpeg"
        case "wav", "pcm_s16le" if _is_whole_wav(path):
            return "audio/wav"
    return None


def is_fine_h264(video: av.VideoStream, largest: Size) -> bool:
    """`largest` may lie either way."""
    short, long = sorted((video.width, video.height))
    return (
        video.name == "h264"
        and video.profile in _H264_PROFILES
        and video.pix_fmt in ("yuv420p", "yuvj420p")
        and video.codec_context.field_order in _UNKNOWN_OR_PROGRESSIVE
        and short <= largest.height
        and long <= largest.width
    )


def is_fine_aac(sound: av.AudioStream) -> bool:
    return sound.name == "aac" and sound.profile in _AAC_PROFILES and _is_ordinary(sound)


def _is_ordinary(sound: av.AudioStream) -> bool:
    return sound.channels <= 2 and 8000 <= sound.sample_rate <= 48_000


def _has_no_holes(sound: av.AudioStream) -> bool:
    """A browser plays straight over a hole, and is then ahead of the subtitles."""
    index, tick = sound.index_entries, sound.time_base
    if not len(index) or tick is None:
        return False
    first, last = index[0].timestamp * tick, index[len(index) - 1].timestamp * tick
    heard = (len(index) - 1) * sound.codec_context.frame_size / sound.sample_rate
    return first <= MAX_DRIFT and abs(last - first - heard) <= MAX_DRIFT


def _has_constant_bit_rate(container: InputContainer) -> bool:
    """MP3 has no exact index, so a browser reckons the place from the time."""
    sizes = set()
    for packet in container.demux(audio=0):
        if packet.size:
            sizes.add(packet.size)
            if max(sizes) - min(sizes) > 1:  # One byte is padding.
                return False
    return True


def _is_whole_wav(path: Path) -> bool:
    with path.open("rb") as file:
        name, size = struct.unpack("<4sI", file.read(8))
    return bool(name == b"RIFF" and size + 8 == path.stat().st_size)


def _is_whole_mp4(path: Path) -> bool:
    """Not QuickTime, not cut short, and not in fragments, which have no common index."""
    with path.open("rb") as file:
        start = file.read(12)
    if start[4:8] != b"ftyp" or start[8:] == b"qt  ":
        return False
    names, ends = zip(*islice(_boxes(path), MAX_BOXES), strict=True)
    return b"moof" not in names and ends[-1] == path.stat().st_size


def _boxes(path: Path) -> Iterator[tuple[bytes, int]]:
    """The name and the end of each outermost part of an MP4 file."""
    end, total = 0, path.stat().st_size
    with path.open("rb") as file:
        while end + 8 <= total:
            file.seek(end)
            size, name, long_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            end += {0: total - end, 1: long_size}.get(size, size)
            yield name, end
