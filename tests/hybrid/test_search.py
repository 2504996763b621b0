import numpy as np
import pytest

from aulari.hybrid.proposals import Proposals, Ranked
from aulari.hybrid.search import Pool, climb
from aulari.hybrid.settings import HybridSearch
from aulari.text.tokens import tokenize

RIGHT = tuple("1a2b3c4")


class Lengths:
    def features(self, proposals, candidates):
        return np.array([[0, 0, len(each)] for each in candidates], np.float32)


def best(rounds, proposed="1x2x3c4", trusts_network=True):
    """Each proposal has only part of the right translation, and the networks know that one."""
    asked = []

    def networks(sources, targets):
        asked.extend(targets)
        faults = [sum(map(str.__ne__, target, RIGHT)) for target in targets]
        return -np.array([faults, faults], np.float32).T

    phrase = Ranked({tuple("1a2x3x4"): 0, tuple("1x2b3x4"): -1})
    pool = Pool(Proposals(("source",), phrase, Ranked({tuple(proposed): 0})), Lengths())
    weights = np.array([1, 1, 0], np.float32)
    climb([pool], weights, HybridSearch(rounds=rounds), networks, trusts_network=trusts_network)
    assert len(asked) == len(set(asked))
    return "".join(pool.ranked(weights)[0])


@pytest.mark.parametrize(("rounds", "wanted"), [(0, "1a2x3x4"), (1, "1a2b3c4"), (3, "1a2b3c4")])
def test_splicing_finds_what_no_engine_proposed(rounds, wanted):
    assert best(rounds) == wanted


def test_a_proposal_that_lacks_a_clause_is_passed_over():
    whole = tuple(tokenize("el eje representa el tiempo, y la altura nos dice la distancia"))
    neural = Ranked({whole[:5]: 0, whole[1:]: -1})
    assert Proposals.of(("source",), Ranked({whole: 0}), neural).all == [whole, whole[1:]]


def test_a_network_that_is_not_trusted_only_lends_its_words():
    assert best(0, proposed=RIGHT) == "1a2b3c4"
    assert best(0, proposed=RIGHT, trusts_network=False) == "1a2x3x4"
    assert best(1, proposed=RIGHT, trusts_network=False) == "1a2b3c4"
