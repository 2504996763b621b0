"""A system is a recipe: one tree of settings, from a name, a TOML file, `--set` or Python."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aulari.align import Alignment
from aulari.corpus.cleaning import Cleaning
from aulari.lm import KneserNey
from aulari.neural.decoding import Beam
from aulari.neural.pieces import Spelling
from aulari.neural.shapes import LstmShape, Shape, TransformerShape
from aulari.phrase import Search
from aulari.phrase.scoring import Phrases
from aulari.runtime.errors import InputError
from aulari.runtime.settings import bounded, changed
from aulari.text.files import read_text
from aulari.trainer.settings import Learning
from aulari.tune import Tuning


@dataclass(frozen=True)
class Recipe:
    """What every system has."""

    cleaning: Cleaning = Cleaning()
    dev_pairs: int = bounded(1500, 0, 1_000_000)
    """How many are held out when no development set is given, but at most a tenth of the corpus."""
    alignment: Alignment = Alignment()


@dataclass(frozen=True)
class PhraseRecipe(Recipe):
    phrases: Phrases = Phrases()
    lm: KneserNey = KneserNey()
    casing: KneserNey = KneserNey(order=3)
    tuning: Tuning = Tuning()
    search: Search = Search()


@dataclass(frozen=True)
class NeuralRecipe(Recipe):
    vocabulary: Spelling = Spelling()
    network: Shape = TransformerShape()
    learning: Learning = Learning()
    seeds: int = bounded(1, 1, 16)
    """So many networks are trained, one after another, and form an ensemble."""
    search: Beam = Beam(beam=3, length_penalty=1.3)


SYSTEMS: dict[str, Recipe] = {
    "phrase": PhraseRecipe(),
    "lstm": NeuralRecipe(network=LstmShape()),
    "transformer": NeuralRecipe(network=TransformerShape()),
}


def read_recipe(system: str | Path, changes: Mapping[str, Any]) -> Recipe:
    """A TOML file holds changes to the system that its key `system` names, by default `phrase`."""
    if Path(system).suffix.lower() != ".toml":
        return changed(_named(str(system)), changes)
    text = read_text(system)
    try:
        written = tomllib.loads(text)
        recipe = changed(_named(str(written.pop("system", "phrase"))), written)
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{system}: {error}") from error
    return changed(recipe, changes)


def _named(name: str) -> Recipe:
    if name.lower() not in SYSTEMS:
        raise InputError(f"There is no system {name!r}. Use {', '.join(SYSTEMS)}, or a .toml file.")
    return SYSTEMS[name.lower()]
