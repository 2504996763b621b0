"""The terms that corrections put right, and that later ones have not gone against.

One example never outweighs what a model has seen a thousand times. But a reviewer who changes a
few words of a sentence and leaves the rest has said plainly what those words must become.
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from aulari.text.tokens import detokenize
from aulari.translate.attempts import translate_pieces
from aulari.translate.changes import Change, Pair, changes_in, plain
from aulari.translate.engine import Engine

MOST_CORRECTIONS = 2000
"""Terms come from so many of the latest, since each has to be translated."""


class _Studied(NamedTuple):
    words: frozenset[str]  # Of its source.
    changes: dict[Change, str]  # With their keys.
    follows: dict[Change, bool | None]  # Filled in as it is asked.


class CorrectedTerms:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._studied: dict[Pair, _Studied] = {}
        self._upheld: dict[str, list[Change]] = {}
        self.glossary: dict[str, str] = {}
        """Those that are to be kept to, whatever the engine would say."""

    def changes_for(self, source: Sequence[str]) -> list[Change]:
        """The latest first."""
        words = dict.fromkeys(plain(source)) if self._upheld else ()
        return [change for word in words for change in reversed(self._upheld.get(word, ()))]

    def study(self, corrections: Sequence[Pair], threads: int) -> None:
        corrections = corrections[-MOST_CORRECTIONS:]
        studied = self._each(corrections, threads)
        made = {c: (n, key) for n, each in enumerate(studied) for c, key in each.changes.items()}
        having: dict[str, list[int]] = {key: [] for _, key in made.values()}
        keys = frozenset(having)
        for n, each in enumerate(studied):
            for word in each.words & keys:
                having[word].append(n)
        join = " ".join if self._engine.tokenized else detokenize
        self._upheld, self.glossary = {}, {}
        for change, (latest, key) in sorted(made.items(), key=itemgetter(1)):
            for n in having[key]:
                if change not in studied[n].follows:
                    studied[n].follows[change] = change.is_followed_by(corrections[n])
            votes = {n: studied[n].follows[change] for n in having[key]}
            if _is_upheld(change, votes, latest):
                self._upheld.setdefault(key, []).append(change)
                if change.is_plain:
                    self.glossary[join(change.term)] = join(change.translation)

    def _each(self, corrections: Sequence[Pair], threads: int) -> list[_Studied]:
        new = [pair for pair in dict.fromkeys(corrections) if pair not in self._studied]
        sources = [list(source) for source, _ in new]
        own = translate_pieces(self._engine, sources, [True] * len(new), 1, threads, insists=False)
        for pair, answer in zip(new, own, strict=True):
            changes = {each: each.key for one in answer for each in changes_in(pair, one)}
            self._studied[pair] = _Studied(frozenset(plain(pair[0])), changes, {})
        studied = list(map(self._studied.__getitem__, corrections))
        self._studied = dict(zip(corrections, studied, strict=True))
        return studied


def _is_upheld(change: Change, votes: dict[int, bool | None], made_at: int) -> bool:
    """No later correction may go against it, nor most of the earlier ones."""
    if any(vote is False for n, vote in votes.items() if n > made_at):
        return False
    cast = list(votes.values())
    return cast.count(True) + change.is_plain > cast.count(False)
