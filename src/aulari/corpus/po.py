"""Message catalogues in gettext's PO format.

polib leaves octal escapes as they are and takes a string that is cut short, and Babel stops at a
header with an unusual date, so the few rules of the format are written out here.
"""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.inline import single_spaced
from aulari.corpus.units import Columns, Unit, completed, language_of, pairs_of
from aulari.runtime.errors import InputError
from aulari.text.files import in_utf8, read_bytes, split_lines, stated_encoding

_CHARSET = re.compile(rb'(?:"|\\n)Content-Type:[^"\n]{0,99}charset=([\w.:-]+)', re.IGNORECASE)
_LINE = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"((?:[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[\da-fA-F]{2})+)|\\(.)")
_BYTE = re.compile(r"\\x(..)|\\(\d+)")
_ESCAPED = {**dict.fromkeys("ntrfv", " "), **dict.fromkeys("ab", ""), '"': '"', "\\": "\\"}
_HEADER_FIELD = re.compile(r"([\w-]+): *(.*?)(?:\\n|$)")
_CREDITS = frozenset(["translator-credits", "translator_credits", "Your names", "Your emails"])
_SEVERAL = 3
"""A number that takes the usual plural in most languages. Two may take a dual."""
_ENTRIES_IN_A_SAMPLE = 500


class _Entry(NamedTuple):
    strings: dict[str, str]
    """By keyword, with their escapes."""
    is_fuzzy: bool


def read_pairs(path: str | Path, source: str, target: str) -> Columns:
    data = read_bytes(path)
    declared = _CHARSET.search(data)
    encoding = stated_encoding(data, declared[1].decode() if declared else "")
    entries = list(_entries(in_utf8(data, path, encoding).decode(), path))
    headers = [entry for entry in entries if not entry.strings["msgid"]][:1]
    fields = _HEADER_FIELD.findall(headers[0].strings.get("msgstr", "") if headers else "")
    header = {name.lower(): value for name, value in fields}

    def sample() -> str:
        return " ".join(entry.strings["msgid"] for entry in entries[:_ENTRIES_IN_A_SAMPLE])

    def text_of(string: str, _: str | Path) -> str:
        return single_spaced(_ESCAPE.sub(_unescaped, string) if "\\" in string else string)

    if len(entries) == len(headers):
        return [], []
    codes = completed(_stated_languages(header), sample, path, (source, target))
    left_out: Counter[str] = Counter()
    units = _units(entries, codes, _plural_forms(header), left_out)
    return pairs_of(units, text_of, path, (source, target), left_out)


def _entries(text: str, path: str | Path) -> Iterator[_Entry]:
    """Obsolete entries are comments, and the flags above them go with them."""
    strings: dict[str, list[str]] = {}
    pieces: list[str] | None = None
    is_fuzzy = next_is_fuzzy = False
    number = 0
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if not line or line[0] == "#":
            if line.startswith(("#,", "#~")):
                next_is_fuzzy = line[1] == "," and (next_is_fuzzy or "fuzzy" in line)
            continue
        if not (found := _LINE.fullmatch(line)):
            raise _error(path, number, f"{line[:40]!r} is not a keyword with a string in quotes")
        keyword, piece = found.groups()
        if keyword in ("msgctxt", "msgid") and _has_translation(strings):
            yield _entry(strings, is_fuzzy)
            strings = {}
        if keyword:
            if keyword in strings or not ("msgid" in strings or keyword in ("msgctxt", "msgid")):
                raise _error(path, number, f"{keyword} is out of place")
            if not strings:
                is_fuzzy, next_is_fuzzy = next_is_fuzzy, False
            pieces = strings[keyword] = []
        if pieces is None:
            raise _error(path, number, "the string follows no keyword")
        pieces.append(piece)
    if _has_translation(strings):
        yield _entry(strings, is_fuzzy)
    elif strings:
        raise _error(path, number, "the last entry has no msgstr")


def _has_translation(strings: dict[str, list[str]]) -> bool:
    return "msgstr" in strings or "msgstr[0]" in strings


def _entry(strings: dict[str, list[str]], is_fuzzy: bool) -> _Entry:
    return _Entry({keyword: "".join(pieces) for keyword, pieces in strings.items()}, is_fuzzy)


def _error(path: str | Path, line: int, cause: str) -> InputError:
    return InputError(
        f"{path}, line {line:,}: {cause}. Check that this is a whole PO file, in which each "
        'msgid "…" has a msgstr "…", and a quotation mark in text is written \\".'
    )


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return _ESCAPED.get(escape[2], escape[0])
    codes = (int(hexa, 16) if hexa else int(octal, 8) for hexa, octal in _BYTE.findall(escape[1]))
    data = bytes(max(code % 256, ord(" ")) for code in codes)
    return data.decode(errors="ignore") or data.decode("latin-1")


def _stated_languages(header: dict[str, str]) -> tuple[str, str]:
    """Old files name only the team, as in `Basque <eu@example.org>`."""
    team = header.get("language-team", "").partition("<")[0].strip()
    named = header.get("language"), header.get("x-poedit-language"), team.isalpha() and team
    translation = next((name for name in named if name and language_of(name)), "")
    return header.get("x-source-language", ""), translation


def _plural_forms(header: dict[str, str]) -> tuple[int, int]:
    """Which `msgstr` translates the singular, and which the plural."""
    rule = header.get("plural-forms", "").partition("plural=")[2].partition(";")[0]
    try:
        form = gettext.c2py(rule)
        return form(1), form(_SEVERAL)
    except (ValueError, ArithmeticError):
        return 0, 1


def _units(
    entries: list[_Entry], codes: tuple[str, str], forms: tuple[int, int], left_out: Counter[str]
) -> Iterator[Unit[str]]:
    one, several = (f"msgstr[{form}]" for form in forms)
    for strings, is_fuzzy in entries:
        if not strings["msgid"] or strings["msgid"] in _CREDITS:
            continue
        if is_fuzzy:
            left_out["fuzzy"] += 1
            continue
        yield codes, (strings["msgid"], strings.get("msgstr") or strings.get(one, ""))
        if "msgid_plural" in strings and several != one:
            yield codes, (strings["msgid_plural"], strings.get(several, ""))
