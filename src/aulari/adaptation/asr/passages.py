"""Sharing a reviewed text out over the windows of its recording.

It goes by what the recogniser heard in each, and not by the cues' times, which are often loose or
shifted. A window is left out where the two differ by more than mishearing would explain.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Levenshtein

from aulari.speech.matching import Match, match_letters
from aulari.speech.spelling import sounds
from aulari.speech.timing import LEAST_SHARE_MATCHED, written_words
from aulari.subtitles import Word

LEAST_LIKENESS = 0.5
"""Of the letters of a window's two texts."""
SPARE_LETTERS = 24
"""Between two matches, one side may have so many more than the other, and a third of its own."""
SPARE_LETTERS_AT_AN_END = 5
"""Titles and subtitlers' credits are short, and nobody says them."""
LETTERS_TO_A_MARK = 4
"""Where it is unclear which word ends a window, one with a mark counts as this much nearer."""
MAX_WORDS_A_MARK = 60

_ASIDE = regex.compile(
    r"""
      \( [^()]* \) :? | \* [^*]+ \*                                  # (laughs), *sighs*
    | (?<= ^ | [.?!…]\ ) (?:[-–—]\ ?)? \p{Lu}[\w.'’-]* (?:\ [\p{Lu}\d][\w.'’-]*){0,2} :(?!\S)
    """,
    regex.VERBOSE,
)


def share_out(text: str, heard: Sequence[str], language: str) -> list[str]:
    """For each window that was `heard`, its part of `text`; or nothing, if that is unsure."""
    words = list(written_words(text, language))
    windows = [list(written_words(one, language)) for one in heard]
    ours = [sounds(word.text) for word in words]
    theirs = [[sounds(word.text) for word in window] for window in windows]
    edges = [0, *accumulate(map(len, ours))]
    borders = [0, *accumulate(sum(map(len, window)) for window in theirs)]
    found = match_letters(ours, [letters for window in theirs for letters in window])
    if sum(match.size for match in found) <= LEAST_SHARE_MATCHED * min(edges[-1], borders[-1]):
        return [""] * len(heard)

    matches = [Match(0, 0, 0), *found, Match(edges[-1], borders[-1], 0)]
    spoilt = _windows_with_holes(matches, borders)
    cuts = [0, *(_cut(words, edges, matches, border) for border in borders[1:-1]), len(words)]
    is_bare = _is_bare(text, len(words))
    shares = []
    for number, (first, last) in enumerate(pairwise(accumulate(cuts, max))):
        own = _styled(words[first:last], windows[number]) if is_bare else words[first:last]
        share = _without_asides("".join(word.joint + word.text for word in own), heard[number])
        likeness = Levenshtein.normalized_similarity(sounds(share), "".join(theirs[number]))
        shares.append(share if likeness >= LEAST_LIKENESS and number not in spoilt else "")
    return shares


def _windows_with_holes(matches: Sequence[Match], borders: Sequence[int]) -> set[int]:
    """Unwritten speech would teach the recogniser to skip, and unspoken text to invent."""
    spoilt: set[int] = set()
    for before, after in pairwise(matches):
        start, end = before.theirs + before.size, after.theirs
        fewer, more = sorted([after.ours - before.ours - before.size, end - start])
        spare = SPARE_LETTERS if before.size and after.size else SPARE_LETTERS_AT_AN_END
        if more - fewer > spare + more / 3:
            # Speech starts after a border that it touches, but text may lie on either side.
            touches = more > end - start
            first = bisect_right(borders, start - touches) - 1
            spoilt.update(range(first, bisect_left(borders, end + touches)))
    return spoilt


def _cut(words: Sequence[Word], edges: Sequence[int], matches: Sequence[Match], at: int) -> int:
    """How many `words` come before the letter `at` of what was heard."""
    following = min(bisect_right(matches, at, key=lambda match: match.theirs), len(matches) - 1)
    before, after = matches[following - 1], matches[following]
    first, start = before.ours + before.size, before.theirs + before.size
    if at < start:
        place = float(first - (start - at))
    else:
        place = first + (after.ours - first) * (at - start + 0.5) / (after.theirs - start + 1)

    def distance(cut: int) -> float:
        follows_mark = cut > 0 and not words[cut - 1].text[-1].isalnum()
        return abs(edges[cut] - place) - LETTERS_TO_A_MARK * (follows_mark and at >= start)

    near = bisect_left(edges, place)
    return min(range(max(near - 3, 0), min(near + 3, len(edges))), key=distance)


def _without_asides(text: str, heard: str) -> str:
    """Brackets and names before a colon may be spoken or not. What was heard tells."""
    said = {sounds(word) for word in regex.findall(r"\w+", heard)}

    def if_said(aside: regex.Match[str]) -> str:
        words = [sounds(word) for word in regex.findall(r"\w+", aside[0])]
        return aside[0] if 2 * sum(word in said for word in words) >= len(words) else ""

    spoken = " ".join(_ASIDE.sub(if_said, text.strip()).split())
    return regex.sub(r"(?<=\w) (?=[.,](?: |$))", "", spoken)


def _is_bare(text: str, words: int) -> bool:
    marks = len(regex.findall(r"\p{Terminal_Punctuation}", text))
    return text.islower() or words > MAX_WORDS_A_MARK * marks


def _styled(words: Sequence[Word], heard: Sequence[Word]) -> list[Word]:
    """With the recogniser's own capitals and marks, which a text without any would unteach."""
    styled = list(words)
    ours, theirs = (
        ["".join(filter(str.isalnum, word.text.casefold())) for word in side]
        for side in (words, heard)
    )
    for first, start, size in Levenshtein.editops(ours, theirs).as_matching_blocks():
        styled[first : first + size] = heard[start : start + size]
    return styled
