"""Outputs that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aulari.runtime.errors import InputError


def refuse_to_replace(path: Path, force: bool) -> None:
    """Stops, before any work is done, if `path` holds something that would be lost."""
    if force or not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    raise InputError(f"{path} exists already. Choose another name, or replace it with --force.")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which becomes `path` if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():
        yield path  # A device or a named pipe is written to, never replaced.
        return
    with _draft_of(path) as (draft, destination):
        yield draft
        flush(draft)
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """An empty temporary folder to fill, which becomes `path` if the block ends well."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give the name of a folder.")
    with _draft_of(path) as (draft, destination):
        draft.mkdir()
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                flush(file)
        replaced = draft.with_suffix(".old")
        if destination.exists():
            destination.rename(replaced)
        draft.rename(destination)
        shutil.rmtree(replaced, ignore_errors=True)


@contextmanager
def _draft_of(path: Path) -> Iterator[tuple[Path, Path]]:
    """A hidden name beside `path`, cleared afterwards, and `path` with its links followed."""
    destination = path.resolve()
    draft = destination.with_name(f".{destination.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        yield draft, destination
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()


def flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
