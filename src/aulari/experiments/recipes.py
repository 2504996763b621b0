"""Each system's recipe, from settings that are its own or common to all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple

from aulari.corpus.treebanks import parse_conllu
from aulari.neural.shapes import MULTIPLE
from aulari.runtime.errors import InputError
from aulari.runtime.settings import AUTO, changed, flatten
from aulari.store.arrays import fingerprint
from aulari.systems import sizing
from aulari.systems.recipe import NeuralRecipe, Recipe, read_recipe
from aulari.text.files import read_lines


class Change(NamedTuple):
    key: str
    value: Any
    folder: Path
    """What a file's name is relative to."""
    system: str | None = None
    """By default, every system that has the setting."""


def recipes_of(bases: Mapping[str, str], changes: Sequence[Change]) -> dict[str, Recipe]:
    """Later changes go over earlier ones."""
    recipes, name = {}, ""
    try:
        for name, base in bases.items():
            recipes[name] = read_recipe(base, {})
        keys = {name: dict(flatten(asdict(recipe))) for name, recipe in recipes.items()}
        for key, value, folder, system in changes:
            having = [system] if system else [name for name in keys if key in keys[name]]
            # A setting that no system has is put to the first, which refuses it.
            for name in having or keys:
                recipes[name] = changed(recipes[name], {key: value}, folder=folder)
        for name in recipes:
            _check_network(recipes[name])
    except InputError as error:
        raise InputError(f"system {name}: {error}") from error
    return recipes


def _check_network(recipe: Recipe) -> None:
    """Sizes that do not fit together would otherwise be noticed only when its turn comes."""
    if isinstance(recipe, NeuralRecipe) and recipe.network.width != AUTO:
        machine = sizing.Machine(is_gpu=False, precision="float32", threads=1, processes=1)
        sizes: dict[str, Any] = {"pieces": 1, "vocabulary": MULTIPLE, "seconds": None}
        sizing.plan(recipe.network, recipe.learning, machine=machine, **sizes)


class Identities:
    """Fingerprints of recipes, in which a file such as a treebank counts by its contents."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}

    def of(self, recipe: Recipe) -> str:
        return fingerprint(type(recipe).__name__, list(self._leaves(recipe)))

    def _leaves(self, settings: Any) -> Iterator[tuple[str, object]]:
        for field in fields(settings):
            value = getattr(settings, field.name)
            if is_dataclass(value):
                yield field.name, (type(value).__name__, list(self._leaves(value)))
            elif value and field.metadata.get("is_file"):
                if value not in self._files:
                    self._files[value] = fingerprint(_checked_lines(value, field.name))
                yield field.name, self._files[value]
            else:
                yield field.name, value


def _checked_lines(path: str, setting: str) -> list[str]:
    lines = read_lines(path)
    if setting.endswith("treebank") and not parse_conllu(path, lines):
        raise InputError(f"{path} holds no sentences. A treebank is a CoNLL-U file.")
    return lines
