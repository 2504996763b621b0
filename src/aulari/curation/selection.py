"""`aulari corpus select`: the pairs that are most like a domain, and how many of them to take."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from aulari.corpus.cleaning import hold_out
from aulari.corpus.files import ParallelText
from aulari.curation.numbered import Numbered, numbered, take
from aulari.curation.outputs import Outputs
from aulari.curation.pairs import Pairs, read_pairs, taken, tidied
from aulari.curation.relevance import perplexity, relevance
from aulari.curation.repeats import overlap, wording
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray, Float64Array, Int64Array
from aulari.runtime.errors import InputError
from aulari.runtime.threads import thread_count

_LEAST_IN_DOMAIN = 10
_MOST_HELD_OUT = 1500
_FEWEST_PAIRS = 20
_HALVINGS = 10


def select_corpus(
    corpora: Sequence[str | Path],
    languages: tuple[str, str],
    output: str | Path,
    *,
    like: Sequence[str | Path] = (),
    dev: str | Path | None = None,
    top: str | None = None,
    scores: str | Path | None = None,
    tokenized: bool = False,
    seed: int = 1,
    threads: int | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Writes the chosen pairs as they were read, best first, and returns the figures."""
    devs, threads = [dev] if dev else [], thread_count(threads)
    if not like and not devs:
        raise InputError("Give a sample of the domain with --like CORPUS or --dev CORPUS.")
    amount = None if top is None else parse_amount(top)
    outputs = Outputs(output, languages)
    outputs.check(scores, inputs=[*corpora, *like, *devs], force=force)

    sample = _sample(like or devs, languages, tokenized)
    if like and devs:
        rest, held = sample, _sample(devs, languages, tokenized)
    else:
        rest, held = hold_out(sample, min(len(sample.source) // 3, _MOST_HELD_OUT), seed)
    pairs = read_pairs(corpora, languages, tokenized=tokenized)
    with progress.task("Tokenising"):
        texts = [tidied(pairs.text, tokenized=tokenized), sample, rest, held]
        pool, domain, fitted, measured = numbered(texts, tokenized=tokenized)
        keys = wording(texts[0])
    is_held = overlap(keys, wording(held)) >= 0
    del texts
    is_filled = np.minimum(*(side.lengths for side in pool.words)) > 0
    # A development set is for tuning on afterwards, so it must not be trained on.
    leaks = is_filled & bool(devs) & (is_held if like else overlap(keys, wording(sample)) >= 0)
    rows = np.flatnonzero(is_filled & ~leaks)
    if not len(rows):
        raise InputError(
            f"There is nothing to select from {', '.join(pairs.names)}: each pair is empty or "
            "in the development set. Give the general corpus first, and the sample with --like."
        )
    pool = pool.take(rows)

    def ranking(by: Numbered) -> tuple[Int64Array, Float64Array]:
        with progress.task("Scoring the pairs"):
            found = relevance(pool.tokens, by.tokens, len(pool.vocabulary), seed, threads)
        return np.argsort(found, kind="stable"), found

    order, differences = ranking(domain)
    curve: dict[int, float] = {}
    if amount is None:
        if not held.source:
            raise InputError("The sample repeats one sentence. Give a larger one, or use --top.")
        ranked = order if rest is sample else ranking(fitted)[0]
        curve = _curve(pool, ranked, measured, is_held[rows], threads)
        count = min(curve, key=curve.__getitem__)
    else:
        count = amount if isinstance(amount, int) else math.ceil(amount * len(is_filled))
        count = min(count, len(rows))
    headings = ["corpus", "pair", "score", "selected", *outputs.languages]
    listed = _score_rows(pairs, rows[order], differences[order], count)
    outputs.write(taken(pairs.text, rows[order[:count]].tolist()), scores, headings, listed)
    return {
        "pairs": len(is_filled),
        "selected": count,
        "empty": int(np.sum(~is_filled)),
        "in_dev": int(leaks.sum()),
        "dev_pairs": len(held.source) if curve else 0,
        "curve": [{"pairs": size, "perplexity": curve[size]} for size in sorted(curve)],
        "output": str(output),
    }


def parse_amount(text: str) -> int | Fraction:
    """A number of pairs (`5000`), or a share of them (`10%`, `0.1`)."""
    text = text.replace(" ", "")
    if re.fullmatch(r"0*[1-9]\d{0,17}", text):
        return int(text)
    if re.fullmatch(r"\d{1,3}([.,]\d{1,9})?%|0?[.,]\d{1,9}", text):
        share = Fraction(text.rstrip("%").replace(",", ".")) / (100 if "%" in text else 1)
        if 0 < share <= 1:
            return share
    raise InputError(f"--top takes a number of pairs (5000) or a share (10%, 0.1), not {text!r}.")


def _sample(
    names: Sequence[str | Path], languages: tuple[str, str], tokenized: bool
) -> ParallelText:
    text = tidied(read_pairs(names, languages, tokenized=tokenized).text, tokenized=tokenized)
    filled = (row for row, pair in enumerate(zip(*text, strict=True)) if all(map(str.strip, pair)))
    text = taken(text, filled)
    if len(text.source) < _LEAST_IN_DOMAIN:
        raise InputError(
            f"{', '.join(map(str, names))} has {len(text.source)} pairs, too few to show a domain. "
            f"Give {_LEAST_IN_DOMAIN} at least; a few hundred work well."
        )
    return text


def _curve(
    pool: Numbered, order: Int64Array, dev: Numbered, is_in_dev: BoolArray, threads: int
) -> dict[int, float]:
    """The perplexity of `dev` for the whole pool, its half, its quarter… and near the best."""
    is_fair = ~is_in_dev  # A model that had seen `dev` would need nothing else.
    size = len(pool.vocabulary)
    in_pool = [np.bincount(side.words, minlength=size) > 0 for side in pool.tokens]
    sizes = [pool.words.size]
    while len(sizes) <= _HALVINGS and sizes[-1] >= 2 * _FEWEST_PAIRS:
        sizes.append(sizes[-1] // 2)
    curve = {}
    with progress.task("Choosing the amount", sum(sizes)) as advance:

        def measure(count: int) -> None:
            rows = order[:count][is_fair[order[:count]]]
            if len(rows):
                curve[count] = perplexity(take(pool.tokens, rows), dev.tokens, in_pool, threads)

        for count in sizes:
            measure(count)
            advance(count)
        if not curve:
            raise InputError("The corpus holds nothing but the sample. Give a larger one.")
        best = min(curve, key=curve.__getitem__)
        for count in round(best / math.sqrt(2)), round(best * math.sqrt(2)):
            if sizes[-1] < count < sizes[0]:
                measure(count)
    return curve


def _score_rows(
    pairs: Pairs, rows: Int64Array, differences: Float64Array, count: int
) -> Iterator[list[str]]:
    for rank, (row, difference) in enumerate(zip(rows.tolist(), differences, strict=True)):
        name, number = pairs.place(row)
        sides = (lines[row] for lines in pairs.text)
        yield [name, str(number), f"{difference:.4f}", "yes" if rank < count else "no", *sides]
