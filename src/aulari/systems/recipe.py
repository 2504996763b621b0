"""A system is a recipe: one tree of settings, from a name, a TOML file, `--set` or Python."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from aulari.align import Alignment
from aulari.corpus.cleaning import Cleaning
from aulari.grammar.settings import Grammar
from aulari.hybrid.settings import HybridSearch
from aulari.lm import KneserNey
from aulari.lm.lstm_settings import LstmTraining
from aulari.lm.ngrams import MAX_ORDER
from aulari.neural.decoding import Beam
from aulari.neural.pieces import Spelling
from aulari.neural.shapes import LstmShape, Shape, TransformerShape
from aulari.phrase import Search
from aulari.phrase.scoring import Phrases
from aulari.runtime.errors import InputError
from aulari.runtime.settings import bounded, changed
from aulari.tagging.settings import Analysis
from aulari.text.files import read_text
from aulari.trainer.settings import Learning
from aulari.tune import Tuning


@dataclass(frozen=True)
class Recipe:
    """What every system has."""

    cleaning: Cleaning = Cleaning()
    dev_pairs: int = bounded(1500, 0, 1_000_000)
    """How many are held out when no development set is given, but at most a tenth of the corpus."""


@dataclass(frozen=True)
class Segmentation:
    use: Literal["no", "alignment", "translation"] = "no"
    """What the target's words are cut into morphs for."""
    by: Literal["corpus", "lemmas"] = "corpus"
    whole_above: int = bounded(10**12, 0, 10**12)
    """A word that occurs more often than this is not cut."""


@dataclass(frozen=True)
class Factors:
    """The order of a language model over each of these, in the search; 0 for none."""

    tags: int = bounded(0, 0, MAX_ORDER)
    lemmas: int = bounded(0, 0, MAX_ORDER)
    classes: int = bounded(0, 0, MAX_ORDER)


@dataclass(frozen=True)
class Reranking:
    nbest: int = bounded(0, 0, 10_000)
    """How many translations are scored again with a language model of words; 0 for none."""
    order: int = bounded(4, 1, MAX_ORDER)
    links: int = bounded(0, 0, MAX_ORDER)
    """The order of the link model; 0 for none."""
    lstm: LstmTraining = LstmTraining(minutes=0)


@dataclass(frozen=True)
class PhraseRecipe(Recipe):
    alignment: Alignment = Alignment()
    analysis: Analysis = Analysis()
    morphs: Segmentation = Segmentation()
    grammar: Grammar = Grammar()
    chunks: bool = False
    """Whether the table also has the pairs of aligned chunks."""
    phrases: Phrases = Phrases()
    lm: KneserNey = KneserNey()
    factors: Factors = Factors()
    reranking: Reranking = Reranking()
    casing: KneserNey = KneserNey(order=3)
    tuning: Tuning = Tuning()
    search: Search = Search()

    def check(self) -> None:
        """Refuses settings of which one would silently do nothing."""
        if self.chunks and self.grammar.nonterminals:
            raise InputError("A grammar's table has only its own pairs. Leave out chunks.")
        if self.reranking.lstm.minutes and not self.reranking.nbest:
            raise InputError("The LSTM language model reranks. Set reranking.nbest too, as to 200.")


@dataclass(frozen=True)
class Backward:
    """The network of the other direction, for back-translation and for a hybrid's scores."""

    share: float = bounded(0.3, 0.01, 0.9)
    """Of the time, or of the epochs."""
    mono: float = bounded(2.0, 0.01, 1000)
    """The most lines that are translated back, for each pair of the corpus."""


@dataclass(frozen=True)
class NeuralRecipe(Recipe):
    alignment: Alignment = Alignment()
    vocabulary: Spelling = Spelling()
    network: Shape = TransformerShape()
    learning: Learning = Learning()
    seeds: int = bounded(1, 1, 16)
    """So many networks are trained, one after another, and form an ensemble."""
    backward: Backward = Backward()
    search: Beam = Beam(beam=3, length_penalty=1.3)


_PHRASE_MORPH = PhraseRecipe(
    alignment=Alignment(threshold=0.4),
    analysis=Analysis(classes=200),
    morphs=Segmentation(use="translation", whole_above=200),
    phrases=Phrases(length=9),
    lm=KneserNey(order=6),
    factors=Factors(classes=7),
    reranking=Reranking(nbest=50, links=5),
    tuning=Tuning(recall=1),
    search=Search(pops=300, unknown_in_order=True),
)


@dataclass(frozen=True)
class Joining:
    """How a hybrid's weights are tuned."""

    pairs: int = bounded(600, 50, 1_000_000)
    """The most that it takes of the development set."""
    tuning: Tuning = Tuning(rounds=3, recall=1)


@dataclass(frozen=True)
class HybridRecipe(Recipe):
    base: Literal["auto", "phrase", "morph"] = "auto"
    """Which of the next two it builds on."""
    phrase: PhraseRecipe = PhraseRecipe()
    morph: PhraseRecipe = _PHRASE_MORPH
    neural: NeuralRecipe = NeuralRecipe()
    joining: Joining = Joining()
    search: HybridSearch = HybridSearch()

    def check(self) -> None:
        """Refuses settings of which one would silently do nothing."""
        for name, part in vars(self).items():
            if isinstance(part, Recipe) and Recipe(part.cleaning, part.dev_pairs) != Recipe():
                raise InputError(
                    f"All parts share one corpus. Set cleaning and dev_pairs without {name}."
                )


@dataclass(frozen=True)
class BestRecipe(HybridRecipe):
    """A hybrid, or one of its parts if that is better or if time is short."""


SYSTEMS: dict[str, Recipe] = {
    "phrase": PhraseRecipe(),
    "phrase-morph": _PHRASE_MORPH,
    "lstm": NeuralRecipe(network=LstmShape()),
    "transformer": NeuralRecipe(network=TransformerShape()),
    "hybrid": HybridRecipe(),
    "best": BestRecipe(),
}


def read_recipe(system: str | Path, changes: Mapping[str, Any]) -> Recipe:
    """A TOML file holds changes to the system that its key `system` names, by default `phrase`."""
    if Path(system).suffix.lower() != ".toml":
        return changed(_named(str(system)), changes)
    text = read_text(system)
    try:
        written = tomllib.loads(text)
        recipe = changed(
            _named(str(written.pop("system", "phrase"))), written, folder=Path(system).parent
        )
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{system}: {error}") from error
    return changed(recipe, changes)


def _named(name: str) -> Recipe:
    if name.lower() not in SYSTEMS:
        raise InputError(f"There is no system {name!r}. Use {', '.join(SYSTEMS)}, or a .toml file.")
    return SYSTEMS[name.lower()]
