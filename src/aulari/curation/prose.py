"""The words of a pair that tell of its language, and pairs whose words were left untranslated."""

from typing import NamedTuple

import numpy as np
import regex

from aulari.corpus.arrays import Bitext
from aulari.curation.numbered import Numbered, flags, matched, only, sums
from aulari.runtime.arrays import BoolArray, Int64Array
from aulari.text.vocabulary import UNKNOWN, Vocabulary

# Letters amid the marks of a sentence: `(l'aigua),` but not `os.path`, `f(x)` or `--force`.
_WORD = regex.compile(
    r"""[\p{Ps}\p{Pi}\p{Pf}"'¿¡—–]*+
    ( [\p{L}\p{M}]++ (?: (?: ['’·-] | [^\x00-\x7f\p{L}\p{M}\p{N}] ) [\p{L}\p{M}]++ )*+ )
    [\p{Pe}\p{Pi}\p{Pf}\p{Terminal_Punctuation}"'…—–]*+""",
    regex.VERBOSE,
)
_CODE = regex.compile(r"[=_{}]|\w[(\[]|\w\w\.\p{L}|^--?\p{L}")
_NAME_IS_TRANSLATED = 0.25  # The chance for a word with a capital that no other pair has.
# The surprise, in nats, at words that were copied: `New York Times` stays, and `Open file` goes.
_MOST_FOR_A_WORD, _MOST_FOR_A_NAME = 3.0, 1.2
_TOO_SURPRISING = 4.0
_EXCUSED_BY_A_TRANSLATED_WORD, _EXCUSED_BY_CODE = 25.0, 3.0


class Prose(NamedTuple):
    """Pairs without their numbers, code and signs."""

    words: Bitext
    """In lower case, as ids of `vocabulary`."""
    vocabulary: Vocabulary
    is_shared: list[BoolArray]
    """[side][word]: whether the other side has it too, as it has names."""
    has_capital: list[BoolArray]
    code: Int64Array
    """For each pair, how many words of its source look like code."""

    def own_words(self) -> Bitext:
        sides = zip(self.words, self.is_shared, strict=True)
        return Bitext(*(only(side, ~is_shared) for side, is_shared in sides))


def prose_of(text: Numbered) -> Prose:
    vocabulary = Vocabulary()
    matches = map(_WORD.fullmatch, text.spellings)
    ids = np.array([vocabulary.add(m[1].lower()) if m else UNKNOWN for m in matches], np.int32)
    has_capital = flags(text.spellings, lambda spelling: spelling != spelling.lower())
    spelled = [only(side, ids[side.words] != UNKNOWN) for side in text.words]
    words = Bitext(*(side.mapped(ids) for side in spelled))
    is_shared = [matched(*sides, len(vocabulary)) for sides in (words, words[::-1])]
    code = text.words.source.tally(flags(text.spellings, _CODE.search)[text.words.source.words])
    return Prose(words, vocabulary, is_shared, [has_capital[side.words] for side in spelled], code)


def untranslated(prose: Prose) -> BoolArray:
    """The pairs whose sides are all but the same, in words that other pairs do translate.

    So names and code stay, and so does a sentence that is the same in two close languages.
    """
    own = np.maximum(*(side.lengths for side in prose.own_words()))
    found = np.zeros(prose.words.size, bool)
    for side, is_shared, has_capital in zip(
        prose.words, prose.is_shared, prose.has_capital, strict=True
    ):
        is_near_copy = side.tally(is_shared) >= 4 * own
        is_witness = np.repeat(~is_near_copy, side.lengths)
        seen, translated = (
            np.bincount(side.words[counted], minlength=len(prose.vocabulary))
            for counted in (is_witness, is_witness & ~is_shared)
        )
        usual = (translated.sum() + 1) / (seen.sum() + 1.01)
        copies, is_name = only(side, is_shared), has_capital[is_shared]
        prior = np.where(is_name, _NAME_IS_TRANSLATED, usual)
        surprise = -np.log1p(-(translated[copies.words] + prior) / (seen[copies.words] + 1))
        surprise = np.minimum(surprise, np.where(is_name, _MOST_FOR_A_NAME, _MOST_FOR_A_WORD))
        allowed = (
            _TOO_SURPRISING + _EXCUSED_BY_A_TRANSLATED_WORD * own + _EXCUSED_BY_CODE * prose.code
        )
        found |= is_near_copy & (sums(copies, surprise) >= allowed)
    return found
