"""Translating subtitles sentence by sentence, and putting each back into its cues."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.lecture.sentences import Sentence, find_sentences
from aulari.lecture.spread import spread
from aulari.runtime.progress import task
from aulari.runtime.threads import blocks
from aulari.store.atomic import refuse_to_replace
from aulari.subtitles import TED, Cue, Norm, Subtitles, Word, fill_cue, format_of, read_subtitles
from aulari.subtitles.layout import MAX_PAUSE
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
from aulari.subtitles.overlaps import one_at_a_time
from aulari.text.files import open_output

if TYPE_CHECKING:
    from aulari.translate import Translation, Translator

SENTENCES_IN_A_BATCH = 256

_LANGUAGE_IN_HEADER = re.compile(r"^(lang(?:uage)? ?: ?)[\w-]+$", re.IGNORECASE | re.MULTILINE)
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
    subtitles = read_subtitles(input)
    if str(output) == "-":
        text = translate_subtitles(subtitles, translator, norm=norm, keep_times=keep_times).render(
            format_of(input)
        )
        with open_output(output) as file:
            file.write(text)
    else:
        format_of(output)
        refuse_to_replace(Path(output), force)
        translate_subtitles(subtitles, translator, norm=norm, keep_times=keep_times).save(
            output, force
        )


def translate_subtitles(
    subtitles: Subtitles, translator: Translator, *, norm: Norm = TED, keep_times: bool = False
) -> Subtitles:
    """`subtitles` in the translator's target language, at the same times where the text fits."""
    drafts = [_Draft(cue) for cue in one_at_a_time(subtitles.cues)]
    sentences = find_sentences([draft.cue for draft in drafts], translator.source)
    with task(f"Translating subtitles into {translator.target}", len(sentences)) as advance:
        for block in blocks(len(sentences), SENTENCES_IN_A_BATCH):
            batch = [_Source(sentences[index]) for index in block]
            translations = translator.translate_aligned([source.text for source in batch])
            for source, translation in zip(batch, translations, strict=True):
                _place(source.sentence, *source.read(translation), drafts, translator.target)
            advance(len(batch))

    _cover_empty_cues(drafts)
    cues: list[Cue] = []
    notes: list[str] = []
    for draft in drafts:
        notes += draft.cue.notes
        if draft.words:
            cues += fill_cue(replace(draft.cue, notes=tuple(notes)), draft.words, translator.target)
            notes = []
    header = _LANGUAGE_IN_HEADER.sub(lambda line: line[1] + translator.target, subtitles.header)
    return Subtitles(cues, translator.target, header, (*notes, *subtitles.closing_notes))


@dataclass
class _Draft:
    """A cue of the source, and the words of the translation that it has been given."""

    cue: Cue
    words: list[Word] = field(default_factory=list)
    continues: bool = False
    """Whether it starts in the middle of a sentence."""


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


def _place(
    sentence: Sentence,
    words: list[str],
    links: list[tuple[int, int]],
    drafts: list[_Draft],
    language: str,
) -> None:
    """Gives `words`, the translation of `sentence`, to the cues in which it was spoken."""
    words[0] = sentence.prefix + words[0]
    words[-1] += sentence.suffix
    lengths: Counter[int] = Counter()
    for source in sentence.words:
        lengths[source.cue] += len(source.text) + 1
    slots = {cue: slot for slot, cue in enumerate(lengths)}
    cuts = spread(
        [plain(word) for word in words],
        [length / lengths.total() for length in lengths.values()],
        [(slots[sentence.words[i].cue], j) for i, j in links],
        language,
        TED,
    )
    voices = {source.cue: source.voice for source in reversed(sentence.words)}
    voice = None
    for cue, slot in slots.items():
        drafts[cue].continues |= slot > 0
        voice = voices[cue] or voice
        for at in range(cuts[slot], cuts[slot + 1]):
            joint = "\n" if at == 0 and sentence.stands_apart else " "
            drafts[cue].words.append(Word(_voiced(words[at], voice), joint=joint))
        voice = None if cuts[slot] < cuts[slot + 1] else voice


def _voiced(markup: str, voice: Tag | None) -> str:
    return retag(markup, lambda tags: (voice, *tags)) if voice else markup


def _cover_empty_cues(drafts: list[_Draft]) -> None:
    """Joins the time of a cue that got no words to that of its neighbour in the sentence."""
    for before, after in pairwise(drafts):
        is_close = after.cue.start - before.cue.end <= MAX_PAUSE
        is_short = after.cue.end - before.cue.start <= TED.max_seconds
        if after.continues and is_close and is_short and not (before.words and after.words):
            notes = before.cue.notes + after.cue.notes
            after.cue = replace(before.cue, end=after.cue.end, notes=notes)
            after.words = before.words + after.words
            before.cue, before.words = replace(before.cue, notes=()), []
