"""Small films to dub, a voice that hums, and ways to look into the result."""

from fractions import Fraction

import av
import numpy as np
from av.stream import Disposition

from aulari.speech.audio import RATE, Recording
from aulari.subtitles import Cue, Subtitles

CODECS = {
    ".webm": ("libvpx", "libopus"),
    ".avi": ("mpeg4", "mp2"),
    ".mpg": ("mpeg2video", "mp2"),
}


class Hum:
    """Takes a quarter of a second for each word, between silences of its own."""

    language = "en"
    sample_rate = 22_050

    def __init__(self):
        self.said = []

    def speak(self, text):
        self.said.append(text)
        times = np.arange(len(text.split()) * self.sample_rate // 4) / self.sample_rate
        return np.pad(0.01 * np.sin(2 * np.pi * 440 * times), 5000).astype(np.float32)


def subtitles(*cues):
    return Subtitles([Cue(*cue) for cue in cues])


def film(path, seconds=4, start=0, sound=True, codecs=None, prepare=None):
    """A moving picture with reordered frames, and silence. `prepare` may return more packets."""
    picture_codec, sound_codec = codecs or CODECS.get(path.suffix, ("libx264", "aac"))
    with av.open(str(path), "w") as container:
        video = container.add_stream(picture_codec, rate=25, width=32, height=32)
        video.codec_context.max_b_frames = 2
        video.codec_context.thread_count = 1
        if sound:
            audio = container.add_stream(sound_codec, rate=48_000, layout="mono")
            audio.metadata["language"] = "spa"
            audio.disposition = Disposition.default
        container.mux((prepare and prepare(container)) or [])
        for index in range(25 * start, 25 * (start + seconds)):
            pixels = np.roll(np.arange(32 * 32 * 3, dtype=np.uint8).reshape(32, 32, 3), index, 1)
            picture = av.VideoFrame.from_ndarray(pixels)
            picture.pts = index
            container.mux(video.encode(picture))
            if sound:
                frame = av.AudioFrame.from_ndarray(np.zeros((1, 1920), np.int16), layout="mono")
                frame.sample_rate, frame.time_base = 48_000, Fraction(1, 48_000)
                frame.pts = 1920 * index
                container.mux(audio.encode(frame))
        container.mux(video.encode(None))
        if sound:
            container.mux(audio.encode(None))
    return path


def packets(path, **stream):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(**stream) if packet.size]


def frame_times(path):
    with av.open(str(path)) as container:
        return [frame.time for frame in container.decode(video=0)]


def heard(path):
    """The spans in which a player of `path` makes a sound, in seconds, in one flat list."""
    sound = np.concatenate(list(Recording(path).samples()))
    is_loud = np.abs(sound[: len(sound) // 160 * 160]).reshape(-1, 160).max(axis=1) > 0.03
    return list(np.flatnonzero(np.diff(is_loud, prepend=False, append=False)) * 160 / RATE)
