"""`aulari corpus clean` and `select`, on real corpora.

clean   Plants each kind of fault in 1% of a corpus (in 5 pairs at least), and counts those that are
        dropped. Precision takes every other dropped pair for an error, though the corpora have
        faults of their own, so it is a lower bound.
select  Shuffles a domain into general text, and counts how much of it comes out on top.
scale   Times both commands on ever more pairs, each spliced from two real ones.
"""

import csv
import json
import random
from collections import Counter
from pathlib import Path

from aulari.corpus.files import read_corpus
from benchmarks.corpora import read, write
from benchmarks.options import Options, parser, positive
from benchmarks.report import Row, print_table
from benchmarks.timing import Run, run_aulari

Pair = tuple[str, str]
Languages = tuple[str, str]

CATALAN = "formats/omegat.en-ca.tmx11.tmx", ("en", "ca")
SPANISH = "en-es-course/dev", ("en", "es")
FRENCH = "alignment/hansards/train", ("en", "fr")
# Each corpus, and the one whose target side is planted in it as a third language.
CLEANED = {
    ("es-eu/train", ("es", "eu")): FRENCH,
    ("en-es-course/train", ("en", "es")): CATALAN,
    ("en-es-course/lecture-train", ("en", "es")): CATALAN,
    ("multi30k/raw/train", ("de", "en")): SPANISH,
    ("es-eu/news", ("es", "eu")): CATALAN,
    ("formats/tmxeditor-manual.en-es.tmx", ("en", "es")): CATALAN,
    ("formats/focus-ios.en-eu.xliff", ("en", "eu")): SPANISH,
    CATALAN: SPANISH,
}
FAULTS = (
    "duplicate",
    "in test",
    "copied",
    "swapped",
    "third language",
    "unrelated",
    "cut",
    "slipped",
)
SLIPPED_LINES = 5
LEAST_WORDS = 4  # Of a pair with a planted fault.
SAMPLE = 266  # As many pairs as lecture-dev has.
ORIGINS = "gnome-help", "gcompris", "firefox", "mediawiki"


def pairs_of(options: Options, name: str, languages: Languages) -> list[Pair]:
    return list(zip(*read_corpus(options.data / name, *languages), strict=True))[: options.lines]


def saved(prefix: Path, pairs: list[Pair], languages: Languages) -> Path:
    for way, language in enumerate(languages):
        write(Path(f"{prefix}.{language}"), (pair[way] for pair in pairs))
    return prefix


def corpus_command(options: Options, languages: Languages, *arguments: object) -> Run:
    output = options.folder("curation") / "output"
    common = "--from", languages[0], "--to", languages[1], "-o", output, "--force", "--json"
    return run_aulari("corpus", *arguments, *common, threads=options.threads)


def listed_rows(listing: Path) -> list[int]:
    with listing.open(encoding="utf-8-sig", newline="") as file:
        return [int(row["pair"]) - 1 for row in csv.DictReader(file)]


