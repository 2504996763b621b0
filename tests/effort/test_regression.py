import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari import InputError
from aulari.effort import Timings, choose_fit, fit
from aulari.effort.student import critical_t, two_sided_p

FUNCTIONS = {"linear": lambda x: x, "sqrt": np.sqrt, "log": np.log}


def timings(errors, rtfs, groups=None, measure="wer"):
    return Timings(measure, np.array(errors, float), np.array(rtfs, float), groups)


def test_a_small_fit_equals_the_arithmetic():
    one = choose_fit(fit(timings([10, 20, 30], [2, 3, 7])), model="linear")
    # Σxy = 290, Σx² = 1400, Σy² = 62. With 2 degrees of freedom, p = 1 − √R².
    r2 = 290**2 / (1400 * 62)
    assert (one.beta, one.r2, one.p) == pytest.approx((290 / 1400, r2, 1 - math.sqrt(r2)))
    assert (one.n, one.error_mean, one.error_sd, one.rtf_mean) == (3, 20, 10, 4)
    assert one.rtf_sd == pytest.approx(math.sqrt((4 + 1 + 9) / 2))


@given(st.lists(st.tuples(st.floats(3, 150), st.floats(0.5, 60)), min_size=2, max_size=30))
def test_fits_equal_least_squares_for_rates_of_three_and_more(rows):
    errors, rtfs = np.array(rows).T
    for one in fit(timings(errors, rtfs)):
        (beta,), (residual,), *_ = np.linalg.lstsq(FUNCTIONS[one.model](errors)[:, None], rtfs)
        assert one.beta == pytest.approx(beta)
        assert one.r2 == pytest.approx(1 - residual / (rtfs @ rtfs))


@given(
    st.lists(st.tuples(st.floats(0, 1e6), st.floats(0, 1e6)), min_size=1, max_size=6),
    st.floats(0, 1e6),
)
def test_any_timings_give_valid_json_and_positive_finite_times(rows, error):
    fits = fit(timings(*zip(*rows, strict=True)))
    json.dumps(fits, allow_nan=False)
    for one in fits:
        if one.beta is not None:
            rtf = one.curve.rtf(error)
            low, high = one.interval(error, 0.95) or (rtf, rtf)
            assert 0 < low <= rtf <= high < math.inf


def test_rates_near_zero_stay_in_the_log_fit_with_a_logarithm_of_one():
    one = choose_fit(fit(timings([0, 0.5, math.e**3], [1, 2, 4])), model="log")
    assert one.n == 3
    assert one.beta == pytest.approx((1 + 2 + 3 * 4) / (1 + 1 + 9))


def test_groups_are_fitted_apart_and_then_pooled():
    fits = fit(timings([10, 10, 20, 20], [2, 4, 4, 8], ["b", "a", "b", "a"]))
    linear = {one.group: one.beta for one in fits if one.model == "linear"}
    assert list(linear) == ["b", "a", "all"]
    assert linear == pytest.approx({"b": 0.2, "a": 0.4, "all": 0.3})


def test_one_row_has_a_slope_and_nothing_to_test_it_with():
    one = choose_fit(fit(timings([16], [6])), model="sqrt")
    assert one.beta == 1.5
    assert one.r2 is one.p is one.rtf_sd is one.interval(16, 0.95) is None


def test_texts_without_errors_fit_only_the_log_model():
    fits = fit(timings([0, 0], [1, 2]))
    assert [one.beta for one in fits] == [None, None, 1.5]
    assert choose_fit(fits).model == "log"
    with pytest.raises(InputError, match="has no slope"):
        fits[0].curve.rtf(5)


@pytest.mark.parametrize(
    ("measure", "own", "saving"), [("wer", None, 40), ("ter", None, 80), ("ter", 4, -50)]
)
def test_the_saving_is_against_working_from_scratch(measure, own, saving):
    fits = fit(timings([10, 20], [5, 7], measure=measure), from_scratch=own)
    assert fits[0].saving == pytest.approx(saving)


@pytest.mark.parametrize("model", FUNCTIONS)
def test_the_model_that_made_the_data_is_chosen(model):
    errors = np.array([5.0, 10, 20, 40])
    assert choose_fit(fit(timings(errors, 2 * FUNCTIONS[model](errors)))).model == model


def test_an_unknown_group_is_refused_with_those_that_exist():
    with pytest.raises(InputError, match=r"no group 'fr'\. Use one of 'es', 'all'"):
        choose_fit(fit(timings([10], [2], ["es"])), "fr")


def test_intervals_hold_new_reviews_as_often_as_they_promise():
    random = np.random.default_rng(1)
    errors, trials, inside = np.array([5.0, 8, 10, 12]), 2000, 0
    for _ in range(trials):
        one = fit(timings(errors, errors + random.normal(0, 0.5, 4)))[0]
        low, high = one.interval(30, 0.9)
        inside += low <= 30 + random.normal(0, 0.5) <= high
    assert inside / trials == pytest.approx(0.9, abs=3 * math.sqrt(0.9 * 0.1 / trials))


@pytest.mark.parametrize(
    ("freedom", "level", "t"),
    [
        (1, 0.95, 12.706),
        (5, 0.9, 2.015),
        (10, 0.99, 3.169),
        (30, 0.95, 2.042),
        (120, 0.999, 3.373),
        (199_999, 0.95, 1.960),
    ],
)
def test_students_t_matches_the_printed_tables(freedom, level, t):
    assert critical_t(level, freedom) == pytest.approx(t, abs=5e-4)
    assert two_sided_p(t, freedom) == pytest.approx(1 - level, rel=3e-3)
