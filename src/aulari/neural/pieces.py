"""The one vocabulary of both languages: subwords, or the most frequent words."""

import io
import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from aulari.neural.links import owners
from aulari.neural.shapes import MULTIPLE
from aulari.runtime.settings import AUTO, bounded
from aulari.text.tokens import bare, detokenize, split_on_spaces, tokenize, tokenize_word
from aulari.text.vocabulary import RESERVED, UNKNOWN

_SPACE = "▁"
_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_NO_TEXT = re.compile(r"[\x00-\x09\x0b-\x1f]")
_FILLER = "<unused{}>"
_MOST_NEW_WORDS = 20_000


@dataclass(frozen=True)
class Spelling:
    kind: Literal["bpe", "words"] = "bpe"
    size: int = bounded(AUTO, 16, 1_000_000)


class Speller(ABC):
    """Between the tokens of a sentence and the pieces that a network reads and writes."""

    def __init__(self, names: list[str], tokenized: bool) -> None:
        self.names = names + [_FILLER.format(n) for n in range(-len(names) % MULTIPLE)]
        self.tokenized = tokenized
        self.banned = [RESERVED[1], *self.names[len(names) :]]
        """What a translation never holds."""

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    @abstractmethod
    def cut_words(self, words: list[str]) -> list[list[str]]:
        """The pieces of each run of characters without a space."""

    @abstractmethod
    def cut(self, tokens: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def join(self, pieces: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def owners(self, pieces: Sequence[str], tokens: Sequence[str]) -> list[int]:
        """For each piece, the token that it starts in."""

    def grown(self, pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> "Speller":
        """One that can spell these pairs of token lists, and numbers its present pieces alike."""
        return self


class Subwords(Speller):
    """SentencePiece's byte-pair encoding of the text as written. A rare character is its bytes."""

    def __init__(self, model: bytes, tokenized: bool) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model, self._processor = model, SentencePieceProcessor(model_proto=model)
        super().__init__(self._processor.id_to_piece(list(range(len(self._processor)))), tokenized)
        self.banned.append(RESERVED[UNKNOWN])
        self._bytes = dict.fromkeys(self.names, b"") | {
            name: _bytes_of(name) for name in self.names[len(RESERVED) : len(self._processor)]
        }

    @classmethod
    def learn(cls, counts: Mapping[str, int], size: int, tokenized: bool) -> "Subwords":
        from sentencepiece import SentencePieceTrainer

        model = io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(f"{_normal(w, tokenized)}\t{n}" for w, n in sorted(counts.items())),
            input_format="tsv",
            model_writer=model,
            model_type="bpe",
            vocab_size=max(size, len(RESERVED) + 257 + len(set("".join(counts)))),
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=0.9999,
            split_digits=True,
            normalization_rule_name="identity",
            num_threads=1,
            minloglevel=2,
        )
        return cls(model.getvalue(), tokenized)

    def to_bytes(self) -> bytes:
        return self._model

    def cut_words(self, words: list[str]) -> list[list[str]]:
        return [self._encode(_normal(word, self.tokenized)) for word in words]

    def cut(self, tokens: Sequence[str]) -> list[str]:
        return self._encode(" ".join(tokens) if self.tokenized else detokenize(tokens))

    def join(self, pieces: Sequence[str]) -> list[str]:
        text = b"".join(map(self._bytes.__getitem__, pieces)).decode(errors="ignore")
        text = _NO_TEXT.sub("", text).replace("\n", _SPACE)
        return split_on_spaces(text) if self.tokenized else tokenize(text)

    def owners(self, pieces: Sequence[str], tokens: Sequence[str]) -> list[int]:
        written = tokens if self.tokenized else map(bare, tokens)
        return owners(
            [len(self._bytes[piece].strip(b" ")) for piece in pieces],
            [len(_to_encode(token).replace(b" ", b"")) for token in written],
        )

    def _encode(self, text: str) -> list[str]:
        return [self.names[number] for number in self._processor.encode(_to_encode(text))]


class Words(Speller):
    """Any token that is not listed is the one unknown piece."""

    def __init__(self, listed: bytes, tokenized: bool) -> None:
        self._listed = listed
        self._pieces = {token: _SPACE + token for token in listed.decode().split("\n")}
        super().__init__([*RESERVED, *self._pieces.values()], tokenized)

    @classmethod
    def learn(cls, counts: Mapping[str, int], size: int, tokenized: bool) -> "Words":
        tokens: Counter[str] = Counter()
        for word, count in sorted(counts.items()):
            for token in [word] if tokenized else tokenize_word(word):
                tokens[token] += count
        # The rarest stay unknown, so that the network learns to copy. A name counts on each side.
        common = tokens.most_common(max(size - len(RESERVED), 1))
        kept = [token for token, count in common if count > 2] or [common[0][0]]
        return cls("\n".join(kept).encode(), tokenized)

    def to_bytes(self) -> bytes:
        return self._listed

    def cut_words(self, words: list[str]) -> list[list[str]]:
        return [self.cut([word] if self.tokenized else tokenize_word(word)) for word in words]

    def cut(self, tokens: Sequence[str]) -> list[str]:
        return [self._pieces.get(token, RESERVED[UNKNOWN]) for token in tokens]

    def join(self, pieces: Sequence[str]) -> list[str]:
        return [piece.removeprefix(_SPACE) for piece in pieces]

    def owners(self, pieces: Sequence[str], tokens: Sequence[str]) -> list[int]:
        return list(range(len(pieces)))

    def grown(self, pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> "Words":
        """A token that is always copied stays unknown, so that the network goes on copying."""
        counts: Counter[str] = Counter()
        for source, target in pairs:
            counts.update(sorted({*source}.symmetric_difference(target).difference(self._pieces)))
        new = [token for token, _ in counts.most_common(_MOST_NEW_WORDS)]
        return Words("\n".join([*self._pieces, *new]).encode(), self.tokenized)


SPELLERS: dict[str, type[Subwords | Words]] = {"bpe": Subwords, "words": Words}


def is_byte(piece: str) -> bool:
    """Whether it is part of a character that was too rare to have a piece."""
    return bool(_BYTE.fullmatch(piece))


def _normal(word: str, tokenized: bool) -> str:
    return word if tokenized else unicodedata.normalize("NFC", word)


def _to_encode(text: str) -> bytes:
    """SentencePiece takes its own mark for a space. No token has a line end, so that stands in."""
    return text.replace(_SPACE, "\n").encode(errors="replace")


def _bytes_of(piece: str) -> bytes:
    byte = _BYTE.fullmatch(piece)
    return bytes.fromhex(byte[1]) if byte else piece.replace(_SPACE, " ").encode()
