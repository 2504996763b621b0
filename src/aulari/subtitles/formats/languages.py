"""The language that a subtitle file states, and the choice among several."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, language_tag, same_language
from aulari.runtime.progress import remark, warn
from aulari.subtitles.cues import Cue
from aulari.text.files import plain_name

_IN_A_HEADER = re.compile(r"^(lang(?:uage)? ?: ?)([\w-]+) *$", re.IGNORECASE | re.MULTILINE)

Labelled = tuple[Cue, str | None]
"""A cue and its language."""


def known_language(code: str) -> str | None:
    """The standard form of `code`, or None if it names no language."""
    try:
        tag = language_tag(code) if code.strip() else "und"
    except InputError:
        return None
    return None if tag == "und" else tag


def language_in_name(path: Path) -> str | None:
    """As in `talk.es.vtt`, `talk.spa.forced.srt` or `es.vtt`."""
    parts = plain_name(path).split(".")[:-1]
    for part in reversed(parts[1:] or parts):
        # Nearly any three letters, such as `new` or `old`, are the code of some language.
        if (language := known_language(part)) and len(base_language(language)) == 2:
            return language
    return None


def stated_language(header: str) -> str | None:
    """The language of a line such as `Language: en`."""
    line = _IN_A_HEADER.search(header)
    return known_language(line[2]) if line else None


def with_language(header: str, language: str | None) -> str:
    """`header` with `language` in place of any other that it states."""
    if language is None or stated_language(header) == language:
        return header
    return _IN_A_HEADER.sub(lambda line: line[1] + language, header)


def in_one_language(
    cues: Sequence[Labelled], wanted: str | None, path: Path
) -> tuple[list[Cue], str | None]:
    """The cues to show together, and their language. A quotation in another language stays."""
    if rivals := _shown_at_once(cues):
        chosen = _choose(rivals, wanted, path)
        others = set(rivals) - {chosen}
        cues = [(cue, language) for cue, language in cues if language not in others]
    counts = Counter(language for _, language in cues)
    return [cue for cue, _ in cues], max(counts, key=counts.__getitem__, default=None)


def _shown_at_once(cues: Sequence[Labelled]) -> list[str]:
    """The languages that are versions of each other, in the file's order."""
    stated = [(cue, language) for cue, language in cues if language and cue.markup]
    by_time = sorted(stated, key=lambda labelled: labelled[0].start)
    doubled: dict[str, set[int]] = defaultdict(set)
    beside: dict[str, set[str]] = defaultdict(set)
    for index, ((first, one), (second, other)) in enumerate(pairwise(by_time)):
        shorter = min(first.end - first.start, second.end - second.start)
        if one != other and first.end - second.start > shorter / 2:
            doubled[one].add(index)
            doubled[other].add(index + 1)
            beside[one].add(other)
            beside[other].add(one)
    counts = Counter(language for _, language in stated)
    rivals: set[str] = set()
    for language, count in counts.items():
        if len(doubled[language]) > count / 2:
            rivals |= {language, *beside[language]}
    return [language for language in counts if language in rivals]


def _choose(languages: list[str], wanted: str | None, path: Path) -> str:
    holds = f"{path} holds subtitles in {' and '.join(languages)}"
    if asked := language_tag(wanted) if wanted else language_in_name(path):
        fitting = [language for language in languages if same_language(language, asked)]
        if fitting:
            chosen = asked if asked in fitting else fitting[0]
            remark(f"{holds}. Reading those in {chosen}.")
            return chosen
        if wanted:
            raise InputError(f"{holds}, but none in {wanted}. Choose one of its languages.")
    warn(
        f"{holds}. Only those in {languages[0]} are read; for another language, put it in the "
        f"file's name, as in talk.{languages[1]}.ttml."
    )
    return languages[0]
