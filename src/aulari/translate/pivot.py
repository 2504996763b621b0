"""Two engines as one, through a language in between."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from aulari.runtime.errors import InputError
from aulari.text.hypothesis import Hypothesis
from aulari.translate.assembly import summed_features
from aulari.translate.attempts import translate_pieces
from aulari.translate.engine import Engine, FixedAlphabet
from aulari.translate.guards import is_sound

Tokens = Sequence[str]


class PivotEngine:
    """The best translation into the language in between is translated on, with every guard."""

    kind = "pivot"
    tokenized = False
    spells = True

    def __init__(self, first: Engine, second: Engine) -> None:
        self.legs = first, second

    def describe(self) -> dict[str, Any]:
        return {"legs": [leg.describe() for leg in self.legs]}

    def arrays(self) -> dict[str, object]:
        raise InputError("Two models in a row cannot be saved as one. Export each by its name.")

    def lacks(self, character: str) -> bool:
        first = self.legs[0]
        return isinstance(first, FixedAlphabet) and first.lacks(character)

    def fits(self, tokens: Tokens) -> bool:
        return self.legs[0].fits(tokens)

    def translate(
        self, sentences: Sequence[Tokens], *, wanted: int, details: bool, threads: int
    ) -> list[list[Hypothesis]]:
        """A sentence that fails on the way has no hypotheses, and so is tried in smaller pieces."""
        first, second = self.legs
        answers = first.translate(sentences, wanted=1, details=details, threads=threads)
        between = {
            n: middle
            for n, answer in enumerate(answers)
            for middle in answer
            if is_sound(middle.tokens, list(sentences[n]), first.spells)
        }
        onward = translate_pieces(
            second,
            [one.tokens for one in between.values()],
            [details] * len(between),
            wanted,
            threads,
        )
        found = dict(zip(between, onward, strict=True))
        return [
            [_composed(between[n], last) for last in found.get(n, ())]
            for n in range(len(sentences))
        ]

    def force(
        self, sources: Sequence[Tokens], targets: Sequence[Tokens], *, details: bool, threads: int
    ) -> list[Hypothesis]:
        raise InputError(
            "Two models in a row cannot score a given translation. Name one for the pair with -m."
        )


def _composed(middle: Hypothesis, last: Hypothesis) -> Hypothesis:
    sources = defaultdict(list)
    for i, k in middle.links:
        sources[k].append(i)
    links = sorted({(i, j) for k, j in last.links for i in sources[k]})
    return Hypothesis(
        last.tokens, middle.score + last.score, links, summed_features([middle, last])
    )
