import numpy as np

from aulari.align import Links
from aulari.chunks import align_chunks
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime.arrays import starts_of
from aulari.text.vocabulary import Vocabulary, encode

TRANSLATIONS = {"casa": "etxe", "roja": "gorria", "vemos": "dakusagu", "hoy": "gaur", "no": "ez"}


def aligned(*pairs, threads=1):
    """The chunk pairs of unlinked sentences, with `|` between chunks, after linked word pairs."""
    known = list(TRANSLATIONS.items()) * (4 + len(pairs))
    words = Vocabularies(Vocabulary(), Vocabulary())
    sides = list(zip(*known, *pairs, strict=True))
    plain = [[line.replace("|", " ") for line in side] for side in sides]
    corpus = Bitext(*(encode(s, v, tokenized=True) for s, v in zip(plain, words, strict=True)))
    chunks = [[chunk.split() for line in side for chunk in line.split("|")] for side in sides]
    starts = [np.array([i == 0 for chunk in side for i in range(len(chunk))]) for side in chunks]
    zeros = np.zeros(len(known), np.int16)
    links = Links(zeros, zeros, starts_of([1] * len(known) + [0] * len(pairs)))
    spans = align_chunks(corpus, words, links, tuple(starts), threads)
    return [
        (" ".join(plain[0][n].split()[a:b]), " ".join(plain[1][n].split()[c:d]))
        for n, a, b, c, d, _ in zip(*spans, strict=True)
        if n >= len(known)
    ]


def test_chunks_are_matched_in_any_order():
    assert aligned(("vemos|casa roja|hoy", "gaur|etxe gorria|dakusagu")) == [
        ("vemos", "dakusagu"),
        ("casa roja", "etxe gorria"),
        ("hoy", "gaur"),
    ]


def test_one_chunk_is_matched_with_two_on_either_side():
    assert aligned(("no vemos|casa|roja", "etxe gorria|ez|dakusagu")) == [
        ("no vemos", "ez dakusagu"),
        ("casa roja", "etxe gorria"),
    ]


def test_cognates_match_without_any_link():
    pair = "administración|perro", "txakur|administrazioa"
    assert aligned(pair) == [("administración", "administrazioa")]


def test_a_chunk_that_is_half_translated_is_left_out():
    assert aligned(("no vemos|hoy", "gaur|dakusagu")) == [("hoy", "gaur")]


def test_a_chunk_is_used_once():
    assert aligned(("casa|hoy|casa", "gaur|etxe")) == [("hoy", "gaur"), ("casa", "etxe")]


def test_empty_sentences_and_threads_change_nothing():
    pairs = [("", "etxe"), ("hoy|casa", "etxe|gaur"), ("hoy", ""), ("", "")] * 1100
    assert aligned(*pairs, threads=2) == [("hoy", "gaur"), ("casa", "etxe")] * 1100
