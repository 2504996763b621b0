"""How well an analyser does on tagged sentences that it has not seen."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from aulari.tagging.analyser import Analyser
from aulari.tagging.examples import Token
from aulari.tagging.trees import INSIDE, OUTSIDE, chunk_starts

Examples = Sequence[Sequence[Token]]


class Accuracy(NamedTuple):
    """Percentages, which are NaN where there was nothing to measure."""

    tokens: float
    unseen_tokens: float
    """These two are counts."""
    tags: float
    unseen_tags: float
    tags_with_case: float
    lemmas: float
    unseen_lemmas: float
    chunk_f1: float


def measure(analyser: Analyser, test: Examples, training: Examples) -> Accuracy:
    """Lemmas and chunks are found from the analyser's own tags."""
    found = [analyser.chunk(analyser.tag([token.form for token in example])) for example in test]
    pairs = list(zip(chain(*test), chain(*found), strict=True))
    seen = {token.form.lower() for token in chain(*training)}
    unseen = [pair for pair in pairs if pair[0].form.lower() not in seen]
    with_trees = [row for row, example in enumerate(test) if example[0].chunk]
    right, given = (_chunks([rows[row] for row in with_trees]) for rows in (test, found))
    return Accuracy(
        len(pairs),
        len(unseen),
        _agreement(pairs, "tag"),
        _agreement(unseen, "tag"),
        _agreement(pairs, "tag", "case"),
        _agreement(pairs, "lemma"),
        _agreement(unseen, "lemma"),
        _percent(2 * len(right & given), len(right) + len(given)),
    )


def _agreement(pairs: list[tuple[Token, Token]], *fields: str) -> float:
    known = [pair for pair in pairs if getattr(pair[0], fields[0])]
    same = sum(all(getattr(a, field) == getattr(b, field) for field in fields) for a, b in known)
    return _percent(same, len(known))


def _percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 2) if whole else float("nan")


def _chunks(examples: Examples) -> set[tuple[int, int, int, str]]:
    """Each chunk's sentence, start, end and kind, as the CoNLL-2000 task counted them."""
    chunks = set()
    for row, example in enumerate(examples):
        labels = [token.chunk for token in example]
        starts = [i for i, is_start in enumerate(chunk_starts(labels)) if is_start]
        for start, end in pairwise([*starts, len(labels)]):
            if labels[start] != OUTSIDE:
                chunks.add((row, start, end, labels[start][len(INSIDE) :]))
    return chunks
