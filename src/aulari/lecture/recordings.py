"""From files, folders and lists to recordings, each with the folder that its subtitles go to."""

# Unlike those of pathlib, the tests of os.path take a line that is too long to be a name.
# ruff: noqa: PTH100, PTH111, PTH112, PTH113

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from aulari.runtime.errors import InputError
from aulari.text.files import display_name, plain_suffix, read_lines

MAX_LISTED = 1_000_000

_VIDEO = "3gp asf avi dv f4v flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv rm rmvb ts vob webm wmv"
_AUDIO = "aac ac3 aif aiff amr au caf flac m4a m4b mka mp2 mp3 oga ogg opus spx w64 wav weba wma"
_RECORDINGS = frozenset(f".{name}" for name in f"{_VIDEO} {_AUDIO}".split())
_LISTS = (".txt", ".list", ".lst", ".m3u", ".m3u8")
_QUOTES = ('""', "''", "“”", "‘’", "«»")


class Entry(NamedTuple):
    media: Path
    folder: Path = Path()
    """Where its subtitles go."""
    error: str = ""
    """Why `media`, a folder or a list, gave no recordings."""


def is_recording(name: str | Path) -> bool:
    return Path(name).suffix.lower() in _RECORDINGS


def find_recordings(given: Sequence[str | Path], output: str | Path | None) -> list[Entry]:
    """Under `output`, a folder's structure is mirrored. A file that is given twice counts once."""
    named = [entry for path in given for entry in _named(Path(path))]
    folders = {entry.media for entry in named if os.path.isdir(entry.media)}
    places = _below_common_folder(list(folders))
    found: dict[tuple[str, str], Entry] = {}
    for one in named:
        for entry in _search(one.media, places[one.media]) if one.media in folders else [one]:
            found.setdefault((os.path.realpath(entry.media.parent), entry.media.name), entry)
    entries = list(found.values())
    if not entries:
        names = ", ".join(map(str, given))
        raise InputError(
            f"There is no audio or video in {names}. Check the path; a recording with an unusual "
            "extension has to be named itself."
        )
    if output is None:
        return [entry._replace(folder=entry.media.parent) for entry in entries]
    return [entry._replace(folder=output / entry.folder) for entry in _set_apart(entries)]


def _named(path: Path) -> list[Entry]:
    if str(path) != "-" and (plain_suffix(path) not in _LISTS or os.path.isdir(path)):
        return [Entry(path)]
    try:
        return list(map(Entry, _read_list(path)))
    except InputError as error:
        return [Entry(path, error=str(error))]


def _read_list(path: Path) -> list[Path]:
    lines = [line for line in map(str.strip, read_lines(path)) if line]
    name = display_name(path)
    if len(lines) > MAX_LISTED:
        raise InputError(f"{name} has over {MAX_LISTED:,} lines. Split the list.")
    if any(line.startswith("#EXT-X-TARGETDURATION") for line in lines):
        return [path]  # The pieces of one stream, which the decoder refuses by name.
    located = ((line, _locate(line, path.parent)) for line in lines)
    listed = [media for line, media in located if not line.startswith("#") or os.path.isfile(media)]
    if not any(map(os.path.exists, listed)):
        first = f", such as {str(listed[0])[:200]}" if listed else ""
        raise InputError(
            f"{name} is read as a list of recordings, but no line names one that exists{first}. "
            "Put a path on each line. A transcript is given with --transcript."
        )
    return listed


def _locate(line: str, folder: Path) -> Path:
    """The line as it stands if that names a file, from the list's folder or the current one."""
    bare = line[1:-1] if line[0] + line[-1] in _QUOTES and line[1:-1] else line
    if bare.lower().startswith("file:/"):
        bare = unquote(urlsplit(bare).path)
    readings = (line, bare, os.path.expanduser(bare.replace("\\", "/")))
    paths = (base / reading for reading in readings for base in (folder, Path()))
    return next(filter(os.path.exists, paths), folder / bare)


def _search(root: Path, place: Path) -> Iterator[Entry]:
    top = root.resolve()
    visited = {top}

    def is_new(folder: Path) -> bool:
        if not folder.is_symlink():
            return True
        target = folder.resolve()
        leads_back = target.is_relative_to(top) or folder.parent.resolve().is_relative_to(target)
        is_first = target not in visited and not top.is_relative_to(target)
        visited.add(target)
        return is_first and not leads_back

    refusals: list[OSError] = []
    for name, folders, files in os.walk(root, onerror=refusals.append, followlinks=True):
        folder = Path(name)
        folders[:] = [one for one in sorted(folders) if one[0] != "." and is_new(folder / one)]
        for file in sorted(files):
            if file[0] != "." and is_recording(file):
                yield Entry(folder / file, place / folder.relative_to(root))
    for error in refusals:
        message = f"Cannot look into {error.filename}: {error.strerror}. Check its permissions."
        yield Entry(Path(error.filename), error=message)


def _set_apart(entries: list[Entry]) -> list[Entry]:
    """Recordings of one name from several folders keep as much of those as tells them apart."""
    namesakes: dict[tuple[Path, str], list[int]] = defaultdict(list)
    for n, entry in enumerate(entries):
        # Some file systems ignore letter case.
        namesakes[entry.folder, entry.media.stem.casefold()].append(n)
    apart = list(entries)
    for (folder, _), group in namesakes.items():
        if group[1:]:
            places = _below_common_folder([entries[n].media.parent for n in group])
            for n in group:
                apart[n] = entries[n]._replace(folder=folder / places[entries[n].media.parent])
    return apart


def _below_common_folder(folders: list[Path]) -> dict[Path, Path]:
    whole = {folder: Path(os.path.abspath(folder)) for folder in folders}
    common = os.path.commonpath(list(whole.values())) if whole else ""
    return {folder: path.relative_to(common) for folder, path in whole.items()}
