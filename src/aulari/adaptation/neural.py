"""Fine-tuning a model that Aulari trained."""

from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load

from aulari.adaptation.fine_tuning import FineTuning
from aulari.adaptation.running import (
    Tuned,
    affordable_pieces,
    fine_tune,
    to_learn,
    to_validate,
)
from aulari.corpus.arrays import Bitext
from aulari.corpus.files import ParallelText
from aulari.neural import NeuralModel
from aulari.neural.building import build_network
from aulari.neural.export import shortlisted
from aulari.neural.learning import Specialising
from aulari.neural.model import Member
from aulari.neural.network import Network
from aulari.neural.operations import choose_precision, operations_for
from aulari.neural.own_links import examples_as_attended
from aulari.neural.pieces import Speller, is_byte
from aulari.neural.shapes import MAX_PIECES
from aulari.store.arrays import fingerprint
from aulari.systems.neural import packaged, summary, validation
from aulari.systems.run import Run
from aulari.systems.team import training_team
from aulari.text.tokens import split_on_spaces, tokenize
from aulari.text.vocabulary import END
from aulari.trainer.team import Team

_EPOCHS = 4
_RATE = 0.0015
"""At a width of 192."""
_DROPOUT = 0.1
_VALIDATION_PAIRS = 500
_CLOSING_SECONDS = 3


class _Course(NamedTuple):
    speller: Speller
    corpus: Bitext
    dev: ParallelText


def adapt_network(
    model: NeuralModel, text: ParallelText, dev: ParallelText, settings: FineTuning, run: Run
) -> tuple[NeuralModel, dict[str, Any]]:
    """A new model, and how it was made. The networks of an ensemble share the time."""
    speller, corpus, _ = course = _course(model.speller, text, dev)
    count, networks, runs = len(model.members), [], []
    with training_team(run) as team:
        for n, member in enumerate(model.members):
            own = run.part(1 / (count - n))._replace(
                minutes=run.minutes and run.minutes / count, seed=run.seed * count + n
            )
            network, tuned = _tuned(member, model.speller, course, settings, own, team)
            networks.append((member.shape, network))
            runs.append(tuned)
    with run.stages.timed("exporting"):
        listed = shortlisted(model) if model.compiled else set()
        in_targets = np.array([name in listed for name in speller.names])
        in_targets[END] = in_targets[corpus.target.words] = True
        longest = max(model.longest_source, int(np.quantile(corpus.source.lengths, 0.999)) + 2)
        grown = replace(model, speller=speller, longest_source=longest)
        adapted = packaged(grown, networks, in_targets, [each.history for each in runs])
    told = [summary(each.history) | {"keep": each.settings.keep} for each in runs]
    return adapted, {"fine_tuning": asdict(runs[0].settings), "runs": told}


def _course(old: Speller, text: ParallelText, dev: ParallelText) -> _Course:
    split = split_on_spaces if old.tokenized else tokenize
    pairs = list(zip(map(split, text.source), map(split, text.target), strict=True))
    speller = old.grown(pairs)
    numbers = {name: n for n, name in enumerate(speller.names)}
    cut = [(speller.cut(source), speller.cut(target)) for source, target in pairs]
    return _Course(
        speller,
        to_learn(cut, numbers.__getitem__, MAX_PIECES),
        to_validate(dev, text, _VALIDATION_PAIRS),
    )


def _tuned(
    member: Member, old: Speller, course: _Course, settings: FineTuning, run: Run, team: Team
) -> tuple[Network, Tuned]:
    speller, corpus, dev = course
    precision = choose_precision(settings.learning.precision, team.device)
    settings = replace(settings, learning=replace(settings.learning, precision=precision))
    settings = settings.scheduled(
        len(corpus.target.words),
        affordable_pieces(member.parameters, precision, run, team),
        epochs=_EPOCHS,
        rate=_RATE * (192 / member.shape.width) ** 0.5,
        dropout=_DROPOUT,
    )
    operations = operations_for(team.device, precision)
    network = build_network(member.shape, len(speller.names), operations, settings.learning.dropout)
    network.load_state_dict(_weights(member, old, speller))
    network.to(team.device).eval()
    validate = validation(network, speller, dev, run.threads)
    task = Specialising(network, examples_as_attended(corpus, network), settings.learning, validate)
    known = set(old.names)
    new = [n for n, name in enumerate(speller.names) if is_byte(name) or name not in known]
    return network, fine_tune(
        task,
        settings,
        run,
        team,
        inputs=fingerprint(member.weights.seal, corpus, dev),
        closing=_CLOSING_SECONDS,
        new_rows={"embedding": new},
    )


def _weights(member: Member, old: Speller, speller: Speller) -> dict[str, torch.Tensor]:
    """A new word starts as the mean of the others."""
    weights = load(member.weights.read())
    rows = dict(zip(old.names, weights["embedding"], strict=True))
    mean = weights["embedding"].mean(0)
    return weights | {"embedding": torch.stack([rows.get(name, mean) for name in speller.names])}
