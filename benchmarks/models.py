"""Training Aulari's translators with its command, and where they are kept."""

import zlib
from pathlib import Path

from benchmarks.corpora import Corpus, emptied
from benchmarks.options import set_flags
from benchmarks.report import remark
from benchmarks.timing import Run, run_aulari


def model_folder(
    corpus: Corpus, settings: list[str], seed: int = 1, system: str = "phrase"
) -> Path:
    name = f"{system}-{seed}-{zlib.crc32(repr(settings).encode()):08x}"
    return corpus.folder / name / "model"


def train_model(
    corpus: Corpus,
    settings: list[str],
    threads: int,
    seed: int = 1,
    *,
    system: str = "phrase",
    minutes: float | None = None,
) -> Run:
    """Its output is the model's description, in JSON."""
    model = model_folder(corpus, settings, seed, system)
    emptied(model.parent)
    return run_aulari(
        *["train", corpus.folder / "train", "--dev", corpus.folder / "dev", "-o", model],
        *["--from", corpus.source, "--to", corpus.target, "--seed", seed, "--json"],
        *(["--tokenized"] if corpus.tokenized else []),
        *["--system", system, *(["--minutes", minutes] if minutes else [])],
        *set_flags(settings),
        threads=threads,
    )


def translate_test(corpus: Corpus, model: Path, threads: int, *flags: str) -> list[str]:
    source = corpus.file("test", corpus.source)
    return run_aulari("translate", source, "-m", model, *flags, threads=threads).lines


def warm_up(corpus: Corpus, settings: list[str], threads: int, system: str = "phrase") -> None:
    """Compiles kernels and bytecode, on just enough text for tuning to take place."""
    remark("Warming up")
    tiny = corpus.copy(corpus.folder / "warm-up", train=500, held_out=60)
    train_model(tiny, settings, threads, system=system)
