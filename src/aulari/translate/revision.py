"""Putting source tokens into a hypothesis, by its links and keeping them true."""

from collections import defaultdict
from collections.abc import Sequence

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import JOINER


class Revision:
    """Positions are those of the hypothesis as it was given, until `result` is called."""

    def __init__(self, hypothesis: Hypothesis, source: list[str]) -> None:
        self.tokens = list(hypothesis.tokens)
        self.links = list(hypothesis.links)
        self._hypothesis, self._source = hypothesis, source
        self._inserted: dict[int, list[tuple[Sequence[int], str]]] = defaultdict(list)

    def place_of(self, i: int) -> int:
        """Before which token the translation of source token `i` belongs.

        That is beside the translation of the nearest token that has one, and of the next token if
        it touches that.
        """
        if own := [j for source, j in self.links if source == i]:
            return min(own)
        if not self.links:
            return round(i * len(self.tokens) / len(self._source))
        leans_forward = self._source[i].endswith(JOINER) and not self._source[i].startswith(JOINER)
        nearest = min(
            (source for source, _ in self.links),
            key=lambda source: (abs(source - i), (source > i) != leans_forward),
        )
        targets = [j for source, j in self.links if source == nearest]
        return max(targets) + 1 if nearest < i else min(targets)

    def place_within(self, i: int) -> int:
        """As `place_of`, but never after the end of the sentence."""
        is_ended = len(self.tokens) > 1 and self.tokens[-1].strip(JOINER) in (".", "?", "!")
        return min(self.place_of(i), len(self.tokens) - is_ended)

    def insert(self, i: int, token: str, place: int | None = None) -> None:
        """Adds `token` as the translation of source token `i`."""
        self._inserted[self.place_within(i) if place is None else place].append(([i], token))

    def put(self, sources: range, places: range, tokens: Sequence[str]) -> None:
        """Makes `tokens` the only translation of `sources`, in place of any tokens at `places`."""
        self.tokens[places.start : places.stop] = [""] * len(places)
        self.links = [(i, j) for i, j in self.links if i not in sources]
        self._inserted[places.start] += [(sources, token) for token in tokens]

    def replace(self, i: int, places: range, token: str) -> None:
        """Puts `token`, the translation of source token `i`, where the tokens at `places` were."""
        self.tokens[places.start : places.stop] = [token, *[""] * (len(places) - 1)]
        self.links = [link for link in self.links if link[1] not in places] + [(i, places.start)]

    def result(self) -> Hypothesis:
        tokens: list[str] = []
        links, moved = [], {}
        for j, token in enumerate([*self.tokens, ""]):
            for sources, inserted in self._inserted[j]:
                links += [(i, len(tokens)) for i in sources]
                tokens.append(inserted)
            if token:
                moved[j] = len(tokens)
                tokens.append(token)
        links += [(i, moved[j]) for i, j in self.links if j in moved]
        return self._hypothesis._replace(tokens=tokens, links=sorted(links))
