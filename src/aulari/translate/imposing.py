"""Translating pieces of text so that their terms come out as a glossary has them.

A translation that has its terms already is kept, with their endings. Otherwise the engine is shown
the piece again, with something in place of each missing term.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.text.capitals import in_capitals, is_in_capitals
from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import bare
from aulari.translate.attempts import has_letters, translate_pieces, unchanged
from aulari.translate.engine import Engine, TakesOrders
from aulari.translate.rendering import Rendering
from aulari.translate.revision import Revision
from aulari.translate.terms import Term, with_ending

Substitute = Callable[[Term], list[str]]


class Piece(NamedTuple):
    tokens: list[str]
    terms: list[Term]


class Imposer(NamedTuple):
    engine: Engine
    language: str
    wanted: int
    threads: int

    def impose(
        self, pieces: list[Piece], first: list[list[Hypothesis]], linked: Sequence[bool]
    ) -> list[list[Hypothesis]]:
        """`first` has each piece's translations without a glossary, with links where `linked`."""
        found = list(first)
        worded = [n for n, piece in enumerate(pieces) if piece.terms and _has_other_words(piece)]
        # A network's answers vary with its batches, so links were not asked for the first time.
        unlinked = [n for n in worded if not linked[n]]
        for n, answer in zip(
            unlinked, self._ask([pieces[n].tokens for n in unlinked]), strict=True
        ):
            found[n] = answer or found[n]

        missing = {n: self._rendering(found[n][0], pieces[n]).doubtful for n in worded}
        lacking = {n: Piece(pieces[n].tokens, terms) for n, terms in missing.items() if terms}
        options = {n: [*others, found[n]] for n, others in self._second_tries(lacking).items()}
        for n in set(worded) - set(lacking):
            options[n] = [found[n]]
        for n, piece in enumerate(pieces):
            if piece.terms and n not in options:
                options[n] = [[_substituted(piece, first[n][0])]]
        for n, answers in options.items():
            options[n] = [
                [self._rendering(one, pieces[n]).revised() for one in answer] for answer in answers
            ]
        best = self._likeliest(pieces, options)
        return [best.get(n, answer) for n, answer in enumerate(found)]

    def _rendering(self, hypothesis: Hypothesis, piece: Piece) -> Rendering:
        return Rendering(hypothesis, *piece, self.language)

    def _ask(self, sources: list[list[str]]) -> list[list[Hypothesis]]:
        linked = [True] * len(sources)
        return translate_pieces(
            self.engine, sources, linked, self.wanted, self.threads, insists=False
        )

    def _second_tries(self, pieces: dict[int, Piece]) -> dict[int, list[list[Hypothesis]]]:
        """For each piece, the answers that have its terms, the most promising first."""
        found: dict[int, list[list[Hypothesis]]] = {n: [] for n in pieces}
        for substitute in self._substitutes():
            shown = [_Shown(piece, substitute) for piece in pieces.values()]
            answers = self._ask([one.tokens for one in shown])
            for n, one, answer in zip(pieces, shown, answers, strict=True):
                restored = list(map(one.restore, answer))
                if restored and not self._rendering(restored[0], pieces[n]).missing:
                    found[n].append(restored)
        return found

    def _substitutes(self) -> list[Substitute]:
        """A network may copy the translation itself, and is made to copy a literal."""
        engine = self.engine
        if isinstance(engine, TakesOrders):
            return [lambda term: [engine.fixed(term.target)]]
        return [_translation] if engine.tokenized else [_translation, _stand_in]

    def _likeliest(
        self, pieces: list[Piece], options: dict[int, list[list[Hypothesis]]]
    ) -> dict[int, list[Hypothesis]]:
        """By the engine's score for each as a translation of the real source, if it gives any."""
        best = {n: answers[0] for n, answers in options.items()}
        rivals = [
            (n, answer) for n, answers in options.items() if answers[1:] for answer in answers
        ]
        if not rivals:
            return best
        sources, targets = [pieces[n].tokens for n, _ in rivals], [x[0].tokens for _, x in rivals]
        try:
            scored = self.engine.force(sources, targets, details=False, threads=self.threads)
        except InputError:
            return best
        ranked = sorted(zip(scored, rivals, strict=True), key=lambda pair: pair[0].score)
        return best | dict(rival for _, rival in ranked)


class _Shown:
    """A piece with substitutes for its terms."""

    def __init__(self, piece: Piece, substitute: Substitute) -> None:
        self._piece = piece
        self.tokens: list[str] = []
        self._origins: list[range] = []
        starting, at = {term.start: term for term in piece.terms}, 0
        while at < len(piece.tokens):
            term = starting.get(at)
            origin = range(at, term.end if term else at + 1)
            tokens = substitute(term.opening(piece.tokens)) if term else [piece.tokens[at]]
            self.tokens += tokens
            self._origins += [origin] * len(tokens)
            at = origin.stop

    def restore(self, hypothesis: Hypothesis) -> Hypothesis:
        """With links to the piece itself, and terms for stand-ins, whose endings they take."""
        links = [(i, j) for shown, j in hypothesis.links for i in self._origins[shown]]
        revision = Revision(hypothesis._replace(links=links), self._piece.tokens)
        if is_in_capitals(self._piece.tokens):  # What is left of the piece may not show it.
            revision.tokens = in_capitals(revision.tokens)
        for term in self._piece.terms:
            [stand_in], target = _stand_in(term), term.target
            for j, token in enumerate(hypothesis.tokens):
                if stand_in in token:
                    ending = bare(token).partition(stand_in)[2]
                    ended = with_ending(target, ending) if target and ending.isalpha() else target
                    revision.put(term.span, range(j, j + 1), ended)
                    target = []
        return revision.result()


def _translation(term: Term) -> list[str]:
    return term.target


def _stand_in(term: Term) -> list[str]:
    """An identifier, which `literals` protects, with a line break, which no token of a text has."""
    return [f"term_{term.start}\n"]


def _substituted(piece: Piece, scored: Hypothesis) -> Hypothesis:
    """For a piece whose only words are terms."""
    shown = _Shown(piece, _translation)
    tokens, _, links, _ = shown.restore(unchanged(shown.tokens))
    return scored._replace(tokens=tokens, links=links)


def _has_other_words(piece: Piece) -> bool:
    covered = {i for term in piece.terms for i in term.span}
    return any(has_letters(token) for i, token in enumerate(piece.tokens) if i not in covered)
