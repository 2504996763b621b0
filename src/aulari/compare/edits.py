"""The fewest edits that turn a system's sentences into their closest references."""

from itertools import chain
from typing import NamedTuple, cast

import numpy as np
from rapidfuzz.distance import Editops, Levenshtein

from aulari.compare.wording import NO_WORD, Wording, lines_at
from aulari.runtime.arrays import Int32Array, Int64Array, starts_of
from aulari.text.rows import Sentences

WINDOW = 8192
"""Longer segments are aligned this many words at a time, which keeps the time linear."""

Operation = tuple[str, int, int]
"""`replace`, `insert` or `delete`, with its place in the hypothesis and in the reference."""


class Edits(NamedTuple):
    """Those of sentence i are the items from `starts[i]` to `starts[i + 1]` of the last four."""

    hypotheses: Sentences
    references: Sentences
    """The closest for each sentence; of equally close ones, the first."""
    closest: Int64Array
    starts: Int64Array
    at: Int64Array
    """In `hypotheses.words`: the word or, if it is missing, the one that would follow it."""
    reference_at: Int64Array
    wrong: Int32Array
    """NO_WORD if a word is missing."""
    right: Int32Array
    """NO_WORD if a word is extra."""

    @property
    def errors(self) -> Int64Array:
        """One number for each pair of a wrong and a right word."""
        return self.wrong.astype(np.int64) << 32 | self.right


def find_edits(wording: Wording, system: int, rows: Int64Array) -> Edits:
    campaign = wording.campaign
    hypotheses = wording.read(lines_at(campaign.systems[system], rows))
    words = hypotheses.rows()
    choices = [
        list(map(operations, words, wording.references.take(rows + n * campaign.size).rows()))
        for n in range(len(campaign.references))
    ]
    costs = np.array([list(map(len, choice)) for choice in choices])
    closest, counts = costs.argmin(axis=0), costs.min(axis=0)
    references = wording.references.take(rows + closest * campaign.size)

    chosen = list(chain.from_iterable(choices[n][i] for i, n in enumerate(closest.tolist())))
    kinds = np.array([kind for kind, _, _ in chosen], object)
    at = np.repeat(hypotheses.starts[:-1], counts)
    at += np.array([place for _, place, _ in chosen], np.int64)
    reference_at = np.repeat(references.starts[:-1], counts)
    reference_at += np.array([place for _, _, place in chosen], np.int64)
    wrong, right = np.full((2, len(chosen)), NO_WORD, np.int32)
    is_written, is_wanted = kinds != "insert", kinds != "delete"
    wrong[is_written] = hypotheses.words[at[is_written]]
    right[is_wanted] = references.words[reference_at[is_wanted]]
    return Edits(hypotheses, references, closest, starts_of(counts), at, reference_at, wrong, right)


def operations(hypothesis: list[int], reference: list[int]) -> list[Operation]:
    """Levenshtein's. Of each window only the first half is kept: its end is cut at random."""
    if len(hypothesis) <= WINDOW and len(reference) <= WINDOW:
        return _listed(Levenshtein.editops(hypothesis, reference))
    found: list[Operation] = []
    i = j = 0
    while i < len(hypothesis) or j < len(reference):
        path = Levenshtein.editops(hypothesis[i : i + WINDOW], reference[j : j + WINDOW])
        ends = [(run.src_end, run.dest_end) for run in path.as_opcodes()]
        di, dj = next((end for end in ends if max(end) >= WINDOW // 2), ends[-1])
        found += [(kind, i + a, j + b) for kind, a, b in _listed(path) if a + b < di + dj]
        i, j = i + di, j + dj
    return found


def _listed(path: Editops) -> list[Operation]:
    return cast(list[Operation], path.as_list())
