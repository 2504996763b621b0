"""Cutting text into a pretrained model's pieces, as transformers does but without it."""

import json
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from aulari.neural.links import owners
from aulari.text.tokens import bare, spaces_before, tokenize

SOURCE_MODEL, TARGET_MODEL, TOKENIZER = "source.spm", "target.spm", "tokenizer.json"
VOCABULARY = "shared_vocabulary.json"

_SPACE = "▁"
_UNKNOWN = "<unk>"
_PLACE = "\U000f0000"
"""For private use, so no tokeniser has or changes it."""
_WORDS_REMEMBERED = 100_000


class Cutter:
    """For one side of a converted model. No piece spans a space, so words are cut one by one."""

    def __init__(
        self, encode: Callable[[str], list[str]], known: frozenset[str], taught: str = ""
    ) -> None:
        """Each character that the model was `taught` is a piece, which the tokeniser never sees."""
        self._encode, self._known = encode, known.union(taught)
        self._places = dict.fromkeys(map(ord, taught + _PLACE), _PLACE)
        self.word = lru_cache(_WORDS_REMEMBERED)(self._word)
        self.lacks = cache(self._lacks)

    def text(self, text: str) -> list[str]:
        return [piece for word in text.split() for piece in self.word(word)]

    def tokens(self, tokens: Sequence[str]) -> tuple[list[str], list[int]]:
        """The pieces, and for each the token that it starts in."""
        pieces: list[str] = []
        owners: list[int] = []
        starts = [at for at, spaced in enumerate(spaces_before(tokens)) if spaced or not at]
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
            parts = list(map(bare, tokens[start:end]))
            cut = self.text("".join(parts))
            pieces += cut
            owners += [start + owner for owner in _owners(cut, parts)]
        return pieces, owners

    def alters(self, character: str) -> bool:
        """Whether it is lacking, or would be written as another, as º is as o."""
        written = "".join(self.word(character)).replace(_SPACE, "")
        return self.lacks(character) or written not in (character, "")

    def _word(self, word: str) -> list[str]:
        """OPUS-MT's vocabularies leave out rare pieces. Those are spelled, letter by letter."""
        pieces = self._encode(word.translate(self._places).encode(errors="replace").decode())
        parts = (part for piece in pieces for part in ([piece] if piece in self._known else piece))
        hidden = (character for character in word if ord(character) in self._places)
        return [next(hidden, part) if part == _PLACE else part for part in parts]

    def _lacks(self, character: str) -> bool:
        """Whether it would be unknown or dropped, or be a sign that is changed, as ² is to 2."""
        pieces = self.word(character)
        read = "".join(pieces).replace(_SPACE, "")
        if not self._known.issuperset(pieces):
            return True
        is_sign = unicodedata.category(character).startswith(("No", "S"))
        return read != character if is_sign else not read and not _is_invisible(character)


def cutters(folder: Path, taught: Sequence[str] = ("", "")) -> tuple[Cutter, Cutter]:
    """For the source and the target, each with the characters that it was `taught`."""
    known = frozenset(json.loads((folder / VOCABULARY).read_bytes())).difference(*taught)
    if (folder / TOKENIZER).is_file():
        source = target = _with_tokenizers(folder / TOKENIZER)
    else:
        source = target = _with_sentencepiece(folder / SOURCE_MODEL)
        if (folder / TARGET_MODEL).is_file():
            target = _with_sentencepiece(folder / TARGET_MODEL)
    return Cutter(source, known, taught[0]), Cutter(target, known, taught[1])


def tokens_of(pieces: Sequence[str]) -> tuple[list[str], list[int]]:
    """The tokens that `pieces` spell, and for each piece the token that it starts in."""
    tokens = tokenize("".join(pieces).replace(_SPACE, " "))
    return tokens, _owners(pieces, list(map(bare, tokens)))


def _owners(pieces: Sequence[str], parts: Sequence[str]) -> list[int]:
    return owners((len(piece.strip(_SPACE)) for piece in pieces), map(len, parts))


def _is_invisible(character: str) -> bool:
    """Such as a soft hyphen or Persian's non-joiner, without which a word is still that word."""
    return unicodedata.category(character) in ("Cf", "Cc")


def _with_sentencepiece(path: Path) -> Callable[[str], list[str]]:
    from sentencepiece import SentencePieceProcessor

    processor = SentencePieceProcessor(model_proto=path.read_bytes())
    return lambda word: list(processor.encode(word, out_type=str))


def _with_tokenizers(path: Path) -> Callable[[str], list[str]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # `</s>` in a text is text.

    def encode(word: str) -> list[str]:
        """What is unknown comes back as it is written, as it does from SentencePiece."""
        cut = tokenizer.encode(word, add_special_tokens=False)
        spans = zip(cut.tokens, cut.offsets, strict=True)
        return [word[slice(*span)] if piece == _UNKNOWN else piece for piece, span in spans]

    return encode
