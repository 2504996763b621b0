"""Finding among the sentences of subtitles those that a translator has corrections for.

A correction may be of more than subtitles take for one sentence: of two, of one with a long pause
or too many words in it, or of one with its dash or brackets. It may also be of less.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from aulari.subtitles.breaks import ends_sentence
from aulari.subtitles.markup import plain
from aulari.subtitles.sentences import Sentence
from aulari.text.sentences import split_sentences

if TYPE_CHECKING:
    from aulari.translate import Translator

MOST_JOINED = 8
"""Sentences in one correction."""


class Passage(NamedTuple):
    """What the translator is given at once."""

    sentence: Sentence
    is_corrected: bool = False
    """Then it must be neither cut nor changed."""
    as_learnt: str | None = None
    """What to ask for, where its own text would not bring the correction back."""


class Corrected:
    def __init__(self, translator: Translator) -> None:
        from aulari.translate.source import HIDDEN, hide_markup

        self._sources: dict[str, str] = {}
        self._sentences: set[str] = set()
        """Those that the translator knows by themselves, whatever their tags."""
        for source, correction in zip(*translator.corrections, strict=True):
            text = _normal(hide_markup(source).replace(HIDDEN, ""))
            if text == _normal(source):
                self._sources[text] = source
            parts = split_sentences(text, translator.source)
            if not parts[1:] or len(parts) == len(split_sentences(correction, translator.target)):
                self._sentences.update(map(str.strip, parts))

    def passages(self, sentences: Sequence[Sentence]) -> Iterator[Passage]:
        """Of neighbours in one run of cues. The longest correction that fits is taken."""
        if not (self._sources or self._sentences):
            yield from map(Passage, sentences)
            return
        parts = [(n, part) for n, sentence in enumerate(sentences) for part in _parts(sentence)]
        for number, group in groupby(self._matches(parts), itemgetter(0)):
            passages = [passage for _, passage in group]
            if number is None:
                yield from passages
            else:
                yield Passage(joined([passage.sentence for passage in passages]))

    def _matches(self, parts: list[tuple[int, Sentence]]) -> Iterator[tuple[int | None, Passage]]:
        """A part that no correction has keeps the number of its sentence."""
        at = 0
        while at < len(parts):
            for end in range(min(at + MOST_JOINED, len(parts)), at, -1):
                if found := self._find([part for _, part in parts[at:end]]):
                    break
            yield (None, found) if found else (parts[at][0], Passage(parts[at][1]))
            at = end

    def _find(self, run: list[Sentence]) -> Passage | None:
        whole, texts = joined(run), [" ".join(word.text for word in one.words) for one in run]
        text = _normal(" ".join(texts))
        shown = (plain(x.prefix) + own + plain(x.suffix) for x, own in zip(run, texts, strict=True))
        if (marked := _normal(" ".join(shown))) != text and marked in self._sources:
            return Passage(replace(whole, prefix="", suffix=""), True, self._sources[marked])
        if any(is_marked_off(*pair) for pair in pairwise(run)):
            return None
        is_styled = any("<" in word.markup for word in whole.words)
        if text in self._sources and not (is_styled and text in self._sentences):
            return Passage(whole, True, self._sources[text])
        return Passage(whole, True) if text in self._sentences else None


def _parts(sentence: Sentence) -> list[Sentence]:
    """Cut wherever another sentence may start, as after `the value of x.`"""
    words = sentence.words
    starts = (
        at
        for at in range(1, len(words))
        if _may_end(words[at - 1].text) and not words[at].text[0].islower()
    )
    return [part_of(sentence, *span) for span in pairwise([0, *starts, len(words)])]


def part_of(sentence: Sentence, first: int, last: int) -> Sentence:
    """`sentence.words[first:last]`, with the marks of the ends that it reaches."""
    suffix = sentence.suffix if last == len(sentence.words) else ""
    part = replace(sentence, words=sentence.words[first:last], suffix=suffix)
    if not first:
        return part
    return replace(part, stands_apart=False, prefix="", first=first_word(sentence) + first)


def first_word(sentence: Sentence) -> int:
    """How many of the cues' words come before `sentence.words`, which lack its marks."""
    return sentence.first + plain(sentence.prefix).count(" ")


def is_marked_off(one: Sentence, following: Sentence) -> bool:
    return bool(one.suffix or following.prefix or following.stands_apart)


def _may_end(word: str) -> bool:
    """In a lecture, `V.` is more often a vector than an initial."""
    return ends_sentence(word) or word[1:] == "."


def joined(run: list[Sentence]) -> Sentence:
    return replace(run[0], words=[word for one in run for word in one.words], suffix=run[-1].suffix)


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
