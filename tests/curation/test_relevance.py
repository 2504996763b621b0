import numpy as np
import pytest

from aulari.corpus.arrays import Bitext
from aulari.curation.relevance import perplexity
from aulari.text.rows import Sentences


def one_sentence(*words):
    side = Sentences(np.array(words, np.int32), np.array([0, len(words)]))
    return Bitext(side, side)


def test_a_word_that_the_selection_lacks_gets_its_share_of_the_pools_vocabulary():
    # Every n-gram occurs once and is discounted by half. The 100 words of the pool, the end and
    # the unknown word share half of the unigrams' mass; words 3 and 4 and the end get 1/6 more.
    in_pool = [np.arange(103) >= 3] * 2
    even = 0.5 / 102
    expected = (0.5 * even * (1 / 6 + even)) ** -0.5
    found = perplexity(one_sentence(3, 4), one_sentence(50), in_pool, threads=1)
    assert found == pytest.approx(expected, rel=1e-4)
