"""The pipeline that trains a neural model."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save

from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.neural import NeuralModel
from aulari.neural.building import build_network
from aulari.neural.decoding import Beam
from aulari.neural.eager import EagerRunner
from aulari.neural.examples import Examples, make_examples
from aulari.neural.export import compile_transformer
from aulari.neural.learning import Translating
from aulari.neural.model import Member
from aulari.neural.network import Network
from aulari.neural.operations import choose_precision, operations_for
from aulari.neural.pieces import SPELLERS, Speller
from aulari.neural.shapes import MAX_PIECES
from aulari.neural.transformer import Transformer
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.store.blobs import Blob
from aulari.systems import sizing
from aulari.systems.recipe import NeuralRecipe
from aulari.systems.run import Run
from aulari.text.tokens import detokenize, split_on_spaces, tokenize
from aulari.text.vocabulary import END, RESERVED, encode_words, expand, number
from aulari.trainer.checkpoint import History
from aulari.trainer.curve import draw_curve
from aulari.trainer.loop import Trainer
from aulari.trainer.process import torch_threads
from aulari.trainer.team import Team, join_team

VALIDATION_PAIRS = 1500


class Prepared(NamedTuple):
    speller: Speller
    examples: Examples
    fingerprint: str


def prepare(text: ParallelText, recipe: NeuralRecipe, run: Run, *, tokenized: bool) -> Prepared:
    """The vocabulary and the examples. Once they are on disk, the text is no longer needed."""
    with run.stages.timed("tokenising"), progress.task("Tokenising"):
        sides = [encode_words(lines, tokenized=tokenized) for lines in text]
        data = fingerprint(*(part for side in sides for part in side), tokenized)

    def learn_vocabulary() -> np.ndarray:
        counts: Counter[str] = Counter()
        for words, spellings in sides:
            counts.update(dict(zip(spellings, np.bincount(words.words).tolist(), strict=True)))
        size = sizing.vocabulary_size(recipe.vocabulary, counts.total())
        with progress.task("Learning the vocabulary"):
            return np.frombuffer(kind.learn(counts, size, tokenized).to_bytes(), np.uint8)

    def cut_and_align() -> Examples:
        ids = {name: n for n, name in enumerate(speller.names)}.__getitem__
        source, target = (expand(w, number(speller.cut_words(each), ids)) for w, each in sides)
        rows = np.flatnonzero(np.maximum(source.lengths, target.lengths) < MAX_PIECES)
        if not len(rows):
            raise InputError(
                f"Every pair has over {MAX_PIECES} pieces. Put one sentence on each line."
            )
        if len(rows) < source.size:
            progress.remark(f"Dropped {source.size - len(rows):,} more overlong pairs")
        corpus = Bitext(source.take(rows), target.take(rows))
        return make_examples(corpus, speller.names, recipe.alignment, run.threads)

    kind, inputs = SPELLERS[recipe.vocabulary.kind], (data, recipe.vocabulary)
    stored = run.stages.run("vocabulary", np.ndarray, inputs, learn_vocabulary)
    speller = kind(stored.tobytes(), tokenized)
    examples = run.stages.run("alignment", Examples, (inputs, recipe.alignment), cut_and_align)
    return Prepared(speller, examples, data)


def train_neural_model(
    corpus: Prepared, dev: ParallelText, recipe: NeuralRecipe, run: Run
) -> tuple[NeuralModel, dict[str, Any]]:
    """The model, and how it was trained."""
    with (
        torch_threads(run.threads),
        join_team(run.device) as team,
        torch.random.fork_rng(devices=[]),
    ):
        networks, histories, recipe = _train_networks(corpus, dev, recipe, run, team)

    with run.stages.timed("exporting"):
        members = [
            Member(recipe.network, sum(map(torch.numel, each.parameters())), _weights(each))
            for each in networks
        ]
        compiled = {}
        if len(networks) == 1 and isinstance(networks[0], Transformer):
            names = corpus.speller.names
            compiled = compile_transformer(
                networks[0], names, corpus.examples.in_targets(len(names))
            )
        title = f"{members[0].kind}, {members[0].parameters / 1e6:.1f} million weights"
        model = NeuralModel(
            corpus.speller,
            members,
            longest_source=int(max(np.quantile(corpus.examples.source.lengths, 0.999), 24)) + 1,
            search=recipe.search,
            compiled={name: Blob(data) for name, data in compiled.items()},
            curve=Blob(draw_curve(histories, title, "Greedy BLEU on the development set")),
        )
    return model, {"recipe": asdict(recipe), "runs": list(map(_summary, histories))}


def _train_networks(
    corpus: Prepared, dev: ParallelText, recipe: NeuralRecipe, run: Run, team: Team
) -> tuple[list[Network], list[History], NeuralRecipe]:
    if team.leaders(corpus.fingerprint) != corpus.fingerprint:
        raise InputError(
            f"Process {team.rank} has another corpus than process 0. Give all the same."
        )
    precision = team.leaders(choose_precision(recipe.learning.precision, team.device))
    machine = team.leaders(
        sizing.Machine(team.device.type == "cuda", precision, run.threads, team.size)
    )
    vocabulary = len(corpus.speller.names)
    shape, learning = sizing.plan(
        recipe.network,
        replace(recipe.learning, precision=precision),
        pieces=len(corpus.examples.target.words),
        vocabulary=vocabulary,
        machine=machine,
        seconds=run.minutes and 60 * run.minutes / recipe.seeds,
    )
    recipe = replace(recipe, network=shape, learning=learning)
    progress.remark(f"Training on {team.device.type} in {precision}: {_described(recipe)}")
    # What is left to do afterwards: mostly translating the development set, with every network.
    products = sum(map(len, dev.source)) / 4 * sizing.weights(shape, vocabulary) * recipe.seeds
    closing = 3 + 12 * products / machine.products_a_second * team.size

    networks, histories = [], []
    for member in range(recipe.seeds):
        torch.manual_seed(run.seed * recipe.seeds + member)
        operations = operations_for(team.device, precision)
        network = build_network(shape, vocabulary, operations, learning.dropout).to(team.device)
        validate = _validation(network, corpus.speller, dev, run.threads)
        task = Translating(network, corpus.examples, learning, validate)
        left = run.deadline - time.monotonic()
        seconds = max(left - closing, left / 2, 1) / (recipe.seeds - member)
        inputs = corpus.fingerprint, dev, recipe, run.seed, run.minutes, member, team.size
        with run.stages.timed("training"):
            trainer = Trainer(task, learning, team, [run.seed, member])
            checkpoint = run.stages.place("checkpoint", inputs) if team.rank == 0 else None
            histories.append(trainer.run(checkpoint, seconds if math.isfinite(left) else None))
        networks.append(network)
    return networks, histories, recipe


def _validation(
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


def _weights(network: Network) -> Blob:
    return Blob(save({name: each.cpu().clone() for name, each in network.state_dict().items()}))


def _described(recipe: NeuralRecipe) -> str:
    schedule = {key: asdict(recipe.learning)[key] for key in ("batch", "rate", "dropout")}
    return ", ".join(f"{key}={value}" for key, value in (asdict(recipe.network) | schedule).items())


def _summary(history: History) -> dict[str, Any]:
    return {
        "ending": history.ending,
        "epochs": history.scores[-1][0],
        "steps": history.steps,
        "seconds": round(history.seconds, 1),
        "pieces": history.pieces,
        "learning_cpu_seconds": round(history.learning_cpu_seconds, 2),
        "validations": [{"epochs": e, "bleu": round(bleu, 2)} for e, bleu in history.scores],
    }
