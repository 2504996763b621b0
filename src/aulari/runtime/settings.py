"""Settings are trees of frozen dataclasses. This changes them by name, from text or from values."""

import dataclasses
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from aulari.runtime.errors import InputError

Settings = TypeVar("Settings")

AUTO = -1
"""The default of a number that is chosen later, unless it is set. It lies outside the bounds."""

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def bounded(default: float, least: float, most: float) -> Any:
    """A numeric field that may be set from `least` to `most`."""
    return dataclasses.field(default=default, metadata={"bounds": (least, most)})


def file_name() -> Any:
    """A field that names a file, or none while it is empty."""
    return dataclasses.field(default="", metadata={"is_file": True})


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    """The changes in `--set KEY=VALUE` arguments."""
    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}.")
        changes[key.strip()] = value.strip()
    return changes


def flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The leaves of nested mappings, under dotted keys."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def changed(
    settings: Settings, changes: Mapping[str, Any], section: str = "", folder: Path = Path()
) -> Settings:
    """`settings` with `changes`, whose keys are dotted (`search.pops`) or nested.

    Where `settings` is one `section` of a recipe, keys may start with its name. Names of files
    are relative to `folder`.
    """
    known = dict(flatten(dataclasses.asdict(settings)))  # type: ignore[call-overload]
    for written, value in flatten(changes):
        key = written.lower().replace("-", "_").removeprefix(f"{section}.")
        if key not in known:
            close = [name for name in known if name.endswith(f".{key}")]
            close = close or get_close_matches(key, known)
            hint = f"Did you mean {' or '.join(close)}?" if close else f"Use: {', '.join(known)}."
            raise InputError(f"There is no setting {written!r} here. {hint}")
        settings = _replace(settings, key.split("."), value, key, folder)
    return settings


def filled(settings: Settings, chosen: Mapping[str, Any]) -> Settings:
    """`settings` with the `chosen` values in place of those that are `AUTO`."""
    left_open = {key: value for key, value in chosen.items() if getattr(settings, key) == AUTO}
    return dataclasses.replace(settings, **left_open)  # type: ignore[type-var]


def _replace(settings: Any, path: list[str], value: Any, key: str, folder: Path) -> Any:
    name, *rest = path
    if rest:
        value = _replace(getattr(settings, name), rest, value, key, folder)
    else:
        field = next(field for field in dataclasses.fields(settings) if field.name == name)
        kind = get_type_hints(type(settings))[name]
        if kind is not str:
            value = _convert(str(value), kind, field, key)
        elif not isinstance(value, str | Path):
            raise InputError(f"{key} must be text in quotation marks, not {value!r}.")
        elif value and field.metadata.get("is_file"):
            value = str(folder / os.path.expanduser(value))  # noqa: PTH111
    return dataclasses.replace(settings, **{name: value})


def _convert(text: str, kind: Any, field: dataclasses.Field[Any], key: str) -> Any:
    if kind is bool or get_origin(kind) is Literal:
        choices = _TRUTHS if kind is bool else {choice: choice for choice in get_args(kind)}
        if text.lower() not in choices:
            raise InputError(f"{key} must be one of {', '.join(choices)}, not {text!r}.")
        return choices[text.lower()]
    least, most = field.metadata.get("bounds", (1, 1_000_000))
    try:
        number = kind(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        noun = "a whole number" if kind is int else "a number"
        raise InputError(f"{key} must be {noun} from {least} to {most}, not {text!r}.")
    return number
