"""Scoring systems with several measures, from lists of sentences or from files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aulari.evaluate.campaign import Campaign, campaign_of_lists
from aulari.evaluate.measures import ALIASES, METRICS, Settings, count_in_blocks, metric_names
from aulari.evaluate.reading import Paths, read_campaign
from aulari.runtime.arrays import Float64Array

DEFAULT_METRICS = ("bleu", "chrf")


class Evaluation:
    """A campaign under fixed settings. Each measure is counted when it is first needed."""

    def __init__(self, campaign: Campaign, settings: Settings, threads: int | None = None) -> None:
        self.campaign, self.settings, self._threads = campaign, settings.checked(), threads
        self._counts: dict[str, NDArray[Any]] = {}
        self._sums: dict[str, NDArray[Any]] = {}

    def counts(self, name: str) -> NDArray[Any]:
        """Shape (systems, sentences, columns)."""
        if name not in self._counts:
            done = 0
            for block in self._blocks(name):
                if not done:
                    shape = len(block), self.campaign.size, block.shape[2]
                    counts = np.empty(shape, np.int32 if block.dtype.kind == "i" else np.float64)
                counts[:, done : done + block.shape[1]] = block
                done += block.shape[1]
            self._counts[name] = counts
        return self._counts[name]

    def scores(self, name: str) -> Float64Array:
        """Each system's score. The sentences' counts are not kept for this."""
        if name not in self._sums:
            for _ in self._blocks(name):
                pass
        return np.asarray(METRICS[name].from_counts(self._sums[name]))

    def sentence_scores(self, name: str) -> Float64Array:
        """Shape (systems, sentences)."""
        blocks = [self._counts[name]] if name in self._counts else self._blocks(name)
        return np.concatenate(list(map(METRICS[name].of_sentences, blocks)), axis=1)

    def signature(self, names: Iterable[str], *, one_sentence: bool = False) -> str:
        """The settings behind the figures. Scores compare only if their signatures are the same."""
        references = len(self.campaign.references)
        return " ".join(
            self.settings.signature(METRICS[name], references, one_sentence=one_sentence)
            + ("|reseg:yes" if self.campaign.resegmented else "")
            for name in names
        )

    def _blocks(self, name: str) -> Iterator[NDArray[Any]]:
        """The counts block by block. Their sums are noted on the way."""
        texts, sums = (self.campaign.systems, self.campaign.references), np.array(0)
        for block in count_in_blocks(METRICS[name], *texts, self.settings, self._threads):
            sums = sums + block.sum(axis=1)
            yield block
        self._sums[name] = sums


class Scores:
    """One system's scores. Every measure is an attribute (`scores.bleu`, `scores.chrfpp`) and an
    item (`scores["chrf++"]`), worked out when it is first read."""

    def __init__(self, evaluation: Evaluation, system: int, metrics: list[str]) -> None:
        self.evaluation, self.metrics, self._system = evaluation, metrics, system

    @property
    def system(self) -> str:
        return self.evaluation.campaign.names[self._system]

    @property
    def figures(self) -> dict[str, float]:
        """The measures that were asked for."""
        return {name: self[name] for name in self.metrics}

    @property
    def signature(self) -> str:
        return self.evaluation.signature(self.metrics)

    def sentences(self, metric: str) -> list[float]:
        """The score of each sentence."""
        scores = self.evaluation.sentence_scores(metric_names(metric)[0])
        figures: list[float] = scores[self._system].tolist()
        return figures

    def __getitem__(self, metric: str) -> float:
        return float(self.evaluation.scores(metric_names(metric)[0])[self._system])

    def __getattr__(self, name: str) -> float:
        if name in METRICS or name in ALIASES:
            return self[name]
        raise AttributeError(f"{name!r} is not a measure. Choose from {', '.join(METRICS)}.")

    def __repr__(self) -> str:
        return f"Scores({', '.join(f'{name}={value:.2f}' for name, value in self.figures.items())})"


def score(
    hypotheses: Sequence[str],
    *references: Sequence[str],
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    lowercase: bool = False,
    case_sensitive: bool = False,
    transcript: bool = False,
    tokenize: str = "13a",
    threads: int | None = None,
) -> Scores:
    """Scores a list of sentences against one or more lists of reference translations."""
    settings = Settings(tokenize, lowercase, case_sensitive, transcript)
    campaign = campaign_of_lists({"The list of hypotheses": hypotheses}, references)
    return Scores(Evaluation(campaign, settings, threads), 0, metric_names(metrics))


def score_files(
    hypotheses: Paths,
    references: Paths,
    *,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    settings: Settings = Settings(),  # noqa: B008
    resegment: bool = False,
    threads: int | None = None,
) -> list[Scores]:
    """The scores of each of `hypotheses`: files of sentences, subtitles, or folders of either."""
    names = metric_names(metrics)
    campaign = read_campaign(
        hypotheses, references, settings=settings.checked(), resegment=resegment
    )
    evaluation = Evaluation(campaign, settings, threads)
    return [Scores(evaluation, system, names) for system in range(len(hypotheses))]
