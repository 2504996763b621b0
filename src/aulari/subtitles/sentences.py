"""The sentences that run through cues: the pieces that are translated one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from aulari.subtitles.breaks import INSIDE_PHRASE, break_costs, ends_sentence
from aulari.subtitles.cues import Cue
from aulari.subtitles.markup import VOICE, Run, Tag, parse, plain, render, retag
from aulari.subtitles.word_times import timed_words
from aulari.text.sentences import split_sentences

MAX_WORDS = 60
MAX_WORDS_UNPUNCTUATED = 25
MAX_WORDS_IN_A_SOUND = 20

# Pauses, in seconds, that end a sentence with no full stop.
PAUSE_UNPUNCTUATED = 0.7
PAUSE_BEFORE_A_CAPITAL = 1.0
PAUSE_IN_A_PHRASE = 2.0
PAUSE_ANYWHERE = 5.0

# When a long sentence must be cut, on the scale of `breaks`.
SECOND_OF_PAUSE = 15.0
BETWEEN_CUES = 2.0

_SPEAKER_MARK = re.compile(r">>+|[-–—](?![\d-])")
_SPEAKER_NAME = re.compile(r"[^\W\d_]{2,}:")
_BRACKETS = {"(": ")", "[": "]"}
_MUSIC = ("♪", "♫")


@dataclass(frozen=True)
class CueWord:
    """A word of the source, and where it is shown."""

    markup: str
    """Without its voice."""
    text: str
    cue: int
    voice: Tag | None
    opens_line: bool
    start: float
    end: float
    """When it is said, as a recogniser heard it or else as its place in the cue suggests."""


@dataclass(frozen=True)
class Sentence:
    """Words to translate together, and the marks around them, which are not translated."""

    words: list[CueWord]
    stands_apart: bool
    """Whether it starts a line of its own, as a new speaker does."""
    prefix: str = ""
    suffix: str = ""
    first: int = 0
    """How many of the cues' words, marks included, come before it."""


def find_sentences(cues: Sequence[Cue], language: str) -> list[Sentence]:
    """Every word of `cues`, in order, in one sentence each."""
    return list(_Script(cues, language).sentences())


def is_punctuated(words: Sequence[str]) -> bool:
    """Whether full stops show where the sentences end, as they do not in automatic captions."""
    return sum(map(ends_sentence, words)) * MAX_WORDS >= len(words)


