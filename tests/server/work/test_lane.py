import os
from pathlib import Path

import pytest

from aulari import InputError
from aulari.server.site import Setup, Site
from aulari.server.work.lane import Died, Lane, Unwanted
from tests.server.work import antics


def test_a_lane_keeps_its_child_until_work_is_cancelled_or_dies(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])
    lane = Lane(Site(tmp_path), "cpu", 1)

    def call(work):
        return lane.call(Setup(), lambda done: done < 0.5, work)

    try:
        child, warnings = call(antics.process_id)
        assert warnings == ["A warning."]
        with pytest.raises(InputError, match="Bad input"):
            call(antics.refuse)
        assert call(antics.process_id).result == child != os.getpid()
        with pytest.raises(Unwanted):
            call(antics.stall_halfway)
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
        with pytest.raises(Died):
            call(antics.die)
    finally:
        lane.stop()
