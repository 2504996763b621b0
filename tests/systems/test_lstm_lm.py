import math
import subprocess
import sys
import time

import numpy as np
import pytest

from aulari.lm.lstm import score_words
from aulari.lm.lstm_settings import LstmTraining
from aulari.store.arrays import fingerprint
from aulari.store.stages import Stages
from aulari.systems import lstm_lm
from aulari.systems.lstm_lm import train_lstm_lm
from aulari.systems.run import Run
from aulari.text.vocabulary import UNKNOWN, number

RUN = Run(Stages(), threads=1, seed=1, deadline=math.inf, device="cpu")
NOTHING = number([], int)
ECHOES = number([[word, 3, 4, 5, word] for word in range(6, 10)] * 200 + [[10], [11]], int)


def train(dev=NOTHING, run=RUN, text=ECHOES, **settings):
    return train_lstm_lm(text, dev, 13, LstmTraining(width=50, **settings), run)


def test_it_learns_what_lies_beyond_a_4_grams_reach():
    model = train(number([[6, 3, 4, 5, 6], [UNKNOWN]], int), epochs=3)
    first, *rest = np.exp(score_words(model, number([[7, 3, 4, 5, 7]], int)))
    assert first == pytest.approx(1 / 4, abs=0.08)
    assert min(rest) > 0.9
    unknown, unseen, once = score_words(model, number([[UNKNOWN], [12], [10]], int))[::2]
    assert once - 4 < min(unknown, unseen) <= max(unknown, unseen) < math.log(0.01)


def test_with_epochs_the_result_depends_on_the_seed_and_not_on_the_minutes():
    same = fingerprint(train(epochs=0.1))
    assert fingerprint(train(epochs=0.1, minutes=1e-9)) == same
    assert fingerprint(train(epochs=0.1, run=RUN._replace(seed=2))) != same


@pytest.mark.parametrize("by_deadline", [False, True])
def test_training_ends_when_the_time_is_up(monkeypatch, by_deadline):
    monkeypatch.setattr(lstm_lm, "_MOST_EPOCHS", 10**9)
    if by_deadline:
        model = train(run=RUN._replace(deadline=time.monotonic()), epochs=10**9)
    else:
        model = train(minutes=0.001)
    assert np.isfinite(score_words(model, ECHOES)).all()


def test_a_finished_model_is_taken_up_again_but_not_for_another_text(tmp_path, monkeypatch):
    run = RUN._replace(stages=Stages(tmp_path / "stages"))
    first = train(run=run, epochs=0.1)
    monkeypatch.setattr(lstm_lm, "_train", lambda *_: 1 / 0)
    assert (score_words(train(run=run, epochs=0.1), ECHOES) == score_words(first, ECHOES)).all()
    words = ECHOES.words.copy()
    words[[2001, 2002]] = words[[2002, 2001]]
    with pytest.raises(ZeroDivisionError):
        train(run=run, text=ECHOES._replace(words=words), epochs=0.1)


def test_importing_it_loads_no_pytorch():
    code = "import sys, aulari.systems.lstm_lm; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
