"""What an experiment is, once its file has been read."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import regex

from aulari.runtime.errors import InputError
from aulari.systems.recipe import Recipe

CASED, UNCASED = "cased", "uncased"

_NAME = regex.compile(r"\w[\w.+ ,=()-]*(?<![. ])")
_MAX_NAME_BYTES = 100


class System(NamedTuple):
    name: str
    recipe: Recipe
    minutes: float | None
    uses_mono: bool
    is_chosen: bool
    """One that is not is never trained, but is reported if an earlier run has done it."""


class Experiment(NamedTuple):
    languages: tuple[str, str]
    train: list[Path]
    dev: Path | None
    mono: list[Path]
    mono_share: float
    """Of the training pairs, so many serve only as monolingual text."""
    tests: dict[str, Path]
    """If there is none, one is held out."""
    tokenized: bool
    systems: list[System]
    seeds: list[int]
    measures: list[str]
    casings: tuple[str, ...]
    baseline: str | None


def check_names(names: Iterable[str], noun: str) -> None:
    """They name files, also on disks that tell neither capitals nor forms of accents apart."""
    seen = set()
    for name in names:
        composed = unicodedata.normalize("NFC", name)
        if not _NAME.fullmatch(composed) or len(name.encode()) > _MAX_NAME_BYTES:
            raise InputError(
                f"{name!r} cannot name a {noun}, since it will name files. Use up to "
                f"{_MAX_NAME_BYTES} letters, digits, spaces and . + - _ , = ( ), start with a "
                "letter or a digit, and do not end with a dot."
            )
        if composed.casefold() in seen:
            raise InputError(f"Two {noun}s are named {name}. Give each a name of its own.")
        seen.add(composed.casefold())
