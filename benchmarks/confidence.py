"""Confidence: how well the expected TER ranks held-out sentences, and how near the real one it is.

The model is calibrated on --dev, unless that is left out, and then translates each test corpus.
Corpora are named from --data, as in `en-es-course/lecture-test`. The correlation is Spearman's,
between each sentence's expected and real TER, with a 95% bootstrap interval over sentences. The
expected TER of many sentences is their mean by length. With --lines, so many pairs are taken from
all over each corpus. With --documents, a row follows for each name in the corpus' `.doc` file.
"""

import time

import numpy as np

import aulari
from aulari.corpus.files import ParallelText, read_corpus
from aulari.effort import published_rtf
from aulari.translate.confidence import Estimate, calibrate, overall_ter
from benchmarks.corpora import read
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table

SAMPLES = 300


def ranks(values: np.ndarray) -> np.ndarray:
    """Equal values share the mean of their ranks."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[which]


def spearman(pairs: np.ndarray) -> float:
    return float(np.corrcoef(ranks(pairs[:, 0]), ranks(pairs[:, 1]))[0, 1])


def measure(estimates: list[Estimate], references: list[str], languages: tuple[str, str]) -> Row:
    scores = aulari.score([one.text for one in estimates], references, threads=1)
    pairs = np.column_stack([[one.expected_ter for one in estimates], scores.sentences("ter")])
    samples = np.random.default_rng(1).integers(len(pairs), size=(SAMPLES, len(pairs)))
    low, high = np.percentile([spearman(pairs[rows]) for rows in samples], [2.5, 97.5])
    fifths = np.array_split(np.argsort(pairs[:, 0]), 5)
    expected = overall_ter((one.text, one.expected_ter) for one in estimates)
    rtfs = [published_rtf("ter", ter, *languages) for ter in (expected, scores.ter)]
    return {
        "sentences": f"{len(pairs):,}",
        "correlation": f"{spearman(pairs):.3f} ({low:.2f} to {high:.2f})",
        "expected TER": f"{expected:.1f}",
        "real TER": f"{scores.ter:.1f}",
        "review time, off by": f"{rtfs[0] / rtfs[1] - 1:+.1%}",
        "expected/real by fifths": " ".join(
            "{:.0f}/{:.0f}".format(*pairs[rows].mean(axis=0)) for rows in fifths
        ),
    }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("model", metavar="MODEL")
    arguments.add_argument("tests", nargs="+", metavar="CORPUS")
    arguments.add_argument("--dev", metavar="CORPUS")
    arguments.add_argument("--documents", action="store_true")
    options = arguments.parse_args(namespace=Options())
    translator = aulari.load(options.model, threads=options.threads)
    languages, notes, rows = (translator.source, translator.target), [], []

    def cut(text: ParallelText) -> ParallelText:
        return text.spaced(options.lines or len(text.source))

    def corpus(name: str) -> ParallelText:
        tokenized = translator.engine.tokenized
        return cut(read_corpus(options.data / name, *languages, tokenized=tokenized))

    if options.dev:
        dev = corpus(options.dev)
        aulari.score(translator.translate(dev.source[:1]), dev.target[:1]).sentences("ter")
        started = time.process_time()
        calibration = calibrate(translator, dev) or {"pairs": 0}
        spent = time.process_time() - started
        notes.append(f"Calibrated on {calibration['pairs']:,} pairs in {spent:.1f} CPU seconds.")
        translator.training = {"confidence": calibration}
    for name in options.tests:
        test = corpus(name)
        estimates = translator.translate_with_confidence(test.source)
        rows.append({"text": name, **measure(estimates, test.target, languages)})
        if options.documents:
            lines = read(options.data / f"{name}.doc")
            names = cut(ParallelText(lines, lines)).source
            for document in dict.fromkeys(names):
                own = [n for n, each in enumerate(names) if each == document]
                part = [estimates[n] for n in own], [test.target[n] for n in own]
                rows.append({"text": document, **measure(*part, languages)})
    print_table(rows, *notes)


if __name__ == "__main__":
    main()
