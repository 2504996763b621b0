"""The text that a system is trained on: read, cleaned and divided."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.cleaning import clean, hold_out, tidy
from aulari.corpus.files import ParallelText, read_corpus
from aulari.lm import read_sentences
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.systems.recipe import Recipe

Corpus = str | Path | ParallelText


class TrainingText(NamedTuple):
    train: ParallelText
    dev: ParallelText
    mono: list[str]
    dropped: dict[str, int]


def read_training_text(
    corpora: Sequence[Corpus],
    dev: Corpus | None,
    mono: Sequence[str | Path],
    languages: tuple[str, str],
    recipe: Recipe,
    *,
    tokenized: bool,
    seed: int,
) -> TrainingText:
    def usable(names: Sequence[Corpus], role: str) -> tuple[ParallelText, dict[str, int]]:
        text = ParallelText([], [])
        for name in names:
            part = name if isinstance(name, ParallelText) else read_corpus(name, *languages)
            text.source.extend(part.source)
            text.target.extend(part.target)
        kept, dropped = clean(text, recipe.cleaning, tokenized=tokenized)
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        if not kept.source:
            files = ", ".join(str(name) for name in names if not isinstance(name, ParallelText))
            raise InputError(
                f"No {role} pair of {files or 'the corpus'} can be used: {reasons}. "
                "Each line or row must hold a sentence and its translation."
            )
        progress.remark(f"Read {len(text.source):,} {role} pairs; dropped {reasons}")
        return kept, dropped

    train, dropped = usable(corpora, "training")
    if dev is None:
        train, held = hold_out(train, min(recipe.dev_pairs, len(train.source) // 10), seed)
        progress.remark(f"Held out {len(held.source):,} pairs for development")
    else:
        held, _ = usable([dev], "development")
    lines = [line if tokenized else tidy(line) for path in mono for line in read_sentences(path)]
    return TrainingText(train, held, lines, dropped)
