"""Subtitle files as a corpus: finding the two files of each video, and reading their pairs."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.errors import LanguageLacking
from aulari.corpus.labels import Label, candidates
from aulari.corpus.units import Columns, language_of
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.text.files import plain_name
from aulari.text.kinds import is_subtitle_file

_LABELLED = (
    re.compile(r"(?:(.*)\.)?([^.]+)(?:\.(?:cc|sdh))", re.IGNORECASE),
    re.compile(r"(?:(.*)\.)?([^.]+)"),
    re.compile(r"(.*)[-_ ]([a-z]{2}(?:[-_][A-Z]{2})?)"),
)
"""The video's name and the language, in `talk.en.cc`, `talk.en`, `en` and `talk_en`."""
_NAMES_IN_A_MESSAGE = 3


class Video(NamedTuple):
    name: Path
    source: Path | None
    target: Path | None


def find_videos(name: Path, source: str, target: str, *, or_folder: bool) -> list[Video]:
    """The one whose prefix `name` is or else, if `or_folder`, all in and below that folder."""
    prefix = _folded(name.name.removesuffix("."))
    beside = [path for path in name.parent.iterdir() if _folded(path.name).startswith(prefix)]
    videos = _videos(beside if prefix else [], source, target)
    videos = [video for video in videos if _folded(video.name.name) == prefix]
    if or_folder and not any(video.source and video.target for video in videos):
        return _videos(_files_below(name), source, target) or videos
    return [video for video in videos if video.source and video.target]


def read_videos(name: Path, videos: list[Video], source: str, target: str) -> Columns:
    """Of several videos, one that cannot be paired is named and left out."""
    whole = [(video.source, video.target) for video in videos if video.source and video.target]
    halves = [video for video in videos if not (video.source and video.target)]
    if not whole:
        raise LanguageLacking(
            f"{_listed(halves)} has no subtitles in {target if halves[0].source else source} "
            f"beside it. Check --from and --to, or name the two files NAME.{source}.srt and "
            f"NAME.{target}.srt."
        )
    if halves:
        progress.warn(f"Left out, with no subtitles in the other language: {_listed(halves)}.")
    sources: list[str] = []
    targets: list[str] = []
    shown = 0
    with progress.task("Pairing subtitles", len(whole)) as advance:
        for files in whole:
            try:
                pairs, words = _pairs(*files, (source, target))
                sources += (pair[0] for pair in pairs)
                targets += (pair[1] for pair in pairs)
                shown += words
            except InputError as error:
                if len(whole) == 1:
                    raise
                progress.warn(f"A video is left out. {error}")
            advance(1)
    share = sum(len(text.split()) for text in sources) / max(shown, 1)
    progress.remark(f"{name}: {len(sources):,} pairs, with {share:.0%} of the {source} words.")
    return sources, targets


def _pairs(
    source: Path, target: Path, languages: tuple[str, str]
) -> tuple[Sequence[tuple[str, str]], int]:
    """And the number of words in `source`."""
    from aulari.subtitles import read_subtitles
    from aulari.subtitles.pairing import MAX_CUES, pair_sentences

    cues = read_subtitles(source, languages[0]).cues, read_subtitles(target, languages[1]).cues
    if max(map(len, cues)) > MAX_CUES:
        raise InputError(f"{source} or {target} has over {MAX_CUES:,} cues. Split them.")
    pairs = pair_sentences(*cues, languages)
    if pairs is None:
        raise InputError(
            f"{source} and {target} do not seem to be subtitles of one video: at no offset or "
            "frame rate do their sentences agree in time and length. Check their names."
        )
    if not pairs:
        raise InputError(f"No sentence of {source} is translated in {target}. Check both files.")
    return pairs, sum(len(cue.text.split()) for cue in cues[0])


def _files_below(root: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(root):
        folders[:] = [one for one in folders if not one.startswith(".")]
        yield from (Path(folder, file) for file in files if not file.startswith("."))


def _videos(paths: Iterable[Path], source: str, target: str) -> list[Video]:
    names: dict[str, Path] = {}
    files: dict[str, list[tuple[Path, Label]]] = defaultdict(list)
    # Of one language in two formats, the same is always taken.
    for path in sorted(filter(is_subtitle_file, paths), key=_preference):
        for name, label in _readings(path):
            language = language_of(label)
            if language and (same_language(language, source) or same_language(language, target)):
                names.setdefault(key := _folded(str(name)), name)
                files[key].append((path, Label(language)))
                break
    videos = []
    for key, found in sorted(files.items()):
        labels = [label for _, label in found]
        one, other = (
            next((found[at][0] for at in candidates(labels, language, role="")), None)
            for language in (source, target)
        )
        videos.append(Video(names[key], one, None if other == one else other))
    return videos


def _readings(path: Path) -> Iterator[tuple[Path, str]]:
    """The video that a file may be of, with what then names its language."""
    stem = Path(plain_name(path)).stem
    for pattern in _LABELLED:
        if found := pattern.fullmatch(stem):
            yield path.parent / (found[1] or ""), found[2]
    yield path.parent.parent / stem, path.parent.name


def _preference(path: Path) -> tuple[bool, Path]:
    return not plain_name(path).lower().endswith((".vtt", ".srt")), path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _listed(videos: list[Video]) -> str:
    names = [str(video.source or video.target) for video in videos[:_NAMES_IN_A_MESSAGE]]
    more = len(videos) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")
