"""What a person typed into the search, and the moments of a document that answer it."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from aulari.server.records.folding import WORD, folded, folded_words

MAX_WORDS = 12
SHORTEST_STEM = 5
"""A word of this many letters also finds those that start with it, such as its plural."""
MOMENTS = 3


class Term(NamedTuple):
    """Folded words that must follow one another."""

    words: tuple[str, ...]
    is_stem: bool


_COMMONEST = "a an and de del el els en es eta i is it la las les los of que the to un una y"
_EVERYWHERE = {Term((word,), False) for word in _COMMONEST.split()}
_QUOTED = re.compile(r'["“”«»]([^"“”«»]*)["“”«»]|([^\s"“”«»]+)')


def read_query(query: str) -> list[Term]:
    """Only words and quotation marks count, so a query is never a command to the database."""
    terms, room = [], MAX_WORDS
    for quoted, bare in _QUOTED.findall(query):
        if words := tuple(folded_words(quoted or bare))[:room]:
            is_stem = not quoted and len(words[-1]) >= SHORTEST_STEM and words[-1].isalpha()
            terms.append(Term(words, is_stem))
            room -= len(words)
    return list(dict.fromkeys(terms))


def telling(terms: list[Term]) -> list[Term]:
    """Without words that every lecture has, which tell nothing and take longest to look up."""
    return [term for term in terms if term not in _EVERYWHERE] or terms


class MomentFinder:
    def __init__(self, terms: list[Term]) -> None:
        self._telling = telling(terms)
        self._words = {word for term in terms for word in term.words}
        self._stems = tuple(term.words[-1] for term in terms if term.is_stem)

    def moments(self, words: str, lines: str) -> list[dict[str, Any]]:
        """The cues with most of the terms, where a rare term counts for more. See `texts_of`."""
        merits: dict[int, float] = defaultdict(float)
        for term in self._telling:
            cues = _cues_with(term, words)
            for cue in cues:
                merits[cue] -= 1 + 1 / len(cues)
        best = sorted(sorted(sorted(merits), key=merits.__getitem__)[:MOMENTS])
        shown = lines.split("\n", best[-1] + 1) if best else []
        return [self._moment(shown[cue]) for cue in best]

    def _moment(self, line: str) -> dict[str, Any]:
        start, _, text = line.partition(" ")
        first, *pieces = WORD.split(text)
        parts = [first]
        for word, gap in zip(pieces[::2], pieces[1::2], strict=True):
            if (plain := folded(word)) in self._words or plain.startswith(self._stems):
                parts += word, gap
            else:
                parts[-1] += word + gap
        return {"start": float(start), "text": text, "parts": parts}


def _cues_with(term: Term, words: str) -> set[int]:
    """Those in which it starts."""
    first, *rest = term.words
    ending = "" if term.is_stem else " "
    cues, cue, counted_to = set(), 0, 0
    sought = f" {first}{' ' if rest else ending}"
    goes_on = re.compile("(?:\n )*" + "(?: \n)* ".join(rest) + ending).match if rest else None
    place = words.find(sought)
    while place >= 0:
        if not goes_on or goes_on(words, place + len(sought)):
            cue += words.count("\n", counted_to, place)
            counted_to = place
            cues.add(cue)
        place = words.find(sought, place + 1)
    return cues
