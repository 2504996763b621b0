"""`aulari corpus clean`: which pairs to drop, and why."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from aulari.align import MAX_TOKENS
from aulari.corpus.cleaning import EMPTY, ILL_PROPORTIONED, OVERLONG, Cleaning, fault
from aulari.corpus.files import ParallelText
from aulari.curation import reasons
from aulari.curation.languages import Verdict, judge_languages
from aulari.curation.misalignment import misalignment
from aulari.curation.numbered import Numbered, numbered
from aulari.curation.outputs import Outputs
from aulari.curation.pairs import Pairs, read_pairs, taken, tidied
from aulari.curation.prose import prose_of, untranslated
from aulari.curation.repeats import first_occurrences, overlap, wording
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray, Int64Array, starts_of
from aulari.runtime.errors import InputError
from aulari.runtime.threads import thread_count

REASONS = EMPTY, OVERLONG, ILL_PROPORTIONED, reasons.OVERLAP, *reasons.OPTIONAL

_ENOUGH_TO_TELL = 20
_NEARLY_ALL = 0.9
_LEAST_CORRELATION = 0.3
_LONG_RUN = 100


@dataclass
class Findings:
    repeated: Int64Array
    """For each pair, the first one that equals it."""
    tested: Int64Array
    """For each pair, a test pair that it shares a side with, or -1."""
    found: dict[str, BoolArray] = field(default_factory=dict)
    """For each reason, in the order of `REASONS`, the pairs that it holds for."""
    languages: list[Verdict] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.repeated)

    def is_kept(self) -> BoolArray:
        kept: BoolArray = ~np.any([np.zeros(self.size, bool), *self.found.values()], axis=0)
        return kept

    def counts(self) -> dict[str, int]:
        """A pair counts under its first reason."""
        counts, left = dict.fromkeys(REASONS, 0), np.ones(self.size, bool)
        for reason, found in self.found.items():
            counts[reason] = int(np.sum(found & left))
            left &= ~found
        return counts


def clean_corpus(
    corpora: Sequence[str | Path],
    languages: tuple[str, str],
    output: str | Path,
    *,
    tests: Sequence[str | Path] = (),
    dropped: str | Path | None = None,
    keep: Collection[str] = (),
    settings: Cleaning = Cleaning(),  # noqa: B008
    tokenized: bool = False,
    threads: int | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Writes the pairs that are worth training on, lists the others, and returns the figures."""
    outputs = Outputs(output, languages)
    dropped = dropped or outputs.beside("dropped.csv", "--dropped")
    outputs.check(dropped, inputs=[*corpora, *tests], force=force)
    pairs = read_pairs(corpora, languages, tokenized=tokenized)
    test = read_pairs(tests, languages, tokenized=tokenized)
    text, test_text = (tidied(one.text, tokenized=tokenized) for one in (pairs, test))
    findings = examine(text, test_text, languages, settings, keep, tokenized, thread_count(threads))
    kept, counts = taken(text, np.flatnonzero(findings.is_kept()).tolist()), findings.counts()
    if not kept.source:
        listed = ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
        raise InputError(
            f"No pair of {', '.join(pairs.names)} would be left: {listed}. Check the corpus, "
            "--from, --to and --test."
        )
    _point_out_a_slip(pairs, findings)
    headings = ["corpus", "pair", "reasons", "details", *outputs.languages]
    outputs.write(kept, dropped, headings, _dropped_rows(pairs, test, findings))
    return {
        "pairs": findings.size,
        "kept": len(kept.source),
        "dropped": counts,
        "output": str(output),
        "dropped_file": str(dropped),
    }


def examine(
    text: ParallelText,
    test: ParallelText,
    languages: tuple[str, str],
    settings: Cleaning,
    keep: Collection[str],
    tokenized: bool,
    threads: int,
) -> Findings:
    """Applies every check but those that `keep` names."""

    def note(reason: str, found: BoolArray) -> None:
        if reason not in keep:
            findings.found[reason] = found

    with progress.task("Comparing the pairs"):
        size = len(text.source)
        tested = overlap(wording(text), wording(test)) if test.source else np.full(size, -1)
        findings = Findings(first_occurrences(text), tested)
        faults = np.array([fault(*pair, settings) for pair in zip(*text, strict=True)], object)
        for reason in EMPTY, OVERLONG, ILL_PROPORTIONED:
            note(reason, faults == reason)
        note(reasons.OVERLAP, tested >= 0)
        (corpus,) = numbered([text], tokenized=tokenized)
        prose = prose_of(corpus)
        note(reasons.UNTRANSLATED, untranslated(prose))
    if not {reasons.SWAPPED, reasons.WRONG_LANGUAGE} <= set(keep):
        with progress.task("Identifying languages"):
            source, target = findings.languages = judge_languages(prose, languages, threads)
        is_wrong = source.is_wrong | target.is_wrong
        is_swapped = is_wrong & source.leans_to_other_side & target.leans_to_other_side
        if reasons.WRONG_LANGUAGE not in keep:
            _refuse_other_languages(findings.languages, languages)
        note(reasons.SWAPPED, is_swapped)
        note(reasons.WRONG_LANGUAGE, is_wrong & ~is_swapped)
    del prose
    is_repeat = findings.repeated != np.arange(findings.size)
    note(reasons.DUPLICATE, is_repeat & (faults != EMPTY))
    if reasons.MISALIGNED not in keep:
        # A pair's copies would vouch for it.
        is_misaligned = _misaligned(corpus, findings.is_kept() & ~is_repeat, threads)
        note(reasons.MISALIGNED, is_misaligned[findings.repeated])
    return findings


