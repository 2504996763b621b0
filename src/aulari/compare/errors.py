"""Where a system goes wrong: its most frequent errors, and its rare and common words."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from aulari.compare.breakdown import buckets
from aulari.compare.edits import Edits, find_edits
from aulari.compare.wording import NO_WORD, Wording
from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array, Int64Array
from aulari.runtime.threads import blocks
from aulari.text.files import LINES_IN_A_BATCH
from aulari.text.rows import Sentences

FREQUENCIES = (1, 2, 3, 4, 5, 10, 100, 1000)
"""The fewest times that the words of each bucket are in a reference, as in compare-mt."""
KINDS = ("replaced", "missing", "extra")
LISTED = 12
"""The errors of each kind that are named."""

# In a script without spaces, a whole segment may be one word.
_LONGEST_NAME = 60
# Words of no reference come after the last bucket, and are left out: none can be right.
_UNSEEN = len(FREQUENCIES)


class Error(NamedTuple):
    kind: str
    wrong: str
    """What the system wrote: nothing, for a missing word."""
    right: str
    times: int
    number: int
    """As in `Edits.errors`."""


class Analysis(NamedTuple):
    """Of one system on the whole test set."""

    totals: dict[str, int]
    frequent: list[Error]
    """Kind by kind, the most frequent first."""
    f_measures: Float64Array
    """In percent, for each of FREQUENCIES. NaN where neither side has such a word."""
    sample: Edits
    """The edits of the sentences that were asked for."""


def analyse(wording: Wording, sample: Int64Array) -> Iterator[Analysis]:
    """Each system in turn. `sample` holds one or more sentences, in rising order."""
    campaign = wording.campaign
    others = np.delete(np.arange(campaign.size), sample)
    batches = [others[b.start : b.stop] for b in blocks(len(others), LINES_IN_A_BATCH)]
    bucket_of = _frequency_buckets(wording)
    task = progress.task("Finding the errors", len(campaign.systems) * campaign.size)
    with task as advance:
        for system in range(len(campaign.systems)):
            kept = find_edits(wording, system, sample)
            errors, counts = [], np.zeros((2, len(FREQUENCIES)))
            for edits in chain([kept], (find_edits(wording, system, rows) for rows in batches)):
                errors.append(edits.errors)
                counts += _word_counts(edits, bucket_of)
                advance(edits.hypotheses.size)
            matches, both_sides = counts
            f_measures = 200 * matches / np.where(both_sides > 0, both_sides, np.nan)
            yield Analysis(*_tally(np.concatenate(errors), wording.spellings()), f_measures, kept)


def words_by_frequency(wording: Wording) -> Int64Array:
    """How many running words of all the references are in each of FREQUENCIES."""
    return _per_bucket(_frequency_buckets(wording)[wording.references.words])


def _frequency_buckets(wording: Wording) -> Int64Array:
    """For each word of the references and, in the last place, for all later ones.

    Several references count as their mean, rounded up. In their sum, the even frequencies would be
    those of the words that translators agree on, which are the easy ones.
    """
    times = np.append(np.bincount(wording.references.words), 0)
    frequencies = -(-times // len(wording.campaign.references))
    return np.where(frequencies > 0, buckets(frequencies, FREQUENCIES), _UNSEEN)


def _word_counts(edits: Edits, bucket_of: Int64Array) -> Int64Array:
    """For each bucket, the words that match in any order, and the words of both sides.

    The F-measure 2PR / (P + R) comes to twice the first over the second.
    """
    written, written_times = _uses(edits.hypotheses)
    wanted, wanted_times = _uses(edits.references)
    shared, i, j = np.intersect1d(written, wanted, assume_unique=True, return_indices=True)
    matched = np.repeat(shared & 0xFFFFFFFF, np.minimum(written_times[i], wanted_times[j]))
    every = np.concatenate([edits.hypotheses.words, edits.references.words])
    return np.stack([_per_bucket(bucket_of.take(ids, mode="clip")) for ids in (matched, every)])


def _uses(text: Sentences) -> tuple[Int64Array, Int64Array]:
    """Each pair of a sentence and a word in it, as one number, and how often it is there."""
    owners = np.repeat(np.arange(text.size), text.lengths)
    return np.unique(owners << 32 | text.words, return_counts=True)


def _per_bucket(of_words: Int64Array) -> Int64Array:
    return np.bincount(of_words, minlength=_UNSEEN)[:_UNSEEN]


def _tally(errors: Int64Array, spellings: list[str]) -> tuple[dict[str, int], list[Error]]:
    def named(word: int) -> str:
        spelling = spellings[word]
        return spelling[:_LONGEST_NAME] + ("…" if len(spelling) > _LONGEST_NAME else "")

    numbers, times = np.unique(errors, return_counts=True)
    wrong, right = np.divmod(numbers, 1 << 32)
    is_missing, is_extra = wrong == NO_WORD, right == NO_WORD
    totals, frequent = {}, []
    for kind, is_kind in zip(KINDS, [~is_missing & ~is_extra, is_missing, is_extra], strict=True):
        some = np.flatnonzero(is_kind)
        totals[kind] = int(times[some].sum())
        frequent += [
            Error(kind, named(wrong[e]), named(right[e]), int(times[e]), int(numbers[e]))
            for e in some[np.argsort(-times[some], kind="stable")[:LISTED]]
        ]
    return totals, frequent
