"""Which model predicts the review time of held-out documents best, on real post-editing times.

A row is one editor's work on one document. Its RTF is the seconds spent over the length that the
source would have if spoken at 150 words a minute. Its TER is that of the machine's output over the
whole document, against that editor's post-edit or against the independent reference.

The documents are dealt into 10 folds, 20 times over, so that no editor's row of a held-out document
is ever fitted. A model is fitted to all the editors pooled, or to each editor apart. The interval
of a difference in RMSE is from 2,000 bootstrap samples of the documents, with the held-out errors
kept fixed.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import aulari
from aulari.effort import Timings, choose_fit, fit, published_rtf
from aulari.effort.curves import MODELS
from aulari.runtime.arrays import BoolArray, Float64Array, Int64Array
from aulari.text.files import open_output, read_lines
from aulari.text.tables import Table

WORDS_A_MINUTE = 150
FOLDS, REPEATS, RESAMPLES = 10, 20, 2000
AGAINST = ("postedit", "reference")
_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

Predictor = Callable[[Timings, Float64Array], Float64Array]
"""From timings to learn from, and error rates, to RTFs."""


class Review(NamedTuple):
    group: str
    document: str
    ter: float
    review_seconds: float
    media_seconds: float


def read_reviews(data: Path, against: str) -> list[Review]:
    lines = read_lines(data / "wmt" / "postedit-en-es.tsv.gz")
    segments = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        segments[row["editor"], row["origin"]].append(row)
    return [
        Review(
            editor,
            document,
            aulari.score([r["mt"] for r in rows], [r[against] for r in rows], metrics="ter").ter,
            sum(float(r["seconds"]) for r in rows),
            sum(len(r["source"].split()) for r in rows) * 60 / WORDS_A_MINUTE,
        )
        for (editor, document), rows in sorted(segments.items())
    ]


def through_origin(model: str, seen: Timings, errors: Float64Array) -> Float64Array:
    curve = choose_fit(fit(seen), model=model).curve
    return np.array([curve.rtf(error) for error in errors])


def with_intercept(model: str, seen: Timings, errors: Float64Array) -> Float64Array:
    f = MODELS[model]
    return np.polyval(np.polyfit(f(seen.errors), seen.rtfs, 1), f(errors))


def published(languages: tuple[str, ...], seen: Timings, errors: Float64Array) -> Float64Array:
    return np.array([published_rtf("ter", error, *languages) for error in errors])


PREDICTORS: dict[str, Predictor] = {
    "constant": lambda seen, errors: np.full(len(errors), seen.rtfs.mean()),
    **{model: partial(through_origin, model) for model in MODELS},
    **{f"{model} + intercept": partial(with_intercept, model) for model in MODELS},
    "published, en→es": partial(published, ("en", "es")),
    "published, pooled": partial(published, ()),
}


class Study:
    def __init__(self, reviews: list[Review], seed: int) -> None:
        self.errors = np.array([review.ter for review in reviews])
        self.rtfs = np.array([review.review_seconds / review.media_seconds for review in reviews])
        editors = np.array([review.group for review in reviews])
        self.editors = {str(name): editors == name for name in np.unique(editors)}
        names, self.documents = np.unique([r.document for r in reviews], return_inverse=True)
        random = np.random.default_rng(seed)
        self.deals = [
            random.permutation(len(names))[self.documents] % FOLDS for _ in range(REPEATS)
        ]
        self.samples: Int64Array = random.integers(len(names), size=(RESAMPLES, len(names)))

    def splits(self, apart: bool) -> Iterator[tuple[Timings, BoolArray]]:
        """The timings to fit and the rows to predict. Each row is predicted once in each deal."""
        for folds in self.deals:
            for fold in range(FOLDS):
                for rows in self.editors.values() if apart else [True]:
                    seen = rows & (folds != fold)
                    yield Timings("ter", self.errors[seen], self.rtfs[seen]), rows & (folds == fold)

    def squared_errors(self, predictor: Predictor, apart: bool) -> Float64Array:
        """For each row, the mean over the deals."""
        total = np.zeros(len(self.rtfs))
        for seen, held in self.splits(apart):
            total[held] += np.square(predictor(seen, self.errors[held]) - self.rtfs[held])
        return total / REPEATS

    def coverage(self, model: str, apart: bool) -> float:
        """The share of held-out rows inside the 95% prediction interval."""
        inside = []
        for seen, held in self.splits(apart):
            own = choose_fit(fit(seen), model=model)
            for error, rtf in zip(self.errors[held], self.rtfs[held], strict=True):
                low, high = own.interval(error, 0.95) or (np.nan, np.nan)
                inside.append(low <= rtf <= high)
        return float(np.mean(inside))

    def resampled_rmse(self, squares: Float64Array) -> Float64Array:
        by_document = np.bincount(self.documents, squares) / np.bincount(self.documents)
        return np.sqrt(by_document[self.samples].mean(axis=1))


def comparison(study: Study, apart: bool) -> Table:
    """Each model's held-out RMSE: over all rows, less that of the best, and for each editor."""
    squares = {name: study.squared_errors(one, apart) for name, one in PREDICTORS.items()}
    best = min(squares.values(), key=np.mean)
    rows = []
    for name, own in squares.items():
        behind = study.resampled_rmse(own) - study.resampled_rmse(best)
        low, high = np.percentile(behind, [2.5, 97.5])
        rows.append(
            [
                name,
                f"{own.mean() ** 0.5:.2f}",
                "best" if own is best else f"{low:+.2f} to {high:+.2f}",
                f"{study.coverage(name, apart):.1%}" if name in MODELS else "",
                *(f"{own[editor].mean() ** 0.5:.2f}" for editor in study.editors.values()),
            ]
        )
    return Table(["model", "RMSE", "behind the best", "in interval", *study.editors], rows)


def report(study: Study, against: str) -> None:
    unfitted = np.mean([published_rtf("ter", error, "en", "es") for error in study.errors])
    print(
        f"## TER against the {against}\n\n"
        f"{study.documents.max() + 1} documents, {len(study.rtfs)} rows. "
        f"TER {study.errors.mean():.1f} ± {study.errors.std(ddof=1):.1f}, "
        f"RTF {study.rtfs.mean():.2f} ± {study.rtfs.std(ddof=1):.2f}. "
        f"The published en→es coefficient predicts a mean RTF of {unfitted:.2f}.\n"
    )
    for apart, title in [(False, "One fit for all editors"), (True, "A fit for each editor")]:
        print(f"{title}:\n\n{comparison(study, apart).render('markdown')}")


def write_table(reviews: list[Review], path: Path) -> None:
    with open_output(path) as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(Review._fields)
        writer.writerows([*review[:2], *(f"{x:.4f}" for x in review[2:])] for review in reviews)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=_DATA, metavar="DIR", help="holds wmt/")
    parser.add_argument("--against", choices=AGAINST, help="what TER compares with (default: both)")
    parser.add_argument("--without", metavar="DOCUMENT", help="leave one out of the comparison")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument(
        "--table",
        type=Path,
        metavar="FILE",
        help="only write the table that `aulari effort fit` reads (default TER: the post-edit's)",
    )
    options = parser.parse_args()
    try:
        if options.table:
            write_table(read_reviews(options.data, options.against or "postedit"), options.table)
            return
        for against in [options.against] if options.against else AGAINST:
            reviews = read_reviews(options.data, against)
            kept = [review for review in reviews if review.document != options.without]
            if options.without and kept == reviews:
                parser.error(f"there is no document {options.without}; --table lists them")
            report(Study(kept, options.seed), against)
    except aulari.InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
