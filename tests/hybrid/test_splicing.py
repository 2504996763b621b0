from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.hybrid.proposals import ORDERS, agreement
from aulari.hybrid.splicing import Edit, edits_toward, spliced, together
from aulari.text.vocabulary import number

sentences = st.lists(st.sampled_from("abcd"), min_size=1, max_size=9).map(tuple)


@given(sentences, sentences)
def test_all_the_edits_toward_a_sentence_make_it(base, other):
    assert spliced(base, edits_toward(base, other)) == other


def test_an_edit_that_touches_a_better_one_is_passed_over():
    edits = [Edit(0, 1, ("X",)), Edit(1, 2, ("Y",)), Edit(3, 4, ()), Edit(5, 5, ("Z",))]
    assert list(map("".join, together(tuple("abcde"), edits))) == ["Xbce", "XbceZ"]


@given(st.lists(sentences, min_size=3, max_size=6))
def test_agreement_is_the_matches_with_the_expected_counts(rows):
    def ngrams(row, n):
        return Counter(row[i : i + n] for i in range(len(row) - n + 1))

    chances = np.array([[0.75, 0.25, 0], [0, 0, 1]], np.float32)
    found = agreement(number(rows, ord), chances)
    for (r, engine, order), value in np.ndenumerate(found):
        proposals = [
            (p, ngrams(row, order + 1)) for p, row in zip(chances[engine], rows, strict=False)
        ]
        expected = sum(
            min(count, sum(p * counts[ngram] for p, counts in proposals))
            for ngram, count in ngrams(rows[r], order + 1).items()
        )
        assert value == pytest.approx(expected)
    assert found.shape == (len(rows), 2, ORDERS)
