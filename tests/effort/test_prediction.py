import math
import subprocess
import sys

import numpy as np
import pytest

from aulari import InputError
from aulari.effort import Timings, choose_fit, fit, predict, published_rtf


def own_fit(errors, rtfs):
    timings = Timings("wer", np.array(errors, float), np.array(rtfs, float))
    return choose_fit(fit(timings), model="linear")


@pytest.mark.parametrize(
    ("measure", "source", "target", "beta"),
    [
        ("wer", None, None, 1.34),
        ("wer", "eu", None, 1.34),
        ("wer", "SPA", None, 1.17),
        ("wer", "en_GB", "es", 1.76),
        ("wer", "it", None, 1.20),
        ("wer", "dut", None, 1.75),
        ("wer", "fr-CA", None, 2.17),
        ("ter", None, None, 2.90),
        ("ter", "es", None, 2.90),
        ("ter", "en", "fr", 2.90),
        ("ter", "es-ES", "EN", 2.71),
        ("ter", "en", "es", 2.67),
        ("ter", "it", "en", 3.15),
        ("ter", "en", "it", 2.76),
        ("ter", "nl", "en", 2.89),
        ("ter", "fr", "eng", 5.67),
    ],
)
def test_the_languages_coefficient_is_used_or_else_the_pooled(measure, source, target, beta):
    assert published_rtf(measure, 20, source, target) == pytest.approx(beta * math.log(20))


@pytest.mark.parametrize("error", [0, 1e-9, 0.5, 1, 2.7])
def test_a_nearly_perfect_transcript_still_takes_longer_than_watching_it(error):
    assert published_rtf("wer", error, "es") == pytest.approx(1.17)


def test_a_fit_never_predicts_less_than_real_time_or_the_fastest_review():
    assert predict("wer", 0, 60, fit=own_fit([10, 20], [2, 4])).review_minutes == 60
    assert predict("wer", 0, 60, fit=own_fit([10, 20], [0.5, 4])).review_minutes == 30


def test_the_interval_equals_the_textbooks():
    prediction = predict("wer", 25, 10, fit=own_fit([10, 20, 30], [2, 3, 7]))
    # Σxy = 290, Σx² = 1400, Σy² = 62, and t is 4.3027 with 2 degrees of freedom.
    rtf, variance = 25 * 290 / 1400, (62 - 290**2 / 1400) / 2
    high = rtf + 4.3027 * math.sqrt(variance * (1 + 25**2 / 1400))
    assert prediction.rtf == pytest.approx(rtf)
    assert prediction.review_minutes_interval == pytest.approx((10, 10 * high), rel=1e-4)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("bleu", 20, 10), {}, "Use wer or ter"),
        (("wer", -1, 10), {}, "error rate is -1"),
        (("wer", math.nan, 10), {}, "error rate is nan"),
        (("wer", 20, math.inf), {}, "minutes is inf"),
        (("wer", 20, 10), {"from_scratch": 0}, "from scratch is 0"),
        (("wer", 20, 10), {"level": 0.95}, "level is 0.95"),
        (("wer", 20, 10), {"source": "Spanish!"}, "not a language code"),
        (("ter", 20, 10), {"target": "es"}, "--to needs --from"),
        (("ter", 20, 10), {"fit": own_fit([10], [2])}, "fit is of wer"),
        (("wer", 20, 10), {"fit": own_fit([10], [2]), "source": "es"}, "use --group"),
    ],
)
def test_a_senseless_request_is_refused(arguments, options, message):
    with pytest.raises(InputError, match=message):
        predict(*arguments, **options)


def test_the_published_rtf_needs_no_heavy_library():
    code = (
        "import sys; from aulari.effort import published_rtf; published_rtf('ter', 30);"
        "assert not {'matplotlib', 'mpmath', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