def _misaligned(corpus: Numbered, is_judged: BoolArray, threads: int) -> BoolArray:
    source, target = (side.lengths for side in corpus.tokens)
    rows = np.flatnonzero(is_judged & (np.maximum(source, target) <= MAX_TOKENS))
    _refuse_unrelated_sides(corpus, rows)
    found = np.zeros(len(is_judged), bool)
    if len(rows):
        found[rows] = misalignment(corpus.take(rows), threads) > 0.5
    return found


def _refuse_unrelated_sides(corpus: Numbered, rows: Int64Array) -> None:
    """With no good pairs to learn from, the bad ones cannot be told."""
    if len(rows) < _LONG_RUN:
        return
    lengths = np.log([side.lengths[rows] for side in corpus.tokens])
    is_telling = lengths.mean(axis=1).min() > np.log(7) and lengths.std(axis=1).min() > 0.2
    if is_telling and np.corrcoef(lengths)[0, 1] < _LEAST_CORRELATION:
        raise InputError(
            "The lengths of the two sides have next to nothing to do with each other. Check that "
            "no line is missing from either. If none is, add --keep misaligned."
        )


def _point_out_a_slip(pairs: Pairs, findings: Findings) -> None:
    """One lost line spoils all that follow, which are better mended than dropped."""
    found = findings.found.get(reasons.MISALIGNED, np.zeros(0, bool))
    so_far = starts_of(found)
    starts = np.flatnonzero(so_far[_LONG_RUN:] - so_far[:-_LONG_RUN] >= 0.7 * _LONG_RUN)
    if len(starts):
        # The run begins where the count of misaligned pairs starts to rise steeply.
        near = so_far[starts[0] : starts[0] + _LONG_RUN]
        name, number = pairs.place(int(starts[0] + np.argmin(near - np.arange(_LONG_RUN) / 2)))
        progress.warn(
            f"{name}: from about pair {number:,}, a long run is misaligned. If one side has lost "
            "a line there, mend it and clean again."
        )


def _refuse_other_languages(verdicts: list[Verdict], languages: tuple[str, str]) -> None:
    """Dropping would leave just the lines that are too short to judge, which are no better."""
    for verdict, language in zip(verdicts, languages, strict=True):
        wrong = int(verdict.is_wrong.sum())
        if wrong >= max(_ENOUGH_TO_TELL, _NEARLY_ALL * (wrong + verdict.is_right.sum())):
            codes, counts = np.unique(verdict.likeliest[verdict.is_wrong], return_counts=True)
            raise InputError(
                f"Nearly all of the {language} side reads as another language, mostly "
                f"{codes[counts.argmax()]}. Check --from and --to, and that the files or columns "
                "are not swapped. If they are right, add --keep wrong-language."
            )


def _dropped_rows(pairs: Pairs, test: Pairs, findings: Findings) -> Iterator[list[str]]:
    """With the text as it was read."""
    for row in np.flatnonzero(~findings.is_kept()).tolist():
        found = [reason for reason, holds in findings.found.items() if holds[row]]
        details = []
        if reasons.OVERLAP in found:
            details.append("as in {}, pair {}".format(*test.place(findings.tested[row])))
        if reasons.WRONG_LANGUAGE in found:
            for side, verdict in zip(("source", "target"), findings.languages, strict=True):
                if verdict.is_wrong[row]:
                    details.append(f"the {side} reads as {verdict.likeliest[row]}")
        if reasons.DUPLICATE in found:
            details.append("repeats {}, pair {}".format(*pairs.place(findings.repeated[row])))
        name, number = pairs.place(row)
        sides = (lines[row] for lines in pairs.text)
        yield [name, str(number), " ".join(found), "; ".join(details), *sides]
