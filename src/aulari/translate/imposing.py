"""Translating pieces of text so that their terms come out as a glossary has them."""

from collections.abc import Sequence

from aulari.text.hypothesis import Hypothesis
from aulari.translate.attempts import translate_pieces
from aulari.translate.engine import Engine
from aulari.translate.rendering import Rendering
from aulari.translate.terms import Term


def translate_with_terms(
    engine: Engine,
    pieces: list[list[str]],
    terms: list[list[Term]],
    language: str,
    linked: Sequence[bool],
    wanted: int,
    threads: int,
) -> list[list[Hypothesis]]:
    linked = [link or bool(own) for link, own in zip(linked, terms, strict=True)]
    found = translate_pieces(engine, pieces, linked, wanted, threads)
    return [
        [Rendering(one, piece, own, language).revised() for one in answer] if own else answer
        for piece, own, answer in zip(pieces, terms, found, strict=True)
    ]
