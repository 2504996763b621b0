"""Translating subtitles sentence by sentence, and showing each in the time it was spoken."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.lecture.sentences import Sentence, find_sentences
from aulari.lecture.spread import Translated, spread
from aulari.runtime.progress import remark, task
from aulari.runtime.threads import blocks
from aulari.store.atomic import refuse_to_replace
from aulari.subtitles import TED, Cue, Norm, Subtitles, find_faults, format_of, read_subtitles
from aulari.subtitles.faults import summarise
from aulari.subtitles.lines import Page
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
from aulari.subtitles.overlaps import layers, one_at_a_time, without_empty
from aulari.subtitles.reflow import Draft, Loyalty, reflow
from aulari.subtitles.timing import MILLISECOND, tick_of
from aulari.text.files import open_output

if TYPE_CHECKING:
    from aulari.translate import Translation, Translator

SENTENCES_IN_A_BATCH = 256
LOYALTY = Loyalty(joining=19.0, cutting=6.0)
"""The source's cues give way to the norm, or where they would break the translation badly."""

_ESCAPED_STAND_IN = re.compile(r"&lt;(c\.style\d+|/c)&gt;")


def translate_subtitle_file(
    input: str | Path,
    output: str | Path,
    translator: Translator,
    *,
    norm: Norm = TED,
    keep_times: bool = False,
    force: bool = False,
) -> None:
    """Writes the format that `output` ends in; `-` is standard output, in the input's format."""
    subtitles = read_subtitles(input, translator.source)
    is_printed = str(output) == "-"
    format = format_of(input if is_printed else output)
    if not is_printed:
        refuse_to_replace(Path(output), force)
    translated = translate_subtitles(
        subtitles, translator, norm=norm, keep_times=keep_times, tick=tick_of(format)
    )
    if is_printed:
        with open_output(output) as file:
            file.write(translated.render(format))
    else:
        translated.save(output, force)


def translate_subtitles(
    subtitles: Subtitles,
    translator: Translator,
    *,
    norm: Norm = TED,
    keep_times: bool = False,
    tick: float = MILLISECOND,
) -> Subtitles:
    """`subtitles` in the translator's target language, in cues that keep the `norm`.

    With `keep_times` the cues stay the source's, even where that breaks the norm.
    """
    language, limits = translator.target, norm.for_language(translator.target)
    spoken, notes = without_empty(subtitles.cues)
    runs = [one_at_a_time(layer, limits) for layer in layers(spoken)]
    sentences = [find_sentences(run, translator.source) for run in runs]
    translations = iter(list(_translate(list(chain(*sentences)), translator)))
    cues: list[Cue] = []
    for run, said in zip(runs, sentences, strict=True):
        drafts = spread(run, [next(translations) for _ in said], language, limits, keep_times)
        if keep_times:
            cues += [_filled(draft, language, limits) for draft in drafts]
        else:
            cues += reflow(drafts, language, limits, LOYALTY, tick)
    translated = replace(
        subtitles,
        cues=sorted(cues, key=attrgetter("start")),
        language=language,
        closing_notes=(*notes, *subtitles.closing_notes),
    )
    report_faults(translated, norm)
    return translated


def report_faults(subtitles: Subtitles, norm: Norm) -> None:
    """Says in one remark which rules had to give way, and how often."""
    if faults := find_faults(subtitles, norm):
        cues = len({fault.cue for fault in faults})
        flag = "" if norm == TED else f" --norm {norm.name}"
        remark(
            f"The norm gave way in {cues:,} of {len(subtitles.cues):,} cues in "
            f"{subtitles.language} ({summarise(faults)}). `aulari check{flag}` lists them."
        )


def _translate(sentences: list[Sentence], translator: Translator) -> Iterator[Translated]:
    with task(f"Translating subtitles into {translator.target}", len(sentences)) as advance:
        for block in blocks(len(sentences), SENTENCES_IN_A_BATCH):
            batch = [_Source(sentences[index]) for index in block]
            translations = translator.translate_aligned([source.text for source in batch])
            for source, translation in zip(batch, translations, strict=True):
                yield Translated(source.sentence, *source.read(translation))
            advance(len(batch))


def _filled(draft: Draft, language: str, norm: Norm) -> Cue:
    return replace(draft.cue, markup=Page(draft.words, language, norm).markup(0, len(draft.words)))


class _Source:
    """A sentence as the translator sees it.

    Each tag is replaced by a numbered stand-in. That has no space in it to shift the links, and
    whatever else looks like a tag in the translation is known to be text.
    """

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        runs = parse(join_words((" ", word.markup) for word in sentence.words))
        tags = dict.fromkeys(tag for run in runs for tag in run.tags)
        stand_ins = {tag: Tag("c", f".style{number}") for number, tag in enumerate(tags)}
        self._originals = {stand_in: tag for tag, stand_in in stand_ins.items()}
        self.text = render(
            (Run(run.text, tuple(stand_ins[tag] for tag in run.tags)) for run in runs), encode=str
        )

    def read(self, translation: Translation) -> tuple[list[str], list[tuple[int, int]]]:
        """The words of `translation` as markup, and its links as (source word, target word)."""
        markup = escape(translation.text)
        if self._originals:
            markup = retag(
                _ESCAPED_STAND_IN.sub(r"<\1>", markup),
                lambda tags: (self._originals[tag] for tag in tags if tag in self._originals),
            )
        words = [word for _, word in split_words(markup)]
        if not words:
            return [word.markup for word in self.sentence.words], []
        sources = _owners([word.text for word in self.sentence.words])
        targets = _owners([plain(word) for word in words])
        links = [(i, j) for i, j in translation.links if i < len(sources) and j < len(targets)]
        return words, [(sources[i], targets[j]) for i, j in links]


def _owners(words: Sequence[str]) -> list[int]:
    """For each item of `str.split`, which also cuts at no-break spaces, the word that holds it."""
    return [index for index, word in enumerate(words) for _ in word.split()]
