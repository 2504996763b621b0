"""Translating subtitles sentence by sentence, and showing each in the time it was spoken."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.lecture.clauses import translate_sentences
from aulari.lecture.corrected import Corrected
from aulari.lecture.review import predict_review
from aulari.lecture.sentences import find_sentences
from aulari.lecture.spread import spread
from aulari.runtime.progress import remark
from aulari.store.atomic import refuse_to_replace
from aulari.subtitles import TED, Cue, Norm, Subtitles, find_faults, format_of, read_subtitles
from aulari.subtitles.faults import summarise
from aulari.subtitles.lines import Page
from aulari.subtitles.overlaps import layers, one_at_a_time, without_empty
from aulari.subtitles.reflow import Draft, Loyalty, reflow
from aulari.subtitles.review import Review
from aulari.subtitles.timing import MILLISECOND, tick_of
from aulari.text.files import open_output

if TYPE_CHECKING:
    from aulari.translate import Translator

LOYALTY = Loyalty(joining=19.0, cutting=6.0)
"""The source's cues give way to the norm, or where they would break the translation badly."""


def translate_subtitle_file(
    input: str | Path,
    output: str | Path,
    translator: Translator,
    *,
    norm: Norm = TED,
    keep_times: bool = False,
    force: bool = False,
    confidence: bool = False,
) -> Review | None:
    """Writes the format that `output` ends in; `-` is standard output, in the input's format."""
    subtitles = read_subtitles(input, translator.source)
    is_printed = str(output) == "-"
    format = format_of(input if is_printed else output)
    if not is_printed:
        refuse_to_replace(Path(output), force)
    tick = tick_of(format)
    translated = translate_subtitles(
        subtitles, translator, norm=norm, keep_times=keep_times, tick=tick, confidence=confidence
    )
    if is_printed:
        with open_output(output) as file:
            file.write(translated.render(format))
    else:
        translated.save(output, force)
    return translated.review


def translate_subtitles(
    subtitles: Subtitles,
    translator: Translator,
    *,
    norm: Norm = TED,
    keep_times: bool = False,
    tick: float = MILLISECOND,
    confidence: bool = False,
) -> Subtitles:
    """`subtitles` in the translator's target language, in cues that keep the `norm`.

    With `keep_times` the cues stay the source's, even where that breaks the norm. With
    `confidence` the result has a `review`.
    """
    language, limits = translator.target, norm.for_language(translator.target)
    runs, notes = runs_of(subtitles, limits)
    corrected = Corrected(translator)
    passages = [list(corrected.passages(find_sentences(run, translator.source))) for run in runs]
    made = translate_sentences(list(chain(*passages)), translator, confidence=confidence)
    translations = iter(made)
    cues: list[Cue] = []
    for run, said in zip(runs, passages, strict=True):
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
        review=predict_review(made, translator) if confidence else None,
    )
    report_faults(translated, norm)
    return translated


def runs_of(subtitles: Subtitles, norm: Norm) -> tuple[list[list[Cue]], tuple[str, ...]]:
    """The runs of cues that sentences go through, the main one first; and the notes left over."""
    spoken, notes = without_empty(subtitles.cues)
    return [one_at_a_time(layer, norm) for layer in layers(spoken)], notes


def report_faults(subtitles: Subtitles, norm: Norm) -> None:
    """Says in one remark which rules had to give way, and how often."""
    if faults := find_faults(subtitles, norm):
        cues = len({fault.cue for fault in faults})
        flag = "" if norm == TED else f" --norm {norm.name}"
        remark(
            f"The norm gave way in {cues:,} of {len(subtitles.cues):,} cues in "
            f"{subtitles.language} ({summarise(faults)}). `aulari check{flag}` lists them."
        )


def _filled(draft: Draft, language: str, norm: Norm) -> Cue:
    return replace(draft.cue, markup=Page(draft.words, language, norm).markup(0, len(draft.words)))
