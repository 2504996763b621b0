"""Word alignment of a corpus, from ids to symmetrised links."""

from dataclasses import dataclass

from aulari.align.agreement import AlignerTraining, agreed_posteriors, cut_by_cells
from aulari.align.lexicon import NO_COUNTS, WordCounts
from aulari.align.links import Links, join_links
from aulari.align.symmetrize import Symmetrization, symmetrize
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime import progress
from aulari.runtime.settings import bounded

MAX_TOKENS = 1000
"""The longest sentence that can be aligned."""


@dataclass(frozen=True)
class Alignment(AlignerTraining):
    symmetrization: Symmetrization = "grow-diag-final-and"
    threshold: float = bounded(0.3, 0, 1)
    """The least geometric mean of the two directions' posteriors that makes a link."""
    shard_cells: int = bounded(200_000_000, 1000, 1_000_000_000)
    """A larger corpus is aligned in independent shards, which bounds the memory."""


def align(
    corpus: Bitext,
    vocabularies: Vocabularies,
    settings: Alignment,
    threads: int,
    known: WordCounts = NO_COUNTS,
) -> Links:
    """What is `known` from other text lets a small corpus be aligned well."""
    with progress.task("Aligning words", corpus.size) as advance:
        parts = [
            symmetrize(text, posteriors, settings.symmetrization, settings.threshold**2)
            for shard in cut_by_cells(corpus, settings.shard_cells)
            for text, posteriors in agreed_posteriors(
                corpus.part(shard), vocabularies, settings, threads, advance, known
            )
        ]
    return join_links(parts)
