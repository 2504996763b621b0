import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from aulari.experiments import crew, sharing
from aulari.experiments.sharing import BusyError, SharedStages, is_free
from tests.experiments.errands import wait_once


def test_a_job_that_dies_stops_no_other_and_one_that_is_put_off_comes_back(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    jobs = {"dies": partial(os._exit, 9), "waits": partial(wait_once, tmp_path / "lock")}
    endings = dict(crew.run_all(jobs, at_once=2))
    assert "code 9" in endings["dies"]
    assert endings["waits"] is None and (tmp_path / "done").exists()


def test_a_stage_that_another_is_making_is_not_made_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "PATIENCE_SECONDS", 0)
    locks = []

    def ask():
        return SharedStages(tmp_path).run("alignment", np.ndarray, "text", pytest.fail)

    def make():
        with pytest.raises(BusyError) as busy:
            ask()
        locks.append(busy.value.lock)
        assert not is_free(locks[0])
        return np.arange(3)

    SharedStages(tmp_path).run("alignment", np.ndarray, "text", make)
    assert is_free(locks[0]) and ask().tolist() == [0, 1, 2]
