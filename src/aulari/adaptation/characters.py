"""The characters of a course's text that a pretrained model lacks."""

from collections import Counter
from collections.abc import Sequence

from aulari.adaptation.running import Pair
from aulari.text.tokens import bare
from aulari.translate.literals import Lacks, mask

_FEWEST_SOURCES = 3
"""Fewer cannot teach a character better than the stand-ins that translating has for it."""


def to_read(pairs: Sequence[Pair], lacks: Lacks) -> str:
    """What is only ever copied is left out: a stand-in copies it without fail."""
    counts = Counter(
        character for source, target in pairs for character in _of(source) - _of(target)
    )
    return "".join(sorted(c for c, n in counts.items() if n >= _FEWEST_SOURCES and lacks(c)))


def to_write(pairs: Sequence[Pair], lacks: Lacks) -> str:
    return "".join(sorted(filter(lacks, set().union(*(_of(target) for _, target in pairs)))))


def as_shown(pair: Pair, lacks: Lacks) -> Pair:
    """The source as translating would show it to the model, and the target to match."""
    source, target = pair
    if not any(map(lacks, _of(source))):
        return pair
    masked = mask(source, lacks)
    stand_ins = {original: stand_in for stand_in, original in masked.originals.items()}
    withheld = {bare(source[i]) for i in masked.withheld}
    return masked.shown, [
        token.replace(bare(token), stand_ins.get(bare(token), bare(token)))
        for token in target
        if bare(token) not in withheld
    ]


def _of(tokens: list[str]) -> set[str]:
    return set("".join(map(bare, tokens))) - {" "}
