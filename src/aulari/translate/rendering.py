"""Looking for the translations of terms in a hypothesis, and putting in those that it lacks."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import JOINER, bare
from aulari.translate.revision import Revision
from aulari.translate.terms import Term, units, with_capital

_SUFFIXING = frozenset(["az", "et", "eu", "fi", "hu", "ka", "kk", "ko", "qu", "ta", "tr", "uz"])
"""Languages that add to any noun or name what others say with prepositions."""
_LONGEST_SUFFIX = 8
_LONGEST_AGREEMENT = 2
_SHORTEST_STEM = 4


class Rendering:
    """Where a hypothesis has each of the `terms` of `source`."""

    def __init__(
        self, hypothesis: Hypothesis, source: list[str], terms: list[Term], language: str
    ) -> None:
        self._hypothesis, self._source, self._terms = hypothesis, source, terms
        self._suffixes = language in _SUFFIXING
        self._words = [_folded(token) for token in hypothesis.tokens]
        self._linked = [
            {j for i, j in hypothesis.links if term.start <= i < term.end} for term in terms
        ]
        self._places: dict[int, range] = {}
        self._taken: set[int] = set()
        choices = [
            (self._distance(n, place), -len(place), n, place.start, place)
            for n, term in enumerate(terms)
            for place in self._occurrences(term)
        ]
        for distance, _, n, _, place in sorted(choices, key=lambda choice: choice[:4]):
            is_own = not distance or self._is_stray(place, terms[n])
            if is_own and n not in self._places and self._taken.isdisjoint(place):
                self._places[n] = place
                self._taken.update(place)
        self.missing = [term for n, term in enumerate(terms) if n not in self._places]

    def revised(self) -> Hypothesis:
        """With every term, in place of the words that are linked to it."""
        revision = Revision(self._hypothesis, self._source)
        taken = set(self._taken)
        for n, term in enumerate(self._terms):
            whole = range(term.start, term.end)
            if n in self._places:
                place = self._places[n]
                target = self._respelt(term, place)
                if target == self._hypothesis.tokens[place.start : place.stop] and (
                    self._linked[n] & set(place)
                ):
                    continue
            else:
                place, target = self._replaced(n, taken), term.target
                taken.update(place)
            if not place:
                at = revision.place_within(term.start)
                while at in taken and at - 1 in taken:
                    at += 1
                place = range(at, at)
            revision.put(whole, place, target)
        return self._with_opening_capital(revision.result())

    def _occurrences(self, term: Term) -> Iterator[range]:
        wanted = "".join(map(_folded, term.target))
        most = _LONGEST_SUFFIX if self._suffixes else 0 if term.is_name else _LONGEST_AGREEMENT
        most = most if len(wanted) >= _SHORTEST_STEM - self._suffixes else 0
        for start in range(len(self._words)):
            text, end = "", start
            while end < len(self._words) and len(text) < len(wanted) and wanted.startswith(text):
                text, end = text + self._words[end], end + 1
            ending = text[len(wanted) :]
            is_form = not ending or (ending.isalpha() and len(ending) <= most)
            if text.startswith(wanted) and is_form:
                yield range(start, end)

    def _distance(self, n: int, place: range) -> int:
        return min((abs(j - k) for j in self._linked[n] for k in place), default=len(self._words))

    def _is_stray(self, place: range, term: Term) -> bool:
        """Links err, so the term counts wherever it is, unless it is another word's own copy."""
        text = "".join(self._words[place.start : place.stop])
        if text != "".join(map(_folded, term.target)) and not self._suffixes:
            return False
        return True

    def _respelt(self, term: Term, place: range) -> list[str]:
        """The tokens at `place` as the glossary writes them, with any ending."""
        tokens = self._hypothesis.tokens[place.start : place.stop]
        size = len("".join(self._words[place.start : place.stop]))
        extra = size - len("".join(map(_folded, term.target)))
        ending = bare(tokens[-1])[-extra:] if extra else ""
        return [*term.target[:-1], term.target[-1] + ending]

    def _replaced(self, n: int, taken: set[int]) -> range:
        """The longest run of words that translate term `n` and nothing else."""
        term, links = self._terms[n], self._hypothesis.links
        others = {j for i, j in links if not term.start <= i < term.end}
        own = {j for j in self._linked[n] - taken if self._is_word(j, term)}
        own = own - others or own

        def may_go(j: int) -> bool:
            is_filler = j not in others or len(self._words[j]) <= 3
            return j in own or (
                j not in taken and is_filler and self._is_word(j, term) and {j - 1, j + 1} <= own
            )

        runs = [list(run) for goes, run in groupby(range(len(self._words)), may_go) if goes]
        best = max(runs, key=lambda run: sum(len(self._words[j]) for j in run), default=[])
        return range(best[0], best[-1] + 1) if best else range(0)

    def _is_word(self, j: int, term: Term) -> bool:
        """Or a sign of the term's own. The sentence's punctuation and numbers stay."""
        word = self._words[j]
        return (
            any(map(str.isalpha, word))
            or word == "-"
            or word in map(_folded, self._source[term.start : term.end])
        )

    def _with_opening_capital(self, hypothesis: Hypothesis) -> Hypothesis:
        """If a translated term now opens a sentence whose source has a capital."""
        tokens, first = hypothesis.tokens, _first_word(hypothesis.tokens)
        opening = self._source[_first_word(self._source)]
        if not tokens or not bare(opening)[0].isupper():
            return hypothesis
        if any(t.is_name and bare(t.target[0]) == bare(tokens[first]) for t in self._terms):
            return hypothesis
        if not any(bare(tokens[first]).startswith(bare(t.target[0])) for t in self._terms):
            return hypothesis
        return hypothesis._replace(tokens=tokens[:first] + with_capital(tokens[first:]))


def _folded(token: str) -> str:
    return "".join(units(token.strip(JOINER))).lower()


def _first_word(tokens: Sequence[str]) -> int:
    return next((at for at, token in enumerate(tokens) if bare(token)[:1].isalnum()), 0)
