"""Looking for the translations of terms in a hypothesis, and putting in those that it lacks."""

from collections.abc import Iterator
from itertools import pairwise

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import JOINER, bare, literal
from aulari.translate.revision import Revision
from aulari.translate.terms import Term, first_word, units, with_capital, with_ending

_SUFFIXING = frozenset(["az", "et", "eu", "fi", "hu", "ka", "kk", "ko", "qu", "ta", "tr", "uz"])
"""Languages that add to any noun or name what others say with prepositions."""
_LONGEST_SUFFIX = 8
_LONGEST_AGREEMENT = 2
_LONGEST_PARTICLE = 3
_PARTICLES_IN_A_ROW = 2


class Rendering:
    """Where a hypothesis has each of the `terms` of `source`."""

    def __init__(
        self, hypothesis: Hypothesis, source: list[str], terms: list[Term], language: str
    ) -> None:
        self._hypothesis, self._source, self._terms = hypothesis, source, terms
        self._suffixes = language in _SUFFIXING
        self._words = list(map(_folded, hypothesis.tokens))
        self._linked = [{j for i, j in hypothesis.links if i in term.span} for term in terms]
        self._places: dict[int, range] = {}
        self._taken: set[int] = set()
        choices = [
            (self._distance(n, place), -len(place), n, place)
            for n in range(len(terms))
            for place in self._occurrences(n)
        ]
        for *_, n, place in sorted(choices, key=lambda choice: choice[:3]):
            if n not in self._places and self._taken.isdisjoint(place):
                self._places[n] = place
                self._taken.update(place)
        self._repeats: list[tuple[int, range]] = []
        for distance, _, n, place in choices:
            sources = {i for i, j in hypothesis.links if j in place}
            is_own = not distance and sources <= set(terms[n].span)
            if is_own and self._taken.isdisjoint(place):
                self._repeats.append((n, place))
                self._taken.update(place)

    @property
    def missing(self) -> list[Term]:
        return [term for n, term in enumerate(self._terms) if n not in self._places]

    @property
    def doubtful(self) -> list[Term]:
        """Also those whose translation is there twice, or perhaps for another word."""
        repeated = {n for n, _ in self._repeats}
        return [
            term
            for n, term in enumerate(self._terms)
            if n not in self._places
            or n in repeated
            or (self._distance(n, self._places[n]) and not term.is_name)
        ]

    def revised(self) -> Hypothesis:
        """With every term, once: one that is missing replaces the words that are linked to it."""
        revision = Revision(self._hypothesis, self._source)
        taken = set(self._taken)
        for n, place in self._repeats:
            revision.put(range(0), self._with_particles(place, self._places[n]), [])
        for n, term in enumerate(self._terms):
            if place := self._places.get(n, range(0)):
                target = self._respelt(term, place)
            else:
                place, target = self._replaced(n, taken), term.target
                taken.update(place)
            if not place:
                at = revision.place_within(term.start)
                while at in taken and at - 1 in taken:
                    at += 1
                place = range(at, at)
            revision.put(term.span, place, target)
        return self._with_opening_capital(revision.result())

    def _with_particles(self, repeat: range, kept: range) -> range:
        """Of `X of X`, the `of` goes too."""
        between = range(min(repeat.stop, kept.stop), max(repeat.start, kept.start))
        if len(between) > _PARTICLES_IN_A_ROW or not all(
            len(self._words[j]) <= _LONGEST_PARTICLE
            and self._words[j].isalpha()
            and j not in self._taken
            for j in between
        ):
            return repeat
        return range(min(repeat.start, between.start), max(repeat.stop, between.stop))

    def _occurrences(self, n: int) -> Iterator[range]:
        wanted = "".join(map(_folded, self._terms[n].target))
        for start in range(len(self._words)):
            text, end = "", start
            while end < len(self._words) and len(text) < len(wanted) and wanted.startswith(text):
                text, end = text + self._words[end], end + 1
            place = range(start, end)
            if place and text.startswith(wanted) and self._may_end(n, place, text[len(wanted) :]):
                yield place

    def _may_end(self, n: int, place: range, ending: str) -> bool:
        """Whether the term with `ending` can pass for an inflected form, and not another word."""
        if not ending:
            return True
        term = self._terms[n]
        is_short = sum(len(bare(token)) for token in term.target) <= _LONGEST_PARTICLE
        is_linked = not self._distance(n, place)
        if self._suffixes:
            return (
                ending.isalpha() and len(ending) <= _LONGEST_SUFFIX and (is_linked or not is_short)
            )
        may_agree = len(term.target) == 1 and is_linked and not (term.is_name or is_short)
        beside = self._words[max(place.start - 1, 0) : place.start] + self._words[place.stop :][:1]
        agrees = ending.isalpha() and any(word.endswith(ending[-1]) for word in beside)
        return may_agree and agrees and len(ending) <= _LONGEST_AGREEMENT

    def _distance(self, n: int, place: range) -> int:
        return min((abs(j - k) for j in self._linked[n] for k in place), default=len(self._words))

    def _respelt(self, term: Term, place: range) -> list[str]:
        """The tokens at `place` as the glossary writes them, with any ending."""
        size = len("".join(self._words[place.start : place.stop]))
        extra = size - len("".join(map(_folded, term.target)))
        ending = bare(self._hypothesis.tokens[place[-1]])[-extra:] if extra else ""
        return with_ending(term.target, ending)

    def _replaced(self, n: int, taken: set[int]) -> range:
        """The longest run of words that translate term `n`, with the particles between them."""
        term = self._terms[n]
        others = {j for i, j in self._hypothesis.links if i not in term.span}
        free = {j for j in range(len(self._words)) if j not in taken and self._may_go(j, term)}
        linked = self._linked[n] & free
        own = sorted(linked - others or linked)
        starts, ends = own[:1], []
        for before, after in pairwise(own):
            between = range(before + 1, after)
            if len(between) > _PARTICLES_IN_A_ROW or not all(
                j in free and (j not in others or len(self._words[j]) <= _LONGEST_PARTICLE)
                for j in between
            ):
                ends.append(before + 1)
                starts.append(after)
        runs = map(range, starts, [*ends, max(own, default=0) + 1])
        return max(runs, key=lambda run: sum(len(self._words[j]) for j in run), default=range(0))

    def _may_go(self, j: int, term: Term) -> bool:
        """Words may, and the term's own signs. The sentence's punctuation and numbers stay."""
        word = self._words[j]
        is_word = any(map(str.isalpha, word)) and not literal(word)
        return is_word or word in map(_folded, ["-", *self._source[term.start : term.end]])

    def _with_opening_capital(self, hypothesis: Hypothesis) -> Hypothesis:
        """If a term's translation now opens a sentence whose source has a capital."""
        tokens, first = hypothesis.tokens, first_word(hypothesis.tokens)
        sources = {i for i, j in hypothesis.links if j == first}
        opening = [term for term in self._terms if sources & set(term.span)]
        is_capital = bare(self._source[first_word(self._source)])[0].isupper()
        if not (opening and is_capital) or any(term.is_name for term in opening):
            return hypothesis
        return hypothesis._replace(tokens=tokens[:first] + with_capital(tokens[first:]))


def _folded(token: str) -> str:
    return "".join(units(token.strip(JOINER))).lower()
