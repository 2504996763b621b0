"""Aulari's own JSON, for programs. It is the one format that holds the time of each word."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from aulari.runtime.errors import InputError
from aulari.subtitles.cues import Cue, Subtitles, Word
from aulari.subtitles.formats.languages import known_language
from aulari.subtitles.formats.looks import (
    TOP,
    Look,
    alignment_code,
    is_at_the_top,
    looks_of,
    markup_of,
    sole_speaker,
)
from aulari.subtitles.formats.times import MAX_SECONDS, in_order
from aulari.subtitles.markup import UNPRINTABLE, escape, parse, plain, tidy

VERSION = 1


def read(text: str, path: Path) -> Subtitles:
    document = _load(text, path)
    cues = []
    for number, entry in enumerate(document["cues"], 1):
        try:
            cues.append(_cue(entry, path, f"cue {number}"))
        except ValueError as error:
            raise InputError(f"{path}, cue {number}: {error}. Correct it.") from None
    return Subtitles(cues, known_language(str(document.get("language") or "")))


def write(subtitles: Subtitles) -> str:
    cues = [_entry(cue) for cue in subtitles.cues]
    document = {"version": VERSION, "language": subtitles.language, "cues": cues}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _entry(cue: Cue) -> dict[str, Any]:
    speaker = sole_speaker(looks_of(cue.markup))
    # Text that stands only once can be corrected in one place.
    is_styled = tidy(parse(cue.markup)) != markup_of([(cue.text, Look(speaker=speaker))])
    words = [
        {"text": word.text, "start": word.start, "end": word.end, "confidence": word.confidence}
        for word in _spelling(cue.text, cue.words)
    ]
    optional = {
        "speaker": speaker,
        "markup": is_styled and cue.markup,
        "top": is_at_the_top(cue),
        "words": words,
    }
    entry = {"start": round(cue.start, 3), "end": round(cue.end, 3), "text": cue.text}
    return entry | {key: value for key, value in optional.items() if value}


def _load(text: str, path: Path) -> dict[str, Any]:
    try:
        document = json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not valid JSON ({error.msg}). Correct it."
        ) from None
    except RecursionError:
        document = None
    if not isinstance(document, dict) or not isinstance(document.get("cues"), list):
        raise InputError(
            f'{path} is not JSON as Aulari writes it, with a list of "cues". '
            "Save the subtitles as SRT or WebVTT."
        )
    if document.get("version", VERSION) != VERSION:
        raise InputError(f"{path} is not in version {VERSION} of Aulari's JSON. Upgrade Aulari.")
    return document


def _cue(entry: object, path: Path, place: str) -> Cue:
    if not isinstance(entry, dict):
        raise ValueError('it is not an object with "start", "end" and "text"')
    start, end = _number(entry, "start"), _number(entry, "end")
    if start is None or end is None or not {"text", "markup"} & entry.keys():
        raise ValueError('it needs "start", "end" and "text"')
    text = _string(entry, "text")
    if markup := tidy(parse(_string(entry, "markup"))):
        if "text" in entry and text.split() != plain(markup).split():
            raise ValueError('"text" and "markup" say different things, and one must go')
    else:
        markup = markup_of([(text, Look(speaker=_string(entry, "speaker").strip()))])
    return Cue(
        *in_order(start, end, path, place),
        markup,
        overrides=alignment_code(TOP) if entry.get("top") else "",
        words=_spelling(plain(markup), _words(entry.get("words") or [])),
    )


def _words(entries: object) -> list[Word]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError('"words" is not a list of objects')
    return [
        Word(
            escape(_string(entry, "text")),
            _number(entry, "start"),
            _number(entry, "end"),
            confidence=_number(entry, "confidence"),
        )
        for entry in entries
    ]


def _spelling(text: str, words: Iterable[Word]) -> tuple[Word, ...]:
    """`words` joined as in `text`; none if `text` has been changed since they were timed."""
    joined = []
    position = 0
    for word in words:
        start = text.find(word.text, position)
        if start < 0 or text[position:start].strip():
            return ()
        joined.append(replace(word, joint="" if 0 < start == position else " "))
        position = start + len(word.text)
    return () if text[position:].strip() else tuple(joined)


def _number(entry: dict[str, Any], key: str) -> float | None:
    value = entry.get(key)
    if value is None or (isinstance(value, float) and 0 <= value < MAX_SECONDS):
        return value
    raise ValueError(f'"{key}" must be a number such as 62.5')


def _string(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    if value is None or isinstance(value, str):
        return UNPRINTABLE.sub("", value or "")
    raise ValueError(f'"{key}" must be text in quotes')
