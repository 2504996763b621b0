"""Going through a document twice: once to gather its text, and once to put in the translations.

A kind of document only has to hand each paragraph to a function, and write what it gets back.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from aulari.documents.parts import Part, Rewrite, Role, has_words, stretches, visible
from aulari.documents.passage import Passage
from aulari.runtime import progress

Translate = Callable[[list[str]], list[str]]
Result = TypeVar("Result")

CHARACTERS_IN_A_BATCH = 40_000


def translated(rewritten: Callable[[Rewrite], Result], translate: Translate) -> Result:
    passages = [passage for parts in _paragraphs(rewritten) for passage in _passages(parts)]
    if not passages:
        progress.warn("The document holds no text to translate, apart from code and formulas.")
    answers = _answers(passages, translate, "Translating")
    # Where the engine loses a part, each piece of text is translated on its own, in its place.
    tangled = [passage for passage in passages if passage.read(answers[passage.text]) is None]
    pieces = [each for one in tangled for piece in one.pieces() for each in _passages(piece)]
    answers |= _answers([p for p in pieces if p.text not in answers], translate, "Mending")

    def rewrite(parts: list[Part], *, may_cut: bool = True) -> Iterator[Part]:
        for stretch in stretches(parts):
            passage = next(_passages(stretch), None)
            if not passage or answers[passage.text] == passage.text:
                yield from stretch
            elif found := passage.read(answers[passage.text]):
                yield from found
            elif may_cut:
                for piece in passage.pieces():
                    yield from rewrite(piece, may_cut=False)
            else:
                yield from stretch

    return rewritten(lambda parts: list(rewrite(parts)))


def lines_of(rewritten: Callable[[Rewrite], object]) -> Iterator[str]:
    """What a reader sees of each paragraph, or of each line that a break ends."""
    for parts in _paragraphs(rewritten):
        for is_break, run in groupby(parts, lambda part: part.role is Role.BREAK):
            if not is_break:
                yield " ".join(visible(run).split())


def _paragraphs(rewritten: Callable[[Rewrite], object]) -> list[list[Part]]:
    found = []

    def note(parts: list[Part]) -> list[Part]:
        found.append(parts)
        return parts

    rewritten(note)
    return found


def _passages(parts: list[Part]) -> Iterator[Passage]:
    passages = map(Passage, filter(has_words, stretches(parts)))
    return (passage for passage in passages if passage.has_words)


def _answers(passages: Iterable[Passage], translate: Translate, task: str) -> dict[str, str]:
    texts = dict.fromkeys(passage.text for passage in passages)
    answers: dict[str, str] = {}
    if texts:
        with progress.task(task, sum(map(len, texts))) as advance:
            for batch in _batches(texts):
                answers.update(zip(batch, translate(batch), strict=True))
                advance(sum(map(len, batch)))
    return answers


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= CHARACTERS_IN_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
