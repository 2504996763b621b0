from types import SimpleNamespace

import numpy as np
import pytest

from aulari.runtime import progress
from aulari.store.stages import Cost, Stages


@pytest.fixture
def spend(monkeypatch):
    """Moves a made-up clock, on which the processor is busy half the time."""
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(Cost, "now", lambda: Cost(clock.seconds, clock.seconds / 2))

    def spend(seconds):
        clock.seconds += seconds
        return np.zeros(1)

    return spend


def test_a_result_that_is_taken_up_costs_what_it_cost_to_make(tmp_path, spend):
    Stages(tmp_path).run("alignment", np.ndarray, "text", lambda: spend(10))
    later = Stages(tmp_path)
    with progress.held_back() as said:
        later.run("alignment", np.ndarray, "text", pytest.fail)
    later.run("tuning", np.ndarray, "text", lambda: spend(4))
    spend(1)
    assert later.seconds == {"alignment": 10, "tuning": 4}
    assert later.cost == (15, 7.5)
    assert [message for _, message in said] == ["Resuming: the alignment stage is done already."]


@pytest.mark.parametrize("asks_for_tags_too", [False, True])
def test_a_stage_within_another_counts_once(tmp_path, spend, asks_for_tags_too):
    def tags(stages):
        return stages.run("tags", np.ndarray, "text", lambda: spend(3))

    first = Stages(tmp_path)
    first.run("chunks", np.ndarray, "text", lambda: tags(first) + spend(5))
    later = Stages(tmp_path)
    later.run("chunks", np.ndarray, "text", pytest.fail)
    if asks_for_tags_too:
        tags(later)
    assert first.seconds == later.seconds == {"chunks": 5, "tags": 3}


def test_waiting_is_not_counted_and_time_before_a_checkpoint_is(spend):
    stages = Stages()
    with stages.timed("training"):
        spend(2)
        with stages.uncounted():
            spend(100)
    assert stages.cost == (2, 1)
    stages.took_at_least("training", Cost(60, 0.5))
    assert stages.cost == (60, 1)
