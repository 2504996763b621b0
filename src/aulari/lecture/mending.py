"""Mending subtitles that break a norm, with as few changes as will do."""

from dataclasses import replace
from operator import attrgetter

from aulari.lecture.sentences import find_sentences
from aulari.subtitles import TED, Cue, Norm, Subtitles, find_faults
from aulari.subtitles.faults import RULES, count_by_rule
from aulari.subtitles.lines import breakable, joint_between
from aulari.subtitles.overlaps import layers, one_at_a_time, without_empty
from aulari.subtitles.reflow import Draft, Loyalty, reflow
from aulari.subtitles.timing import MILLISECOND
from aulari.subtitles.word_times import even_pace, timed_words

LOYALTY = Loyalty(joining=250.0, cutting=250.0)
"""No break is so bad, and no cue so fast, that cues are joined or cut for that alone."""


def mend(subtitles: Subtitles, norm: Norm = TED, tick: float = MILLISECOND) -> Subtitles:
    """The same text with fewer faults, or `subtitles` itself if none can be mended.

    It goes on for as long as it gains, so that mending its result changes nothing.
    """
    limits = norm.for_language(subtitles.language)
    gravity = _gravity(subtitles, limits)
    while any(gravity):
        spoken, notes = without_empty(subtitles.cues)
        cues = []
        for layer in layers(spoken):
            drafts = _drafts(one_at_a_time(layer, limits), subtitles.language or "und")
            cues += reflow(drafts, subtitles.language, limits, LOYALTY, tick)
        mended = replace(
            subtitles,
            cues=sorted(cues, key=attrgetter("start")),
            closing_notes=(*notes, *subtitles.closing_notes),
        )
        if (left := _gravity(mended, limits)) >= gravity:
            break
        subtitles, gravity = mended, left
    return subtitles


def _gravity(subtitles: Subtitles, norm: Norm) -> list[int]:
    counts = count_by_rule(find_faults(subtitles, norm))
    return [counts.get(rule, 0) for rule in RULES]


def _drafts(cues: list[Cue], language: str) -> list[Draft]:
    """Only the line breaks before another speaker or a sound must stay."""
    openings = {sentence.first: sentence for sentence in find_sentences(cues, language)}
    drafts = [Draft(cue, is_heard=bool(cue.words)) for cue in cues]
    at = number = 0
    before = ""
    for draft in drafts:
        for word in timed_words(draft.cue):
            number += at in openings
            if word.joint == "\n" and not (at in openings and openings[at].stands_apart):
                word = replace(word, joint=joint_between(before, word.text))
            pieces = list(breakable([word]))
            if len(pieces) > 1:
                times = even_pace([""] * len(pieces), word.start or 0.0, word.end or 0.0)
                pieces = [replace(p, start=time) for p, time in zip(pieces, times, strict=False)]
            draft.words += pieces
            draft.sentences += [number] * len(pieces)
            at, before = at + 1, word.text
    return drafts
