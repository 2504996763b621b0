"""`--system best`: the systems that the time allows, from the quickest, and the best of them."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from aulari.hybrid import HybridEngine
from aulari.neural import NeuralEngine
from aulari.phrase import PhraseEngine, PhraseModel
from aulari.runtime import progress
from aulari.systems.data import TrainingText
from aulari.systems.hybrid import FOR_PHRASES, has_many_forms, with_networks
from aulari.systems.phrase import train_phrase_model
from aulari.systems.recipe import BestRecipe
from aulari.systems.run import Run
from aulari.translate.engine import Engine

_LEAST_FOR_NETWORKS = 120
"""Seconds. What a network learns in fewer adds nothing to a phrase-based model."""
_MORPHS_COST = 4
"""Times the training of the system of words."""
_SPARE = 8
"""Where morphs are unlikely to help, they are tried only with so many times their cost left."""


class _Trial(NamedTuple):
    engine: Engine
    told: dict[str, Any]
    scores: dict[str, float]

    @property
    def merit(self) -> float:
        """BLEU alone is a poor judge of a language with long words."""
        return self.scores.get("bleu", 0) + self.scores.get("chrf", 0)


def train_best(
    text: TrainingText,
    recipe: BestRecipe,
    run: Run,
    measure: Callable[[Engine], dict[str, float] | None],
    *,
    tokenized: bool,
) -> tuple[Engine, dict[str, Any]]:
    """Each step builds on those before it, so little time goes to a system that loses."""
    recipe.check()
    trials: dict[str, _Trial] = {}
    skipped: dict[str, str] = {}
    phrases: dict[str, PhraseModel] = {}

    def enter(name: str, engine: Engine, told: dict[str, Any]) -> None:
        with run.stages.timed("scoring"):
            trials[name] = _Trial(engine, told, measure(engine) or {})

    def try_phrases(name: str, part: Run) -> None:
        progress.remark(f"Trying {name}")
        settings = recipe.phrase if name == "phrase" else recipe.morph
        phrases[name], told = train_phrase_model(text, settings, part, tokenized=tokenized)
        enter(name, PhraseEngine(phrases[name]), told)

    def leader() -> str:
        return max(trials, key=lambda name: trials[name].merit)

    is_short = run.deadline - time.monotonic() < 2 * _LEAST_FOR_NETWORKS
    try_phrases(
        "phrase-morph" if recipe.base == "morph" else "phrase",
        run.part(1 if is_short else FOR_PHRASES),
    )
    needed = _MORPHS_COST * run.stages.cost.seconds * (1 if has_many_forms(text.train) else _SPARE)
    if not trials[leader()].scores:
        skipped = dict.fromkeys(["phrase-morph", "hybrid"], "no development set to compare on")
    elif recipe.base == "auto" and run.deadline - time.monotonic() > needed:
        try_phrases("phrase-morph", run.part(0.9))
    elif recipe.base == "auto":
        skipped["phrase-morph"] = "too little time for what it promises"
    if run.deadline - time.monotonic() < _LEAST_FOR_NETWORKS:
        skipped.setdefault("hybrid", "too little time for networks")
    if "hybrid" not in skipped:
        base = leader()
        progress.remark(f"Trying networks, alone and in a hybrid with {base}")
        hybrid, told = with_networks(phrases[base], text, recipe, run)
        enter(hybrid.forward.kind, NeuralEngine(hybrid.forward, run.device), told)
        enter("hybrid", HybridEngine(hybrid, run.device), trials[base].told | told)

    winner = leader()
    tried = [
        {"system": name, **trial.scores, "kept": name == winner} for name, trial in trials.items()
    ]
    tried += [{"system": name, "skipped": reason} for name, reason in skipped.items()]
    return trials[winner].engine, trials[winner].told | {
        "tried": tried,
        "dev": trials[winner].scores or None,
    }
