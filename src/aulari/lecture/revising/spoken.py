"""The words of a transcript, layer by layer. A position `at` is the gap before `words[at]`."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from aulari.lecture.corrected import first_word, is_marked_off, joined, part_of
from aulari.lecture.revising.records import Basis
from aulari.lecture.sentences import Sentence, find_sentences
from aulari.lecture.translation import runs_of
from aulari.subtitles import Cue, Norm, Subtitles
from aulari.subtitles.breaks import ends_sentence
from aulari.subtitles.overlaps import place_of
from aulari.subtitles.word_times import timed_words

NOTICEABLE = 0.25
"""The seconds by which a sentence must be retimed for its cues to follow."""
SHORTEST_REMNANT = 6
"""Fewer words that are left of a sentence are not translated by themselves."""


class Layer:
    def __init__(self, name: str | None, cues: list[Cue], language: str) -> None:
        self.name, self.cues, self._language = name, cues, language
        self.words: list[str] = []
        self.cue_of: list[int] = []
        self.starts: list[float] = []
        self.ends: list[float] = []
        for index, cue in enumerate(cues):
            words = timed_words(cue)
            inner = [round(word.start or 0.0, 3) for word in words[1:]]
            self.words += [word.text for word in words]
            self.cue_of += [index] * len(words)
            self.starts += [cue.start, *inner]
            self.ends += [*inner, cue.end]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return find_sentences(self.cues, self._language)

    @cached_property
    def borders(self) -> list[int]:
        """Where each sentence starts, then the end."""
        return [*(sentence.first for sentence in self.sentences), len(self.words)]

    def opens_cue(self, at: int) -> bool:
        return at in (0, len(self.words)) or self.cue_of[at] != self.cue_of[at - 1]

    def basis(self, key: int, first: int, last: int) -> Basis:
        """`words[first:last]`, not yet translated."""
        source = " ".join(self.words[first:last])
        return Basis(key, self.starts[first], self.ends[last - 1], source, "", None, self.name)

    def has_moved(self, old: Basis, first: int, last: int) -> bool:
        """Inside a cue, a word's time is often a guess, so any time in that cue will do."""
        opening, closing = self.cues[self.cue_of[first]], self.cues[self.cue_of[last - 1]]
        latest_start = opening.start if self.opens_cue(first) else opening.end
        earliest_end = closing.end if self.opens_cue(last) else closing.start
        return not (
            opening.start - NOTICEABLE <= old.start <= latest_start + NOTICEABLE
            and earliest_end - NOTICEABLE <= old.end <= closing.end + NOTICEABLE
        )

    def sentences_in(self, first: int, last: int) -> list[Sentence]:
        """`words[first:last]`, which may start or end inside a sentence."""
        found: list[Sentence] = []
        was_remnant = False
        numbers = slice(bisect_right(self.borders, first) - 1, bisect_left(self.borders, last))
        for whole in self.sentences[numbers] if first < last else []:
            count, offset = len(whole.words), first_word(whole)
            start = min(max(first - offset, 0), count - 1)
            part = part_of(whole, start, min(max(last - offset, start + 1), count))
            is_remnant = len(part.words) < min(count, SHORTEST_REMNANT)
            if found and (is_remnant or was_remnant) and _runs_on(found[-1], part):
                part = joined([found.pop(), part])
            found.append(part)
            was_remnant = is_remnant
        return found


def layers_of(transcript: Subtitles, language: str | None, norm: Norm) -> list[Layer]:
    runs, _ = runs_of(transcript, norm)
    return [
        Layer(place_of(run[0]) if index else None, run, language or "und")
        for index, run in enumerate(runs)
    ]


def _runs_on(one: Sentence, following: Sentence) -> bool:
    return not (ends_sentence(one.words[-1].text) or is_marked_off(one, following))
