"""The TER to expect of each translation, with no reference, and calibrating a model for that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from aulari.corpus.files import ParallelText
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.threads import blocks
from aulari.text.tokens import detokenize
from aulari.translate.assembly import Translation
from aulari.translate.attempts import has_letters
from aulari.translate.calibration import WORST, Calibration, Example, fit
from aulari.translate.clues import find_clues
from aulari.translate.source import read_ordinary, read_tokenized

if TYPE_CHECKING:
    from aulari.translate.translator import Translator

FEWEST_PAIRS = 50
MOST_PAIRS = 1000
MOST_PAIRS_IF_SLOW = 300
_QUICK = "phrase", "transformer", "lstm"
_LISTED = 10
"""Of a phrase-based model's translations. A network's second best adds nothing to its score."""
_TEXTS_AT_ONCE = 250
_REMEMBERED = "Remembered0"


class Estimate(NamedTuple):
    translation: Translation
    expected_ter: float
    """From 0 to 100: the edits to expect for every 100 words."""

    @property
    def text(self) -> str:
        return self.translation.text


def calibrate(translator: Translator, dev: ParallelText) -> dict[str, Any] | None:
    """What `translator.training["confidence"]` is to hold. None if `dev` has too few pairs.

    The model must not have been trained on `dev`. The result holds none of its text.
    """
    if len(dev.source) < FEWEST_PAIRS:
        return None
    most = MOST_PAIRS if translator.engine.kind in _QUICK else MOST_PAIRS_IF_SLOW
    dev = dev.spaced(most)
    with progress.task("Calibrating confidence"):
        examples = _examples(dev, list(_lists(translator, dev.source)))
    if len(examples) < FEWEST_PAIRS:
        return None
    return fit(examples).describe() | {"pairs": len(examples)}


def read_calibration(translator: Translator) -> Calibration:
    """Stops, and says what to do, if the translator has none."""
    model = f"The model from {translator.source} to {translator.target}"
    way_out = (
        "`aulari train` and `aulari adapt` calibrate the model that they write, if --dev has at "
        f"least {FEWEST_PAIRS} pairs. Run one of them, or leave out --confidence."
    )
    stored = translator.training.get("confidence")
    if not stored and "ensemble" in translator.training:
        raise InputError(
            f"{model} is an ensemble of several -m, which has no calibrated confidence. Give one "
            "of them, or train the ensemble as one model with --set seeds=N."
        )
    if not stored:
        raise InputError(f"{model} has no calibrated confidence. {way_out}")
    try:
        return Calibration.read(stored)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"{model} has a calibration that is damaged, or of another version of Aulari. {way_out}"
        ) from None


def estimate(translator: Translator, texts: Sequence[str]) -> list[Estimate]:
    """What `translator.translate_aligned` gives, each with its expected TER."""
    calibration = read_calibration(translator)

    def estimated(sources: Sequence[str]) -> Iterator[Estimate]:
        for source, listed in zip(sources, _lists(translator, sources), strict=True):
            if (ter := _plain_ter(source, listed[0])) is None:
                ter = calibration.expected_ter(find_clues(source, listed))
            yield Estimate(listed[0], ter)

    found = list(estimated(texts))
    for n, (translation, _) in enumerate(found):
        # The features are only of the sentences that were not remembered.
        if _REMEMBERED in translation.features and len(translation.features) > 1:
            parts = estimated(_sentences(texts[n], translator))
            found[n] = Estimate(translation, overall_ter((p.text, p.expected_ter) for p in parts))
    return found


def overall_ter(parts: Iterable[tuple[str, float]]) -> float:
    """Of a whole text, from the translation and the expected TER of each part."""
    sized = [(len(text.split()), ter) for text, ter in parts]
    return sum(words * ter for words, ter in sized) / max(sum(words for words, _ in sized), 1)


def _lists(translator: Translator, texts: Sequence[str]) -> Iterator[list[Translation]]:
    if translator.engine.spells:  # Its batches stay those of `translate`, and so its answers.
        yield from translator.nbest(texts, 1)
        return
    for block in blocks(len(texts), _TEXTS_AT_ONCE):
        yield from translator.nbest(texts[block.start : block.stop], _LISTED)


def _sentences(text: str, translator: Translator) -> list[str]:
    if translator.engine.tokenized:
        return list(map(" ".join, read_tokenized(text).pieces()))
    return list(map(detokenize, read_ordinary(text, translator.source).pieces()))


def _plain_ter(source: str, translation: Translation) -> float | None:
    """For what no engine made: a correction, a text with no words, or one left untranslated."""
    if translation.features.keys() == {_REMEMBERED}:
        return 0.0
    if translation.features and translation.text.strip():
        return None
    return WORST if has_letters(source) else 0.0


def _examples(dev: ParallelText, lists: list[list[Translation]]) -> list[Example]:
    from aulari.evaluate import score

    ters = score([best.text for best, *_ in lists], dev.target, threads=1).sentences("ter")
    examples = []
    for source, reference, listed, ter in zip(*dev, lists, ters, strict=True):
        right = reference.lower().split()
        if right and _plain_ter(source, listed[0]) is None:
            is_wrong = np.array([word not in right for word in listed[0].text.lower().split()])
            examples.append(Example(find_clues(source, listed), is_wrong, ter, len(right)))
    return examples
