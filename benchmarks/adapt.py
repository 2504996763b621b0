"""Adapting English to Spanish models to spoken lectures, and learning from each correction.

Each MODEL is adapted with lecture-train, with lecture-dev as --dev, by the command. The old and
the new model then translate the lectures of the split in order: as they are, and learning each
reference once they have translated its source. Scores are without case. The time of a correction
is that of `learn` together with the next sentence's translation, which does the studying.
"""

import sys
import time

import numpy as np

import aulari
from benchmarks.corpora import read
from benchmarks.options import Options, add_settings, parser, set_flags
from benchmarks.report import Row, print_table, remark
from benchmarks.timing import run


def scored(translations: list[str], references: list[str], note: str = "") -> Row:
    scores = aulari.score(translations, references, lowercase=True)
    return {f"TER{note}": f"{scores.ter:.2f}", f"BLEU{note}": f"{scores.bleu:.2f}"}


def reviewed(translator: aulari.Translator, sources: list[str], references: list[str]) -> Row:
    translations, learning, both = [], [], []
    for source, reference in zip(sources, references, strict=True):
        started = time.process_time()
        translations.append(translator.translate(source))
        translated = time.process_time()
        translator.learn(source, reference)
        learning.append(time.process_time() - translated)
        both.append(time.process_time() - started)
    return scored(translations, references, ", learning") | {
        "`learn`, slowest ms": f"{1000 * max(learning):.1f}",
        "with the next sentence, median ms": f"{1000 * np.median(both):.0f}",
        "mean": f"{1000 * np.mean(both):.0f}",
    }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("models", nargs="+", metavar="MODEL")
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    arguments.add_argument("--no-learning", action="store_true", help="only adapt")
    add_settings(arguments)
    options = arguments.parse_args(namespace=Options())
    data, rows = options.data / "en-es-course", []
    test = [read(data / f"lecture-{options.split}.{code}", options.lines) for code in ("en", "es")]
    for n, model in enumerate(options.models):
        new = options.folder("adapt") / f"model-{n}"
        command = [sys.executable, "-m", "aulari", "adapt", model, data / "lecture-train"]
        command += [
            "--dev",
            data / "lecture-dev",
            "-o",
            new,
            "--force",
            "--threads",
            options.threads,
        ]
        cost = run([*command, *set_flags(options.settings)], threads=options.threads).cost
        for name, folder, seconds in (
            ("general", model, ""),
            ("adapted", new, f"{cost.seconds:.1f}"),
        ):
            translator = aulari.load(folder, threads=options.threads)
            row = {"model": f"`{translator.engine.kind}`, {name}", "CPU s to adapt": seconds}
            row |= scored(translator.translate(test[0]), test[1])
            rows.append(row if options.no_learning else row | reviewed(translator, *test))
            remark(str(rows[-1]))
    print_table(rows)


if __name__ == "__main__":
    main()
