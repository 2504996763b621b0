"""Making a corpus fit to train on: tidy text, no bad pairs, and a part held out."""

import html
import random
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from html.entities import html5

from aulari.corpus.files import ParallelText
from aulari.runtime.errors import InputError

EMPTY = "empty"
OVERLONG = "overlong"
ILL_PROPORTIONED = "ill-proportioned"

_BYTES_IN_A_WORD = 6

# An escape ends in a semicolon. `html.unescape` alone would turn `a&copy=1` into `a©=1`.
_ESCAPE = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")


@dataclass(frozen=True)
class Cleaning:
    """Which pairs are dropped."""

    max_words: int = 100
    """The most words that either side may have."""
    max_ratio: float = 4.0
    """How many times the words of the shorter side the other may have. The shorter counts as two
    words at least, and as one for every six bytes."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value >= 1:
                raise InputError(f"The cleaning setting {name} must be 1 or more, not {value}.")


def clean(
    text: ParallelText, settings: Cleaning, *, tokenized: bool
) -> tuple[ParallelText, dict[str, int]]:
    """The pairs worth training on, tidied unless `tokenized`, and how many each reason dropped."""
    kept = ParallelText([], [])
    dropped = dict.fromkeys((EMPTY, OVERLONG, ILL_PROPORTIONED), 0)
    for source, target in zip(*text, strict=True):
        if not tokenized:
            source, target = tidy(source), tidy(target)
        if reason := fault(source, target, settings):
            dropped[reason] += 1
        else:
            kept.source.append(source)
            kept.target.append(target)
    return kept, dropped


def fault(source: str, target: str, settings: Cleaning) -> str | None:
    """Why training would drop this pair, if it would."""
    shorter, longer = len(source.split()), len(target.split())
    if shorter > longer:
        shorter, longer, source = longer, shorter, target
    if not shorter:
        return EMPTY
    if longer > settings.max_words:
        return OVERLONG
    if longer <= settings.max_ratio * max(shorter, 2):
        return None
    # Basque says in one word what Spanish says in five, and Chinese has no spaces.
    is_too_short = longer > settings.max_ratio * len(source.strip().encode()) / _BYTES_IN_A_WORD
    return ILL_PROPORTIONED if is_too_short else None


def tidy(line: str) -> str:
    """`line` with the escapes of older tools undone (`&apos;`, `&#124;`), in Unicode's form NFC."""
    if "&" in line:
        line = _ESCAPE.sub(_unescape, line)
    return unicodedata.normalize("NFC", line)


def _unescape(match: re.Match[str]) -> str:
    escape = match[0]
    if escape[1] != "#":
        character = html5.get(escape[1:], escape)
    elif (character := html.unescape(escape)) in ("", "\ufffd"):
        return escape  # No character has this number.
    return " " if character in ("\n", "\r") else character


def hold_out(text: ParallelText, size: int, seed: int) -> tuple[ParallelText, ParallelText]:
    """Splits `text` into the rest and `size` random pairs, or fewer: half its sentences at most.

    No held source sentence stays in the rest, in any case or spacing. Sentences that occur once
    are taken first, since holding out a repeated one loses its other pairs.
    """
    sentences = [" ".join(source.casefold().split()) for source in text.source]
    occurrences = Counter(sentences)
    distinct = list(occurrences)
    random.Random(seed).shuffle(distinct)
    distinct.sort(key=occurrences.__getitem__)
    chosen = set(distinct[: max(0, min(size, len(distinct) // 2))])

    rest, held = ParallelText([], []), ParallelText([], [])
    waiting = set(chosen)
    for sentence, source, target in zip(sentences, *text, strict=True):
        if sentence in chosen and sentence not in waiting:
            continue
        part = held if sentence in chosen else rest
        part.source.append(source)
        part.target.append(target)
        waiting.discard(sentence)
    return rest, held
