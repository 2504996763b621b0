"""Subtitles in the shapes of OpenAI's transcription API."""

import math
import zlib
from collections.abc import Collection, Iterable
from statistics import fmean

import langcodes
from pydantic import BaseModel, Field

from aulari.subtitles import Cue, Subtitles, Word

LEAST_CONFIDENCE = 1e-6


class TimedWord(BaseModel):
    word: str
    start: float
    end: float


class Segment(BaseModel):
    """A cue. The fields that have a default are there for clients' types, and never change."""

    id: int
    start: float
    end: float
    text: str
    avg_logprob: float = Field(description="The mean logarithm of its words' confidences.")
    compression_ratio: float
    seek: int = 0
    tokens: list[int] = []
    temperature: float = 0
    no_speech_prob: float = 0


class Transcription(BaseModel):
    text: str


class VerboseTranscription(Transcription):
    task: str = "transcribe"
    language: str = Field(examples=["english"])
    duration: float
    segments: list[Segment] | None = None
    words: list[TimedWord] | None = None


def text_of(subtitles: Subtitles) -> str:
    return _running(word for cue in subtitles.cues for word in cue.words).strip()


def verbose(
    subtitles: Subtitles, seconds: float | None, granularities: Collection[str]
) -> VerboseTranscription:
    """`seconds` is None for a file that does not state its length, as browsers record them."""
    cues = subtitles.cues
    described = VerboseTranscription(
        text=text_of(subtitles),
        language=langcodes.get(str(subtitles.language)).language_name().lower(),
        duration=max(seconds or 0, cues[-1].end if cues else 0),
    )
    if "segment" in granularities or not granularities:
        described.segments = [_segment(number, cue) for number, cue in enumerate(cues)]
    if "word" in granularities:
        described.words = [_timed(word) for cue in cues for word in cue.words]
    return described


def _segment(number: int, cue: Cue) -> Segment:
    """As Whisper's do, its text starts with the space that parts it from the one before."""
    text = _running(cue.words)
    confidences = [max(word.confidence or 0, LEAST_CONFIDENCE) for word in cue.words]
    return Segment(
        id=number,
        start=round(cue.start, 3),
        end=round(cue.end, 3),
        text=text,
        avg_logprob=fmean(map(math.log, confidences)),
        compression_ratio=len(text.encode()) / len(zlib.compress(text.encode())),
    )


def _timed(word: Word) -> TimedWord:
    return TimedWord(word=word.text, start=round(word.start or 0, 3), end=round(word.end or 0, 3))


def _running(words: Iterable[Word]) -> str:
    return "".join((word.joint and " ") + word.text for word in words)
