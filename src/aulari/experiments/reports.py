"""The comparison on one test, with or without case, and what an experiment adds to it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from aulari.compare import Comparison, Ranking, compare, reports
from aulari.compare.bootstrap import ALPHA
from aulari.compare.page import write_page
from aulari.compare.ranking import SUMMED, TOTAL
from aulari.compare.reports import Exhibit
from aulari.corpus.files import ParallelText
from aulari.evaluate import METRICS, Evaluation
from aulari.evaluate.reports import figure
from aulari.experiments.design import CASED, UNCASED, Experiment
from aulari.experiments.folder import REPORT_SUFFIXES, Folder
from aulari.experiments.jobs import Result
from aulari.runtime import progress
from aulari.runtime.arrays import Float64Array
from aulari.text.files import open_output
from aulari.text.tables import Table

_COSTS = {
    "training_seconds": ("training s", ",.1f"),
    "training_cpu_seconds": ("CPU s", ",.1f"),
    "words_a_second": ("words/s", ",.0f"),
    "megabytes": ("MB", ",.1f"),
}
_SHORTEST_SECONDS = 1e-6


@dataclass(frozen=True)
class Report:
    """Arrays go by the systems that are done, in the order of the file."""

    test: str
    casing: str
    comparison: Comparison
    """Of the first seed."""
    seeds: list[int]
    scores: dict[str, Float64Array]
    """Shape (seeds, systems), for the measures asked for and those of the total."""
    costs: list[dict[str, float]]
    baseline: int | None
    page: Path

    @property
    def title(self) -> str:
        return f"{self.test}, {'with' if self.casing == CASED else 'without'} case"

    @cached_property
    def means(self) -> Ranking:
        first = self.comparison.ranking
        means = {name: scores.mean(axis=0) for name, scores in self.scores.items()}
        return replace(
            first,
            scores={name: means[name] for name in first.scores},
            summed={name: means[name] for name in SUMMED},
        )

    def ranking(self) -> Exhibit:
        table = reports.comparison_table(self.comparison)
        title = f"Ranking with seed {self.seeds[0]}" if self.seeds[1:] else "Ranking"
        return Exhibit("ranking", title, table, reports.notes(self.comparison))

    def exhibits(self) -> list[Exhibit]:
        """What follows the ranking."""
        return [*self.of_scores(), self.of_costs()]

    def of_scores(self) -> Iterator[Exhibit]:
        if self.seeds[1:]:
            yield self._of_seeds()
        if self.baseline is not None and self.means.names[1:]:
            yield self._of_gains(self.baseline)

    def of_costs(self) -> Exhibit:
        rows = [
            [name, *(format(costs[key], form) for key, (_, form) in _COSTS.items())]
            for name, costs in zip(self.means.names, self.costs, strict=True)
        ]
        notes = [
            "training s, CPU s: by the clock and of the processor, shared stages counted in full.",
            f"words/s: source words of {self.test} for each CPU second, without loading.",
            "MB: the model's folder.",
        ]
        headings = ["system", *(heading for heading, _ in _COSTS.values())]
        return Exhibit("costs", "Time and size", Table(headings, rows), notes)

    def objects(self) -> list[dict[str, Any]]:
        """Those of `aulari compare`, with more keys."""
        compared = reports.comparison_objects(self.comparison)
        return [
            {"test": self.test, "case": self.casing} | each | self._additions(system)
            for system, each in zip(self.comparison.ranking.order, compared, strict=True)
        ]

    def markdown(self) -> str:
        parts = [f"# {self.title}\n"]
        for exhibit in self.ranking(), *self.exhibits():
            notes = "".join(f"- {note}\n" for note in exhibit.notes)
            parts += [f"## {exhibit.title}\n", exhibit.table.render("markdown"), notes]
        signature = "".join(f"    {part}\n" for part in self.means.signature.split())
        return "\n".join([*parts, "## Signature\n", signature])

    def _additions(self, system: int) -> dict[str, Any]:
        means, added = self.means, dict[str, Any](self.costs[system])
        by_seed = {name: self.scores[name][:, system] for name in means.scores}
        added["seeds"] = self.seeds
        added["by_seed"] = {name: scores.tolist() for name, scores in by_seed.items()}
        added["mean"] = {name: float(scores[system]) for name, scores in means.scores.items()}
        added["mean"] |= {TOTAL: float(means.totals[system]), "rank": int(means.ranks[system])}
        if self.seeds[1:]:
            added["deviation"] = {name: float(xs.std(ddof=1)) for name, xs in by_seed.items()}
        if self.baseline is not None:
            added["baseline"] = means.names[self.baseline]
            added["gain"] = {
                m: float(x[system] - x[self.baseline]) for m, x in means.scores.items()
            }
        return added

    def _of_seeds(self) -> Exhibit:
        means = self.means
        columns = {
            METRICS[name].title: [
                f"{figure(name, mean)} ± {figure(name, deviation)}"
                for mean, deviation in zip(xs, self.scores[name].std(axis=0, ddof=1), strict=True)
            ]
            for name, xs in means.scores.items()
        }
        notes = [
            "±: the standard deviation over the seeds. The total and the rank are of the means.",
            f"seed {self.seeds[0]}: the ranking and the sentences are of this one alone.",
        ]
        table = reports.ranked_table(means, columns, text_columns=(1,))
        return Exhibit("seeds", f"Mean of {len(self.seeds)} seeds", table, notes)

    def _of_gains(self, baseline: int) -> Exhibit:
        means = self.means

        def cell(name: str, system: int) -> str:
            gain = means.scores[name][system] - means.scores[name][baseline]
            is_real = self.comparison.p[name][system, baseline] < ALPHA
            return f"{'* ' * bool(is_real)}{gain:+.{METRICS[name].decimals}f}"

        rows = [
            [label, *(cell(name, system) for name in means.scores)]
            for system, label in enumerate(means.names)
            if system != baseline
        ]
        table = Table(["system", *(METRICS[name].title for name in means.scores)], rows)
        seed = f" of seed {self.seeds[0]}" if self.seeds[1:] else ""
        note = f"starred: more than chance, by the paired bootstrap{seed} (p < {ALPHA})."
        return Exhibit("gains", f"Difference from {means.names[baseline]}", table, [note])


def write_reports(
    experiment: Experiment,
    tests: Mapping[str, ParallelText],
    results: Mapping[str, list[Result]],
    folder: Folder,
    threads: int,
) -> list[Report]:
    """`results` has each seed's, for every system that is done."""
    if not results:
        return []
    written = []
    with progress.task("Writing the reports", len(tests) * len(experiment.casings)) as advance:
        for test, text in tests.items():
            for casing in experiment.casings:
                page, markdown, objects = (folder.report(test, casing, s) for s in REPORT_SUFFIXES)
                report = _report(experiment, test, text, casing, results, page, threads)
                write_page(report.comparison, page, report.exhibits(), report.title)
                with open_output(markdown) as file:
                    file.write(report.markdown())
                with open_output(objects) as file:
                    print(json.dumps(report.objects(), ensure_ascii=False, indent=2), file=file)
                written.append(report)
                advance(1)
    return written


