"""Finding and reading a corpus: two text files, one table or translator's file, or subtitles."""

import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.delimited import WORKBOOKS
from aulari.corpus.errors import LanguageLacking
from aulari.corpus.labels import Label, candidates, label_of_code
from aulari.corpus.tables import read_table
from aulari.corpus.tagged import Text, read_side, without_factors
from aulari.corpus.treebanks import SUFFIX as CONLLU
from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag
from aulari.text.files import display_name, plain_name, plain_suffix
from aulari.text.kinds import is_subtitle_file

_TABLE_SUFFIXES = {".tsv", ".csv", ".tab", ".txt", *WORKBOOKS}
_READERS = {
    ".tmx": "aulari.corpus.tmx",
    ".po": "aulari.corpus.po",
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"], "aulari.corpus.xliff"),
}
_UNREAD_SUFFIXES = {".xls", ".xlsb", ".ods", ".mo", ".pot", ".sdltm", ".tbx", ".zip"}
_FILES_IN_A_MESSAGE = 6


class ParallelText(NamedTuple):
    """Sentence pairs: `target[i]` translates `source[i]`."""

    source: list[str]
    target: list[str]

    def take(self, rows: list[int]) -> "ParallelText":
        return ParallelText(*([side[row] for row in rows] for side in self))

    def spaced(self, most: int) -> "ParallelText":
        """Up to so many pairs, from all over the text."""
        size = len(self.source)
        return self.take([n * size // min(most, size) for n in range(min(most, size))])

    def backwards(self) -> "ParallelText":
        return ParallelText(self.target, self.source)


class _SideFile(NamedTuple):
    """A file named `PREFIX.LANGUAGE`, perhaps followed by `.txt` or `.conllu`, and compressed."""

    path: Path
    prefix: str
    label: Label


def read_corpus(
    name: str | Path, source: str, target: str, *, tokenized: bool = False
) -> ParallelText:
    """Every pair of a corpus, in order, whether or not it is fit to train on.

    `name` is a TSV, CSV, XLSX, TMX, XLIFF or PO file, or the prefix of two files: `data/train`
    stands for `data/train.es` and `data/train.eu`, or else for `data/train.es.srt` and
    `data/train.eu.vtt`. A folder stands for all such pairs of subtitle files in it. A tagged side
    loses its lemmas and tags, and becomes ordinary text unless `tokenized`.
    """
    one, other = read_sides(name, source, target, tokenized=tokenized)
    return ParallelText(one.lines, other.lines)


def read_sides(name: str | Path, source: str, target: str, *, tokenized: bool) -> list[Text]:
    """As `read_corpus`, with the words of each side that came tagged."""
    source, target = language_tag(source), language_tag(target)
    if _is_table(Path(name), source, target):
        columns = read_table(name, source, target)
        sides = [without_factors(lines, tokenized=tokenized) for lines in columns]
    elif reader := _READERS.get(plain_suffix(name)):
        columns = import_module(reader).read_pairs(name, source, target)
        sides = [Text(lines, []) for lines in columns]
    else:
        sides = _read_prefix(Path(name), source, target, tokenized)
    if not sides[0].lines:
        raise InputError(f"{display_name(name)} holds no sentence pairs. Check that it is whole.")
    return sides


def _is_table(path: Path, source: str, target: str) -> bool:
    if plain_suffix(path) == ".txt" and _fitting([_side_file(path)], source, target):
        return False
    is_named_so = plain_suffix(path) in _TABLE_SUFFIXES
    is_stream = os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110
    return is_named_so or is_stream or str(path) == "-"


def _side_file(path: Path) -> _SideFile:
    name = plain_name(path)
    if plain_suffix(path) in (".txt", CONLLU):
        name = Path(name).stem
    prefix, _, code = name.rpartition(".")
    return _SideFile(path, prefix, label_of_code(code))


def _fitting(files: list[_SideFile], *languages: str) -> list[_SideFile]:
    """The files that best fit each of `languages`."""
    labels = [file.label for file in files]
    return [files[i] for language in languages for i in candidates(labels, language, role="")]


def _side_files_in(folder: Path) -> list[_SideFile]:
    try:
        return [_side_file(path) for path in sorted(folder.iterdir()) if not path.is_dir()]
    except OSError as error:
        raise InputError(
            f"Cannot look for a corpus in {folder}: {error.strerror}. Check the folder's name."
        ) from None


def _read_prefix(prefix: Path, source: str, target: str, tokenized: bool) -> list[Text]:
    """Text files, or else subtitles. A transcript beside subtitles does not match line by line."""
    from aulari.corpus.videos import find_videos, read_videos

    neighbours = _side_files_in(prefix.parent)
    files = [file for file in neighbours if file.prefix == prefix.name.removesuffix(".")]
    found = _fitting(files, source, target)
    is_sure = sum(plain_suffix(file.path) != ".txt" for file in found) > 1
    if not is_sure and (videos := find_videos(prefix, source, target, or_folder=not found)):
        return [Text(lines, []) for lines in read_videos(prefix, videos, source, target)]
    if not found:
        raise InputError(_why_not_a_corpus(prefix, neighbours, source, target))
    return _read_files(*_find_sides(prefix, files, source, target), tokenized)


def _find_sides(
    prefix: Path, files: list[_SideFile], source: str, target: str
) -> tuple[Path, Path]:
    sources, targets = _fitting(files, source), _fitting(files, target)
    for language, found in ((source, sources), (target, targets)):
        if not found:
            raise LanguageLacking(
                f"{prefix}.{language} is missing: there is only {_listed(files)}. "
                "Check --from and --to, or add the file."
            )
        if len(found) > 1:
            raise InputError(
                f"{_listed(found)} could each be the {language} side of {prefix}. "
                "Move or rename all but one."
            )
    if sources == targets:
        raise LanguageLacking(
            f"{_listed(sources)} would be both sides of the corpus. Check --from and --to, or use "
            "a table with the columns source and target."
        )
    return sources[0].path, targets[0].path


def _why_not_a_corpus(name: Path, neighbours: list[_SideFile], source: str, target: str) -> str:
    what_is_read = (
        "A corpus is a TSV, CSV, XLSX, TMX, XLIFF or PO file, the prefix of two text or subtitle "
        f"files (train for train.{source} and train.{target}, talk for talk.{source}.srt and "
        f"talk.{target}.srt), or a folder of such subtitle files."
    )
    if plain_suffix(name) in _UNREAD_SUFFIXES:
        return f"{name}: Aulari does not read {plain_suffix(name)} files. {what_is_read}"
    side = _side_file(Path(plain_name(name)).with_suffix("") if is_subtitle_file(name) else name)
    if side.prefix and _fitting([side], source, target):
        return (
            f"{name} is only one side of a corpus. Give {name.parent / side.prefix}, "
            f"which stands for both its {source} and its {target} file."
        )
    if any(file.path == name for file in neighbours):
        return f"{name} is not named as a corpus is. {what_is_read}"
    if os.path.isdir(name):  # noqa: PTH112
        problem, neighbours = f"{name} is a folder.", _side_files_in(name)
    else:
        problem = f"There is no {name}.{source} and no {name}.{target}."
    if others := [file for file in neighbours if file.prefix == name.name and file.label.language]:
        raise LanguageLacking(f"{problem} There is {_listed(others)}. Check --from and --to.")
    prefixes = {
        str(file.path.with_name(file.prefix)): None
        for file in _fitting(neighbours, source)
        if file.prefix
    }
    if prefixes:
        return f"{problem} Did you mean {' or '.join(list(prefixes)[:_FILES_IN_A_MESSAGE])}?"
    return f"{problem} {what_is_read}"


def _listed(files: list[_SideFile]) -> str:
    return " and ".join(str(file.path) for file in files[:_FILES_IN_A_MESSAGE])


def _read_files(source: Path, target: Path, tokenized: bool) -> list[Text]:
    sides = [read_side(path, tokenized=tokenized) for path in (source, target)]
    shorter, longer = sorted((side.lines for side in sides), key=len)
    if any(map(str.strip, longer[len(shorter) :])):
        unit = "sentence" if CONLLU in map(plain_suffix, (source, target)) else "line"
        raise InputError(
            f"{source} has {len(sides[0].lines):,} {unit}s but {target} has "
            f"{len(sides[1].lines):,}. The two files must match {unit} by {unit}."
        )
    del longer[len(shorter) :]  # Blank lines that an editor left at the end of one file.
    return sides
