"""The `Translator` that users hold: ordinary text in and out, whatever the engine."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import compress, count, islice
from pathlib import Path
from typing import Any, overload

from aulari.corpus.files import ParallelText, read_corpus
from aulari.corpus.glossary import Glossary, read_glossary
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.runtime.threads import thread_count
from aulari.store.folder import write_folder
from aulari.text.hypothesis import Hypothesis
from aulari.translate.assembly import Translation, assemble, best_combinations, word_links
from aulari.translate.attempts import translate_pieces
from aulari.translate.changes import changed
from aulari.translate.confidence import Estimate, estimate
from aulari.translate.engine import Engine
from aulari.translate.imposing import Imposer, Piece
from aulari.translate.memory import Memory
from aulari.translate.source import SourceText, read_ordinary, read_tokenized, read_whole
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
        self._glossary: Mapping[str, str] = {}
        self._terms: tuple[Mapping[str, str], Terms | None] = {}, None
        self._memory = Memory(engine)

    def __repr__(self) -> str:
        return f"<Translator {self.source} to {self.target}, {self.engine.kind}>"

    def with_glossary(self, glossary: Glossary | str | Path) -> "Translator":
        """A translator with the same engine that keeps to `glossary`, and to no earlier one.

        The two share their corrections.
        """
        if not isinstance(glossary, Glossary):
            glossary = read_glossary(glossary)
        if not glossary.serves(self.source, self.target):
            progress.warn(f"{glossary.lacking(self.source, self.target)} Only its names are kept.")
        other = copy.copy(self)
        other._glossary = glossary.pairs(self.source, self.target)
        other._terms = {}, Terms(other._glossary, self.engine.tokenized)
        return other

    def with_memory(self, corrections: str | Path | ParallelText | None = None) -> "Translator":
        """A translator with the same engine and glossary, and with these corrections alone."""
        other, tokenized = copy.copy(self), self.engine.tokenized
        other._memory = Memory(self.engine)
        if isinstance(corrections, str | Path):
            corrections = read_corpus(corrections, self.source, self.target, tokenized=tokenized)
        for source, correction in zip(*corrections or ((), ()), strict=True):
            if source.strip() and correction.strip():
                other.learn(source, correction)
        return other

    def learn(self, source: str, correction: str) -> None:
        """From now on `source` is translated so, and other sentences draw on it.

        The model does not change, and `save` does not keep corrections.
        """
        if not all(map(str.strip, _checked([source, correction]))):
            raise InputError(
                "A correction needs both a source and a translation, and one is empty."
            )
        read = self._read(source, self.source), self._read(correction, self.target)
        with self._memory.lock:
            self._memory.add(source, correction, read)

    def forget(self, source: str) -> bool:
        """Takes back the correction of `source`, with all it taught. False if there was none."""
        with self._memory.lock:
            return self._memory.remove(*_checked([source]))

    @property
    def corrections(self) -> ParallelText:
        """The latest last."""
        with self._memory.lock:
            pairs = list(self._memory)
        return ParallelText([source for source, _ in pairs], [target for _, target in pairs])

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

    def translate_with_confidence(self, texts: Iterable[str]) -> list[Estimate]:
        """Each translation with its `expected_ter`. Training or adapting calibrates that."""
        return estimate(self, _checked(texts))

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
        texts, memory = _checked(given), self._memory
        with ExitStack() as held:
            held.enter_context(memory.lock)
            memory.study(self._threads)
            if not memory:  # Nothing is shared, so threads need not wait for each other.
                memory = Memory(self.engine)
                held.close()
            known = list(map(memory.whole, texts))
            new = [text for text, whole in zip(texts, known, strict=True) if not whole]
            sources, answers = self._answers(new, memory, wanted, details)
        made = self._assembled(new, sources, answers, wanted, details)
        return ([whole] if whole else next(made) for whole in known)

    def _read(self, text: str, language: str) -> SourceText:
        return read_tokenized(text) if self.engine.tokenized else read_ordinary(text, language)

    def _answers(
        self, texts: list[str], memory: Memory, wanted: int, details: bool
    ) -> tuple[list[SourceText], list[list[Hypothesis]]]:
        """The texts in pieces, and the hypotheses for each piece."""
        sources = [self._read(text, self.source) for text in texts]
        terms: list[list[Term]] = []
        if finder := self._terms_with(memory.terms.glossary):
            for n, source in enumerate(sources):
                sources[n], found = finder.find(source)
                terms += found
        pieces = [piece for source in sources for piece in source.pieces()]
        linked = [details or bool(source.marks) for source in sources for _ in source.cuts[1:]]
        known = list(map(memory.piece, pieces))
        is_new = [not one for one in known]
        pieces, linked = list(compress(pieces, is_new)), list(compress(linked, is_new))
        changes = list(map(memory.terms.changes_for, pieces))
        linked = [is_linked or bool(own) for is_linked, own in zip(linked, changes, strict=True)]
        answers = translate_pieces(memory.engine, pieces, linked, wanted, self._threads)
        for n in compress(count(), changes):
            answers[n] = [changed(one, pieces[n], changes[n]) for one in answers[n]]
        if any(terms := list(compress(terms, is_new))):
            imposer = Imposer(memory.engine, base_language(self.target), wanted, self._threads)
            answers = imposer.impose(list(map(Piece, pieces, terms)), answers, linked)
        made = iter(answers)
        return sources, [[one] if one else next(made) for one in known]

    def _terms_with(self, corrected: Mapping[str, str]) -> Terms | None:
        """The glossary's go first."""
        had, terms = self._terms
        if had != corrected:
            listed = set(map(str.casefold, self._glossary))
            pairs = {term: to for term, to in corrected.items() if term.casefold() not in listed}
            terms = Terms({**pairs, **self._glossary}, self.engine.tokenized)
            self._terms = corrected, terms
        return terms

    def _assembled(
        self,
        texts: list[str],
        sources: list[SourceText],
        answers: list[list[Hypothesis]],
        wanted: int,
        details: bool,
    ) -> Iterator[list[Translation]]:
        hypotheses = iter(answers)
        for text, source in zip(texts, sources, strict=True):
            choices = best_combinations(list(islice(hypotheses, len(source.cuts) - 1)), wanted)
            distinct: dict[str, Translation] = {}
            for choice in choices:
                translation = assemble(text, source, choice, self.engine.tokenized, details)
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
