"""Words as integers: the form in which text travels between stages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count

import numpy as np

from aulari.runtime.arrays import (
    Int32Array,
    UInt8Array,
    starts_of,
)
from aulari.runtime.threads import blocks
from aulari.text.rows import Sentences, concatenate
from aulari.text.tokens import split_on_spaces, tokenize_word

UNKNOWN, START, END = 0, 1, 2
RESERVED = ("<unk>", "<s>", "</s>")


def number(rows: Sequence[Sequence[str]], id_of: Callable[[str], int]) -> Sentences:
    starts = starts_of(list(map(len, rows)))
    words = np.fromiter(map(id_of, chain.from_iterable(rows)), np.int32, starts[-1])
    return Sentences(words, starts)


class Vocabulary:
    """A numbered set of words. Ids 0 to 2 are reserved, and no word of a text ever gets one."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = [*RESERVED, *words]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.words[len(RESERVED) :], count(len(RESERVED))))

    def id_of(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN)

    def add(self, word: str) -> int:
        word_id = self._ids.setdefault(word, len(self.words))
        if word_id == len(self.words):
            self.words.append(word)
        return word_id

    def folded(self, fold: Callable[[str], str]) -> tuple["Vocabulary", Int32Array]:
        """The vocabulary of `fold(word)`, and each word's id in it."""
        folded = Vocabulary()
        ids = map(folded.add, map(fold, self.words[len(RESERVED) :]))
        return folded, np.fromiter(chain(range(len(RESERVED)), ids), np.int32, len(self))

    def ids_in(self, other: "Vocabulary") -> Int32Array:
        """Each word's id in `other`, where it may be unknown."""
        ids = map(other.id_of, self.words[len(RESERVED) :])
        return np.fromiter(chain(range(len(RESERVED)), ids), np.int32, len(self))

    def to_array(self) -> UInt8Array:
        lines = "".join(f"{word}\n" for word in self.words[len(RESERVED) :])
        return np.frombuffer(lines.encode(), np.uint8)

    @classmethod
    def from_array(cls, array: UInt8Array) -> "Vocabulary":
        return cls(array.tobytes().decode().split("\n")[:-1])


def encode(lines: Sequence[str], vocabulary: Vocabulary, *, tokenized: bool) -> Sentences:
    """Tokenises `lines` and numbers the tokens, adding new ones to `vocabulary`."""
    words, distinct = encode_words(lines, tokenized=tokenized)
    return expand(words, encode_tokens(distinct, vocabulary, tokenized=tokenized))


def encode_words(lines: Sequence[str], *, tokenized: bool) -> tuple[Sentences, list[str]]:
    """Numbers what stands between spaces, so that each distinct word is tokenised only once."""
    ids: dict[str, int] = defaultdict(count().__next__)
    split = split_on_spaces if tokenized else str.split
    parts = [
        number(list(map(split, lines[block.start : block.stop])), ids.__getitem__)
        for block in blocks(len(lines), 500) or [range(0)]
    ]
    return concatenate(parts), list(ids)


def encode_tokens(words: list[str], vocabulary: Vocabulary, *, tokenized: bool) -> Sentences:
    """A row of token ids for each word."""
    return number([(word,) if tokenized else tokenize_word(word) for word in words], vocabulary.add)


def with_ends(text: Sentences) -> Sentences:
    ended = np.insert(text.words, text.starts[1:], END)
    return Sentences(ended, text.starts + np.arange(len(text.starts)))


def expand(words: Sentences, tokens_of: Sentences) -> Sentences:
    tokens = tokens_of.take(words.words)
    return Sentences(tokens.words, tokens.starts[words.starts])
