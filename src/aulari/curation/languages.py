"""Sentences in another language than their side's.

Only a sentence's own words are judged: not code, numbers, or names and terms that its translation
has too. The identifier often takes a short line for a neighbouring language, so the corpus gives a
second opinion: a sentence stays if its words are those of the sentences that are beyond doubt.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from aulari.curation.identifier import Spellings, language_scores, load_identifier
from aulari.curation.numbered import sums
from aulari.curation.prose import Prose
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray, Float32Array, Int64Array
from aulari.runtime.languages import base_language
from aulari.runtime.threads import blocks, in_order
from aulari.text.rows import Sentences

_ROWS_IN_A_BLOCK = 5000
_LEAST_WORDS = 3
_LEAST_BYTES = 30  # In place of words, for a script without spaces.
_LEAST_NAMES = 6  # In place of a word in lower case, for a line in capitals.
_STRANGE_SHARE = 0.15
_LEAST_KNOWN_SHARE = 0.1  # In a large corpus, any word gets into a few sentences that are right.
# The lead that another language needs, on the library's scale, falls as strange words grow.
_MARGIN, _MARGIN_FOR_ONE_WORD = 0.75, 2.25
# Languages that the identifier names otherwise, or cannot tell apart.
_ALIKE = [{"no", "nb", "nn"}, {"bs", "hr", "sr"}, {"id", "ms"}, {"zh", "wuu", "yue"}]
_ALIKE += [{"ar", "ary", "arz"}, {"he", "hbo"}, {"el", "grc"}]
_NO_LANGUAGE = "zxx"


class Verdict(NamedTuple):
    """For each sentence of one side."""

    is_wrong: BoolArray
    is_right: BoolArray
    """Neither holds where there is too little to go by."""
    leans_to_other_side: BoolArray
    likeliest: np.ndarray
    """A language code."""


def judge_languages(prose: Prose, languages: tuple[str, str], threads: int) -> list[Verdict]:
    codes = load_identifier()[1]
    spellings = Spellings.of(prose.vocabulary.words)
    columns = [_columns(language, codes) for language in languages]
    verdicts = []
    for way, side in enumerate(prose.own_words()):
        if not columns[way].any():
            progress.warn(f"The identifier does not know {languages[way]}, which goes unchecked.")
        measure = partial(_leads, spellings, columns[way], columns[1 - way])
        parts = in_order(measure, map(side.part, blocks(side.size, _ROWS_IN_A_BLOCK)), threads)
        leads = _Leads(*map(np.concatenate, zip(*parts, strict=True)))
        plain = prose.words[way].tally(~(prose.is_shared[way] | prose.has_capital[way]))
        verdicts.append(_verdict(side, plain, spellings, leads))
    return verdicts


def _columns(language: str, codes: list[str]) -> BoolArray:
    base = base_language(language)
    accepted = next((group for group in _ALIKE if base in group), {base})
    return np.array([base_language(code) in accepted for code in codes])


class _Leads(NamedTuple):
    """By how much a language's score is above that of the expected one."""

    of_best: Float32Array
    of_other_side: Float32Array
    best: Int64Array


def _leads(spellings: Spellings, own: BoolArray, other: BoolArray, text: Sentences) -> _Leads:
    model, codes = load_identifier()
    scores = language_scores(model, text, spellings)
    expected = scores[:, own].max(axis=1) if own.any() else np.full(text.size, np.nan, np.float32)
    of_other_side = scores[:, other].max(axis=1, initial=-np.inf) - expected
    scores[:, own] = scores[:, codes.index(_NO_LANGUAGE)] = -np.inf
    return _Leads(scores.max(axis=1) - expected, of_other_side, scores.argmax(axis=1))


def _verdict(side: Sentences, plain: Int64Array, spellings: Spellings, leads: _Leads) -> Verdict:
    size = sums(side, np.diff(spellings.starts).astype(np.int32)[side.words])
    is_long = (side.lengths >= _LEAST_WORDS) | (size >= _LEAST_BYTES)
    is_long &= (plain > 0) | (side.lengths >= _LEAST_NAMES)
    margin = leads.of_best / np.sqrt(size + 1)
    is_right = is_long & (margin < 0)
    right, doubtful = (
        np.bincount(side.words[np.repeat(rows, side.lengths)], minlength=len(spellings.starts))
        for rows in (is_right, is_long & ~is_right)
    )
    is_known = right > _LEAST_KNOWN_SHARE * doubtful
    strange = side.tally(~is_known[side.words])
    is_wrong = is_long & (strange >= _STRANGE_SHARE * side.lengths)
    is_wrong &= margin > _MARGIN + _MARGIN_FOR_ONE_WORD / np.maximum(strange, 1)
    leans = (leads.of_other_side > 0) & (side.lengths > 0)
    return Verdict(is_wrong, is_right, leans, np.array(load_identifier()[1])[leads.best])
