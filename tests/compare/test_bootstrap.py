import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from aulari.compare import bootstrap, compare
from aulari.text.files import read_lines

WORDS = [f"w{number}" for number in range(50)]


def sentences(chance, count):
    return [" ".join(chance.choices(WORDS, k=10)) for _ in range(count)]


def spoilt(chance, reference, rate):
    return [" ".join("x" if chance.random() < rate else w for w in s.split()) for s in reference]


@pytest.fixture(scope="module")
def campaign():
    chance = random.Random(1)
    reference = sentences(chance, 200)
    good = spoilt(chance, reference, 0.2)
    almost = [*good[:-3], *spoilt(chance, good[-3:], 0.5)]
    return {
        "bad": spoilt(chance, reference, 0.4),
        "good": good,
        "same": good,
        "almost": almost,
    }, reference


def test_real_differences_are_told_from_those_that_are_not(campaign):
    comparison = compare(*campaign)
    assert comparison.ranking.ranks.tolist() == [4, 1, 1, 3]
    assert comparison.groups() == comparison.groups("bleu") == [["B"], ["A"], ["A"], ["A"]]
    for p in comparison.p.values():
        assert (p[0, 1], p[1, 2]) == (2 / 1001, 1)
        assert p[1, 3] >= 2 / 2**3
        assert (p == p.T).all()


def test_the_seed_alone_decides_the_resamples(campaign):
    first, again, other = (compare(*campaign, seed=seed).intervals["ter"] for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_one_sentence_proves_nothing():
    comparison = compare({"right": ["a b c d"], "wrong": ["x"]}, ["a b c d"])
    assert comparison.ranking.totals.tolist() == [4, 0]
    assert comparison.groups() == [["A"], ["A"]]


def test_resamples_are_the_same_in_small_pieces(campaign, monkeypatch):
    whole = compare(*campaign, resamples=100).intervals["nist"]
    monkeypatch.setattr(bootstrap, "_DRAWS_AT_ONCE", 6000)
    monkeypatch.setattr(bootstrap, "_CELLS_IN_A_PRODUCT", 2000)
    assert compare(*campaign, resamples=100).intervals["nist"] == pytest.approx(whole)


def test_equal_systems_are_told_apart_and_intervals_miss_about_one_time_in_twenty():
    chance = np.random.default_rng(1)
    alarms = misses = 0
    for trial in range(200):
        counts = np.stack([chance.binomial(10, 0.3, (2, 100)), np.full((2, 100), 10)], axis=2)
        resampled = bootstrap.resampled_scores({"wer": counts}, 400, trial)["wer"]
        alarms += bootstrap.p_values(resampled, [counts])[0, 1] < 0.05
        low, high = bootstrap.intervals(resampled)[0]
        misses += not low <= 30 <= high
    assert 3 <= alarms <= 19 and 3 <= misses <= 19  # 10 ± 3 standard deviations.


@given(st.lists(st.booleans(), min_size=36, max_size=36), st.permutations(range(6)))
def test_two_systems_share_a_letter_exactly_if_they_are_alike(cells, order):
    alike = np.reshape(cells, (6, 6))
    alike = alike | alike.T | np.eye(6, dtype=bool)
    letters = bootstrap.groups(alike, list(order))
    assert "A" in letters[order[0]] and all(letters)
    for one, other in combinations(range(6), 2):
        assert bool(set(letters[one]) & set(letters[other])) == alike[one, other]


def test_the_interval_of_real_output_is_as_wide_as_sacrebleus(shared):
    wmt = shared / "wmt" / "wmt22-de-en"
    system, reference = read_lines(wmt / "systems/PROMT.en"), read_lines(wmt / "ref-A.en")
    ((low, high),) = compare({"a": system}, reference, metrics="bleu").intervals["bleu"]
    expected = BLEU().corpus_score(system, [reference], n_bootstrap=1000)
    assert (high - low) / 2 == pytest.approx(expected._ci, rel=0.1)
    assert low < expected.score < high
