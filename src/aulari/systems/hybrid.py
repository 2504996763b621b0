"""The pipeline of a hybrid: a phrase-based model, networks for both directions, and weights."""

from dataclasses import asdict
from typing import Any

from aulari.corpus.files import ParallelText
from aulari.hybrid import HybridModel
from aulari.phrase import PhraseModel
from aulari.runtime import progress
from aulari.systems.data import TrainingText
from aulari.systems.joining import join
from aulari.systems.phrase import train_phrase_model
from aulari.systems.recipe import HybridRecipe
from aulari.systems.run import Run

FOR_PHRASES = 0.3
"""The most of the time that tuning a phrase-based model may reach into."""
_FOR_NETWORKS = 0.9
"""Of what is left then."""
_FOR_WEIGHTS = 0.6
"""Of the rest. Scoring and calibrating follow."""
_MORE_FORMS = 1.4
_SAMPLE = 20_000


def train_hybrid_model(
    text: TrainingText, recipe: HybridRecipe, run: Run, *, tokenized: bool
) -> tuple[HybridModel, dict[str, Any]]:
    recipe.check()
    in_morphs = has_many_forms(text.train) if recipe.base == "auto" else recipe.base == "morph"
    progress.remark(f"The phrase-based part translates into {'morphs' if in_morphs else 'words'}")
    phrase, told = train_phrase_model(
        text,
        recipe.morph if in_morphs else recipe.phrase,
        run.part(FOR_PHRASES),
        tokenized=tokenized,
    )
    model, more = with_networks(phrase, text, recipe, run)
    return model, told | more


def with_networks(
    phrase: PhraseModel, text: TrainingText, recipe: HybridRecipe, run: Run
) -> tuple[HybridModel, dict[str, Any]]:
    """Empties `text.train`."""
    with run.stages.timed("starting"):
        from aulari.systems.both_ways import train_neural_system

    forward, backward, told = train_neural_system(
        text, recipe.neural, run.part(_FOR_NETWORKS), tokenized=not phrase.casing, both_ways=True
    )
    assert backward
    told["recipe"] = asdict(recipe) | {"neural": told["recipe"]}
    parts = phrase, forward, backward
    return join(parts, recipe.search, text.dev, recipe.joining, run.part(_FOR_WEIGHTS)), told


def has_many_forms(text: ParallelText) -> bool:
    """Whether the target has far more distinct words than the source, as Basque beside Spanish."""
    source, target = (len(set(" ".join(side).lower().split())) for side in text.spaced(_SAMPLE))
    return target > _MORE_FORMS * source
