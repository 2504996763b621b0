"""Translating the sentences of subtitles: each whole, or a very long one in its clauses.

Speakers string clauses into sentences far longer than those that a network learned from, and it
leaves parts of them out. It also does badly on text with no capital and no full stop, so those
are added for it, and taken from its answer. A phrase-based engine needs neither kind of help,
and a sentence that has been corrected gets neither.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from aulari.lecture.corrected import Passage
from aulari.runtime.progress import task
from aulari.runtime.threads import blocks
from aulari.subtitles.breaks import BEFORE_CONJUNCTION, break_costs
from aulari.subtitles.markup import (
    Run,
    Tag,
    escape,
    join_words,
    parse,
    plain,
    render,
    retag,
    split_words,
)
from aulari.subtitles.sentences import CueWord, Sentence

if TYPE_CHECKING:
    from aulari.translate import Translation, Translator

SENTENCES_IN_A_BATCH = 256
LONG_SENTENCE = 30
SHORTEST_CLAUSE = 8

# Where to cut, on the scale of `breaks`.
BETWEEN_CUES = 1.5
OFF_CENTRE = 4.0

_ESCAPED_STAND_IN = re.compile(r"&lt;(c\.style\d+|/c)&gt;")
_ENGLISH_I = re.compile(r"I\b")


class Translated(NamedTuple):
    sentence: Sentence
    words: list[str]
    """The translation, as markup."""
    links: list[tuple[int, int]]
    """(i, j): `words[j]` translates `sentence.words[i]`."""
    expected_ter: float = 0.0
    """If it was asked for."""

    @property
    def text(self) -> str:
        """As a viewer reads it, with its marks."""
        return plain(self.sentence.prefix + " ".join(self.words) + self.sentence.suffix)


def translate_sentences(
    passages: Sequence[Passage], translator: Translator, *, confidence: bool
) -> list[Translated]:
    from aulari.translate.confidence import estimate

    translated = []
    with task(f"Translating subtitles into {translator.target}", len(passages)) as advance:
        for block in blocks(len(passages), SENTENCES_IN_A_BATCH):
            batch = [_clauses(passages[n], translator) for n in block]
            texts = [clause.text for clauses in batch for clause in clauses]
            answers: Iterator[tuple[Translation, float]]
            if confidence:
                answers = iter(estimate(translator, texts))
            else:
                answers = ((answer, 0.0) for answer in translator.translate_aligned(texts))
            for n, clauses in zip(block, batch, strict=True):
                own = list(islice(answers, len(clauses)))
                translated.append(_joined(passages[n].sentence, clauses, own))
            advance(len(block))
    return translated


def _clauses(passage: Passage, translator: Translator) -> list[_Clause]:
    words = passage.sentence.words
    if passage.is_corrected:
        return [_Recalled(words, passage.as_learnt) if passage.as_learnt else _Clause(words)]
    is_bare = words[-1].text[-1].isalnum()
    if not (is_bare or len(words) > LONG_SENTENCE) or not translator.engine.spells:
        return [_Clause(words)]
    pieces = list(_cut(words, translator.source))
    return [_Clause(piece, is_bare, is_fragment=is_bare or len(pieces) > 1) for piece in pieces]


def _cut(words: list[CueWord], language: str) -> Iterator[list[CueWord]]:
    """Only at a comma or before a conjunction."""
    if len(words) <= LONG_SENTENCE:
        yield words
        return
    breaks = break_costs([word.text for word in words], language)
    costs = {
        at: breaks[at]
        - BETWEEN_CUES * (words[at].cue != words[at - 1].cue)
        + OFF_CENTRE * abs(at / len(words) - 0.5)
        for at in range(SHORTEST_CLAUSE, len(words) - SHORTEST_CLAUSE + 1)
        if breaks[at] <= BEFORE_CONJUNCTION
    }
    if at := min(costs, key=costs.__getitem__, default=None):
        yield from _cut(words[:at], language)
        yield from _cut(words[at:], language)
    else:
        yield words


def _joined(
    sentence: Sentence, clauses: list[_Clause], answers: list[tuple[Translation, float]]
) -> Translated:
    from aulari.translate.confidence import overall_ter

    whole = Translated(sentence, [], [], overall_ter((one.text, ter) for one, ter in answers))
    done = 0
    for clause, (answer, _) in zip(clauses, answers, strict=True):
        words, links = clause.read(answer)
        whole.links.extend((done + i, len(whole.words) + j) for i, j in links)
        whole.words.extend(words)
        done += len(clause.words)
    return whole


def _as_a_sentence(fragment: list[CueWord]) -> list[CueWord]:
    """With a capital and a full stop, as all that a network learned from."""
    words = list(fragment)
    first = words[0]
    if first.markup.isalpha() and first.text.islower():
        words[0] = replace(first, markup=first.text.capitalize(), text=first.text.capitalize())
    last = words[-1]
    if last.text[-1].isalnum():
        words[-1] = replace(last, markup=f"{last.markup}.", text=f"{last.text}.")
    return words


def _without_capital(word: str, source: list[CueWord]) -> str:
    """The first word of a fragment's translation, with a capital only if the source has one."""
    text = plain(word)
    is_name = any(text.rstrip(",.") in own.text for own in source) or _ENGLISH_I.match(text)
    if is_name or not text.istitle() or not source[0].text.islower():
        return word
    return render(Run(run.text.lower(), run.tags) for run in parse(word))


