"""`aulari corpus stats`: what there is to know of a corpus before training on it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aulari.corpus.cleaning import EMPTY, ILL_PROPORTIONED, OVERLONG, Cleaning, fault
from aulari.curation.numbered import Numbered, numbered
from aulari.curation.pairs import read_pairs, tidied
from aulari.curation.prose import prose_of, untranslated
from aulari.curation.repeats import first_occurrences, overlap, wording
from aulari.runtime import progress
from aulari.runtime.languages import language_tag

SIDES = "source", "target"


def corpus_statistics(
    corpora: Sequence[str | Path],
    languages: tuple[str, str],
    *,
    tests: Sequence[str | Path] = (),
    tokenized: bool = False,
) -> dict[str, Any]:
    texts = [
        tidied(read_pairs(names, languages, tokenized=tokenized).text, tokenized=tokenized)
        for names in [corpora, *([test] for test in tests)]
    ]
    with progress.task("Counting"):
        corpus, *tested = numbered(texts, tokenized=tokenized)
        settings, size = Cleaning(), corpus.words.size
        faults = Counter(fault(*pair, settings) for pair in zip(*texts[0], strict=True))
        is_filled = np.minimum(*(side.lengths for side in corpus.words)) > 0
        figures: dict[str, Any] = {
            "pairs": size,
            "duplicates": int(np.sum((first_occurrences(texts[0]) != np.arange(size)) & is_filled)),
            "untranslated": int(untranslated(prose_of(corpus)).sum()),
            **{reason: faults[reason] for reason in (EMPTY, OVERLONG, ILL_PROPORTIONED)},
        }
        counts = [
            np.bincount(side.words, minlength=len(corpus.vocabulary))
            for side in corpus.without_signs()
        ]
        for way, side in enumerate(corpus.words):
            figures[SIDES[way]] = {
                "language": language_tag(languages[way]),
                "words": len(side.words),
                "characters": sum(map(len, texts[0][way])),
                "vocabulary": int(np.count_nonzero(counts[way])),
                "seen_once": int(np.sum(counts[way] == 1)),
                "mean_length": len(side.words) / size,
                "median_length": float(np.median(side.lengths)),
                "max_length": int(side.lengths.max()),
            }
        known = wording(texts[0]) if tests else np.zeros((2, 0), np.int64)
        figures["tests"] = [
            {
                "corpus": str(name),
                "pairs": test.words.size,
                "overlap": int(np.sum(overlap(wording(text), known) >= 0)),
                **_unknown_words(test, counts),
            }
            for name, text, test in zip(tests, texts[1:], tested, strict=True)
        ]
    return figures


def _unknown_words(test: Numbered, counts: list[np.ndarray]) -> dict[str, Any]:
    figures = {}
    for name, side, known in zip(SIDES, test.without_signs(), counts, strict=True):
        unknown = int(np.sum(known[side.words] == 0))
        share = 100 * unknown / max(len(side.words), 1)
        figures[name] = {"unknown": unknown, "unknown_percent": share}
    return figures
