import os
import shutil
import signal
import socket
import sys
import tempfile
import wave
from contextlib import chdir
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import pytest

from aulari import InputError
from aulari.lecture import Batch, Settings
from aulari.lecture.cluster import PRIVATE, Workers, plan_workers
from aulari.subtitles import read_subtitles
from tests.conftest import lacking


@pytest.fixture(scope="module")
def cluster():
    """Two real nodes of one core each, which use nothing but the loopback interface."""
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        for name, value in PRIVATE.items():
            patch.setenv(name, value)
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(16).hex())
        try:
            from ray._private.node import Node
            from ray._private.parameter import RayParams
        except ImportError:
            lacking('needs Ray: pip install ".[cluster]"')
        # Even with no dashboard and no statistics, this server asks which cloud it runs in.
        patch.setattr(Node, "start_api_server", lambda *arguments, **options: None)

        def start(**role):
            parameters = RayParams(
                node_ip_address="127.0.0.1",
                num_cpus=1,
                num_gpus=0,
                resources={"TPU": 0},  # Ray would ask the cloud about any that it found.
                object_store_memory=80 << 20,
                temp_dir=folder,
                no_monitor=True,
                include_log_monitor=False,
                **role,
            )
            return Node(parameters, head="gcs_address" not in role, shutdown_at_exit=False)

        nodes = []
        try:
            nodes.append(start(_system_config={"health_check_period_ms": 300}))
            nodes.append(start(gcs_address=nodes[0].gcs_address))
            yield SimpleNamespace(address=nodes[0].gcs_address, nodes=nodes)
        finally:
            for node in reversed(nodes):
                node.kill_all_processes(check_alive=False, allow_graceful=False, wait=True)


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    record("a")
    return tmp_path


def record(name, says=None):
    with wave.open(f"{name}.wav", "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 32_000)
    if says:
        Path(f"{name}.en.vtt").write_text(f"WEBVTT\n\n00:01.000 --> 00:03.000\n{says}\n")


def treacherous(doomed_node):
    """A translator that logs its work, and kills its worker or its node when it is told to."""

    class Treacherous:  # Defined here, so that it travels to the workers whole.
        source, target, calls = "en", "es", 0
        training, corrections = {}, ((), ())

        def translate_aligned(self, texts):
            self.calls += 1
            with Path("log").open("a") as log:
                print(os.getpid(), self.calls, texts[0], file=log)
            tries = Path("log").read_text().count(texts[0])
            if texts == ["Quake."] and tries == 1:
                os.kill(doomed_node, signal.SIGKILL)
            if texts == ["Poison."] or (texts == ["Quake."] and tries == 1):
                os.kill(os.getpid(), signal.SIGKILL)
            return [SimpleNamespace(text=text.upper(), links=[]) for text in texts]

    return Treacherous()


def test_a_node_that_does_not_see_a_file_says_so(cluster, monkeypatch):
    def start_elsewhere(self, start=Workers._start):
        with chdir("elsewhere"):
            start(self)

    Path("elsewhere").mkdir()
    monkeypatch.setattr(Workers, "_start", start_elsewhere)
    batch = Batch(["."], Settings("en"))
    with pytest.raises(InputError, match=r"see the same a\.wav"):
        list(batch.run(cluster.address))
    assert not Path("a.en.vtt").exists()


def test_a_worker_learns_the_memory_and_sends_the_review_back(cluster, model):
    record("a", "Fine.")
    Path("m.csv").write_text("en,es\nFine.,Estupendo.\n")
    batch = Batch(["."], Settings("en", [model], memory="m.csv", confidence=True))
    assert [path.name for path in batch.run(cluster.address)] == [
        "a.es.vtt",
        "a.es.vtt.review.json",
    ]
    assert read_subtitles("a.es.vtt").cues[0].text == "Estupendo."
    assert batch.outcomes[0].forecasts["es"]["expected_ter"] == 0


def test_killed_workers_and_nodes_cost_only_the_file_that_kills_them(cluster, whisper, caplog):
    shutil.copy(files("aulari.demo") / "data/lecture.opus", "z.opus")
    for name, says in {"b": "Poison.", "c": "Quake.", "d": "Fine.", "e": "Good."}.items():
        record(name, says)
    raylet = cluster.nodes[1].all_processes["raylet"][0].process
    batch = Batch(["."], Settings("en", [treacherous(raylet.pid)], asr=whisper, threads=1))
    written = sorted(path.name for path in batch.run(cluster.address))

    assert raylet.poll() == -signal.SIGKILL
    statuses = [outcome.status for outcome in batch.outcomes]
    assert statuses == ["silent", "failed", "done", "done", "done", "done"]
    assert "3 workers died on it" in batch.outcomes[1].error
    assert written == ["a.en.vtt", *(f"{name}.es.vtt" for name in "acde"), "z.en.vtt", "z.es.vtt"]
    assert read_subtitles("c.es.vtt").cues[0].text == "QUAKE."
    assert "MOON" in Path("z.es.vtt").read_text()
    assert "No speech was found in a.wav" in caplog.text
    assert not list(Path().glob(".*.part"))
    # Each worker's one translator counts its calls, which it could not if it were loaded anew.
    calls = [line.split()[:2] for line in Path("log").read_text().splitlines()]
    assert len({tuple(call) for call in calls}) == len(calls) > len(dict(calls))


def test_an_address_where_nothing_answers_is_an_error(cluster):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Ray cluster answers at {address}"):
            list(Batch(["a.wav"], Settings()).run(address))


def test_without_ray_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(InputError, match=r'pip install "\.\[cluster\]"'):
        list(Batch(["a.wav"], Settings()).run("auto"))


def test_workers_are_sized_by_threads_and_by_gpus():
    nodes = [{"CPU": 16}, {"CPU": 6, "GPU": 2}, {}]
    assert plan_workers(nodes, "cpu", None) == (4 + 1, 4, 0)
    assert plan_workers(nodes, "cpu", 8) == (2 + 0, 8, 0)
    assert plan_workers(nodes, "auto", None) == (2, 3, 1)
    with pytest.raises(InputError, match="the 32 cores"):
        plan_workers(nodes, "cpu", 32)
    with pytest.raises(InputError, match="has a GPU"):
        plan_workers(nodes[:1], "cuda", None)