def _without_stop(word: str, source: str) -> str:
    """The last word of a fragment's translation, with the source's comma or lack of a stop."""
    *runs, last = parse(word)
    mark = source[-1] if source[-1] in ",;:" else ""
    has_stop = last.text.endswith((".", "。")) and not last.text.endswith("..")
    if not has_stop or not (mark or source[-1].isalnum()):
        return word
    return render(run for run in [*runs, Run(last.text[:-1] + mark, last.tags)] if run.text)


class _Clause:
    """Words as the translator sees them.

    Each tag is replaced by a numbered stand-in. That has no space in it to shift the links, and
    whatever else looks like a tag in the translation is known to be text.
    """

    def __init__(
        self, words: list[CueWord], is_bare: bool = False, is_fragment: bool = False
    ) -> None:
        self.words = words
        self._is_fragment = is_fragment
        words = _as_a_sentence(words) if is_bare else words
        self.text = " ".join(word.text for word in words)
        self._originals: dict[Tag, Tag] = {}
        if any("<" in word.markup for word in words):
            runs = parse(join_words((" ", word.markup) for word in words))
            tags = dict.fromkeys(tag for run in runs for tag in run.tags)
            stand_ins = {tag: Tag("c", f".style{number}") for number, tag in enumerate(tags)}
            self._originals = {stand_in: tag for tag, stand_in in stand_ins.items()}
            styled = (Run(run.text, tuple(stand_ins[tag] for tag in run.tags)) for run in runs)
            self.text = render(styled, encode=str)

    def read(self, translation: Translation) -> tuple[list[str], list[tuple[int, int]]]:
        """The words of `translation` as markup, and its links as (source word, target word)."""
        markup = escape(translation.text)
        if self._originals:
            markup = retag(
                _ESCAPED_STAND_IN.sub(r"<\1>", markup),
                lambda tags: (self._originals[tag] for tag in tags if tag in self._originals),
            )
        words = [word for _, word in split_words(markup)]
        if words and self._is_fragment:
            words[0] = _without_capital(words[0], self.words)
            words[-1:] = filter(None, [_without_stop(words[-1], self.words[-1].text)])
        if not words:
            return [word.markup for word in self.words], []
        sources = _owners([word.text for word in self.words])
        targets = _owners([plain(word) for word in words])
        links = [(i, j) for i, j in translation.links if i < len(sources) and j < len(targets)]
        return words, [(sources[i], targets[j]) for i, j in links]


class _Recalled(_Clause):
    """Words that are asked for as they were corrected. A style stays if all of them have it."""

    def __init__(self, words: list[CueWord], as_learnt: str) -> None:
        super().__init__([replace(word, markup=escape(word.text)) for word in words])
        self.text = as_learnt
        styles = [run.tags for word in words for run in parse(word.markup)]
        self._style = [tag for tag in styles[0] if all(tag in tags for tags in styles)]

    def read(self, translation: Translation) -> tuple[list[str], list[tuple[int, int]]]:
        words, links = super().read(translation)
        return [retag(word, lambda _: self._style) for word in words], links


def _owners(words: Sequence[str]) -> list[int]:
    """For each item of `str.split`, which also cuts at no-break spaces, the word that holds it."""
    return [index for index, word in enumerate(words) for _ in word.split()]
