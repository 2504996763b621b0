from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF

from aulari.evaluate.tokens import chrf_words, tokenizer

NAMES = ["13a", "intl", "char", "none"]
ODDITIES = ["&amp;", "&AMP;", "lt;", "&quot;", "&gt;", "<skipped>", "-\n", "\n", "\xa0", "٣", "İ"]


def assert_same_as_sacrebleu(name, lines, lowercase=False):
    ours, theirs = tokenizer(name, lowercase), BLEU(tokenize=name, lowercase=lowercase)
    for line in lines:
        assert ours(line) == theirs._preprocess_segment(line).split(), repr(line)


@pytest.mark.parametrize("name", ["13a", "intl"])
def test_every_short_mix_of_marks_and_digits_is_cut_as_sacrebleu_does(name):
    lines = ("".join(line) for n in range(6) for line in product("a1.,-$ ", repeat=n))
    assert_same_as_sacrebleu(name, lines)


@pytest.mark.parametrize("name", NAMES)
def test_every_latin_character_is_treated_as_sacrebleu_does(name):
    assert_same_as_sacrebleu(name, ("a{0}b 1{0}2{0}".format(chr(c)) for c in range(0x250)))


@pytest.mark.parametrize("name", NAMES)
@given(st.lists(st.sampled_from(ODDITIES) | st.text(max_size=3)).map("".join), st.booleans())
def test_any_text_is_cut_as_sacrebleu_does(name, line, lowercase):
    assert_same_as_sacrebleu(name, [line], lowercase)


def test_chrf_cuts_one_mark_off_a_word_as_sacrebleu_does():
    for line in map("".join, product("a(.¿ ", repeat=4)):
        assert chrf_words(line) == CHRF()._remove_punctuation(line), line
