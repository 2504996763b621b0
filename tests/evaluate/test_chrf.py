import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import CHRF

from aulari.evaluate.chrf import ChrfReferences, chrf_from_counts


@given(st.data(), st.sampled_from([0, 2]))
def test_counts_and_scores_equal_sacrebleus(test_sets, data, word_order):
    hypotheses, references = data.draw(test_sets)
    oracle = CHRF(word_order=word_order)
    counts = ChrfReferences(references, word_order).counts(hypotheses)
    by_order = np.array(oracle._extract_corpus_statistics(hypotheses, references))
    assert counts.tolist() == np.hstack([by_order[:, kind::3] for kind in range(3)]).tolist()
    assert chrf_from_counts(counts.sum(axis=0)) == pytest.approx(
        oracle.corpus_score(hypotheses, references).score, abs=1e-10
    )


def test_spaces_do_not_count_and_recall_weighs_more():
    (row,) = ChrfReferences([["abc"]]).counts(["a b"])
    precision, recall = 1, (2 / 3 + 1 / 2) / 2
    assert chrf_from_counts(row) == pytest.approx(500 * precision * recall / (4 + recall))
