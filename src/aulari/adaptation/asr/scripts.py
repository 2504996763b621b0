"""What people have written down of a recording, from the files beside it."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import py3langid
import regex
from rapidfuzz.distance import Levenshtein

from aulari.evaluate.tokens import as_spoken
from aulari.lecture.outputs import Outputs, hash_of_text
from aulari.lecture.recordings import find_recordings
from aulari.lecture.script import Line, find_lines
from aulari.lecture.sidecars import SLIDES, TEXT, Folders, Sidecar
from aulari.lecture.transcripts import CHARACTERS_FOR_LANGUAGE
from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark, warn
from aulari.speech.whisper import whisper_code
from aulari.subtitles import Cue, read_subtitles
from aulari.subtitles.markup import escape
from aulari.subtitles.overlaps import layers
from aulari.subtitles.writing import extension
from aulari.text.files import read_lines

Recordings = dict[Path, list[Sidecar]]
"""Each with the files that may hold its text."""

SECONDS_A_CHARACTER = 0.06
ONE_SPEECH = 0.3
"""Texts that share more of their words, in order, are versions of one."""

_RUNS_ON = regex.compile(r"(?:\.{2,3}|…) (?:\.{2,3}|…) ?")
"""How some subtitlers mark a sentence that goes on in the next cue."""


class Script(NamedTuple):
    path: Path
    lines: list[Line]
    """The sentences that are spoken, without tags, speakers' names and sounds."""

    def text(self, seconds: float | None = None) -> str:
        """As much of it as its first `seconds` hold, whatever time it starts at."""
        end = self.lines[0].start + (math.inf if seconds is None else seconds)
        return _RUNS_ON.sub(" ", " ".join(line.text for line in self.lines if line.start <= end))


def with_reviewed_files(given: Sequence[str | Path]) -> Recordings:
    """The recordings in these files, folders and lists that have any. One at least must."""
    found, problems, folders = {}, [], Folders()
    for media, _, problem in find_recordings(given, None) if given else []:
        try:
            if not problem:
                found[media] = _reviewed_files(media, folders)
                continue
        except InputError as error:
            problem = str(error)
        problems.append(problem)
    if problems and not found:
        others = f" Nor can the other {len(problems) - 1:,} be used." if problems[1:] else ""
        raise InputError(problems[0] + others)
    for problem in problems:
        warn(f"Skipping a recording. {problem}")
    return found


def _reviewed_files(media: Path, folders: Folders) -> list[Sidecar]:
    """The likeliest first. Aulari's translations are left out, and so is what it only heard."""
    if not media.is_file():
        raise InputError(f"There is no recording {media}. Check its path.")
    record = Outputs(media, media.parent, media.stem, TEXT)
    files, cause = [], ""
    for file in folders.sidecars(media.parent, media.stem):
        if file.format in SLIDES or not file.path.is_file():
            continue
        if (making := record.making(file.path)) and making.is_translation:
            continue
        if making and record.untouched(file.path) and not _is_timed_text(file, making.origin):
            cause = f": {file.path.name} is as Aulari wrote it, so it has nothing to teach"
            continue
        files.append(file)
    if not files:
        raise InputError(
            f"{media} has no reviewed subtitles{cause}. Put corrected ones beside it, named like "
            f"{media.stem}.srt or {media.stem}.LANG.vtt."
        )
    return sorted(
        files, key=lambda file: (file.format == TEXT, not file.language, -file.path.stat().st_mtime)
    )


def scripts_in(files: list[Sidecar], language: str) -> Iterator[Script]:
    """Those that are named as being in `language`, or name none and seem to be in it."""
    code = whisper_code(language)
    for file in files:
        if file.language and whisper_code(file.language) != code:
            continue
        try:
            script = Script(file.path, find_lines(_cues(file, language), language))
        except InputError as error:
            # Most JSON beside a video is some other program's.
            if file.format != "json":
                raise
            remark(f"{file.path} is not taken for subtitles. {error}")
            continue
        if script.lines and (file.language or language_of(script.text()) == code):
            yield script


def check_agreement(scripts: Sequence[Script]) -> None:
    """Of two versions of the subtitles, only their owner knows which has been reviewed."""
    timed = [script for script in scripts if extension(script.path) != TEXT]
    words = {script.path.name: as_spoken(script.text()).split() for script in timed}
    for one, other in combinations(words, 2):
        if ONE_SPEECH < Levenshtein.normalized_similarity(words[one], words[other]) < 1:
            raise InputError(
                f"{one} and {other} differ in their words, and it is unclear which has been "
                "reviewed. Move the other away."
            )


def language_of(text: str) -> str:
    return whisper_code(py3langid.classify(text[:CHARACTERS_FOR_LANGUAGE].lower())[0])


def _cues(file: Sidecar, language: str | None) -> list[Cue]:
    """Without signs, which are shown beside the speech. Plain text gets times at a quick pace."""
    if file.format != TEXT:
        return layers(read_subtitles(file.path, language).cues)[0]
    cues, now = [], 0.0
    for line in filter(None, map(str.strip, read_lines(file.path))):
        cues.append(Cue(now, now := now + SECONDS_A_CHARACTER * len(line), escape(line)))
    return cues


def _is_timed_text(file: Sidecar, origin: str) -> bool:
    """Whether Aulari made it from a person's text, as with --transcript."""
    words = (word for cue in _cues(file, file.language) for word in cue.text.split())
    return hash_of_text(" ".join(words)) == origin
