"""The measures by name, and the settings under which they count a test set."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.bleu import BLEU
from aulari.evaluate.chrf import CHRF, CHRF_PLUS_PLUS
from aulari.evaluate.error_rates import PER, TER, WER
from aulari.evaluate.metric import Metric, Texts
from aulari.evaluate.nist import NIST
from aulari.evaluate.tokens import as_spoken, tokenizer
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.threads import in_order, thread_count

METRICS = {
    "bleu": BLEU,
    "chrf": CHRF,
    "chrf++": CHRF_PLUS_PLUS,
    "ter": TER,
    "nist": NIST,
    "wer": WER,
    "per": PER,
}
ALIASES = {"chrf2": "chrf", "chrf2++": "chrf++", "chrfpp": "chrf++"}

_SENTENCES_IN_A_BLOCK = 500
# Fewer sentences than this are counted before a thread pays, or anyone could read a remark.
_MANY_SENTENCES = 50_000


def metric_names(metrics: str | Iterable[str]) -> list[str]:
    """The measures named in a list, or in one string with commas."""
    listed = metrics if isinstance(metrics, str) else ",".join(metrics)
    names = []
    for written in listed.lower().replace(",", " ").split() or [listed]:
        name = ALIASES.get(written, written)
        if name not in METRICS and name != "all":
            raise InputError(f"Aulari has no measure {name!r}. Choose from {', '.join(METRICS)}.")
        names += list(METRICS) if name == "all" else [name]
    return list(dict.fromkeys(names))


class Settings(NamedTuple):
    """How text is read before it is compared."""

    tokenize: str = "13a"
    lowercase: bool = False
    case_sensitive: bool = False
    """Also in the measures that by convention are not."""
    transcript: bool = False
    """Without case and punctuation."""

    def checked(self) -> "Settings":
        tokenizer(self.tokenize)
        if self.case_sensitive and (self.lowercase or self.transcript):
            other = "--lowercase" if self.lowercase else "--transcript"
            raise InputError(f"--case-sensitive contradicts {other}. Give only one of them.")
        return self

    def ignore_case(self, metric: Metric) -> bool:
        by_convention = metric.ignores_case and not self.case_sensitive
        return self.lowercase or self.transcript or by_convention

    def as_scored(self, lines: Sequence[str], metric: Metric) -> Sequence[str]:
        if self.transcript:
            return list(map(as_spoken, lines))
        return list(map(str.lower, lines)) if self.ignore_case(metric) else lines

    def signature(self, metric: Metric, references: int, *, one_sentence: bool = False) -> str:
        case = "lc" if self.ignore_case(metric) else "mixed"
        own = metric.signature.format(
            tokenize=self.tokenize, one_sentence="yes" if one_sentence else "no"
        )
        spoken = "|transcript:yes" if self.transcript else ""
        return f"{metric.title}|nrefs:{references}|case:{case}|{own}{spoken}"


def count_in_blocks(
    metric: Metric, systems: Texts, references: Texts, settings: Settings, threads: int | None
) -> Iterator[NDArray[Any]]:
    """The counts of one block of sentences after another: shape (systems, sentences, columns)."""
    size = len(references[0])
    starts = range(0, size, _SENTENCES_IN_A_BLOCK)

    def block(text: Sequence[str], start: int) -> Sequence[str]:
        return settings.as_scored(text[start : start + _SENTENCES_IN_A_BLOCK], metric)

    def reference_block(start: int) -> Texts:
        return [block(reference, start) for reference in references]

    def count(start: int) -> NDArray[Any]:
        prepared = prepare(reference_block(start))
        return np.stack([prepared.counts(block(system, start)) for system in systems])

    if len(systems) * size < _MANY_SENTENCES:
        prepare = metric.preparer(settings.tokenize, map(reference_block, starts))
        yield from map(count, starts)
        return
    with progress.task(f"Computing {metric.title}", len(starts)) as advance:
        prepare = metric.preparer(settings.tokenize, map(reference_block, starts))
        for counts in in_order(count, starts, thread_count(threads)):
            advance(1)
            yield counts
