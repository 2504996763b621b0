"""The `Translator` that users hold: ordinary text in and out, whatever the engine."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, overload

from aulari.corpus.glossary import Glossary, read_glossary
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.runtime.threads import thread_count
from aulari.store.folder import write_folder
from aulari.translate.assembly import Translation, assemble, best_combinations, word_links
from aulari.translate.attempts import translate_pieces
from aulari.translate.engine import Engine
from aulari.translate.imposing import Imposer, Piece
from aulari.translate.source import read_ordinary, read_tokenized, read_whole
from aulari.translate.terms import Term, Terms

MAX_CHARACTERS = 10_000_000
MAX_NBEST = 10_000
MAX_SCORED = 1000
"""Tokens on a side of a pair that is scored. Attention takes memory by the square of this."""


class Translator:
    """Translates from `source` to `target`. Get one from `aulari.train` or `aulari.load`."""

    def __init__(
        self,
        engine: Engine,
        source: str,
        target: str,
        training: Mapping[str, Any],
        threads: int | None = None,
    ) -> None:
        self.engine = engine
        self.source, self.target = source, target
        self.training = training
        """How it was made: the recipe, the corpus, development scores and seconds by stage."""
        self._threads = thread_count(threads)
        self._terms: Terms | None = None

    def __repr__(self) -> str:
        return f"<Translator {self.source} to {self.target}, {self.engine.kind}>"

    def with_glossary(self, glossary: Glossary | str | Path) -> "Translator":
        """A translator with the same engine that keeps to `glossary`, and to no earlier one."""
        if not isinstance(glossary, Glossary):
            glossary = read_glossary(glossary)
        if not glossary.serves(self.source, self.target):
            progress.warn(f"{glossary.lacking(self.source, self.target)} Only its names are kept.")
        other = copy.copy(self)
        other._terms = Terms(glossary.pairs(self.source, self.target), self.engine.tokenized)
        return other

    @overload
    def translate(self, text: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str]) -> list[str]: ...
    def translate(self, text: str | Iterable[str]) -> str | list[str]:
        """A string for a string, and a list for a list. Line breaks, tabs and tags are kept."""
        if isinstance(text, str):
            return self.translate([text])[0]
        return [best.text for best, *_ in self._translate(text, 1, details=False)]

    def translate_aligned(self, texts: Iterable[str]) -> list[Translation]:
        return [best for best, *_ in self._translate(texts, 1, details=True)]

    def nbest(self, texts: Iterable[str], n: int) -> list[list[Translation]]:
        """Up to `n` distinct translations of each text, best first."""
        if not 1 <= n <= MAX_NBEST:
            raise InputError(f"An n-best list holds from 1 to {MAX_NBEST:,} translations, not {n}.")
        return list(self._translate(texts, n, details=True))

    def score(self, sources: Iterable[str], translations: Iterable[str]) -> list[Translation]:
        """What a neural model makes of given translations, with links. Each pair is taken whole."""
        texts, given = _checked(sources), _checked(translations)
        if len(texts) != len(given):
            raise InputError(
                f"There are {len(texts):,} sources but {len(given):,} translations. "
                "Give one translation for each source."
            )
        tokenized = self.engine.tokenized
        left, right = ([read_whole(text, tokenized) for text in side] for side in (texts, given))
        for text, *sides in zip(texts, left, right, strict=True):
            if max(map(len, sides)) > MAX_SCORED:
                raise InputError(
                    f"The pair that starts {text[:40]!r} has over {MAX_SCORED:,} tokens on a side, "
                    "which is too long to score. Cut it into sentences."
                )
        forced = self.engine.force(left, right, details=True, threads=self._threads)
        return [
            Translation(
                given[n],
                score,
                word_links(links, (texts[n], left[n]), (given[n], right[n]), tokenized),
                features,
            )
            for n, (_, score, links, features) in enumerate(forced)
        ]

    def describe(self) -> dict[str, Any]:
        languages = {"kind": self.engine.kind, "source": self.source, "target": self.target}
        return {**languages, **self.engine.describe(), "training": self.training}

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        write_folder(Path(folder), self.describe(), self.engine.arrays(), force)

    def _translate(
        self, given: Iterable[str], wanted: int, *, details: bool
    ) -> Iterator[list[Translation]]:
        texts = _checked(given)
        tokenized = self.engine.tokenized
        sources = [
            read_tokenized(text) if tokenized else read_ordinary(text, self.source)
            for text in texts
        ]
        terms: list[list[Term]] = []
        if self._terms:
            for n, source in enumerate(sources):
                sources[n], found = self._terms.find(source)
                terms += found
        pieces = [piece for source in sources for piece in source.pieces()]
        linked = [details or bool(source.marks) for source in sources for _ in source.cuts[1:]]
        answers = translate_pieces(self.engine, pieces, linked, wanted, self._threads)
        if any(terms):
            imposer = Imposer(self.engine, base_language(self.target), wanted, self._threads)
            answers = imposer.impose(list(map(Piece, pieces, terms)), answers, linked)
        hypotheses = iter(answers)
        for text, source in zip(texts, sources, strict=True):
            choices = best_combinations(list(islice(hypotheses, len(source.cuts) - 1)), wanted)
            distinct: dict[str, Translation] = {}
            for choice in choices:
                translation = assemble(text, source, choice, tokenized, details)
                distinct.setdefault(translation.text, translation)
            yield list(distinct.values())


def _checked(given: Iterable[str]) -> list[str]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(
                f"Text {number} is {type(text).__name__}. Give a string or a list of strings."
            )
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"A line has over {MAX_CHARACTERS:,} characters. Cut it into several.")
    return texts
