"""A table of an experiment's file, whose keys and values are checked as they are read."""

import math
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from aulari.runtime.errors import InputError

Value = TypeVar("Value")

_ALIASES = {"source": "from", "target": "to", "tests": "test", "metrics": "measures"}
_ALIASES |= {"tokenised": "tokenized"}
_NOUNS = {str: "text in quotation marks", bool: "true or false", dict: "a table"}


class Fields:
    def __init__(self, table: Mapping[str, Any], known: Sequence[str]) -> None:
        self._table: dict[str, Any] = {}
        for written, value in table.items():
            key = plain_key(written)
            key = _ALIASES.get(key, key)
            if key not in known:
                raise InputError(
                    f"There is no key {written!r} here. {suggestion(key, known)} A setting goes "
                    "under settings, and the file's own keys go above its first table."
                )
            if key in self._table:
                raise InputError(f"{key} is given twice, once as {written}. Leave one out.")
            self._table[key] = value

    def __getitem__(self, key: str) -> Any:
        return self._table.get(key)

    def one(self, key: str, kind: type[Value]) -> Value | None:
        value = self[key]
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{key} must be {_NOUNS[kind]}, not {value!r}.")
        return value

    def texts(self, key: str) -> list[str]:
        """One text or a list of them."""
        value = [] if self[key] is None else self[key]
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and each for each in values):
            raise InputError(f"{key} must be {_NOUNS[str]}, or a list of such, not {value!r}.")
        return values

    def minutes(self) -> float | None:
        value = self["minutes"]
        if value is not None and not (type(value) in (int, float) and 0 < value < math.inf):
            raise InputError(f"minutes must be a number above 0, not {value!r}.")
        return None if value is None else float(value)


def plain_key(written: str) -> str:
    return written.lower().replace("-", "_")


def suggestion(wrong: str, known: Iterable[str]) -> str:
    close = get_close_matches(wrong, choices := list(known))
    return f"Did you mean {' or '.join(close)}?" if close else f"Use: {', '.join(choices)}."
