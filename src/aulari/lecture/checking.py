"""Checking a subtitle file against a norm, and mending it without losing the original."""

import filecmp
import os
import shutil
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from aulari.lecture.mending import mend
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_file, refuse_to_replace
from aulari.subtitles import TED, Fault, Norm, Subtitles, find_faults, format_of, read_subtitles
from aulari.subtitles.formats.languages import language_in_name
from aulari.subtitles.formats.ttml_head import parse_xml
from aulari.subtitles.timing import tick_of
from aulari.text.files import open_output, read_text

BACKUP = ".orig"


class Checked(NamedTuple):
    """`subtitles` and `faults` are as they are after any mending."""

    path: Path
    subtitles: Subtitles
    faults: list[Fault]
    faults_before: int
    output: Path | None = None
    """The file that was written."""
    backup: Path | None = None


def check_file(
    path: str | Path,
    norm: Norm = TED,
    language: str | None = None,
    *,
    fix: bool = False,
    output: str | Path | None = None,
    force: bool = False,
) -> Checked:
    """With `fix` the file is mended in place, beside a copy of itself; with `output`, into that."""
    path = Path(path)
    if output is not None and Path(output).exists() and Path(output).samefile(path):
        fix, output = True, None
    read = read_subtitles(path, language)
    subtitles = replace(read, language=language or read.language or language_in_name(path))
    faults = find_faults(subtitles, norm)
    if output is None and not (fix and faults):
        return Checked(path, subtitles, faults, len(faults))

    is_printed = str(output) == "-"
    format = (read.format or format_of(path)) if output is None or is_printed else format_of(output)
    mended = mend(subtitles, norm, tick_of(format))
    if output is None and mended is subtitles:
        return Checked(path, subtitles, faults, len(faults))
    text = replace(mended, language=read.language or mended.language).render(format)
    backup = None
    if output is None:
        _refuse_to_lose_text(path, text, format)
        output, backup, text = path, _back_up(path), _saved_like(path, text)
    elif not is_printed:
        refuse_to_replace(Path(output), force)
    with open_output(output) as file:
        file.write(text)
    return Checked(path, mended, find_faults(mended, norm), len(faults), Path(output), backup)


def _refuse_to_lose_text(path: Path, mended: str, format: str) -> None:
    def letters(ttml: str) -> Counter[str]:
        paragraphs = parse_xml(ttml, path).iter("{*}p")
        texts = (str(text) for paragraph in paragraphs for text in paragraph.itertext())
        return Counter(filter(str.isalnum, "".join(texts)))

    if format == "ttml" and letters(read_text(path)) - letters(mended):
        raise InputError(
            f"{path} holds text that mending it in place would lose, such as another language's. "
            "Write the mended subtitles to another file with -o."
        )


def _saved_like(path: Path, text: str) -> str:
    """With the file's own line ends and byte order mark, so that only the mended lines differ."""
    with path.open("rb") as file:
        start = file.read(4096)
    mark = "\ufeff" if start.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)) else ""
    return mark + (text.replace("\n", "\r\n") if start.split(b"\n")[0].endswith(b"\r") else text)


def _back_up(path: Path) -> Path:
    """A copy of the file as it is, under a name that holds nothing else."""
    if not os.access(path, os.W_OK):
        raise InputError(
            f"{path} is read-only. Write the mended subtitles to another file with -o."
        )
    names = (path.with_name(f"{path.name}{BACKUP}{n if n > 1 else ''}") for n in count(1))
    backup = next(name for name in names if not os.path.lexists(name) or _is_copy(name, path))
    if not backup.exists():
        with new_file(backup) as draft:
            shutil.copy2(path, draft)
    return backup


def _is_copy(other: Path, path: Path) -> bool:
    is_own_file = other.is_file() and not other.is_symlink()
    return is_own_file and filecmp.cmp(other, path, shallow=False)
