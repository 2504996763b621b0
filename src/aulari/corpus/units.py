"""From the units of a translator's file, each in two or more languages, to sentence pairs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from aulari.corpus.errors import LanguageLacking
from aulari.corpus.labels import Label, candidates, label_of_code, label_of_heading
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, same_language
from aulari.text.files import plain_name

Segment = TypeVar("Segment")
Unit = tuple[tuple[str, ...], Sequence[Segment]]
"""The codes of its languages as the file has them, and its segment in each."""
Columns = tuple[list[str], list[str]]

UNTRANSLATED = "untranslated"

_LANGUAGES_IN_A_MESSAGE = 12
_CODE_IN_A_NAME = re.compile(r"[a-z]{2}([-_][A-Z]{2})?")
_CHARACTERS_THAT_TELL = 300, 20_000


class _Sides(NamedTuple):
    source: int
    target: int
    is_other_variety: bool


def pairs_of(
    units: Iterable[Unit[Segment]],
    text_of: Callable[[Segment, str | Path], str],
    path: str | Path,
    languages: tuple[str, str],
    left_out: Counter[str],
) -> Columns:
    """The two `languages` of each unit that has both.

    `left_out` counts, by reason, the units that their reader has passed over.
    """
    sides_of: dict[tuple[str, ...], _Sides | None] = {}
    exact: Columns = [], []
    others: Columns = [], []
    lacking = 0
    for codes, segments in units:
        if codes not in sides_of:
            sides_of[codes] = _sides(codes, *languages)
        if (sides := sides_of[codes]) is None:
            lacking += 1
        elif (one := text_of(segments[sides[0]], path)) and (
            other := text_of(segments[sides[1]], path)
        ):
            sources, targets = others if sides[2] else exact
            sources.append(one)
            targets.append(other)
        else:
            left_out[UNTRANSLATED] += 1
    if sides_of and not any(sides_of.values()):
        raise _other_languages(path, sides_of, *languages)
    left_out[f"not in both {' and '.join(languages)}"] = lacking + bool(exact[0]) * len(others[0])
    columns = exact if exact[0] else others
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    if reasons and not columns[0]:
        raise InputError(
            f"{path} holds no finished translation ({reasons}). Give the translated file, with "
            "its translations confirmed."
        )
    if reasons:
        progress.remark(f"{path}: {len(columns[0]):,} pairs. Left out: {reasons}.")
    return columns


def completed(
    codes: tuple[str, str],
    sample: Callable[[], str],
    path: str | Path,
    languages: tuple[str, str],
) -> tuple[str, str]:
    """The languages of an original and its translation, where the file may not state them.

    `sample` gives some of the original, which is English more often than not.
    """
    original, translation = (language_of(code) or "" for code in codes)
    if original and translation:
        return original, translation
    if original:
        named = _named_in(path, but=original)
        return original, named or _the_other(original, languages)
    translation = translation or _named_in(path, but="en")
    bases = list(map(base_language, languages))
    if translation:
        original = _the_other(translation, languages)
        is_wanted = base_language(translation) in bases
        if not is_wanted or (base_language(original) != "en" and _identified(sample()) == "en"):
            original = "en"
        return original, translation
    found = _identified(sample()) or ("en" if "en" in bases else bases[0])
    original = found if found in (*bases, "en") else bases[0]
    translation = _the_other(original, languages)
    progress.remark(f"{path} names no languages: it is taken as {original} into {translation}.")
    return original, translation


@cache
def language_of(code: str) -> str | None:
    """That of `EN-us`, `ca_ES@valencia` or `Spanish`."""
    code = code.strip().partition("@")[0].partition(".")[0]
    first = code.replace("_", "-").partition("-")[0]  # Old tools write `ES-EM` and `EN-UK`.
    found = label_of_code(code).language or label_of_code(first).language
    return None if found == "und" else found or label_of_heading(code).language


def _sides(codes: tuple[str, ...], source: str, target: str) -> _Sides | None:
    labels = [Label(language_of(code)) for code in codes]
    for first in candidates(labels, source, "source"):
        for second in candidates(labels, target, "target"):
            if labels[first] != labels[second]:
                found = zip((source, target), (labels[first], labels[second]), strict=True)
                is_other = any(
                    "-" in wanted and held.language not in (wanted, base_language(wanted))
                    for wanted, held in found
                )
                return _Sides(first, second, is_other)
    return None


def _other_languages(
    path: str | Path, units: Iterable[tuple[str, ...]], source: str, target: str
) -> InputError:
    held = {language_of(code) or repr(code): None for codes in units for code in codes}
    listed = ", ".join(list(held)[:_LANGUAGES_IN_A_MESSAGE]) or "no language"
    return LanguageLacking(
        f"{path} holds {listed}, and nothing in both {source} and {target}. Check --from and --to."
    )


def _the_other(language: str, languages: tuple[str, str]) -> str:
    source, target = languages
    is_target = language == target or not same_language(language, source)
    return source if is_target and same_language(language, target) else target


def _named_in(path: str | Path, but: str) -> str:
    """The language of `es.po`, `messages.pt_BR.xlf` or `es/LC_MESSAGES/site.po`."""
    path = Path(path)
    names = plain_name(path).split(".")[:-1]
    names = names[1:] or names
    if path.parent.name == "LC_MESSAGES":
        names.append(path.parent.parent.name)
    for name in names:
        language = label_of_code(name).language if _CODE_IN_A_NAME.fullmatch(name) else None
        if language and not same_language(language, but):
            return language
    return ""


def _identified(text: str) -> str | None:
    least, most = _CHARACTERS_THAT_TELL
    if len(text) < least:
        return None
    import py3langid

    return str(py3langid.classify(text[:most])[0])
