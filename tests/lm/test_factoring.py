import numpy as np
import pytest

from aulari.lm.factoring import factor_words
from aulari.text.vocabulary import END, RESERVED, START, UNKNOWN


@pytest.mark.parametrize(
    "counts", [[], [0], [7], [1, 1, 1], [9] * 600, [5, 0, 1, 0, 2] * 300], ids=len
)
def test_every_word_has_a_place_of_its_own_and_no_class_is_empty(counts):
    factoring = factor_words(np.array([0, 0, 0, *counts]), None)
    places = list(zip(factoring.class_of, factoring.place_of, strict=True))
    is_taken = np.isfinite(factoring.member_priors)
    assert sorted(places) == list(map(tuple, np.argwhere(is_taken)))
    assert is_taken[:, 0].all()
    assert factoring.class_of[:3].tolist() == [UNKNOWN, START, END]


def test_rare_words_share_a_class_by_their_ending_and_a_stem_by_their_start():
    stems = [f"{a}{b}etxe" for a in "abcdefghij" for b in "klmnopqrst"]
    words = [*RESERVED, *(stem + ending for stem in stems for ending in ("an", "ko", "ra"))]
    factoring = factor_words(np.array([0, 0, 0] + [1] * 300), words)
    endings = {}
    for word, number in zip(words, factoring.class_of, strict=True):
        endings.setdefault(number, set()).add(word[-2:])
    del endings[UNKNOWN]
    assert sum(len(each) > 1 for each in endings.values()) <= 2  # Where one gives way to the next.
    by_stem = factoring.stem_of[3:].reshape(100, 3)
    assert (by_stem == by_stem[:, :1]).all()
    assert len(set(by_stem[:, 0])) == 100
