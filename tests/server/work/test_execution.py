import pytest

from aulari.server.records import jobs
from aulari.server.storage.tables import jobs as table
from aulari.server.work.lane import Died
from tests.server.campus import sound, track, vtt


@pytest.fixture
def desk(campus):
    course = campus.course(languages=["es"])
    reviewer = campus.person("administrator")
    lecture = reviewer.upload(course, {"en": vtt("Open the book.")})
    return reviewer, lecture, f"/api/jobs/{reviewer.jobs(lecture)['translate', 'es']['id']}"


def test_a_job_that_is_cancelled_while_it_runs_stores_nothing_and_can_be_retried(campus, desk):
    reviewer, lecture, job = desk
    reviewer("POST", f"{job}/retry", status=409)
    campus.meanwhile = lambda: reviewer("POST", f"{job}/cancel")
    campus.work("translate")
    assert reviewer.get(job)["state"] == "cancelled"
    reviewer.get(track(lecture, "es"), status=404)
    campus.meanwhile = lambda: None
    reviewer("POST", f"{job}/retry")
    campus.work("translate")
    assert (reviewer.get(job)["state"], len(reviewer.cues(lecture, "es"))) == ("done", 1)
    reviewer("POST", f"{job}/cancel", status=409)


def test_an_execution_that_was_taken_over_stores_nothing(campus, desk):
    reviewer, lecture, job = desk

    def take_over():
        with campus.site.database.write() as connection:
            running = connection.execute(table.select().where(table.c.state == "running")).one()
            jobs.claim_job(connection, running.id, running.run)

    campus.meanwhile = take_over
    campus.work("translate")
    assert reviewer.get(job)["state"] == "running"
    reviewer.get(track(lecture, "es"), status=404)


def test_a_lecture_may_be_deleted_while_its_job_runs(campus, desk):
    reviewer, lecture, job = desk
    folders = set(campus.site.folder.media.glob("*/*"))
    campus.meanwhile = lambda: reviewer("DELETE", f"/api/lectures/{lecture}")
    campus.work()
    reviewer.get(job, status=404)
    assert len(folders - set(campus.site.folder.media.glob("*/*"))) == 1


def test_a_failure_is_told_without_the_servers_paths(campus, desk):
    reviewer, lecture, _ = desk
    for original in campus.site.folder.media.glob("*/*/original"):
        original.write_bytes(b"damaged")
    campus.work("prepare")
    job = reviewer.jobs(lecture)["prepare", None]
    assert job["state"] == "failed"
    assert "the recording" in job["message"] and "/" not in job["message"]


def test_a_silent_recording_with_bad_slides_ends_with_remarks_and_no_translation(campus):
    reviewer, course = campus.person("administrator"), campus.course(languages=["es"])
    files = {"media": ("talk.wav", sound(2)), "slides": ("talk.pdf", b"not a PDF")}
    lecture = reviewer("POST", f"/api/courses/{course}/lectures", files=files)["id"]
    campus.work()
    done = reviewer.jobs(lecture)
    assert [job["state"] for job in done.values()] == ["done", "done"]
    assert "slides were not used" in done["transcribe", None]["message"]
    assert "No speech" in done["transcribe", None]["message"]
    assert len(reviewer.request("GET", f"/api/lectures/{lecture}/waveform").content) == 100


def test_work_whose_process_is_killed_is_tried_three_times(campus, desk):
    reviewer, _, job = desk
    tries = []

    def die():
        tries.append(1)
        raise Died()

    campus.meanwhile = die
    campus.work("translate")
    assert (len(tries), reviewer.get(job)["state"]) == (3, "failed")
    assert "memory" in reviewer.get(job)["message"]
