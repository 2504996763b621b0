"""Sharing translated sentences out among the cues in which they were spoken."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import accumulate, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from aulari.lecture.clauses import Translated
from aulari.subtitles import Cue, Norm, Word
from aulari.subtitles.lines import UNBALANCED, Page, breakable
from aulari.subtitles.markup import Tag, retag
from aulari.subtitles.reflow import Draft
from aulari.subtitles.sentences import CueWord
from aulari.subtitles.word_times import even_pace

# Costs, on the scale of `breaks`.
WORD_IN_ANOTHER_CUE = 3.0
CHARACTER_OUT_OF_PROPORTION = 0.16
CHARACTER_TOO_FAST = 0.3
CHARACTER_TOO_MANY = 0.5
MISFIT = 12.0
MISFIT_IN_A_FIXED_CUE = 100.0
NOTHING_IN_A_SHARED_CUE = 6.0
EMPTY_CUE = 160.0

SPARE_CHARACTERS = 6
"""Lines break between words, so they seldom hold their full length."""
CUTS_WEIGHED = 7
"""For each border between two cues."""

_SPACE = re.compile(r" (?![^<>]*>)")
"""Not one inside a tag."""


class _Part(NamedTuple):
    """What one cue shows of one sentence."""

    sentence: int
    start: float
    words: list[Word]
    """With the times of the words that they translate, where links tell."""


class _Slot(NamedTuple):
    """The room that a sentence has in one cue."""

    share: float
    """The part of the sentence that the source had in it."""
    seconds: float
    taken: int
    """The characters that other sentences have in the cue."""


def spread(
    cues: Sequence[Cue], translations: Sequence[Translated], language: str, norm: Norm, fixed: bool
) -> list[Draft]:
    """`cues` with the words of the translations in place of their text.

    A cue that is left with none gives its time to its neighbour in the sentence. If the cues are
    `fixed`, they will not be cut afterwards, so that fitting the norm's lines matters most.
    """
    parts: list[list[_Part]] = [[] for _ in cues]
    to_come: Counter[int] = Counter()
    for translated in translations:
        for source in translated.sentence.words:
            to_come[source.cue] += len(source.text) + 1
    for number, translated in enumerate(translations):
        sentence = translated.sentence
        said = [list(words) for _, words in groupby(sentence.words, attrgetter("cue"))]
        slots = []
        total = sum(len(source.text) + 1 for source in sentence.words)
        for sources in said:
            cue, length = sources[0].cue, sum(len(source.text) + 1 for source in sources)
            to_come[cue] -= length
            placed = sum(len(word.text) + 1 for part in parts[cue][-9:] for word in part.words)
            slots.append(
                _Slot(length / total, cues[cue].end - cues[cue].start, placed + to_come[cue])
            )
        words, homes = _words_and_homes(translated)
        cuts = [0, len(words)]
        if len(slots) > 1:
            cuts = _best_cuts(Page(words, language, norm), slots, homes, fixed)
        voice = None
        for sources, (first, last) in zip(said, pairwise(cuts), strict=True):
            voice = sources[0].voice or voice
            shown = [_voiced(word, voice) for word in words[first:last]]
            parts[sources[0].cue].append(_Part(number, sources[0].start, shown))
            voice = None if shown else voice
    return [_draft(cue, shown) for cue, shown in _without_blanks(cues, parts)]


def _words_and_homes(translated: Translated) -> tuple[list[Word], list[list[int]]]:
    """The words to show, and for each the slots that hold what it translates."""
    sentence, markups = translated.sentence, list(translated.words)
    *opening, prefix = _SPACE.split(sentence.prefix)
    suffix, *closing = _SPACE.split(sentence.suffix)
    markups[0] = prefix + markups[0]
    markups[-1] += suffix
    markups = [*opening, *markups, *closing]
    slots = {cue: slot for slot, cue in enumerate(dict.fromkeys(w.cue for w in sentence.words))}
    linked: list[list[CueWord]] = [[] for _ in markups]
    for i, j in translated.links:
        linked[len(opening) + j].append(sentence.words[i])
    words: list[Word] = []
    homes = []
    for markup, sources in zip(markups, linked, strict=True):
        joint = "\n" if sentence.stands_apart and not words else " "
        pieces = list(breakable([Word(markup, sources[0].start if sources else None, None, joint)]))
        if len(pieces) > 1:
            pieces, sources = [replace(piece, start=None) for piece in pieces], []
        words += pieces
        homes += [[slots[source.cue] for source in sources]] * len(pieces)
    return words, homes


def _voiced(word: Word, voice: Tag | None) -> Word:
    return replace(word, markup=retag(word.markup, lambda tags: (voice, *tags))) if voice else word


def _best_cuts(page: Page, slots: list[_Slot], homes: list[list[int]], fixed: bool) -> list[int]:
    """Cuts such that slot s shows `words[cuts[s]:cuts[s + 1]]`."""
    ways = [(0.0, [0])]
    for slot, choices in zip(slots, _likely_cuts(page, slots, homes), strict=True):
        longer = []
        for last, cost in choices:
            least, best = math.inf, list[int]()
            for so_far, cuts in ways:
                if so_far < least and cuts[-1] <= last:
                    total = so_far + _fit(page, cuts[-1], last, slot, fixed)
                    least, best = (total, cuts) if total < least else (least, best)
            longer += [(least + cost, [*best, last])] if best else []
        ways = sorted(longer)
    return ways[0][1]


def _likely_cuts(
    page: Page, slots: list[_Slot], homes: list[list[int]]
) -> Iterator[list[tuple[int, float]]]:
    """For the end of each slot, the few cuts that are best by themselves, with their costs."""
    count = len(page.words)
    even = 0
    for border, share in enumerate(accumulate(slot.share for slot in slots[:-1])):
        # Moving the cut past a word helps if the word belongs before the border.
        pulls = ((min(home) > border) - (max(home) <= border) if home else 0 for home in homes)
        offs = [abs(right - share * page.rights[-1]) for right in page.rights]
        costs = [
            cost + WORD_IN_ANOTHER_CUE * strays + CHARACTER_OUT_OF_PROPORTION * off
            for cost, strays, off in zip(page.breaks, [0, *accumulate(pulls)], offs, strict=True)
        ]
        # The even cuts are always weighed too, since they leave a word for every slot.
        even = max(min(max(offs.index(min(offs)), even + 1), count - len(slots) + border + 1), even)
        best = nsmallest(CUTS_WEIGHED, enumerate(costs), key=itemgetter(1))
        yield [*best, (even, costs[even])]
    yield [(count, 0.0)]


def _fit(page: Page, first: int, last: int, slot: _Slot, fixed: bool) -> float:
    """The cost of showing a span in a slot."""
    if first == last:
        return NOTHING_IN_A_SHARED_CUE if slot.taken else EMPTY_CUE
    norm = page.norm
    length = page.length(first, last) + slot.taken
    excess = length - (norm.lines * norm.line_length - SPARE_CHARACTERS)
    misfit = MISFIT_IN_A_FIXED_CUE if fixed else MISFIT
    if slot.taken:
        cost = misfit * (excess > 0)
    else:
        lines = page.lines(first, last).cost
        cost = misfit if lines >= UNBALANCED else min(lines / 2, misfit)
    too_fast = length - slot.seconds * (norm.characters_per_second or math.inf)
    return cost + CHARACTER_TOO_MANY * max(excess, 0) + CHARACTER_TOO_FAST * max(too_fast, 0)


def _without_blanks(cues: Sequence[Cue], parts: list[list[_Part]]) -> list[tuple[Cue, list[_Part]]]:
    """A cue with no words joins a neighbour that holds only the same sentence, or else goes."""
    joined: list[tuple[Cue, list[_Part]]] = []
    for cue, own in zip(cues, parts, strict=True):
        if joined:
            before, theirs = joined[-1]
            is_same = len({part.sentence for part in theirs + own}) == 1
            if is_same and not (_has_words(theirs) and _has_words(own)):
                joined[-1] = (
                    replace(before, end=cue.end, notes=before.notes + cue.notes),
                    theirs + own,
                )
                continue
            if not _has_words(theirs):
                cue = replace(cue, notes=joined.pop()[0].notes + cue.notes)
        joined.append((cue, own))
    if len(joined) > 1 and not _has_words(joined[-1][1]):
        notes, (cue, own) = joined.pop()[0].notes, joined[-1]
        joined[-1] = replace(cue, notes=cue.notes + notes), own
    return joined


def _has_words(parts: list[_Part]) -> bool:
    return any(part.words for part in parts)


def _draft(cue: Cue, parts: list[_Part]) -> Draft:
    """A word's time lies midway between an even pace and the time of what it translates."""
    draft = Draft(replace(cue, markup="", words=()), is_heard=bool(cue.words))
    parts = [part for part in parts if part.words]
    edges = [cue.start, *(part.start for part in parts[1:]), cue.end]
    for part, (start, end) in zip(parts, pairwise(edges), strict=True):
        even = even_pace([word.text for word in part.words], start, end)[:-1]
        heard = sorted(
            time if word.start is None else min(max(word.start, start), end)
            for word, time in zip(part.words, even, strict=True)
        )
        heard[0] = start
        for word, one, other in zip(part.words, even, heard, strict=True):
            draft.words.append(Word(word.markup, (one + other) / 2, None, word.joint))
        draft.sentences += [part.sentence] * len(part.words)
    return draft
