"""What a reviewer changed in a translation, and making the same change in another."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import bare
from aulari.translate.revision import Revision
from aulari.translate.terms import first_word, with_capital

Tokens = tuple[str, ...]
Pair = tuple[Tokens, Tokens]

_LONGEST = 4
_SHORT_WORD = 3
"""A word of so few letters at the edge of a change is taken for an article or the like."""
_ENDING = 2
_LEAST_KEPT = 0.4
"""A correction that keeps less of the engine's other words is another wording altogether."""
_NEARLY_ALL = 0.75


class Change(NamedTuple):
    term: Tokens
    """Of the source."""
    translation: Tokens
    was: Tokens
    """The words that went, in lower case, with any article that went with them."""
    now: Tokens
    is_plain: bool
    """Whether the rest of the sentence stayed nearly as it was."""

    @property
    def key(self) -> str:
        """A word that every source with the term has."""
        return max(plain(self.term), key=len)

    def is_followed_by(self, correction: Pair) -> bool | None:
        """None if that lacks the term."""
        if not any(_places(plain(correction[0]), plain(self.term))):
            return None
        return _has_forms(correction[1], plain(self.translation))


def changes_in(correction: Pair, own: Hypothesis) -> Iterator[Change]:
    """Each few words that took the place of the engine's, with the source words they stand for."""
    source, target = correction
    old, new = plain(own.tokens), plain(target)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    kept = matcher.ratio() * (len(old) + len(new))
    for kind, *bounds in matcher.get_opcodes():
        gone, come = range(*bounds[:2]), range(*bounds[2:])
        was, now = _content(old, gone), _content(new, come)
        if kind != "replace" or not (0 < len(was) <= _LONGEST and 0 < len(now) <= _LONGEST):
            continue
        others = len(old) + len(new) - len(gone) - len(come)
        is_moved = _has_forms(own.tokens, new[now.start : now.stop]) and _has_forms(
            target, old[was.start : was.stop]
        )
        linked = sorted(i for i, j in own.links if j in was)
        if kept < _LEAST_KEPT * others or is_moved or not linked:
            continue
        span = _content(plain(source), range(linked[0], linked[-1] + 1))
        if 0 < len(span) <= _LONGEST:
            yield Change(
                _as_written(source, span),
                _as_written(target, now),
                tuple(old[gone.start : gone.stop]),
                _as_written(target, come),
                kept >= _NEARLY_ALL * others,
            )


def changed(hypothesis: Hypothesis, source: list[str], changes: Iterable[Change]) -> Hypothesis:
    """Wherever it has the words that went, as the translation of the same term."""
    for change in changes:
        for span in _places(plain(source), plain(change.term)):
            linked = {j for i, j in hypothesis.links if i in span}
            places = _places(plain(hypothesis.tokens), list(change.was))
            if place := next((each for each in places if linked.intersection(each)), None):
                opens = place.start == first_word(hypothesis.tokens)
                is_capital = opens and bare(hypothesis.tokens[place.start])[0].isupper()
                revision, now = Revision(hypothesis, source), list(change.now)
                revision.put(span, place, with_capital(now) if is_capital else now)
                hypothesis = revision.result()
    return hypothesis


def plain(tokens: Sequence[str]) -> list[str]:
    return [bare(token).lower() for token in tokens]


def _places(words: list[str], wanted: list[str]) -> Iterator[range]:
    spans = (range(at, at + len(wanted)) for at, word in enumerate(words) if word == wanted[0])
    return (span for span in spans if words[span.start : span.stop] == wanted)


def _content(words: list[str], span: range) -> range:
    long = [at for at in span if len(words[at]) > _SHORT_WORD and words[at][0].isalpha()]
    return range(long[0], long[-1] + 1) if long else range(0)


def _as_written(tokens: Tokens, span: range) -> Tokens:
    """Without a capital that only the start of the sentence gave it."""
    first, *rest = tokens[span.start : span.stop]
    opens = not any(map(str.isalpha, "".join(tokens[: span.start])))
    return first.lower() if opens and first.istitle() else first, *rest


def _has_forms(tokens: Sequence[str], words: list[str]) -> bool:
    """Whether each long word is among the tokens, with any short ending."""
    stems = [word[: max(len(word) - _ENDING, _SHORT_WORD + 1)] for word in words]
    text = " " + " ".join(plain(tokens))
    return all(f" {stem}" in text for stem in stems if len(stem) > _SHORT_WORD)
