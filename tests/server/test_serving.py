"""The commands, as separate processes that are killed."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx2
import pytest
from sqlalchemy import update

from aulari.server.storage.tables import workers
from tests.server.campus import PASSWORD, Live, track, until, vtt

LECTURE = Path(__file__).parents[2] / "src/aulari/demo/data/lecture.opus"


def test_a_killed_server_loses_no_save_and_goes_on_with_its_jobs(
    tmp_path, database, model, whisper
):
    with Live(tmp_path, "-m", model, "--asr", whisper, "--threads", 1, database=database) as live:
        assert live.url.startswith("http://127.0.0.1:")
        token = live.setup_link().partition("#")[2]
        live.visitor("POST", "/api/setup", {"name": "first", "password": PASSWORD, "token": token})
        owner, course = live.person("administrator"), live.course(languages=["es"])
        heard = owner.upload(course, media=LECTURE.read_bytes(), language="en")
        typed = owner.upload(course, {"en": vtt("One.")}, targets="")
        acknowledged = []

        def type_on(writer):
            for n in count():
                cue = {"id": f"{writer}-{n}", "start": n, "end": n + 1, "text": "x"}
                try:
                    owner.save(typed, "en", cue)
                except httpx2.TransportError:
                    return
                acknowledged.append(cue["id"])

        until(lambda: owner.jobs(heard)["transcribe", None]["state"] == "running")
        with ThreadPoolExecutor(4) as pool:
            writers = pool.map(type_on, "abcd")
            until(lambda: len(acknowledged) > 40)
            live.server.kill()
            list(writers)
        live.server.process.communicate(timeout=60)  # Its output stays open while a child lives.

        if database is None:  # Even the queue may be lost.
            for file in live.site.folder.root.glob("queue.sqlite*"):
                file.unlink()
        live.start()
        assert set(acknowledged) <= {cue["id"] for cue in owner.cues(typed, "en")}
        assert {job["state"] for job in owner.wait_for_jobs(heard).values()} == {"done"}
        assert "moon" in " ".join(owner.texts(heard, "en"))
        assert [len(owner.get(track(heard, code) + "/versions")) for code in ("en", "es")] == [1, 1]
        assert (
            owner.request("GET", f"/api/lectures/{heard}/media").headers["content-type"]
            == "audio/mp4"
        )
        live.server.process.send_signal(signal.SIGINT)
        assert live.server.process.wait() == 0
        assert "Traceback" not in live.log.read_text()


def test_another_worker_takes_over_from_one_that_is_gone(tmp_path, database, model):
    with Live(tmp_path, "-m", model, "--no-worker", database=database) as live:
        owner, course = live.person("administrator"), live.course(languages=["es"])
        lecture = owner.upload(course, {"en": vtt("Open the book.")})
        assert owner.get("/api/jobs")["workers"] == 0
        first = live.run("worker")
        until(lambda: owner.jobs(lecture)["translate", "es"]["state"] == "running")
        os.killpg(first.process.pid, signal.SIGSTOP)  # It keeps its name, as on another machine.
        with live.site.database.write() as connection:
            connection.execute(update(workers).values(seen_at=0))
        live.run("worker")
        assert owner.wait_for_jobs(lecture)["translate", "es"]["state"] == "done"
        assert len(owner.get(track(lecture, "es") + "/versions")) == 1
        assert "is gone, so its job starts again" in live.log.read_text()


def test_accounts_from_the_command_line(run, tmp_path):
    data = "--data", tmp_path / "data"
    assert "not a data folder" in run("user", "list", *data, code=2).stderr
    assert "10 to" in run("user", "add", "first", *data, stdin="short\n", code=2).stderr
    run("user", "add", "First", "--admin", *data, stdin=f"{PASSWORD}\r\n")
    assert json.loads(run("user", "list", "--json", *data).stdout) == [
        {"name": "first", "is_admin": True, "roles": {}}
    ]
    assert "only administrator" in run("user", "remove", "first", *data, code=2).stderr
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("arguments", [("-m", "./absent"), ("--asr", "./absent")])
def test_a_wrong_call_stops_at_once(run, tmp_path, arguments):
    assert run("serve", "--data", tmp_path, "--port", 0, *arguments, code=2).stdout == ""
