import numpy as np
import pytest

from aulari.evaluate.bleu import BleuReferences, bleu_from_counts
from aulari.tune.measure import weighted


def test_recall_prefers_the_translation_that_leaves_less_out():
    references = BleuReferences([["a b c d e f g h"]], tokenize="none")
    short, full = references.counts(["a b c d e f", "a b c d f e h g"], np.zeros(2, int))
    assert bleu_from_counts(short) > bleu_from_counts(full)
    assert weighted(3, 0)(short) < weighted(3, 0)(full)
    assert weighted(1, 0)(short) == pytest.approx((bleu_from_counts(short) + 75) / 2)
