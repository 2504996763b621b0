"""A whole campaign: the scores, the ranking, its uncertainty, and the cost of review."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from aulari.compare import bootstrap
from aulari.compare.ranking import SUMMED, TOTAL, Ranking, total
from aulari.effort import published_rtf
from aulari.evaluate import Evaluation, Settings, read_campaign
from aulari.evaluate.campaign import campaign_of_lists, unequal_lengths
from aulari.evaluate.measures import metric_names
from aulari.evaluate.reading import Paths
from aulari.runtime.arrays import Float64Array
from aulari.runtime.errors import InputError

DEFAULT_METRICS = ("bleu", "chrf", "ter", "nist", "wer", "per")
MAX_SYSTEMS = 200
RESAMPLES = range(100, 100_001)
SPOKEN_WORDS_A_MINUTE = 150


@dataclass(frozen=True)
class Comparison:
    """Arrays go by the systems as they were given; `ranking.order` puts the best first.

    `intervals` and `p` have an entry for `total` and for each of `ranking.scores`.
    """

    evaluation: Evaluation
    ranking: Ranking
    intervals: dict[str, Float64Array]
    """Shape (systems, 2): 95% of the resamples lie between the two."""
    p: dict[str, Float64Array]
    """Shape (systems, systems): of the paired test."""
    resamples: int
    seed: int

    def groups(self, measure: str = TOTAL) -> list[list[str]]:
        """Each system's letters. Those that share one cannot be told apart."""
        return bootstrap.groups(self.p[measure] >= bootstrap.ALPHA, self.ranking.order)

    @property
    def review_measure(self) -> str:
        return "wer" if self.evaluation.settings.transcript else "ter"

    @cached_property
    def spoken_hours(self) -> float:
        """How long the first reference would take to say."""
        words = sum(len(line.split()) for line in self.evaluation.campaign.references[0])
        return words / SPOKEN_WORDS_A_MINUTE / 60

    @cached_property
    def review_hours(self) -> list[float] | None:
        """By the published, pooled coefficient. None if its measure was not asked for."""
        errors = self.ranking.scores.get(self.review_measure)
        if errors is None:
            return None
        return [self.spoken_hours * published_rtf(self.review_measure, e) for e in errors.tolist()]


def compare_files(
    hypotheses: Paths,
    references: Paths,
    source: str | Path | None = None,
    *,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    settings: Settings = Settings(),  # noqa: B008
    resegment: bool = False,
    resamples: int = 1000,
    seed: int = 1,
    threads: int | None = None,
) -> Comparison:
    """Compares files of sentences, subtitles, or folders of either."""
    names = metric_names(metrics)
    _check_size(len(hypotheses), resamples)
    campaign = read_campaign(
        hypotheses, references, source, settings=settings.checked(), resegment=resegment
    )
    return _compare(Evaluation(campaign, settings, threads), names, resamples, seed, are_files=True)


def compare(
    systems: Mapping[str, Sequence[str]],
    *references: Sequence[str],
    source: Sequence[str] | None = None,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    lowercase: bool = False,
    case_sensitive: bool = False,
    transcript: bool = False,
    tokenize: str = "13a",
    resamples: int = 1000,
    seed: int = 1,
    threads: int | None = None,
) -> Comparison:
    """Compares lists of sentences, each under its system's name."""
    if not isinstance(systems, Mapping) or not systems:
        raise InputError("Give the systems as a dictionary, from each name to a list of sentences.")
    _check_size(len(systems), resamples)
    settings = Settings(tokenize, lowercase, case_sensitive, transcript)
    campaign = campaign_of_lists(systems, references)._replace(source=source)
    if source is not None and len(source) != campaign.size:
        raise unequal_lengths("The source", len(source), "the reference", campaign.size)
    evaluation = Evaluation(campaign, settings, threads)
    return _compare(evaluation, metric_names(metrics), resamples, seed, are_files=False)


def _compare(
    evaluation: Evaluation, metrics: list[str], resamples: int, seed: int, *, are_files: bool
) -> Comparison:
    counts = {name: evaluation.counts(name) for name in [*metrics, *SUMMED]}
    ranking = Ranking(
        evaluation.campaign.names,
        scores={name: evaluation.scores(name) for name in metrics},
        summed={name: evaluation.scores(name) for name in SUMMED},
        signature=f"{evaluation.signature(counts)} bootstrap|bs:{resamples}|seed:{seed}",
        are_files=are_files,
    )
    resampled = bootstrap.resampled_scores(counts, resamples, seed)
    # Each resample is ranked as the test set is, so the scales vary along with the scores.
    resampled[TOTAL] = total({name: resampled[name] for name in SUMMED})
    made_of = {TOTAL: [counts[name] for name in SUMMED]} | {m: [counts[m]] for m in metrics}
    return Comparison(
        evaluation,
        ranking,
        intervals={name: bootstrap.intervals(resampled[name]) for name in made_of},
        p={name: bootstrap.p_values(resampled[name], parts) for name, parts in made_of.items()},
        resamples=resamples,
        seed=seed,
    )


def _check_size(systems: int, resamples: int) -> None:
    if systems > MAX_SYSTEMS:
        raise InputError(f"Up to {MAX_SYSTEMS} systems can be compared, not {systems:,}.")
    if resamples not in RESAMPLES:
        raise InputError(
            f"The number of resamples must be from {RESAMPLES[0]} to {RESAMPLES[-1]:,}, "
            f"not {resamples}."
        )