def _report(
    experiment: Experiment,
    test: str,
    text: ParallelText,
    casing: str,
    results: Mapping[str, list[Result]],
    page: Path,
    threads: int,
) -> Report:
    names = list(results)
    first, *others = (
        [result.translations[test].lines for result in of_seed]
        for of_seed in zip(*results.values(), strict=True)
    )
    comparison = compare(
        dict(zip(names, first, strict=True)),
        text.target,
        source=text.source,
        metrics=experiment.measures,
        lowercase=casing == UNCASED,
        case_sensitive=casing == CASED,
        tokenize="none" if experiment.tokenized else "13a",
        threads=threads,
    )
    campaign, settings = comparison.evaluation.campaign, comparison.evaluation.settings
    evaluations = [comparison.evaluation]
    evaluations += [Evaluation(campaign._replace(systems=o), settings, threads) for o in others]
    scores = {
        name: np.stack([evaluation.scores(name) for evaluation in evaluations])
        for name in [*experiment.measures, *SUMMED]
    }
    words = sum(len(line.split()) for line in text.source)
    costs = [_costs(of_system, test, words) for of_system in results.values()]
    baseline = names.index(experiment.baseline) if experiment.baseline in names else None
    return Report(test, casing, comparison, experiment.seeds, scores, costs, baseline, page)


def _costs(results: list[Result], test: str, words: int) -> dict[str, float]:
    """Means over the seeds."""
    translating = fmean(result.translations[test].cost.cpu_seconds for result in results)
    figures = (
        fmean(result.trained.cost.seconds for result in results),
        fmean(result.trained.cost.cpu_seconds for result in results),
        words / max(translating, _SHORTEST_SECONDS),
        fmean(result.trained.bytes for result in results) / 1e6,
    )
    return dict(zip(_COSTS, figures, strict=True))