def planted(
    pairs: list[Pair], foreign: list[str], seed: int = 1
) -> tuple[list[Pair], dict[int, str], list[Pair]]:
    """The pairs without their own duplicates and with faults, each row's fault, and a test set."""
    chance = random.Random(seed)
    good = list(
        {(s.lower(), t.lower()): (s, t) for s, t in pairs if s.strip() and t.strip()}.values()
    )
    foreign = [line for line in foreign if len(line.split()) >= LEAST_WORDS]
    spoilt, faults, test = good.copy(), {}, []
    count = max(len(good) // 100, 5)
    for start in chance.sample(range(0, len(good) - SLIPPED_LINES, SLIPPED_LINES), count // 5):
        for row in range(start, start + SLIPPED_LINES):
            spoilt[row], faults[row] = (good[row][0], good[row + 1][1]), "slipped"
    long = [
        row for row, pair in enumerate(good) if min(len(x.split()) for x in pair) >= LEAST_WORDS
    ]
    rows = [row for row in long if row not in faults]
    for number, row in enumerate(chance.sample(rows, count * (len(FAULTS) - 1))):
        fault, (source, target) = FAULTS[number % (len(FAULTS) - 1)], good[row]
        words = target.split()
        if fault == "duplicate":
            spoilt.append((source.upper(), target.replace(" ", "  ")))
            row = len(spoilt) - 1
        elif fault == "in test":
            test.append((source.lower().rstrip("."), words[0] + " otherwise"))
        else:
            spoilt[row] = {
                "copied": (source, source),
                "swapped": (target, source),
                "third language": (source, chance.choice(foreign)),
                "unrelated": (source, good[chance.choice(long)][1]),
                "cut": (source, " ".join(words[: len(words) * 2 // 5])),
            }[fault]
        faults[row] = fault
    return spoilt, faults, test


def marks(faults: dict[int, str], dropped: list[int], size: int) -> Row:
    found, all_of = Counter(faults.get(row) for row in dropped), Counter(faults.values())
    right = len(dropped) - found[None]
    return {
        "pairs": f"{size:,}",
        **{fault: f"{100 * found[fault] / all_of[fault]:.0f}" for fault in FAULTS},
        "recall": f"{100 * right / len(faults):.1f}",
        "precision": f"{100 * right / len(dropped):.1f}",
        "others dropped": f"{found[None]:,}",
    }


def cleaning(options: Options) -> list[Row]:
    folder, rows = options.folder("curation"), []
    for (name, languages), third in CLEANED.items():
        foreign = [line for _, line in pairs_of(options, *third)]
        pairs, faults, test = planted(pairs_of(options, name, languages), foreign)
        corpus = saved(folder / "spoilt", pairs, languages)
        tested = saved(folder / "test", test, languages)
        done = corpus_command(options, languages, "clean", corpus, "--test", tested)
        dropped = listed_rows(Path(json.loads(done.output)["dropped_file"]))
        rows.append({"corpus": name, **marks(faults, dropped, len(pairs))})
    return rows


def hidden_domains(
    options: Options,
) -> dict[str, tuple[Languages, list[Pair], list[Pair], list[Pair]]]:
    """For each case: the languages, the general text, what is hidden in it, and the sample."""
    splits = "train", "lecture-train", "lecture-dev"
    languages = "en", "es"
    general, hidden, sample = (pairs_of(options, f"en-es-course/{x}", languages) for x in splits)
    cases = {"lecture-train, by lecture-dev": (languages, general, hidden, sample)}
    languages = "es", "eu"
    general, news = (pairs_of(options, f"es-eu/{x}", languages) for x in ("train", "news"))
    cases["es-eu news"] = languages, general, news[SAMPLE:], news[:SAMPLE]
    origins = read(options.data / "es-eu/train.origin", options.lines)
    for origin in ORIGINS:
        own = [pair for pair, name in zip(general, origins, strict=True) if name == origin]
        others = [pair for pair, name in zip(general, origins, strict=True) if name != origin]
        size = min(SAMPLE, len(own) // 2)
        cases[f"es-eu {origin}"] = languages, others, own[size:], own[:size]
    return cases


def selecting(options: Options) -> list[Row]:
    folder, rows = options.folder("curation"), []
    for name, (languages, general, hidden, sample) in hidden_domains(options).items():
        pool = [(pair, False) for pair in general] + [(pair, True) for pair in hidden]
        random.Random(1).shuffle(pool)
        corpus = saved(folder / "pool", [pair for pair, _ in pool], languages)
        like, scores = saved(folder / "sample", sample, languages), folder / "scores.csv"
        done = corpus_command(
            options, languages, "select", corpus, "--like", like, "--scores", scores
        )
        is_hidden = [pool[row][1] for row in listed_rows(scores)]
        chosen = json.loads(done.output)["selected"]
        rows.append({
            "domain": name,
            "hidden": f"{len(hidden):,} of {len(pool):,}",
            "found in the top tenth": f"{sum(is_hidden[: len(pool) // 10]) / len(hidden):.1%}",
            "pairs chosen": f"{chosen:,}",
            "found in those": f"{sum(is_hidden[:chosen]) / len(hidden):.1%}",
        })  # fmt: skip
    return rows


def spliced(pairs: list[Pair], size: int) -> list[Pair]:
    """Pairs of two short pairs each, so that next to none is a duplicate."""
    chance = random.Random(1)
    short = [pair for pair in pairs if len(pair[0].split()) <= 12]
    twos = (chance.sample(short, 2) for _ in range(size))
    return [(f"{one[0]} {other[0]}", f"{one[1]} {other[1]}") for one, other in twos]


def scaling(options: Options, sizes: list[int]) -> list[Row]:
    languages, rows = ("es", "eu"), []
    pairs = pairs_of(options, "es-eu/train", languages)
    for size in sizes:
        corpus = saved(options.folder("curation") / "large", spliced(pairs, size), languages)
        for command, *more in ["clean"], ["select", "--like", options.data / "es-eu/dev"]:
            cost = corpus_command(options, languages, command, corpus, *more).cost
            figures = {"CPU s": f"{cost.seconds:.1f}", "peak MB": f"{cost.peak_bytes / 1e6:,.0f}"}
            rows.append({"command": str(command), "pairs": f"{size:,}", **figures})
    return rows


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=["clean", "select", "scale"])
    arguments.add_argument("--pairs", type=positive, nargs="+", default=[100_000, 1_000_000])
    options = arguments.parse_args(namespace=Options())
    if options.part == "scale":
        print_table(scaling(options, options.pairs))
    else:
        print_table((cleaning if options.part == "clean" else selecting)(options))


if __name__ == "__main__":
    main()
