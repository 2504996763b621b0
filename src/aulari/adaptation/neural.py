"""Fine-tuning a model that Aulari trained."""

import math
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import torch
from safetensors.torch import load

from aulari.adaptation.fine_tuning import FineTuning
from aulari.align import Alignment
from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.evaluate import score
from aulari.neural import NeuralEngine, NeuralModel
from aulari.neural.building import build_network
from aulari.neural.examples import make_examples
from aulari.neural.export import shortlisted
from aulari.neural.learning import Translating
from aulari.neural.model import Member
from aulari.neural.network import Network
from aulari.neural.operations import choose_precision, operations_for
from aulari.neural.own_links import examples_as_attended
from aulari.neural.pieces import Speller
from aulari.neural.shapes import MAX_PIECES
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.systems.neural import packaged, summary, validation
from aulari.systems.run import Run
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import number
from aulari.trainer.loop import Trainer
from aulari.trainer.process import torch_threads
from aulari.trainer.settings import Learning
from aulari.trainer.team import join_team


def adapt_network(
    model: NeuralModel, text: ParallelText, dev: ParallelText, settings: FineTuning, run: Run
) -> tuple[NeuralModel, dict[str, Any]]:
    """A new model, and how it was made."""
    split = split_on_spaces if model.speller.tokenized else tokenize
    speller = model.speller.grown(zip(*(map(split, side) for side in text), strict=True))
    corpus = _cut(text, speller)
    networks, histories = [], []
    with (
        torch_threads(run.threads),
        join_team(run.device) as team,
        torch.random.fork_rng(devices=[]),
    ):
        precision = choose_precision(settings.learning.precision, team.device)
        for n, member in enumerate(model.members):
            rate = 0.002 * (192 / member.shape.width) ** 0.5
            learning = settings.schedule(len(corpus.target.words), epochs=5, rate=rate, dropout=0.2)
            learning = replace(learning, precision=precision)
            network = _opened(member, speller, learning, team.device)
            start = [weight.detach().clone() for weight in network.parameters()]
            examples = examples_as_attended(corpus, network)
            task = Translating(
                network, examples, learning, validation(network, speller, dev, run.threads)
            )
            left = run.deadline - time.monotonic()
            seconds = max(left - 5, left / 2, 1) / (len(model.members) - n)
            inputs = member.weights.seal, text, dev, settings, run.seed, run.minutes, n
            with run.stages.timed("training"):
                histories.append(
                    Trainer(task, learning, team, [run.seed, n]).run(
                        run.stages.place("checkpoint", inputs),
                        seconds if math.isfinite(left) else None,
                        is_trained=True,
                    )
                )
            for weight, old in zip(network.parameters(), start, strict=True):
                weight.data.lerp_(old, settings.keep)
            networks.append((member.shape, network))
    listed = shortlisted(model) if model.compiled else set()
    in_targets = examples.in_targets(len(speller.names)) | [n in listed for n in speller.names]
    longest = max(model.longest_source, int(np.quantile(examples.source.lengths, 0.999)) + 1)
    grown = replace(model, speller=speller, longest_source=longest)
    told = {"fine_tuning": asdict(replace(settings, learning=learning))}
    return packaged(grown, networks, in_targets, histories), told | {
        "runs": list(map(summary, histories))
    }


def _cut(text: ParallelText, speller: Speller) -> Bitext:
    split = split_on_spaces if speller.tokenized else tokenize
    ids = {name: n for n, name in enumerate(speller.names)}.__getitem__
    source, target = (number([speller.cut(split(line)) for line in side], ids) for side in text)
    rows = np.flatnonzero(np.maximum(source.lengths, target.lengths) < MAX_PIECES)
    if not len(rows):
        raise InputError(f"Every pair has over {MAX_PIECES} pieces. Put one sentence on each line.")
    return Bitext(source.take(rows), target.take(rows))


def _opened(member: Member, speller: Speller, learning: Learning, device: torch.device) -> Network:
    operations = operations_for(device, learning.precision)
    network = build_network(member.shape, len(speller.names), operations, learning.dropout)
    weights = load(member.weights.read())
    old = weights["embedding"]
    weights["embedding"] = torch.cat([old, old.mean(0).expand(len(speller.names) - len(old), -1)])
    network.load_state_dict(weights)
    return network.to(device).eval()
