"""The pipeline of a neural system, with its backward network and back-translation if needed."""

import random
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.neural import NeuralEngine, NeuralModel
from aulari.neural.decoding import Beam
from aulari.neural.shapes import MAX_PIECES
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.store.stages import Cost
from aulari.systems import sizing
from aulari.systems.data import TrainingText
from aulari.systems.neural import Trained, machine_of, planned, summary, train_networks
from aulari.systems.neural_corpus import Prepared, prepare
from aulari.systems.recipe import NeuralRecipe
from aulari.systems.run import Run
from aulari.systems.team import training_team
from aulari.text.rows import concatenate
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import number
from aulari.trainer.team import Team
from aulari.translate.attempts import translate_pieces

_FOR_TRANSLATING_BACK = 0.1
"""The most of `--minutes`."""
_LINES_AT_ONCE = 5000


class NeuralSystem(NamedTuple):
    forward: NeuralModel
    backward: NeuralModel | None
    told: dict[str, Any]


def train_neural_system(
    text: TrainingText, recipe: NeuralRecipe, run: Run, *, tokenized: bool, both_ways: bool
) -> NeuralSystem:
    """Empties `text.train`: from there on, the corpus is only mapped from the disk.

    The forward network starts from the backward one, which knows both languages' pieces already.
    """
    corpus = prepare(text.train, recipe, run, tokenized=tokenized)
    told: dict[str, Any] = {"fingerprint": corpus.fingerprint}
    for lines in text.train:
        lines.clear()
    with training_team(run) as team:
        if team.leaders(corpus.fingerprint) != corpus.fingerprint:
            raise InputError(
                f"Process {team.rank} has another corpus than process 0. Give all the same."
            )
        backward = None
        if both_ways or text.mono:
            whole = planned(corpus, recipe, run, team)
            recipe = replace(recipe, network=whole.network)
            backward = _backward(corpus, text.dev, recipe, whole.learning.epochs, run, team)
            told["backward"] = summary(backward.histories[0])
            if text.mono:
                pairs = _translated_back(text.mono, corpus, backward, run, team)
                told["translated_back"] = pairs.source.size
                corpus = corpus.with_more(pairs, recipe.alignment, run)
            run = run.rest(recipe.backward.share)
        start = backward and backward.networks[0]
        forward = train_networks(corpus, text.dev, recipe, run, team, start)

    histories = forward.histories + (backward.histories if backward else [])
    spent = [(each.seconds, each.learning_cpu_seconds) for each in histories]
    run.stages.took_at_least("training", Cost(*map(sum, zip(*spent, strict=True))))
    told |= {"recipe": asdict(forward.recipe), "runs": list(map(summary, forward.histories))}
    return NeuralSystem(forward.model, backward and backward.model, told)


def _backward(
    corpus: Prepared, dev: ParallelText, recipe: NeuralRecipe, epochs: float, run: Run, team: Team
) -> Trained:
    progress.remark("Training the other direction first")
    share = recipe.backward.share
    learning = replace(recipe.learning, epochs=max(epochs * share / (1 - share), 0.001))
    return train_networks(
        corpus.backwards(recipe.alignment, run),
        dev.backwards(),
        replace(recipe, seeds=1, learning=learning),
        run.part(share),
        team,
    )


def _translated_back(
    mono: list[str], corpus: Prepared, backward: Trained, run: Run, team: Team
) -> Bitext:
    """Pairs whose targets are lines of `mono`, and whose sources the `backward` network wrote."""
    speller, recipe = corpus.speller, backward.recipe
    most = recipe.backward.mono * corpus.examples.source.size
    if run.minutes:
        speed = machine_of(recipe, run, team).products_a_second / team.size
        pieces = len(corpus.examples.target.words) / corpus.examples.target.size
        products = 3 * pieces * sizing.weights(recipe.network, len(speller.names))
        most = min(most, _FOR_TRANSLATING_BACK * 60 * run.minutes * speed / products)
    lines = list(dict.fromkeys(mono))
    if len(lines) > most:
        lines = random.Random(run.seed).sample(lines, max(int(most), 1))
        progress.remark(f"Translating back {len(lines):,} of the {len(mono):,} monolingual lines")
    engine = NeuralEngine(replace(backward.model, search=Beam(beam=1)), run.device)
    split = split_on_spaces if speller.tokenized else tokenize
    ids = {name: n for n, name in enumerate(speller.names)}.__getitem__

    def pairs_of(part: list[str]) -> list[list[list[str]]]:
        targets = [tokens for tokens in map(split, part) if tokens and engine.fits(tokens)]
        found = translate_pieces(
            engine, targets, [False] * len(targets), 1, run.threads, insists=False
        )
        pairs = (
            [speller.cut(best[0].tokens), speller.cut(target)]
            for best, target in zip(found, targets, strict=True)
            if best
        )
        return [pair for pair in pairs if 0 < len(pair[0]) < MAX_PIECES]

    def translate() -> Bitext:
        parts = []
        with progress.task("Translating back", len(lines)) as advance:
            for first in range(0, len(lines), _LINES_AT_ONCE):
                part = lines[first : first + _LINES_AT_ONCE]
                pairs = team.leaders(pairs_of(part) if team.rank == 0 else [])
                parts.append([number([pair[side] for pair in pairs], ids) for side in (0, 1)])
                advance(len(part))
        return Bitext(*map(concatenate, zip(*parts, strict=True)))

    # Processes must all take part, or none, so several of them keep no result.
    inputs = fingerprint(lines, backward.model.members[0].weights.seal)
    return (
        translate()
        if team.size > 1
        else run.stages.run("back-translation", Bitext, inputs, translate)
    )
