"""Folders with one file for each article: which file of each folder is which article."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.files import plain_name

MAX_ARTICLES = 100_000

_LITTER = r"(?i)\..*|.*~|~\$.*|thumbs\.db|desktop\.ini|__MACOSX"
# Ever looser ways for two names to be the same: `a.es.vtt`, then `a.es`, then `a`.
_STEMS: list[Callable[[str], str]] = [
    lambda name: name,
    lambda name: name.rsplit(".", 1)[0],
    lambda name: name.rsplit(".", 2)[0],
    lambda name: name.split(".", 1)[0],
]


def article_files(folder: Path) -> list[Path]:
    """The files in and below `folder`, from there, with `2` before `10`."""
    files = []
    for file in folder.rglob("*"):
        path = file.relative_to(folder)
        if not file.is_dir() and not any(re.fullmatch(_LITTER, part) for part in path.parts):
            files.append(path)
        if len(files) > MAX_ARTICLES:
            raise InputError(f"{folder} has over {MAX_ARTICLES:,} files. Score it in parts.")
    if not files:
        raise InputError(f"{folder} has no files. Put one in it for each article.")
    return sorted(files, key=_natural_order)


def counterparts(articles: list[Path], reference: Path, folder: Path) -> list[Path]:
    """The file in `folder` for each of the `articles` of `reference`."""
    spare = article_files(folder)
    found = {article: article for article in set(articles) & set(spare)}
    for stem in _STEMS:
        taken = set(found.values())
        waiting = _by_stem([article for article in articles if article not in found], stem)
        offered = _by_stem([file for file in spare if file not in taken], stem)
        for key, (article, *rivals) in waiting.items():
            if not rivals and len(offered.get(key, [])) == 1:
                found[article] = offered[key][0]
    if missing := [article for article in articles if article not in found]:
        several = offered.get(_key(missing[0], _STEMS[-1]), [])
        problem = f"could have it in {_some(several)}" if several else "has no such file"
        others = f" {len(missing) - 1:,} more are unmatched." if missing[1:] else ""
        raise InputError(
            f"{reference / missing[0]} is an article, but {folder} {problem}.{others} "
            "Give each article one file in every folder, under the same name."
        )
    if extra := sorted(set(spare) - set(found.values())):
        progress.warn(
            f"Not scored, as {reference} has no such article: {_some(extra)} in {folder}."
        )
    return [folder / found[article] for article in articles]


def _by_stem(files: list[Path], stem: Callable[[str], str]) -> dict[str, list[Path]]:
    groups: dict[str, list[Path]] = {}
    for file in files:
        groups.setdefault(_key(file, stem), []).append(file)
    return groups


def _key(file: Path, stem: Callable[[str], str]) -> str:
    return unicodedata.normalize("NFC", str(file.parent / stem(plain_name(file)))).casefold()


def _natural_order(path: Path) -> tuple[str, Path]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path).casefold()), path


def _some(files: list[Path]) -> str:
    return ", ".join(map(str, files[:3])) + (f" and {len(files) - 3:,} more" if files[3:] else "")
