import numpy as np
import pytest

from aulari.lm.mixture import mix, mixing_weight


def logs(*probabilities):
    with np.errstate(divide="ignore"):
        return np.log(np.array(probabilities, np.float32))


def test_no_weight_on_a_fine_grid_makes_the_words_likelier():
    one, other = np.random.default_rng(0).uniform(0.001, [[0.5], [0.4]], (2, 500))
    grid = np.linspace(0, 1, 1001)
    best = max(grid, key=lambda weight: np.log(weight * one + (1 - weight) * other).sum())
    assert 0.5 < best < 1
    assert mixing_weight(logs(*one), logs(*other)) == pytest.approx(best, abs=0.001)


def test_models_of_different_words_are_weighted_by_their_share_of_the_text():
    assert mixing_weight(logs(0.1, 0.2, 0.3, 0, 0), logs(0, 0, 0, 0.9, 0)) == pytest.approx(3 / 4)


def test_with_no_words_the_models_count_alike():
    assert mixing_weight(logs(), logs()) == 0.5


@pytest.mark.parametrize(("weight", "mixed"), [(0.25, [0.2, 0.3]), (0, [0.1, 0.4]), (1, [0.5, 0])])
def test_the_mixture_is_the_weighted_sum_of_the_probabilities(weight, mixed):
    assert np.exp(mix(logs(0.5, 0), logs(0.1, 0.4), weight)) == pytest.approx(mixed, abs=1e-6)
