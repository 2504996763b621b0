"""The terms that corrections put right, for engines whose search cannot learn phrases."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import bare, detokenize
from aulari.translate.attempts import translate_pieces
from aulari.translate.engine import Engine

Tokens = tuple[str, ...]
Pair = tuple[Tokens, Tokens]

MOST_CORRECTIONS = 2000
"""Terms come from so many of the latest, since each has to be translated."""
_LONGEST = 4
_SHORT_WORD = 3
"""A word of so few letters at the edge of a change is taken for an article or the like."""
_ENDING = 2
_LEAST_KEPT = 0.6
"""A correction that keeps less of the engine's words is another wording, not a change of terms."""


class CorrectedTerms:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._found: dict[Pair, list[Pair]] = {}

    def of(self, corrections: Sequence[Pair], threads: int) -> dict[str, str]:
        """Those that no later correction goes against, nor most of the earlier ones."""
        corrections = corrections[-MOST_CORRECTIONS:]
        new = [pair for pair in dict.fromkeys(corrections) if pair not in self._found]
        sources = [list(source) for source, _ in new]
        own = translate_pieces(self._engine, sources, [True] * len(new), 1, threads, insists=False)
        for pair, answer in zip(new, own, strict=True):
            self._found[pair] = list(_changes(pair, answer[0])) if answer else []
        self._found = {pair: self._found[pair] for pair in corrections}

        having: dict[str, list[int]] = {}
        for n, (source, _) in enumerate(corrections):
            for word in dict.fromkeys(_plain(source)):
                having.setdefault(word, []).append(n)
        join = " ".join if self._engine.tokenized else detokenize
        terms = {}
        for n, pair in enumerate(corrections):
            for term, translation in self._found[pair]:
                words = _plain(term)
                uses = [m for m in having[max(words, key=len)] if _has(corrections[m][0], words)]
                agree = {m: _has_forms(corrections[m][1], _plain(translation)) for m in uses}
                if all(agree[m] for m in uses if m > n) and 2 * sum(agree.values()) >= len(uses):
                    terms[join(term)] = join(translation)
        return terms


def _changes(correction: Pair, own: Hypothesis) -> Iterator[Pair]:
    """Each few words that took the place of the engine's, with the source words they stand for."""
    source, target = correction
    old, new = _plain(own.tokens), _plain(target)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for kind, *bounds in matcher.get_opcodes():
        was, now = _content(old, range(*bounds[:2])), _content(new, range(*bounds[2:]))
        if kind != "replace" or not (0 < len(was) <= _LONGEST and 0 < len(now) <= _LONGEST):
            continue
        others = len(old) + len(new) - (bounds[1] - bounds[0]) - (bounds[3] - bounds[2])
        kept = matcher.ratio() * (len(old) + len(new))
        is_moved = _has_forms(own.tokens, new[now.start : now.stop]) or _has_forms(
            target, old[was.start : was.stop]
        )
        linked = sorted(i for i, j in own.links if j in was)
        if kept < _LEAST_KEPT * others or is_moved or not linked:
            continue
        span = _content(_plain(source), range(linked[0], linked[-1] + 1))
        if 0 < len(span) <= _LONGEST:
            yield _as_written(source, span), _as_written(target, now)


def _plain(tokens: Sequence[str]) -> list[str]:
    return [bare(token).lower() for token in tokens]


def _content(words: list[str], span: range) -> range:
    long = [at for at in span if len(words[at]) > _SHORT_WORD and words[at][0].isalpha()]
    return range(long[0], long[-1] + 1) if long else range(0)


def _as_written(tokens: Tokens, span: range) -> Tokens:
    """Without a capital that only the start of the sentence gave it."""
    first = tokens[span.start]
    opens = not any(map(str.isalpha, "".join(tokens[: span.start])))
    return (
        first.lower() if opens and first.istitle() else first,
        *tokens[span.start + 1 : span.stop],
    )


def _has(tokens: Tokens, words: list[str]) -> bool:
    return f" {' '.join(words)} " in f" {' '.join(_plain(tokens))} "


def _has_forms(tokens: Sequence[str], words: list[str]) -> bool:
    """Whether each long word is among the tokens, with any short ending."""
    present = _plain(tokens)
    return all(
        any(
            other.startswith(word[: max(len(word) - _ENDING, _SHORT_WORD + 1)]) for other in present
        )
        for word in words
        if len(word) > _SHORT_WORD
    )
