"""From the hypotheses for a text's pieces to translations of the whole text."""

import heapq
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from operator import add
from typing import NamedTuple

from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import bare, spaces_before
from aulari.translate.markup import TargetText, render
from aulari.translate.source import HIDDEN, SourceText, hide_markup, letters_in


class Translation(NamedTuple):
    text: str
    score: float
    links: list[tuple[int, int]]
    """(i, j): word j of `text.split()` translates word i of the source's."""
    features: Mapping[str, list[float]]


def best_combinations(lists: list[list[Hypothesis]], wanted: int) -> list[Sequence[Hypothesis]]:
    """The best ways to choose one hypothesis from each list, by their summed scores."""
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for n, hypotheses in enumerate(lists):
        if len(hypotheses) > 1:
            longer = (
                (
                    loss + hypotheses[0].score - other.score,
                    (*changes, (n, rank)) if rank else changes,
                )
                for place, (loss, changes) in enumerate(best, 1)
                for rank, other in enumerate(hypotheses[: wanted // place])
            )
            best = heapq.nsmallest(wanted, longer)
    return [
        [hypotheses[ranks.get(n, 0)] for n, hypotheses in enumerate(lists)]
        for ranks in (dict(c) for _, c in best)
    ]


def assemble(
    text: str, source: SourceText, choice: Sequence[Hypothesis], tokenized: bool, details: bool
) -> Translation:
    """One hypothesis for each piece of `text`, joined, with its tags and outer spaces."""
    tokens, score, links, features = joined(choice, source.cuts)
    cuts = [0, *accumulate(len(hypothesis.tokens) for hypothesis in choice)]
    words, spaces = tokens if tokenized else list(map(bare, tokens)), _spaces(tokens, tokenized)
    for cut in cuts[1:-1]:
        if 0 < cut < len(spaces):
            spaces[cut] = True
    translated = text
    if tokens != source.tokens:
        translated = render(source, TargetText(words, spaces, cuts, list(links)))
        translated = translated if tokenized else with_margins(translated.strip(), text)
    if not details:
        return Translation(translated, score, [], {})
    between_words = word_links(links, (text, source.tokens), (translated, tokens), tokenized)
    return Translation(translated, score, between_words, features)


def joined(parts: Sequence[Hypothesis], starts: Sequence[int]) -> Hypothesis:
    """One after the other. Each part translates the source from its token in `starts` on."""
    if len(parts) == 1:
        return parts[0]
    tokens: list[str] = []
    links = []
    for part, start in zip(parts, starts, strict=False):
        links += [(start + i, len(tokens) + j) for i, j in part.links]
        tokens += part.tokens
    return Hypothesis(tokens, sum(part.score for part in parts), links, summed_features(parts))


def word_links(
    links: Iterable[tuple[int, int]],
    source: tuple[str, list[str]],
    target: tuple[str, list[str]],
    tokenized: bool,
) -> list[tuple[int, int]]:
    """From links between tokens to links between words, given each side's text and tokens."""
    source_word, target_word = (
        _word_numbers(text, tokens if tokenized else map(bare, tokens))
        for text, tokens in (source, target)
    )
    return sorted({(source_word[i], target_word[j]) for i, j in links})


def with_margins(translated: str, text: str) -> str:
    return text[: len(text) - len(text.lstrip())] + translated + text[len(text.rstrip()) :]


def summed_features(choice: Sequence[Hypothesis]) -> dict[str, list[float]]:
    summed: dict[str, list[float]] = {}
    for hypothesis in choice:
        for name, values in hypothesis.features.items():
            summed[name] = list(map(add, summed[name], values)) if name in summed else values
    return summed


def _word_numbers(text: str, tokens: Iterable[str]) -> list[int]:
    """For each of the tokens of `text`, which of `text.split()` it is in."""
    words = hide_markup(unicodedata.normalize("NFC", text)).split()
    ends = list(accumulate(len(word.replace(HIDDEN, "")) for word in words))
    starts = accumulate(map(letters_in, tokens), initial=0)
    return [min(bisect_right(ends, start), len(words) - 1) for start in starts]


def _spaces(tokens: list[str], tokenized: bool) -> list[bool]:
    return [at > 0 for at in range(len(tokens))] if tokenized else spaces_before(tokens)
