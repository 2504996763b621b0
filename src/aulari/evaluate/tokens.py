"""The standard ways of cutting text into the tokens that are scored.

They are fixed by convention, oddities included, so that scores compare with published ones.
"""

import re
import string
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from aulari.runtime.errors import InputError

Tokenizer = Callable[[str], list[str]]

_ENTITIES_13A = {"&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
# All ASCII punctuation but the apostrophe, the period and the comma; a hyphen only after a digit.
_ALONE_13A = re.compile(r"""([!"#$%&()*+/:;<=>?@\[\\\]^_`{|}~-](?<![^0-9]-))""")
_MARK_INSIDE_A_WORD = re.compile(r"[.,]\S")
_MARKS_13A = re.compile(r"(?P<marks>[.,](?P<after_digit>(?<=[0-9].))?[.,]*)(?P<digit>(?=[0-9]))?")


def tokenizer(name: str, lowercase: bool = False) -> Tokenizer:
    """The function that cuts a line as `name` does: `13a`, `intl`, `char` or `none`."""
    if name not in _TOKENIZERS:
        raise InputError(f"{name!r} is not a way to tokenise. Use {', '.join(_TOKENIZERS)}.")
    cut = _TOKENIZERS[name]
    return (lambda line: cut(line.lower())) if lowercase else cut


def spaced_words(line: str) -> list[str]:
    """As jiwer cuts: at spaces, but not at a lone tab or no-break space."""
    return line.split() if line.isprintable() else re.findall(r"\S+(?:[^\S ]\S+)*", line)


def chrf_words(line: str) -> list[str]:
    """As chrF++ cuts: one ASCII mark comes off a word's end or, failing that, off its start."""
    tokens: list[str] = []
    for word in line.split():
        if len(word) > 1 and word[-1] in string.punctuation:
            tokens += word[:-1], word[-1]
        elif len(word) > 1 and word[0] in string.punctuation:
            tokens += word[0], word[1:]
        else:
            tokens.append(word)
    return tokens


def as_spoken(line: str) -> str:
    """What can be heard of a line: no case and no punctuation, but `3.5`, `10:30` and `%` stay."""
    inside_words, between_words = _unspoken_patterns()
    line = inside_words.sub("", unicodedata.normalize("NFC", line.lower()))
    return " ".join(between_words.sub(" ", line).split())


@cache
def _unspoken_patterns() -> tuple[Any, Any]:
    import regex

    inside_words = r"['’ʼ´`·\xad]|(?<=\b\p{L})\.(?=\p{L}\b)"  # don't, col·legi, U.S.
    return regex.compile(inside_words), regex.compile(r"(?![%‰&@#§]|(?<=\d)[.,:]\d)[\p{P}♪♫]")


def _mteval_13a(line: str) -> list[str]:
    """As NIST's mteval-v13a, the standard of WMT: only ASCII punctuation is split off."""
    line = line.rstrip().replace("<skipped>", "").replace("-\n", "")
    if "&" in line:
        for entity, character in _ENTITIES_13A.items():
            line = line.replace(entity, character)
    line = " ".join(_ALONE_13A.split(" " + line))
    if not _MARK_INSIDE_A_WORD.search(line):
        return line.replace(".", " .").replace(",", " ,").split()
    return _MARKS_13A.sub(_space_marks, line).split()


def _international(line: str) -> list[str]:
    """As mteval-v14's international mode: Unicode's punctuation and symbols are split off."""
    marks, symbol = _international_patterns()
    return " ".join(symbol.split(marks.sub(_space_marks, line.rstrip()))).split()


@cache
def _international_patterns() -> tuple[Any, Any]:
    import regex

    # Here the two ends of a line count as digits, so `2020.` at the end stays one token.
    marks = r"(?P<after_digit>(?<!\P{N}))?(?P<marks>\p{P}+)(?P<digit>(?!\P{N}))?"
    return regex.compile(marks), regex.compile(r"(\p{S})")


def _space_marks(run: re.Match[str]) -> str:
    """Spaces out a run of punctuation marks, except a single one between digits (`3.14`).

    mteval takes characters two at a time, so the last mark of a longer run may stay with a digit
    that follows, depending on whether the run is of odd or even length.
    """
    marks = run["marks"]
    after_digit = run["after_digit"] is not None
    if run["digit"] is None or len(marks) % 2 != after_digit:
        return f" {' '.join(marks)} "
    return marks if len(marks) == 1 else f" {' '.join(marks)}"


_TOKENIZERS: dict[str, Tokenizer] = {
    "13a": _mteval_13a,
    "intl": _international,
    "char": lambda line: list("".join(line.split())),
    "none": str.split,
}
