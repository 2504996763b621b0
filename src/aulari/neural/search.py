"""Beam search over a batch of sources. A source's beam narrows by one as each hypothesis ends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from aulari.neural.network import Decoded, Network, Packed
from aulari.runtime.arrays import Float32Array, Int64Array, spread
from aulari.text.vocabulary import END, START


class Ended(NamedTuple):
    pieces: list[int]
    log_probability: float
    attention: Float32Array | None


class _Step(NamedTuple):
    """How each hypothesis that is alive after a step came about."""

    parents: list[int]
    pieces: list[int]


def beam_search(
    networks: Sequence[Network],
    source: Packed,
    width: int,
    most_steps: Int64Array,
    banned: list[int],
    attention: bool,
) -> list[list[Ended]]:
    """For each source, up to `width` hypotheses, in the order in which they ended."""
    count, layout = len(source.layout), source.layout
    states = [network.start(source) for network in networks]
    widths = np.full(count, width)
    owners, pieces, scores = np.arange(count), np.full(count, START), np.zeros(count)
    steps: list[_Step] = []
    looks: list[Float32Array] = []
    ended: list[list[Ended]] = [[] for _ in owners]
    while len(owners):
        read = layout.tensor(pieces)
        decoded, states = map(
            list,
            zip(*(n.step(read, s) for n, s in zip(networks, states, strict=True)), strict=True),
        )
        if attention and decoded[0].attention is not None:
            looks.append(decoded[0].attention.cpu().numpy())
        choices = mixture(networks, decoded)
        choices[:, banned if steps else [*banned, END]] = -math.inf
        best = choices.topk(min(int(widths.max()), choices.shape[1]), sorted=False)

        totals = (scores[:, None] + best.values.cpu().numpy()).ravel()
        kept = _best_of_each(np.repeat(owners, best.values.shape[1]), totals, widths)
        parents, pieces = kept // best.values.shape[1], best.indices.cpu().numpy().ravel()[kept]
        owners, scores = owners[parents], totals[kept]
        for n in np.flatnonzero(pieces == END).tolist():
            path, table = _trace(steps, looks, int(parents[n]), layout.lengths[owners[n]])
            ended[owners[n]].append(Ended(path, float(scores[n]), table))
            widths[owners[n]] -= 1
        alive = (pieces != END) & (len(steps) + 1 < most_steps[owners])
        owners, pieces, scores, parents = (x[alive] for x in (owners, pieces, scores, parents))
        steps.append(_Step(parents.tolist(), pieces.tolist()))
        states = [state.take(parents) for state in states] if len(parents) else []
    return ended


def mixture(networks: Sequence[Network], decoded: Sequence[Decoded]) -> Tensor:
    """The logarithm of the networks' mean probability of each piece: shape (rows, vocabulary)."""
    logits = [n.logits(each.states) for n, each in zip(networks, decoded, strict=True)]
    if len(logits) == 1:
        return logits[0].log_softmax(1)
    total = logits[0].softmax(1)
    for more in logits[1:]:
        total += more.softmax(1)
    return total.div_(len(logits)).clamp_(min=1e-37).log_()


def _best_of_each(owners: Int64Array, totals: np.ndarray, widths: Int64Array) -> Int64Array:
    order = np.lexsort([-totals, owners])
    sizes = np.bincount(owners)
    ranks = spread(np.zeros_like(sizes), sizes)
    kept: Int64Array = order[(ranks < widths[owners[order]]) & np.isfinite(totals[order])]
    return kept


def _trace(
    steps: list[_Step], looks: list[Float32Array], last: int, columns: int
) -> tuple[list[int], Float32Array | None]:
    """The pieces of the hypothesis that was number `last` at the latest step, and its attention."""
    path, rows = [], [last]
    for step in reversed(steps):
        path.append(step.pieces[rows[-1]])
        rows.append(step.parents[rows[-1]])
    table = [look[row, :columns] for look, row in zip(looks, reversed(rows), strict=False)]
    return path[::-1], np.array(table) if table else None
