"""The text that a system is trained on: read, cleaned and divided."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.cleaning import clean, hold_out, tidy
from aulari.corpus.files import ParallelText, read_sides
from aulari.corpus.tagged import Text, read_side, without_factors
from aulari.corpus.words import Sentence
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.systems.recipe import Recipe

Corpus = str | Path | ParallelText


class TrainingText(NamedTuple):
    train: ParallelText
    dev: ParallelText
    mono: list[str]
    dropped: dict[str, int]
    tagged: tuple[Sequence[Sentence], Sequence[Sentence]] = (), ()
    """For each language, those sentences of the corpora and `mono` that came tagged."""


class _Usable(NamedTuple):
    pairs: ParallelText
    dropped: dict[str, int]
    tagged: tuple[list[Sentence], list[Sentence]]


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
    def usable(names: Sequence[Corpus], role: str) -> _Usable:
        sides = Text([], []), Text([], [])
        for name in names:
            for side, part in zip(sides, _sides(name, languages, tokenized), strict=True):
                side.lines.extend(part.lines)
                side.tagged.extend(part.tagged)
        text = ParallelText(sides[0].lines, sides[1].lines)
        kept, dropped = clean(text, recipe.cleaning, tokenized=tokenized)
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
        if not kept.source:
            files = ", ".join(str(name) for name in names if not isinstance(name, ParallelText))
            raise InputError(
                f"No {role} pair of {files or 'the corpus'} can be used: {reasons}. "
                "Each line or row must hold a sentence and its translation."
            )
        progress.remark(f"Read {len(text.source):,} {role} pairs; dropped {reasons}")
        return _Usable(kept, dropped, (sides[0].tagged, sides[1].tagged))

    train, dropped, tagged = usable(corpora, "training")
    if dev is None:
        train, held = hold_out(train, min(recipe.dev_pairs, len(train.source) // 10), seed)
        if recipe.dev_pairs:
            progress.remark(f"Held out {len(held.source):,} pairs for development")
    else:
        held = usable([dev], "development").pairs
    lines: list[str] = []
    for path in mono:
        more = read_side(path, tokenized=tokenized)
        if not (filled := [line for line in more.lines if line.strip()]):
            raise InputError(f"{path} has no text. It should hold one sentence on each line.")
        lines.extend(filled if tokenized else map(tidy, filled))
        tagged[1].extend(more.tagged)
    return TrainingText(train, held, lines, dropped, tagged)


def _sides(corpus: Corpus, languages: tuple[str, str], tokenized: bool) -> list[Text]:
    if isinstance(corpus, ParallelText):
        return [without_factors(lines, tokenized=tokenized) for lines in corpus]
    return read_sides(corpus, *languages, tokenized=tokenized)
