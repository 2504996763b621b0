"""Fine-tuning with `aulari adapt`: what it gains on a course, and what it costs on general text.

`own` adapts a general English to Spanish network to the lectures of en-es-course. Without --model
it first trains a Transformer. `t5` adapts t5-small to the first captions of Multi30k, English to
German; its general text is WMT22, backwards. The captions that it learns from spell `Mann` with an
ñ, which it lacks; the new spelling is counted, and undone for scoring. Tune with `--split dev`.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import aulari
from aulari.corpus.files import ParallelText
from benchmarks.corpora import emptied, read, write
from benchmarks.options import Options, add_settings, parser, set_flags
from benchmarks.report import Row, print_table
from benchmarks.timing import Cost, run_aulari

T5, T5_PAIRS, T5_HELD_OUT = "google-t5/t5-small", 60, 60
GENERAL_MINUTES = 17
USUAL, RESPELLED = "Mann", "Mañ"


class Case(NamedTuple):
    model: str | Path
    languages: tuple[str, str]
    train: ParallelText
    dev: ParallelText
    scored: dict[str, ParallelText]


def pairs(prefix: Path, languages: tuple[str, str], limit: int | None = None) -> ParallelText:
    return ParallelText(*(read(Path(f"{prefix}.{language}"), limit) for language in languages))


def own(options: Options) -> Case:
    data, languages = options.data / "en-es-course", ("en", "es")
    model = options.model or options.folder("fine-tuning") / "general"
    if not (options.model or model.exists()):
        flags = "--from=en", "--to=es", "--system=transformer", f"--minutes={GENERAL_MINUTES}"
        corpora = data / "train", "--dev", data / "dev"
        run_aulari("train", *corpora, *flags, "-o", model, threads=options.threads)
    scored = {
        "course": pairs(data / f"lecture-{options.split}", languages),
        "general": pairs(data / options.split, languages),
    }
    train = pairs(data / "lecture-train", languages, options.lines)
    return Case(model, languages, train, pairs(data / "lecture-dev", languages), scored)


def t5(options: Options) -> Case:
    data, languages = options.data / "multi30k/raw", ("en", "de")
    news = [read(options.data / "wmt/wmt22-de-en" / name) for name in ("ref-A.en", "source.de")]
    spread = slice(options.split == "test", None, len(news[0]) // T5_HELD_OUT + 1)
    scored = {
        "course": pairs(data / options.split, languages, T5_HELD_OUT),
        "general": ParallelText(*(side[spread] for side in news)),
    }
    train, dev = (
        ParallelText(source, [line.replace(USUAL, RESPELLED) for line in target])
        for source, target in (
            pairs(data / "train", languages, options.lines or T5_PAIRS),
            pairs(data / "dev", languages, T5_HELD_OUT // 2),
        )
    )
    return Case(T5, languages, train, dev, scored)


def adapted(case: Case, folder: Path, options: Options) -> Cost:
    for name, text in ("train", case.train), ("dev", case.dev):
        for language, lines in zip(case.languages, text, strict=True):
            write(folder / f"{name}.{language}", lines)
    flags = f"--from={case.languages[0]}", f"--to={case.languages[1]}", *set_flags(options.settings)
    files = case.model, folder / "train", "--dev", folder / "dev", "-o", folder / "model"
    return run_aulari("adapt", *files, *flags, threads=options.threads).cost


def scores(model: str | Path, case: Case, threads: int) -> Row:
    source, target = case.languages
    translator, row = aulari.load(model, source=source, target=target, threads=threads), {}
    for name, text in case.scored.items():
        lines = translator.translate(text.source)
        if case.model == T5:
            new, wanted = " ".join(lines).count(RESPELLED), " ".join(text.target).count(USUAL)
            row[f"{name} {RESPELLED}"] = f"{new} of {wanted}"
            lines = [line.replace(RESPELLED, USUAL) for line in lines]
        found = aulari.score(lines, text.target, metrics=["ter", "bleu"])
        row |= {f"{name} TER": f"{found.ter:.1f}", f"{name} BLEU": f"{found.bleu:.1f}"}
    return row


def rows(name: str, options: Options) -> Iterator[Row]:
    case = CASES[name](options)
    yield {"model": name} | scores(case.model, case, options.threads)
    folder = emptied(options.folder("fine-tuning") / name)
    cost = adapted(case, folder, options)
    yield (
        {"model": f"{name}, adapted with {len(case.train.source):,} pairs"}
        | scores(folder / "model", case, options.threads)
        | {"CPU s": f"{cost.seconds:,.0f}", "peak MB": f"{cost.peak_bytes / 1e6:,.0f}"}
    )


CASES = {"own": own, "t5": t5}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--case", choices=CASES, action="append", help="default: both")
    arguments.add_argument("--model", type=Path, metavar="DIR", help="the general network")
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    add_settings(arguments)
    options = arguments.parse_args(namespace=Options())
    print_table([row for name in options.case or CASES for row in rows(name, options)])


if __name__ == "__main__":
    main()
