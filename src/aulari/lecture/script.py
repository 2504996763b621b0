"""What is said: the sentences of subtitles, without what is only there to be read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from aulari.lecture.sentences import Sentence, find_sentences
from aulari.subtitles import Cue
from aulari.subtitles.markup import plain
from aulari.subtitles.overlaps import one_at_a_time

_NAME_IN_CAPITALS = r"\p{Lu}[\p{Lu}.'’-]+(?: [\p{Lu}\d][\p{Lu}\d.'’-]*){0,3}"
_NAME = r"\p{Lu}[\w.'’-]*(?: [\p{Lu}\d][\w.'’-]*){0,3}"
_LABEL = regex.compile(rf"(?:>>+ ?)?(?:{_NAME})(?: \([^()]*\))?:(?= |$)")
_LABEL_IN_CAPITALS = regex.compile(rf"(?:[-–—] ?)?{_NAME_IN_CAPITALS}(?: \([^()]*\))?:(?= |$)")
_UNSPOKEN = regex.compile(
    r"""
      (?<![\w\]\[]) \[ (?=[^\[\]]*\p{L}{2}) [^\[\]]* \] :?   # [applause], but not a[i] or [0, 1]
    | ^ \( [^()]* \) \W* $
    | (?<!\S) >>+
    | [♩♪♫♬\p{Emoji_Presentation}]
    """,
    regex.VERBOSE,
)


@dataclass(frozen=True)
class Line:
    """A sentence to speak, and the time in which the lecturer said it."""

    text: str
    start: float
    end: float


def find_lines(cues: Sequence[Cue], language: str) -> list[Line]:
    cues = one_at_a_time(cues)
    spoken = [words for sentence in find_sentences(cues, language) if (words := _spoken(sentence))]
    totals: Counter[int] = Counter()
    for words in spoken:
        for cue, text in words:
            totals[cue] += len(text) + 1
    done: Counter[int] = Counter()

    def time_in(index: int) -> float:
        cue = cues[index]
        return cue.start + (cue.end - cue.start) * done[index] / totals[index]

    # Captions that are all in capitals would have their short words spelled out.
    is_in_capitals = "".join(cue.text for cue in cues).isupper()
    lines = []
    for words in spoken:
        start = time_in(words[0][0])
        for cue, text in words:
            done[cue] += len(text) + 1
        text = regex.sub(r" (?=[.,;:!?]+(?: |$))", "", " ".join(text for _, text in words))
        lines.append(Line(text.lower() if is_in_capitals else text, start, time_in(words[-1][0])))
    return lines


def _spoken(sentence: Sentence) -> list[tuple[int, str]]:
    """The words to say, each after the number of its cue."""
    if "[" in sentence.prefix or "(" in sentence.prefix:
        return []
    text = " ".join(word.text for word in sentence.words)
    label = _label(sentence, text)
    # Blanks of the same length keep each word in its place.
    text = _UNSPOKEN.sub(lambda match: " " * len(match[0]), " " * label + text[label:])
    if not any(map(str.isalnum, text)):
        return []
    words = []
    position = 0
    for word in sentence.words:
        if said := text[position : position + len(word.text)].strip():
            words.append((word.cue, said))
        position += len(word.text) + 1
    return words


def _label(sentence: Sentence, text: str) -> int:
    """The length of the speaker's name that opens `text`, as in `ANA RUIZ:` or `>> Ana:`."""
    is_marked = ">" in plain(sentence.prefix) or text.startswith(">>")
    match = (_LABEL if is_marked else _LABEL_IN_CAPITALS).match(text)
    return match.end() if match and (is_marked or sentence.words[0].opens_line) else 0
