"""New text in the morphs that a model has already."""

from collections.abc import Sequence
from functools import cache

from aulari.morphs import Morphs
from aulari.morphs.units import MARK, units_of
from aulari.phrase.model import PhraseModel
from aulari.phrase.wording import Morphology

_LONGEST_WORD = 60


def cut_into_units(
    model: PhraseModel, morphology: Morphology, rows: Sequence[Sequence[str]]
) -> list[list[str]]:
    """Each word takes the likeliest known units that give it back. Failing that, it stays whole."""
    log_probs = model.language_models[0].orders()[0].log_prob

    def chance(unit: str) -> float | None:
        number = morphology.units.id_of(unit)
        return float(log_probs[number]) if 0 < number < len(log_probs) else None

    @cache
    def affixes(letters: str, pattern: str) -> tuple[float, tuple[str, ...]] | None:
        """The best run of prefixes or suffixes that spells `letters`."""
        ways: list[tuple[float, tuple[str, ...]]] = [] if letters else [(0.0, ())]
        for end in range(1, len(letters) + 1):
            own = chance(pattern.format(letters[:end]))
            if own is not None and (rest := affixes(letters[end:], pattern)):
                ways.append((own + rest[0], (letters[:end], *rest[1])))
        return max(ways, default=None)

    @cache
    def units(word: str) -> list[str]:
        lower = word.lower() if model.casing else word
        ways = []
        for start in range(len(lower) if lower.isalnum() and len(lower) <= _LONGEST_WORD else 0):
            before = affixes(lower[:start], "{}" + MARK)
            for end in range(start + 1, len(lower) + 1) if before else ():
                stem, after = chance(lower[start:end]), affixes(lower[end:], MARK + "{}")
                if before and after and stem is not None:
                    morphs = Morphs(before[1], lower[start:end], after[1])
                    if morphology.generator.word(morphs) == lower:
                        ways.append((before[0] + stem + after[0], morphs))
        return units_of(word, max(ways)[1]) if ways else [word]

    return [[unit for word in row for unit in units(word)] for row in rows]
