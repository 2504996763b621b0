"""Finding among the sentences of subtitles those that a translator has corrections for.

A correction may be of more than subtitles take for one sentence: of two, of one with a long pause
or too many words in it, or of one with its dash or brackets.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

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
        at = 0
        while at < len(sentences):
            for end in range(min(at + MOST_JOINED, len(sentences)), at, -1):
                if found := self._find(sentences[at:end]):
                    break
            yield found or Passage(sentences[at])
            at = end

    def _find(self, run: Sequence[Sentence]) -> Passage | None:
        first, last = run[0], run[-1]
        if any(one.stands_apart or one.prefix for one in run[1:]):
            return None
        if any(one.suffix for one in run[:-1]):
            return None
        whole = replace(first, words=[w for one in run for w in one.words], suffix=last.suffix)
        text = _normal(" ".join(word.text for word in whole.words))
        marked = _normal(plain(whole.prefix) + text + plain(whole.suffix))
        if marked != text and marked in self._sources:
            return Passage(replace(whole, prefix="", suffix=""), True, self._sources[marked])
        is_styled = any("<" in word.markup for word in whole.words)
        if text in self._sources and not (is_styled and text in self._sentences):
            return Passage(whole, True, self._sources[text])
        return Passage(whole, True) if text in self._sentences else None


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
