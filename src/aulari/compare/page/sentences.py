"""The sentences that the page holds, with their scores and edits, as data for its script."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from aulari.compare.comparison import Comparison
from aulari.compare.errors import Analysis
from aulari.compare.wording import NO_WORD, Wording, lines_at
from aulari.evaluate import METRICS
from aulari.runtime.arrays import Int64Array, starts_of
from aulari.text.rows import Sentences

MAX_SENTENCES = 10_000
MAX_WORDS = 1_500_000
"""Of all the texts together, which makes a page of about 20 MB."""
MAX_CHARACTERS = 10_000
"""Of one text of one segment."""

_WORDS_OF_A_CUT_SEGMENT = MAX_CHARACTERS // 4
_WORDS_FOR_THE_SCORES = 4


def choose(wording: Wording) -> Int64Array:
    """All the sentences or, if they are too many, some at even steps from first to last."""
    campaign = wording.campaign
    texts = len(campaign.systems) + len(campaign.references) + (campaign.source is not None)
    words = np.minimum(wording.lengths, _WORDS_OF_A_CUT_SEGMENT).mean() + _WORDS_FOR_THE_SCORES
    count = min(campaign.size, MAX_SENTENCES, max(int(MAX_WORDS / (texts * words)), 1))
    return np.arange(count) * (campaign.size - 1) // max(count - 1, 1)


def view(
    comparison: Comparison, wording: Wording, rows: Int64Array, analyses: list[Analysis]
) -> dict[str, Any]:
    """Texts and lists that have an item for each of `rows`. Systems come best first."""
    campaign, ranking = wording.campaign, comparison.ranking
    spellings = np.array(wording.spellings(), object)
    references = [_text(reference, rows) for reference in campaign.references]
    words = [wording.references.take(rows + n * campaign.size) for n in range(len(references))]
    reference_spans = _Spans(wording, spellings, references, words)

    systems = []
    for system in ranking.order:
        text, analysis = _text(campaign.systems[system], rows), analyses[system]
        spans = _Spans(wording, spellings, [text], [analysis.sample.hypotheses])
        systems.append(
            text
            | {
                "name": ranking.labels[system],
                "closest": analysis.sample.closest.tolist(),
                "edits": _marks(analysis, spans, reference_spans),
            }
        )
    firsts = np.array([span.start for span in campaign.articles.values()] or [0])
    article = np.searchsorted(firsts, rows, side="right") - 1
    source = None if campaign.source is None else _text(campaign.source, rows)
    return {
        "articles": list(campaign.articles),
        "article": article.tolist(),
        "line": (rows - firsts[article] + 1).tolist(),
        "source": source,
        "references": references,
        "systems": systems,
        "measures": [_measure(comparison, name, rows) for name in ranking.scores],
        "anyCut": any(text["cut"] for text in [*references, *systems, source] if text),
    }


def _text(text: Sequence[str], rows: Int64Array) -> dict[str, Any]:
    lines = lines_at(text, rows)
    return {
        "lines": [line[:MAX_CHARACTERS] for line in lines],
        "cut": [row for row, line in enumerate(lines) if len(line) > MAX_CHARACTERS],
    }


def _measure(comparison: Comparison, name: str, rows: Int64Array) -> dict[str, Any]:
    metric = METRICS[name]
    counts = comparison.evaluation.counts(name)[:, rows]
    scores = metric.of_sentences(counts)[comparison.ranking.order]
    return {
        "title": metric.title,
        "lowerIsBetter": metric.lower_is_better,
        "scores": scores.round(1).tolist(),
    }


class _Spans:
    """The start and the end, in characters, of each word of some texts, laid end to end."""

    def __init__(
        self,
        wording: Wording,
        spellings: Any,
        texts: list[dict[str, Any]],
        words: list[Sentences],
    ) -> None:
        spans = (
            wording.spans(line, spellings[ids.words[start:end]].tolist())
            for text, ids in zip(texts, words, strict=True)
            for line, (start, end) in zip(text["lines"], pairwise(ids.starts.tolist()), strict=True)
        )
        # One span more, so that there is a word before the first and after the last.
        self.of_word = np.fromiter(chain(chain.from_iterable(spans), [0, 0]), np.int64)
        self.of_word = self.of_word.reshape(-1, 2)
        self.firsts = starts_of(np.concatenate([ids.lengths for ids in words]))


def _marks(analysis: Analysis, written: _Spans, wanted: _Spans) -> list[list[int]]:
    """For each sentence, five numbers for each edit: its span in the system's text and in the
    reference (empty where there is no word), and its place among the frequent errors, or -1."""
    edits = analysis.sample
    size = edits.hypotheses.size
    row = np.repeat(np.arange(size), np.diff(edits.starts))

    is_missing = edits.wrong == NO_WORD
    gap = np.where(edits.at > written.firsts[row], written.of_word[edits.at - 1, 1], 0)
    here = np.where(is_missing[:, None], gap[:, None], written.of_word[edits.at])
    place = edits.reference_at - edits.references.starts[row]
    there = wanted.of_word[wanted.firsts[edits.closest[row] * size + row] + place]
    # The words past the end of a cut segment have empty spans, and their edits are not shown.
    is_shown = (is_missing | (here[:, 0] < here[:, 1])) & (here[:, 0] < MAX_CHARACTERS)
    is_shown &= (edits.right == NO_WORD) | (there[:, 0] < there[:, 1])
    there[edits.right == NO_WORD] = 0

    errors, listed = edits.errors, np.full(len(row), -1)
    for number, error in enumerate(analysis.frequent):
        listed[errors == error.number] = number
    marks = np.column_stack([here, there, listed])[is_shown]
    flat, starts = marks.ravel().tolist(), starts_of(np.bincount(row[is_shown], minlength=size))
    return [flat[start:end] for start, end in pairwise((marks.shape[1] * starts).tolist())]
