"""Scoring and comparing, beside sacreBLEU, on WMT22 German to English against reference A.

One system is Online-A. The campaign is all nine, with 1,000 paired resamples: of six measures by
Aulari and of three by sacreBLEU. The large input is that system and its reference over and over,
with three made-up words put into each line so that the vocabulary grows. A time is that of the
whole command; where it is under a second, it is the median of nine runs.
"""

import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.corpora import read, write
from benchmarks.options import Options, parser
from benchmarks.report import Row, absent, print_table
from benchmarks.timing import Cost, Run, installed, run, run_aulari

RUNS = 9
LARGE_LINES = 1_000_000
PEER_FLAGS = {
    "BLEU": ["-m", "bleu"],
    "chrF": ["-m", "chrf"],
    "chrF++": ["-m", "chrf", "--chrf-word-order", "2"],
    "TER": ["-m", "ter"],
}
IN_PYTHON = """
import sys, time, {0}
h, r = (open(path, encoding="utf-8").read().split("\\n")[:-1] for path in sys.argv[1:])
{1}; start = time.process_time(); {1}; print(time.process_time() - start)
"""


def median_cost(command: Callable[[], Run]) -> Cost:
    first = command().cost
    if first.seconds > 20:
        return first
    second = command().cost  # The first may have compiled.
    runs = [second] + [command().cost for _ in range(RUNS - 1 if second.seconds < 1 else 0)]
    return sorted(runs, key=lambda cost: cost.seconds)[len(runs) // 2]


def row(job: str, ours: Cost, theirs: Cost | None) -> Row:
    def cell(cost: Cost) -> str:
        memory = f", {cost.peak_bytes / 1e6:,.0f} MB" if cost.peak_bytes else ""
        return f"{cost.seconds:.3g} s{memory}"

    return {
        "job": job,
        "Aulari": cell(ours),
        "sacreBLEU": cell(theirs) if theirs else "",
        "its time ÷ Aulari's": f"{theirs.seconds / ours.seconds:.1f}×" if theirs else "",
    }


def enlarged(files: list[Path], lines: int) -> list[Path]:
    def grown(text: list[str]) -> Iterator[str]:
        chance = random.Random(1)
        for line in range(lines):
            words = text[line % len(text)].split()
            for _ in range(3):
                word = f"w{int(chance.paretovariate(0.25)) % 500_000}"
                words.insert(int(chance.random() * len(words)), word)
            yield " ".join(words)

    return [write(file.with_suffix(f".{lines}"), grown(read(file, None))) for file in files]


def rows(options: Options) -> Iterator[Row]:
    original, folder = options.data / "wmt" / "wmt22-de-en", options.folder("wmt22-de-en")
    reference, *systems = (
        write(folder / file.name, read(file, options.lines))
        for file in [original / "ref-A.en", *sorted((original / "systems").iterdir())]
    )
    one = folder / "Online-A.en"
    sacrebleu = options.peer("sacrebleu", installed("sacrebleu").parent)
    if not sacrebleu:
        yield {"job": absent("sacreBLEU")}

    def both(job: str, ours: list[object], theirs: list[object] | None) -> Row:
        mine = median_cost(partial(run_aulari, *ours, threads=options.threads))
        command = partial(run, [sacrebleu, *(theirs or [])], threads=options.threads)
        return row(job, mine, median_cost(command) if sacrebleu and theirs else None)

    def in_python(module: str, call: str) -> Cost:
        command = [sys.executable, "-c", IN_PYTHON.format(module, call), one, reference]
        return Cost(float(run(command, threads=options.threads).output))

    for metric, flags in PEER_FLAGS.items():
        ours = ["score", one, "-r", reference, "--metrics", metric]
        yield both(f"{metric} of one system", ours, [reference, "-i", one, *flags])
    for metric in "bleu", "ter":
        peer = sacrebleu and in_python("sacrebleu", f"sacrebleu.corpus_{metric}(h, [r])")
        mine = in_python("aulari", f"aulari.score(h, r).{metric}")
        yield row(f"{metric.upper()}, a second call in Python", mine, peer)
    campaign = ["compare", *systems, "-r", reference]
    paired = [reference, "-i", *systems, "-m", "bleu", "chrf", "ter", "--paired-bs", "-f", "text"]
    yield both("nine systems compared", campaign, paired)
    yield both("the same, with the page", [*campaign, "--html", folder / "page.html"], None)

    lines = options.lines or LARGE_LINES
    system, reference = enlarged([one, reference], lines // 10)
    ours = ["score", system, "-r", reference, "--metrics", "bleu"]
    yield both(f"BLEU of {lines // 10:,} lines", ours, [reference, "-i", system])
    system, reference = enlarged([one, folder / "ref-A.en"], lines)
    ours = ["score", system, "-r", reference, "--metrics", "bleu,chrf,ter,nist,wer,per"]
    yield both(f"six measures of {lines:,} lines", ours, None)


if __name__ == "__main__":
    print_table(list(rows(parser(__doc__).parse_args(namespace=Options()))))
