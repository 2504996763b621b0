"""An experiment's text: read, checked and divided once, in the same way for every system."""

import random
from typing import NamedTuple

from aulari.corpus.cleaning import hold_out, tidy
from aulari.corpus.files import ParallelText, read_corpus, read_sides
from aulari.corpus.tagged import Text, read_side
from aulari.corpus.words import Sentence, plain_lines
from aulari.experiments.design import Experiment, System
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.systems.data import TrainingText, read_training_text

HELD_OUT = "held-out"
HELD_OUT_PAIRS = 1500
_SPLITTING_SEED = 1
"""Every system and seed gets the same text, so that they differ in nothing else."""


class Texts(NamedTuple):
    languages: tuple[str, str]
    tokenized: bool
    train: ParallelText
    dev: ParallelText | None
    mono: list[str]
    tests: dict[str, ParallelText]
    tagged: tuple[dict[str, Sentence], dict[str, Sentence]]
    """For each language, the words of the lines that came tagged."""

    def key(self, uses_mono: bool) -> str:
        """A fingerprint of what a system learns from."""
        mono = self.mono if uses_mono else []
        texts = self.train, self.dev, mono, self._tagged_with(mono)
        return fingerprint(self.languages, self.tokenized, *texts)

    def for_training(self, system: System) -> TrainingText:
        text = read_training_text(
            [self.train],
            self.dev,
            [],
            self.languages,
            system.recipe,
            tokenized=self.tokenized,
            seed=_SPLITTING_SEED,
        )
        mono = self.mono if system.uses_mono else []
        tidied = mono if self.tokenized else list(map(tidy, mono))
        return text._replace(mono=tidied, tagged=self._tagged_with(mono))

    def _tagged_with(self, mono: list[str]) -> tuple[list[Sentence], list[Sentence]]:
        """Nothing that was held out comes back this way."""
        sides = self.train.source, self.train.target + mono
        source, target = (
            [words[line] for line in lines if line in words]
            for lines, words in zip(sides, self.tagged, strict=True)
        )
        return source, target


def read_texts(experiment: Experiment) -> Texts:
    languages, tokenized = experiment.languages, experiment.tokenized
    tagged: tuple[dict[str, Sentence], dict[str, Sentence]] = {}, {}

    def lines_of(text: Text, side: int) -> list[str]:
        lines = plain_lines(text.tagged, tokenized=tokenized)
        tagged[side].update(zip(lines, text.tagged, strict=True))
        return text.lines

    train, mono = ParallelText([], []), []
    for name in experiment.train:
        for side, text in enumerate(read_sides(name, *languages, tokenized=tokenized)):
            train[side].extend(lines_of(text, side))
    for path in experiment.mono:
        lines = list(filter(str.strip, lines_of(read_side(path, tokenized=tokenized), 1)))
        if not lines:
            raise InputError(f"{path} has no text. It should hold one sentence on each line.")
        mono += lines
    dev = read_corpus(experiment.dev, *languages, tokenized=tokenized) if experiment.dev else None
    tests = {
        name: read_corpus(path, *languages, tokenized=tokenized)
        for name, path in experiment.tests.items()
    }
    if not tests:
        train, tests[HELD_OUT] = _without_a_test(train)
    if experiment.mono_share:
        train, unpaired = _without_a_share(train, experiment.mono_share)
        mono = unpaired + mono
    tests = {name: _on_single_lines(test) for name, test in tests.items()}
    return Texts(languages, tokenized, train, dev, mono, tests, tagged)


def _without_a_test(text: ParallelText) -> tuple[ParallelText, ParallelText]:
    pairs = enumerate(zip(*text, strict=True))
    text = text.take([row for row, pair in pairs if all(map(str.strip, pair))])
    rest, test = hold_out(text, min(HELD_OUT_PAIRS, len(text.source) // 10), _SPLITTING_SEED)
    if not test.source:
        raise InputError("The corpus is too small to hold a test out of. Give --test CORPUS.")
    progress.remark(f"Held out {len(test.source):,} pairs as the test")
    return rest, test


def _without_a_share(text: ParallelText, share: float) -> tuple[ParallelText, list[str]]:
    """A repeated sentence goes to one part only, or tuning might see its own references."""
    distinct = list(dict.fromkeys(text.target))
    chosen = set(random.Random(_SPLITTING_SEED).sample(distinct, int(share * len(distinct))))
    unpaired = [line for line in text.target if line in chosen and line.strip()]
    progress.remark(f"{len(unpaired):,} training pairs serve only as monolingual text")
    return text.take([n for n, line in enumerate(text.target) if line not in chosen]), unpaired


def _on_single_lines(text: ParallelText) -> ParallelText:
    """A table's cell may have several."""
    return ParallelText(*([line.replace("\n", " ") for line in side] for side in text))
