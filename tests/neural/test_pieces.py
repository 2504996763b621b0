from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.neural.pieces import Subwords, Words
from aulari.text.tokens import split_on_spaces, tokenize

TEXT = st.lists(
    st.sampled_from(["la", " ", "▁", "<s>", "<0x41>", "￭", "\xa0", "."])
    | st.characters(exclude_categories=["Cc", "Cs"])
).map("".join)


@pytest.fixture(scope="module")
def counts(course):
    return Counter(" ".join(course.source + course.target).split())


@pytest.fixture(scope="module", params=[False, True], ids=["ordinary", "tokenized"])
def subwords(request, counts):
    return Subwords.learn(counts, 600, tokenized=request.param)


@given(TEXT)
def test_subwords_spell_any_character(subwords, text):
    tokens = split_on_spaces(text) if subwords.tokenized else tokenize(text)
    pieces = subwords.cut(tokens)
    assert subwords.join(pieces) == tokens
    assert not set(pieces) & {*subwords.banned, "</s>"}


def test_the_corpus_is_cut_as_sentences_are_and_each_piece_knows_its_token(counts):
    subwords, line = Subwords.learn(counts, 600, tokenized=False), "¿La luna, 天?"
    pieces = subwords.cut(tokenize(line))
    assert pieces == [piece for word in subwords.cut_words(line.split()) for piece in word]
    spelt = [[] for _ in tokenize(line)]
    for piece, owner in zip(pieces, subwords.owners(pieces, tokenize(line)), strict=True):
        spelt[owner].append(piece)
    assert list(map(subwords.join, spelt)) == [["¿"], ["La"], ["luna"], [","], ["天"], ["?"]]


def test_bytes_that_are_no_text_are_never_written(subwords):
    assert subwords.join(["<0x61>", "<0x0D>", "<0xFF>", "<0x00>", "<0x62>"]) == ["ab"]


def test_a_word_list_has_the_most_frequent_tokens_and_none_of_the_rarest():
    words = Words.learn({"a.": 5, "b": 4, "c": 3, "d": 1}, 6, tokenized=False)
    assert words.join(words.cut(tokenize("a b c d."))) == ["a", "b", "<unk>", "<unk>", "￭."]
    assert Words.learn({"a": 3, "d": 2}, 99, tokenized=True).cut(["d", "<s>"]) == ["<unk>"] * 2
