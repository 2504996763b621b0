"""Training the networks of one direction, and making a model of them."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save

from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.neural import NeuralModel
from aulari.neural.building import build_network
from aulari.neural.decoding import Beam
from aulari.neural.eager import EagerRunner
from aulari.neural.export import compile_transformer
from aulari.neural.learning import Translating
from aulari.neural.model import Member
from aulari.neural.network import Network
from aulari.neural.operations import choose_precision, operations_for
from aulari.neural.pieces import Speller
from aulari.neural.shapes import MAX_PIECES, Shape
from aulari.neural.transformer import Transformer
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray
from aulari.store.blobs import Blob
from aulari.systems import sizing
from aulari.systems.neural_corpus import Prepared
from aulari.systems.recipe import NeuralRecipe
from aulari.systems.run import Run
from aulari.text.tokens import detokenize, split_on_spaces, tokenize
from aulari.text.vocabulary import END, RESERVED
from aulari.trainer.checkpoint import History
from aulari.trainer.curve import draw_curve
from aulari.trainer.loop import Trainer
from aulari.trainer.team import Team

VALIDATION_PAIRS = 1500


class Trained(NamedTuple):
    model: NeuralModel
    networks: list[Network]
    recipe: NeuralRecipe
    """With all that was left open filled in."""
    histories: list[History]


def machine_of(recipe: NeuralRecipe, run: Run, team: Team) -> sizing.Machine:
    precision = choose_precision(recipe.learning.precision, team.device)
    return team.leaders(
        sizing.Machine(team.device.type == "cuda", precision, run.threads, team.size)
    )


def planned(corpus: Prepared, recipe: NeuralRecipe, run: Run, team: Team) -> NeuralRecipe:
    machine = machine_of(recipe, run, team)
    shape, learning = sizing.plan(
        recipe.network,
        replace(recipe.learning, precision=machine.precision),
        pieces=len(corpus.examples.target.words),
        vocabulary=len(corpus.speller.names),
        machine=machine,
        seconds=run.minutes and 60 * run.minutes / recipe.seeds,
    )
    return replace(recipe, network=shape, learning=learning)


def train_networks(
    corpus: Prepared,
    dev: ParallelText,
    recipe: NeuralRecipe,
    run: Run,
    team: Team,
    start: Network | None = None,
) -> Trained:
    """Each network begins at random, or with the weights of `start`."""
    machine, recipe = machine_of(recipe, run, team), planned(corpus, recipe, run, team)
    shape, learning, vocabulary = recipe.network, recipe.learning, len(corpus.speller.names)
    progress.remark(f"Training on {team.device.type} in {machine.precision}: {_described(recipe)}")
    # What is left to do: mostly translating the development set twice, with every network.
    products = sum(map(len, dev.source)) / 4 * sizing.weights(shape, vocabulary) * recipe.seeds
    closing = 3 + 20 * products / machine.products_a_second * team.size

    networks, histories = [], []
    for member in range(recipe.seeds):
        torch.manual_seed(run.seed * recipe.seeds + member)
        operations = operations_for(team.device, machine.precision)
        network = build_network(shape, vocabulary, operations, learning.dropout).to(team.device)
        if start:
            network.load_state_dict(start.state_dict())
        validate = validation(network, corpus.speller, dev, run.threads)
        task = Translating(network, corpus.examples, learning, validate)
        left = run.deadline - time.monotonic()
        seconds = max(left - closing, left / 2, 1) / (recipe.seeds - member)
        inputs = corpus.fingerprint, dev, recipe, run.seed, run.minutes, member, team.size
        with run.stages.timed("training"):
            trainer = Trainer(task, learning, team, [run.seed, member])
            checkpoint = run.stages.place("checkpoint", inputs) if team.rank == 0 else None
            histories.append(trainer.run(checkpoint, seconds if math.isfinite(left) else None))
        networks.append(network)

    with run.stages.timed("exporting"):
        longest = int(max(np.quantile(corpus.examples.source.lengths, 0.999), 24)) + 1
        model = packaged(
            NeuralModel(corpus.speller, [], longest, recipe.search, {}),
            [(shape, network) for network in networks],
            corpus.examples.in_targets(vocabulary),
            histories,
        )
    return Trained(model, networks, recipe, histories)


def packaged(
    model: NeuralModel,
    networks: Sequence[tuple[Shape, Network]],
    in_targets: BoolArray,
    histories: Sequence[History],
) -> NeuralModel:
    """`model` with these networks, their shortlist and their learning curve in place of its own."""
    members = [
        Member(shape, sum(map(torch.numel, network.parameters())), saved_weights(network))
        for shape, network in networks
    ]
    compiled = {}
    if len(networks) == 1 and isinstance(only := networks[0][1], Transformer):
        compiled = compile_transformer(only, model.speller.names, in_targets)
    title = f"{members[0].kind}, {members[0].parameters / 1e6:.1f} million weights"
    return replace(
        model,
        members=members,
        compiled={name: Blob(data) for name, data in compiled.items()},
        curve=Blob(draw_curve(list(histories), title, "Greedy BLEU on the development set")),
    )


def validation(
    network: Network, speller: Speller, dev: ParallelText, threads: int
) -> Callable[[], float]:
    """Greedy BLEU on pairs from all over the development set."""
    split, join = (split_on_spaces, " ".join) if speller.tokenized else (tokenize, detokenize)
    step = len(dev.source) // VALIDATION_PAIRS + 1
    cut = (speller.cut(split(line)) for line in dev.source[::step])
    sources = [[*pieces[: MAX_PIECES - 1], RESERVED[END]] for pieces in cut]
    runner = EagerRunner([network], speller, threads)

    def validate() -> float:
        if not sources:
            return 0.0
        found = runner.search(sources, Beam(beam=1), wanted=1, attention=False)
        lines = [join(speller.join(outputs[0].pieces if outputs else [])) for outputs in found]
        return score(
            lines, dev.target[::step], tokenize="none" if speller.tokenized else "13a"
        ).bleu

    return validate


def saved_weights(network: Network) -> Blob:
    return Blob(save({name: each.cpu().clone() for name, each in network.state_dict().items()}))


def _described(recipe: NeuralRecipe) -> str:
    schedule = {key: asdict(recipe.learning)[key] for key in ("batch", "rate", "dropout")}
    return ", ".join(f"{key}={value}" for key, value in (asdict(recipe.network) | schedule).items())


def summary(history: History) -> dict[str, Any]:
    return {
        "ending": history.ending,
        "epochs": history.scores[-1][0],
        "steps": history.steps,
        "seconds": round(history.seconds, 1),
        "pieces": history.pieces,
        "learning_cpu_seconds": round(history.learning_cpu_seconds, 2),
        "validations": [{"epochs": e, "bleu": round(bleu, 2)} for e, bleu in history.scores],
    }
