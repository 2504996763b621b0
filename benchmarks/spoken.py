"""Synthetic lectures: the texts of `en-es-course`, spoken by Piper over noise, with slides."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from aulari.runtime.onnx import cpu_session
from aulari.store.hub import download
from benchmarks.corpora import read, write
from benchmarks.report import remark

VOICES = [
    "en/en_US/john/medium/en_US-john-medium",
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
]
RATE = 22_050
DECIBELS_OVER_NOISE = 15
TERMS_ON_A_SLIDE = 6


class Lecture(NamedTuple):
    video: Path
    slides: Path
    sentences: list[str]
    times: list[tuple[float, float]]
    terms: list[str]


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]s?", "", text))


def lectures(data: Path, split: str, folder: Path, only: str = "") -> Iterator[Lecture]:
    """The voices take turns; `only` keeps those of one. Those that `folder` lacks are made."""
    course = data / "en-es-course"
    common = _common_words(course)
    for (name, sentences), voice in zip(_documents(course, split), cycle(VOICES)):
        if only not in ("", voice):
            continue
        video, slides, table = (folder / f"{name}{end}" for end in (".mp4", "-slides.pdf", ".tsv"))
        terms = _terms(sentences, common)
        if not table.exists():
            remark(f"Speaking {name}")
            sound, times = _speak(sentences, voice)
            _write_video(_with_noise(sound), video)
            _write_slides(name, terms, slides)
            write(table, (f"{start:.3f}\t{end:.3f}" for start, end in times))
        times = [(float(start), float(end)) for start, end in map(str.split, read(table))]
        yield Lecture(video, slides, sentences, times, terms)


def _documents(course: Path, split: str) -> Iterator[tuple[str, list[str]]]:
    names, lines = (read(course / f"lecture-{split}.{end}") for end in ("doc", "en"))
    for name, rows in groupby(zip(names, lines, strict=True), key=lambda row: row[0]):
        yield name.partition("/")[2], [line for _, line in rows]


def _common_words(course: Path) -> set[str]:
    """Those in three of the training lectures, or ten times in the written text."""
    spoken = Counter(
        word
        for _, sentences in _documents(course, "train")
        for word in set(words_of(" ".join(sentences).lower()))
    )
    written = Counter(words_of(" ".join(read(course / "train.en")).lower()))
    return {w for w in spoken if spoken[w] >= 3} | {w for w in written if written[w] >= 10}


def _terms(sentences: list[str], common: set[str]) -> list[str]:
    """The lecture's other words of four letters or more, in lower case unless they never are."""
    words = dict.fromkeys(word for word in words_of(" ".join(sentences)) if word.isalpha())
    rare = (word for word in words if len(word) >= 4 and word.lower() not in common)
    return [word for word in rare if word.islower() or word.lower() not in words]


def _speak(sentences: list[str], name: str) -> tuple[np.ndarray, list[tuple[float, float]]]:
    folder = download("rhasspy/piper-voices", [f"{name}.*"])
    session = cpu_session(folder / f"{name}.onnx", threads=1)
    from piper import PiperConfig, PiperVoice

    config = PiperConfig.from_dict(json.loads((folder / f"{name}.onnx.json").read_bytes()))
    voice = PiperVoice(session, config)
    pauses = np.random.default_rng(1).uniform(0.2, 1.0, len(sentences))
    pieces, times, now = [], [], 0.0
    for sentence, pause in zip(sentences, pauses, strict=True):
        sound = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(sentence)])
        pieces += [np.zeros(round(pause * RATE), np.float32), sound]
        start = now + len(pieces[-2]) / RATE
        now = start + len(sound) / RATE
        times.append((start, now))
    return np.concatenate([*pieces, np.zeros(RATE, np.float32)]), times


def _with_noise(sound: np.ndarray) -> np.ndarray:
    """Pink noise, as of a ventilator."""
    spectrum = np.fft.rfft(np.random.default_rng(1).standard_normal(1 << 20))
    hertz = np.fft.rfftfreq(1 << 20, 1 / RATE)
    noise = np.resize(np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 100))), len(sound))
    noisy = sound + noise * sound.std() / noise.std() / 10 ** (DECIBELS_OVER_NOISE / 20)
    return (0.9 * noisy / np.abs(noisy).max()).astype(np.float32)


def _write_video(sound: np.ndarray, path: Path) -> None:
    """The picture is a bar that grows with the time."""
    seconds = -(-len(sound) // RATE)
    with av.open(path, "w") as container:
        picture = container.add_stream("mpeg4", rate=1, width=320, height=180)
        track = container.add_stream("aac", rate=RATE, layout="mono", bit_rate=48_000)
        for second in range(seconds):
            image = np.full((180, 320, 3), 40, np.uint8)
            image[160:, : 320 * second // seconds] = 220
            container.mux(picture.encode(av.VideoFrame.from_ndarray(image)))
            piece = sound[None, second * RATE : (second + 1) * RATE]
            frame = av.AudioFrame.from_ndarray(piece, "fltp", "mono")
            frame.sample_rate, frame.pts = RATE, second * RATE
            container.mux(track.encode(frame))
        container.mux([*picture.encode(), *track.encode()])


def _write_slides(title: str, terms: list[str], path: Path) -> None:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with PdfPages(path) as pages:
        for first in range(0, len(terms), TERMS_ON_A_SLIDE):
            slide = Figure(figsize=(8, 4.5))
            slide.text(0.1, 0.85, f"Key ideas of this lecture ({title})", size=16)
            for row, term in enumerate(terms[first : first + TERMS_ON_A_SLIDE]):
                slide.text(0.1, 0.7 - 0.1 * row, f"• {term}", size=14)
            pages.savefig(slide)
