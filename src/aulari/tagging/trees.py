"""Base phrases from a dependency tree: each content word, with the small words that lean on it."""

from collections.abc import Sequence
from itertools import pairwise

from aulari.corpus.words import Sentence, Word

BEGIN, INSIDE, OUTSIDE = "B-", "I-", "O"

# `name` and `mwe` are version 1's names for `flat` and `fixed`.
_LEANING = {
    *("amod", "case", "clf", "compound", "det", "expl", "fixed", "flat"),
    *("goeswith", "mwe", "name", "nummod"),
}
_AUXILIARY = {"aux", "auxpass", "cop"}
_KINDS = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "NUM", "DET", "SYM", "X"), "NP"),
    "VERB": "VP",
    "AUX": "VP",
    "ADJ": "ADJP",
    "ADV": "ADVP",
    "ADP": "PP",
    **dict.fromkeys(("CCONJ", "CONJ", "SCONJ"), "CONJP"),
}
_DEEPEST = 20  # Also ends the climb in a tree that has a cycle.


def base_phrases(sentence: Sentence) -> list[str]:
    """Each word's chunk label, or empty ones if the sentence has no tree."""
    if not any(word.head >= 0 or word.relation for word in sentence):
        return [""] * len(sentence)
    phrases = [_phrase_of(position, sentence) for position in range(len(sentence))]
    with_adposition = {
        phrase for phrase, word in zip(phrases, sentence, strict=True) if word.relation == "case"
    }
    labels = []
    for position, phrase in enumerate(phrases):
        kind = "PP" if phrase in with_adposition else phrase[1]
        prefix = INSIDE if position and phrases[position - 1] == phrase else BEGIN
        labels.append(prefix + kind if kind else OUTSIDE)
    return labels


def chunk_starts(labels: Sequence[str]) -> list[bool]:
    """Whether each label starts a chunk: all do but one that continues its neighbour's kind."""
    return [
        label != INSIDE + before[len(INSIDE) :] for before, label in pairwise([OUTSIDE, *labels])
    ]


def _phrase_of(position: int, sentence: Sentence) -> tuple[int, str]:
    """The head of the word's phrase, and the phrase's kind."""
    for _ in range(_DEEPEST):
        word = sentence[position]
        if word.head < 0:
            break
        if _relation(word) in _AUXILIARY:  # A copula forms a phrase apart from its noun's.
            return word.head, "VP"
        if not _leans(word, sentence[word.head]):
            break
        position = word.head
    return position, _KINDS.get(_tag(sentence[position]), "")


def _leans(word: Word, head: Word) -> bool:
    if word.relation == "nmod:poss":
        return _tag(word) in ("PRON", "DET")
    if _relation(word) == "mark":
        return _tag(word) in ("ADP", "PART")
    if _relation(word) == "advmod":
        return _tag(head) in ("ADJ", "ADV")
    return _relation(word) in _LEANING and _tag(word) != "PUNCT"


def _relation(word: Word) -> str:
    return word.relation.partition(":")[0]


def _tag(word: Word) -> str:
    return word.tag.partition("+")[0]
