"""The limits that keep subtitles readable: TED's, Netflix's, the BBC's, or one's own."""

import math
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.runtime.settings import bounded, changed
from aulari.text.files import read_text

MAX_SIZE = 100_000
"""Of a norm's file, in characters."""


@dataclass(frozen=True)
class Norm:
    """The limits on a cue. The defaults are TED's, and a limit of 0 is no limit."""

    line_length: int = bounded(42, 5, 200)
    lines: int = bounded(2, 1, 20)
    balance: float = bounded(0.5, 0, 0.9)
    """The least length of the shortest line, as a share of the longest."""
    characters_per_second: float = bounded(21, 0, 1000)
    words_per_minute: float = bounded(0, 0, 10_000)
    min_seconds: float = bounded(1, 0, 60)
    min_seconds_per_word: float = bounded(0, 0, 10)
    max_seconds: float = bounded(7, 0, 3600)
    gap_frames: int = bounded(0, 0, 100)
    frame_rate: float = bounded(24, 1, 240)
    name: str = field(default="ted", compare=False)
    """What `--norm` takes to give this norm."""
    languages: tuple[tuple[str, str, Any], ...] = ()
    """The limits that differ in some language, each as (language, field, value)."""

    def __post_init__(self) -> None:
        if self.longest < max(self.min_seconds, 0.1):
            raise InputError(
                "max_seconds must be at least 0.1 and at least min_seconds, or else 0."
            )

    def for_language(self, language: str | None) -> "Norm":
        spoken = base_language(language) if language and self.languages else None
        own = {key: value for code, key, value in self.languages if code == spoken}
        return replace(self, **own, languages=())

    @property
    def longest(self) -> float:
        return self.max_seconds or math.inf

    @property
    def gap(self) -> float:
        """The least seconds between two cues."""
        return self.gap_frames / self.frame_rate

    def shortest(self, words: int) -> float:
        return max(self.min_seconds, words * self.min_seconds_per_word)

    def reading_time(self, characters: int, words: int) -> float:
        return max(
            characters / self.characters_per_second if self.characters_per_second else 0.0,
            60 * words / self.words_per_minute if self.words_per_minute else 0.0,
        )


TED = Norm()
NETFLIX = Norm(
    balance=0,
    characters_per_second=17,
    min_seconds=5 / 6,
    gap_frames=2,
    name="netflix",
    languages=(("en", "characters_per_second", 20),),
)
BBC = Norm(
    line_length=37,
    balance=0,
    characters_per_second=0,
    words_per_minute=180,
    min_seconds=0,
    min_seconds_per_word=0.3,
    max_seconds=0,
    name="bbc",
)
NORMS = {norm.name: norm for norm in (TED, NETFLIX, BBC)}


def width(text: str) -> int:
    """The characters of `text`. A letter with its accent is one, however it is stored."""
    return len(text if text.isascii() else unicodedata.normalize("NFC", text))


def find_norm(name: str | Path | Norm) -> Norm:
    """The norm of that name, in any letter case, or the one in that TOML file."""
    if isinstance(name, Norm):
        return name
    if Path(name).suffix.lower() != ".toml":
        return _named(name)
    if len(text := read_text(name)) > MAX_SIZE:
        raise InputError(f"{name} has over {MAX_SIZE:,} characters. A norm is a few lines of TOML.")
    try:
        return replace(_written(tomllib.loads(text)), name=str(name))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: {error}. Write lines such as `line_length = 40`.") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply. A norm is a few lines of TOML.") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _named(name: object) -> Norm:
    if (key := str(name).strip().lower()) not in NORMS:
        raise InputError(
            f"There is no norm {str(name)!r}. Use {', '.join(NORMS)}, or a .toml file."
        )
    return NORMS[key]


def _written(settings: Mapping[str, Any]) -> Norm:
    limits = _by_field(settings)
    base = _named(limits.pop("base", TED.name))
    tables = limits.pop("languages", {})
    norm = _with_limits(base, limits)
    exceptions = [entry for entry in base.languages if entry[1] not in limits]
    if not (isinstance(tables, dict) and all(isinstance(own, dict) for own in tables.values())):
        raise InputError("Give each language's limits under a line such as [languages.en].")
    for code, table in tables.items():
        own = _with_limits(norm, _by_field(table))
        exceptions += [(base_language(code), key, getattr(own, key)) for key in _by_field(table)]
    return replace(norm, languages=tuple(exceptions))


def _by_field(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A `name` is only a title, since a norm goes by its file."""
    fields = {key.lower().replace("-", "_"): value for key, value in settings.items()}
    return {key: value for key, value in fields.items() if key != "name" and value != {}}


def _with_limits(norm: Norm, limits: dict[str, Any]) -> Norm:
    if "languages" in limits:
        raise InputError("A language's limits cannot hold further languages.")
    # The shortest duration goes last, so that no step on the way has it above the longest.
    shortest = {"min_seconds": limits.get("min_seconds", norm.min_seconds)}
    others = {key: value for key, value in limits.items() if key not in shortest}
    return changed(replace(norm, min_seconds=0), others | shortest)