class _Script:
    """The words of all the cues. A position `at` is the gap before `words[at]`."""

    def __init__(self, cues: Sequence[Cue], language: str) -> None:
        self.language = language
        self.words = [word for index, cue in enumerate(cues) for word in _words_of(cue, index)]
        self.texts = [word.text for word in self.words]
        self.breaks = break_costs(self.texts, language)
        self.is_punctuated = is_punctuated(self.texts)

    def sentences(self) -> Iterator[Sentence]:
        sounds = dict(self.sounds())
        turns = {*sounds, *sounds.values(), *self.turns()}
        pauses = filter(self.is_long_pause, range(1, len(self.words)))
        for start, end in pairwise(sorted({0, *turns, *pauses, len(self.words)})):
            for first, last in pairwise(self.sentence_starts(start, end)):
                words = self.words[first:last]
                sentence = Sentence(words, first in turns and words[0].opens_line, first=first)
                if first in turns:
                    sentence = _without_speaker_mark(sentence)
                yield _without_brackets(sentence)

    def pause(self, at: int) -> float:
        return self.words[at].start - self.words[at - 1].end

    def is_long_pause(self, at: int) -> bool:
        if not self.is_punctuated:
            hesitates = self.breaks[at] >= INSIDE_PHRASE
            return self.pause(at) >= (PAUSE_IN_A_PHRASE if hesitates else PAUSE_UNPUNCTUATED)
        looks_new = self.texts[at].lstrip("¿¡").istitle() and self.texts[at - 1][-1].isalnum()
        looks_new = looks_new or self.is_lone_figure(at - 1) or self.is_lone_figure(at)
        return self.pause(at) >= (PAUSE_BEFORE_A_CAPITAL if looks_new else PAUSE_ANYWHERE)

    def is_lone_figure(self, at: int) -> bool:
        """Whether a number or a sign is all that its cue shows."""
        fills_cue = self.opens_cue(at) and self.opens_cue(at + 1)
        return fills_cue and not any(map(str.isalpha, self.texts[at]))

    def opens_cue(self, at: int) -> bool:
        return at in (0, len(self.words)) or self.words[at].cue != self.words[at - 1].cue

    def opens_line(self, at: int) -> bool:
        return at == len(self.words) or self.words[at].opens_line

    def turns(self) -> Iterator[int]:
        """Where someone else starts to speak or to sing."""
        speaker = None
        for at, word in enumerate(self.words):
            # Often only the first cue of a turn names its voice.
            if word.voice not in (None, speaker) or (
                not self.opens_cue(at) and word.voice != self.words[at - 1].voice
            ):
                speaker = word.voice
                yield at
            elif word.opens_line and (self.marks_speaker(at) or self.borders_music(at)):
                yield at

    def marks_speaker(self, at: int) -> bool:
        word = self.texts[at]
        if not (mark := _SPEAKER_MARK.match(word)):
            return word.isupper() and bool(_SPEAKER_NAME.fullmatch(word))
        said = word[mark.end() :] or "".join(self.texts[at + 1 : at + 2])
        goes_on = at > 0 and not ends_sentence(self.texts[at - 1]) and said[:1].islower()
        return mark[0].startswith(">") or not (goes_on and self.is_punctuated)

    def borders_music(self, at: int) -> bool:
        return self.texts[at].startswith(_MUSIC) or self.texts[at - 1].endswith(_MUSIC)

    def sounds(self) -> Iterator[tuple[int, int]]:
        """The spans such as `[applause]`, but not a parenthesis in the middle of a sentence."""
        end = 0
        for at, word in enumerate(self.texts):
            if at < end or not (last := self.end_of_brackets(at)):
                continue
            is_marked = at > 0 and bool(_SPEAKER_MARK.fullmatch(self.texts[at - 1]))
            between_sentences = at == end or is_marked or ends_sentence(self.texts[at - 1])
            fills_cue = self.opens_cue(at) and self.opens_cue(last)
            is_square = word[0] == "[" and any(map(str.isalpha, word + self.texts[last - 1]))
            at_an_edge = self.opens_line(at) or self.opens_line(last) or not self.is_punctuated
            if between_sentences or fills_cue or (is_square and at_an_edge):
                end = last
                yield at - is_marked, last

    def end_of_brackets(self, at: int) -> int | None:
        if closing := _BRACKETS.get(self.texts[at][0]):
            for last, word in enumerate(self.texts[at : at + MAX_WORDS_IN_A_SOUND], at + 1):
                if closing in word:
                    return last if word.endswith(closing) else None
        return None

    def sentence_starts(self, start: int, end: int) -> Iterator[int]:
        """Where each sentence of `words[start:end]` starts, then `end`."""
        texts = self.texts[start:end]
        word_at = {n: at for at, n in enumerate(accumulate(len(t) + 1 for t in texts), start + 1)}
        lengths = map(len, split_sentences(" ".join(texts), self.language))
        starts = {word_at[offset] for offset in accumulate(lengths) if offset in word_at}
        for first, last in pairwise(sorted({start, *starts, end})):
            yield from self.cut_by_length(first, last)
        yield end

    def cut_by_length(self, first: int, last: int) -> Iterator[int]:
        limit = MAX_WORDS if self.is_punctuated else MAX_WORDS_UNPUNCTUATED
        yield first
        while last - first > limit:
            choices = range(first + limit // 3, min(first + limit, last - limit // 3) + 1)
            first = min(reversed(choices), key=self.cost_of_cut)
            yield first

    def cost_of_cut(self, at: int) -> float:
        return (
            self.breaks[at] - SECOND_OF_PAUSE * self.pause(at) - BETWEEN_CUES * self.opens_cue(at)
        )


def _words_of(cue: Cue, index: int) -> Iterator[CueWord]:
    for word in timed_words(cue):
        markup, voice = word.markup, None
        if f"<{VOICE}" in markup:
            runs = parse(markup)
            voice = next((tag for run in runs for tag in run.tags if tag.name == VOICE), None)
            markup = retag(markup, lambda tags: (tag for tag in tags if tag.name != VOICE))
        times = word.start or 0.0, word.end or 0.0
        yield CueWord(markup, word.text, index, voice, word.joint == "\n", *times)


def _without_speaker_mark(sentence: Sentence) -> Sentence:
    mark = _SPEAKER_MARK.match(sentence.words[0].text)
    return _peeled(sentence, mark[0], "") if mark else sentence


def _without_brackets(sentence: Sentence) -> Sentence:
    text = " ".join(word.text for word in sentence.words)
    closing = _BRACKETS.get(text[0])
    encloses_all = closing and text.find(closing) == len(text) - 1
    return _peeled(sentence, text[0], text[-1]) if encloses_all else sentence


def _peeled(sentence: Sentence, opening: str, closing: str) -> Sentence:
    """`sentence` with the marks at its two ends set aside, unless there is nothing else."""
    words = list(sentence.words)
    prefix, rest = _cut(words[0], len(opening))
    words[0] = replace(words[0], markup=rest, text=plain(rest))
    rest, suffix = _cut(words[-1], len(words[-1].text) - len(closing))
    words[-1] = replace(words[-1], markup=rest, text=plain(rest))
    if not any(word.text.strip() for word in words):
        return sentence
    return replace(
        sentence,
        words=[word for word in words if word.text.strip()],
        prefix=sentence.prefix + prefix + ("" if words[0].text.strip() else " "),
        suffix=("" if words[-1].text.strip() else " ") + suffix,
    )


def _cut(word: CueWord, at: int) -> tuple[str, str]:
    """The markup of the first `at` characters of `word`, and that of the rest."""
    characters = [Run(character, tags) for text, tags in parse(word.markup) for character in text]
    return render(characters[:at]), render(characters[at:])
