"""The rare terms and names of a lecture, and where a recogniser may have misheard one."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Prefix

from aulari.speech.spelling import SoundAlikes
from aulari.subtitles import Word

MAX_TERMS = 20_000
MAX_LETTERS = 60
COMMON_TOKENS = 3000
"""Whisper numbers its tokens by frequency. A word among the first so many needs no help."""
MAX_WORDS = 4
"""That one term may have been heard as."""
GUESSES_IN_A_WINDOW = 20

LEAST_LIKENESS = 0.55
HIGH_LIKENESS = 0.8
LIKENESS_WEIGHT = 10
LEAST_PROMISE = 5.5
"""The weighted likeness, the logarithm of the chance that Whisper was wrong, and 1 for a term that
it spells with several tokens."""

WORD = regex.compile(r"\p{L}[\p{L}\p{M}\d]*(?:·\p{L}+)*")
_ADDRESS = regex.compile(r"(?<!\S)\S*?(?:://|www\.|@)\S*")
_SENTENCE = regex.compile(r"[^\n.!?:]+")
# Opening marks or an elided article, the words themselves, then `'s` and closing marks.
_PARTS = regex.compile(
    r"(\W*(?:[cdjlmnst]['’](?=\w{3}))?)(\w.*?)((?:['’]\p{L}{1,2})?\W*)", regex.IGNORECASE
).fullmatch


@dataclass(frozen=True)
class Terms:
    """What is known to be in a lecture: the text of its slides, and terms that someone listed."""

    slides: str = ""
    glossary: Sequence[str] = ()


class Guess(NamedTuple):
    """That `words[first:last]` should read `text`, which is `term` as it would stand there."""

    first: int
    last: int
    term: str
    text: str
    is_inflection: bool
    """Whether the two differ only in their endings, so that both may be right words."""
    is_everyday: bool
    """Whether the term is one token, which Whisper would usually write if it were said."""
    doubt: float
    """The chance that Whisper gave to its being wrong there."""


class _Span(NamedTuple):
    first: int
    last: int
    opening: str
    heard: str
    closing: str


class Lexicon:
    """The terms that are rare to a recogniser which cuts text into tokens with `encode`."""

    def __init__(self, terms: Terms, encode: Callable[[str], list[int]]) -> None:
        self._encode = encode
        self._spellings: dict[str, tuple[str, bool]] = {}
        for term, is_own_case in _spellings(terms):
            _, was_own_case = self._spellings.setdefault(term.lower(), (term, is_own_case))
            if is_own_case and not was_own_case:
                self._spellings[term.lower()] = term, True
        rare = (term for term, _ in self._spellings.values() if self._is_rare(term))
        self.terms = list(islice(rare, MAX_TERMS))
        self._alikes = SoundAlikes(self.terms)
        self._is_unusual = np.array([len(encode(f" {term}")) > 1 for term in self.terms])

    def guesses(self, words: Sequence[Word]) -> list[Guess]:
        """The most promising: spans that sound like a term, and of which Whisper was unsure."""
        if not self.terms or not (spans := list(_spans(words))):
            return []
        likeness = self._alikes.likeness([span.heard for span in spans])
        doubts = np.array([_doubt(words[span.first : span.last]) for span in spans])
        promise = LIKENESS_WEIGHT * likeness + np.log(doubts + 0.001)[:, None]
        promise += self._is_unusual
        is_promising = (promise >= LEAST_PROMISE) & (likeness >= LEAST_LIKENESS)
        pairs = np.argwhere(is_promising | (likeness >= HIGH_LIKENESS))

        found = []
        taken: defaultdict[int, set[int]] = defaultdict(set)
        # Of spans that overlap, only the likest counts for a term, even if it is the term already.
        for row, column in pairs[np.argsort(-likeness[*pairs.T], kind="stable")].tolist():
            span = spans[row]
            if taken[column].isdisjoint(covered := range(span.first, span.last)):
                taken[column].update(covered)
                if is_promising[row, column] and span.heard.lower() not in self._spellings:
                    found.append((-promise[row, column], span, self.terms[column]))
        return [self._guess(words, *pair) for _, *pair in sorted(found)[:GUESSES_IN_A_WINDOW]]

    def _guess(self, words: Sequence[Word], span: _Span, term: str) -> Guess:
        _, is_own_case = self._spellings[term.lower()]
        tokens, lower_tokens = (len(self._encode(f" {form}")) for form in (term, term.lower()))
        is_common_noun = not is_own_case and lower_tokens < max(tokens, 2)
        text = term.lower() if is_common_noun and span.heard[0].islower() else term
        opens = not span.first or words[span.first - 1].text.endswith((".", "?", "!"))
        if opens and text.islower() and span.heard[0].isupper():
            text = text[0].upper() + text[1:]
        shared = Prefix.similarity(term.lower(), span.heard.lower())
        is_inflection = shared >= max(min(len(term), len(span.heard)) - 1, 3)
        text = span.opening + text + span.closing
        doubt = _doubt(words[span.first : span.last])
        return Guess(span.first, span.last, term, text, is_inflection, tokens == 1, doubt)

    def _is_rare(self, term: str) -> bool:
        if not (3 if term[0].isupper() else 4) <= len(term) <= MAX_LETTERS:
            return False
        first, *others = self._encode(f" {term.lower()}")
        return bool(others) or first >= COMMON_TOKENS


def _doubt(words: Sequence[Word]) -> float:
    return 1 - math.prod(word.confidence or 0 for word in words)


def _spans(words: Sequence[Word]) -> Iterator[_Span]:
    """Runs of words with no mark between them, and no number: Whisper hears those well."""
    texts = [word.text for word in words]
    for first in range(len(words)):
        text = ""
        for last in range(first, min(first + MAX_WORDS, len(words))):
            if not WORD.search(texts[last]) or (text and not (text[-1] + texts[last][0]).isalnum()):
                break
            text += (words[last].joint if text else "") + texts[last]
            if parts := _PARTS(text):
                yield _Span(first, last + 1, *parts.groups())


def _spellings(terms: Terms) -> Iterator[tuple[str, bool]]:
    """Each term, and whether its capitals are its own, and not those of a title or a sentence."""
    for entry in terms.glossary:
        entry = " ".join(unicodedata.normalize("NFC", entry).split())
        if words := WORD.findall(entry):
            yield from ((term, True) for term in [entry, *words])
    text = _ADDRESS.sub("", unicodedata.normalize("NFC", terms.slides))
    for sentence in _SENTENCE.findall(text):
        is_loud, is_title = sentence.isupper(), sentence.istitle()
        for number, word in enumerate(WORD.findall(sentence)):
            if is_loud and len(word) > 4:
                yield word.capitalize(), False
            else:
                yield word, not (word.istitle() and (is_title or not number))
