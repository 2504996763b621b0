"""Getting sound translations of pieces of text out of an engine, trying again where it fails."""

from collections.abc import Sequence

from aulari.runtime import progress
from aulari.text.capitals import in_capitals, in_sentence_case, is_in_capitals
from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import bare, detokenize
from aulari.translate.assembly import best_combinations, joined
from aulari.translate.engine import Engine, FixedAlphabet
from aulari.translate.guards import is_sound, without_stray_marks
from aulari.translate.literals import Masked, mask
from aulari.translate.source import halves

_HALVINGS = 2
"""Each costs as much as the first try, so a model that always fails takes three times as long."""
_FEW_TOKENS = 6
"""Fewer are not worth halving. The engine's next best translations are tried instead."""
_NEXT_BEST = {False: 50, True: 5}
"""By whether the engine spells: its beam is then as wide as its list."""


def translate_pieces(
    engine: Engine,
    pieces: list[list[str]],
    linked: Sequence[bool],
    wanted: int,
    threads: int,
    *,
    insists: bool = True,
) -> list[list[Hypothesis]]:
    """At least one hypothesis for each piece, with links for those that are to be `linked`.

    Unless it `insists`, a piece that fails is not tried again, and has none.
    """
    if engine.spells and not engine.tokenized:
        lacks = engine.lacks if isinstance(engine, FixedAlphabet) else None
        masked = [mask(piece, lacks) for piece in pieces]
    else:
        masked = [Masked(piece, piece) for piece in pieces]
    found: dict[int, list[Hypothesis]] = {}
    given_up: list[list[str]] = []
    for details in False, True:
        rows = [n for n, one in enumerate(masked) if (linked[n] or one.needs_links) == details]
        attempts = _Attempts(engine, wanted, details, threads, given_up)
        answers = attempts.translate([masked[n].shown for n in rows], _HALVINGS * insists)
        for n, answer in zip(rows, answers, strict=True):
            is_dropped = not insists and answer[0].tokens is masked[n].shown
            found[n] = [] if is_dropped else list(map(masked[n].restore, answer))
    if given_up and insists:
        others = f" (and {len(given_up) - 1:,} more)" if given_up[1:] else ""
        progress.warn(
            "Left untranslated, as the model only repeats itself or says too little: "
            f"{detokenize(given_up[0][:8])[:80]}…{others}"
        )
    return [found[n] for n in range(len(pieces))]


class _Attempts:
    def __init__(
        self, engine: Engine, wanted: int, details: bool, threads: int, given_up: list[list[str]]
    ) -> None:
        self._engine, self._wanted, self._details, self._threads = engine, wanted, details, threads
        self._given_up = given_up

    def translate(self, pieces: list[list[str]], halvings: int) -> list[list[Hypothesis]]:
        """A piece that has no words, or that nothing helps, comes back as it is."""
        worded = {n: piece for n, piece in enumerate(pieces) if any(map(has_letters, piece))}
        fitting = {n: piece for n, piece in worded.items() if self._engine.fits(piece)}
        found = self._ask(fitting, self._wanted)

        failed = {n: piece for n, piece in fitting.items() if not found[n]}
        spells = self._engine.spells
        whole = {n: p for n, p in failed.items() if not spells or len(p) < _FEW_TOKENS}
        if self._wanted < _NEXT_BEST[spells] and halvings == _HALVINGS:
            found |= self._ask(whole, _NEXT_BEST[spells])
        if halvings:
            found |= self._in_halves({n: failed[n] for n in failed if n not in whole}, halvings - 1)
        too_long = {n: piece for n, piece in worded.items() if n not in fitting and piece[1:]}
        found |= self._in_halves(too_long, halvings)

        self._given_up += [piece for n, piece in worded.items() if not found.get(n)]
        return [found.get(n) or [unchanged(piece)] for n, piece in enumerate(pieces)]

    def _ask(self, pieces: dict[int, list[str]], wanted: int) -> dict[int, list[Hypothesis]]:
        if not pieces:
            return {}
        # A network has seen few sentences in capitals, and takes their letters for names.
        is_careful = self._engine.spells and not self._engine.tokenized
        loud = {n for n, piece in pieces.items() if is_careful and is_in_capitals(piece)}
        shown = [in_sentence_case(piece) if n in loud else piece for n, piece in pieces.items()]
        answers = self._engine.translate(
            shown, wanted=wanted, details=self._details, threads=self._threads
        )
        found = {
            n: self._sound(answer, piece)[: self._wanted]
            for n, piece, answer in zip(pieces, shown, answers, strict=True)
        }
        for n in loud:
            found[n] = [each._replace(tokens=in_capitals(each.tokens)) for each in found[n]]
        return found

    def _sound(self, hypotheses: list[Hypothesis], source: list[str]) -> list[Hypothesis]:
        kept = [one for one in hypotheses if is_sound(one.tokens, source, self._engine.spells)]
        return kept if self._engine.tokenized else [without_stray_marks(h, source) for h in kept]

    def _in_halves(
        self, pieces: dict[int, list[str]], halvings: int
    ) -> dict[int, list[Hypothesis]]:
        if not pieces:
            return {}
        parts = [half for piece in pieces.values() for half in halves(piece)]
        answers = self.translate(parts, halvings)
        found = {}
        for n, first, starts, ends in zip(
            pieces, parts[::2], answers[::2], answers[1::2], strict=True
        ):
            unfinished = [_without_full_stop(start, first) for start in starts]
            choices = best_combinations([unfinished, ends], self._wanted)
            found[n] = [joined(choice, [0, len(first)]) for choice in choices]
        return found


def has_letters(token: str) -> bool:
    return any(map(str.isalpha, token))


def unchanged(piece: list[str]) -> Hypothesis:
    return Hypothesis(piece, links=[(i, i) for i in range(len(piece))])


def _without_full_stop(hypothesis: Hypothesis, source: list[str]) -> Hypothesis:
    """A network takes half a sentence for a whole one, and ends it."""
    last = len(hypothesis.tokens) - 1
    if last < 1 or bare(hypothesis.tokens[last]) != "." or bare(source[-1]) == ".":
        return hypothesis
    links = [(i, j) for i, j in hypothesis.links if j < last]
    return hypothesis._replace(tokens=hypothesis.tokens[:last], links=links)
