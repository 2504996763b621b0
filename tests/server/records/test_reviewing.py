import pytest

from tests.server.campus import track, vtt


@pytest.fixture
def desk(campus):
    course = campus.course(is_public=True)
    reviewer = campus.person("reviewer", course)
    return reviewer, reviewer.upload(course, {"en": vtt("One.", "Two.")}, state="in_review")


def published(campus, lecture, format="txt", status=None):
    return campus.visitor.get(f"/api/lectures/{lecture}/subtitles/en.{format}", status)


def test_only_reviewed_subtitles_are_published(campus, desk):
    reviewer, lecture = desk
    assert reviewer.set_state(lecture, "en", "published", status=409)["code"] == "not_reviewed"
    published(campus, lecture, status=401)
    assert reviewer.publish(lecture, "en")["state"] == "published"
    assert published(campus, lecture).split() == ["One.", "Two."]


def test_learners_see_the_published_text_until_an_edit_is_published_too(campus, desk):
    reviewer, lecture = desk
    reviewer.publish(lecture, "en")
    saved = reviewer.edit(lecture, "en", 0, text="Draft.")
    assert (saved["state"], saved["is_published"]) == ("in_review", True)
    for format in "vtt", "srt", "ttml", "txt", "json", "sbv", "ass":
        assert "One." in str(published(campus, lecture, format))
    reviewer.publish(lecture, "en")
    assert "Draft." in published(campus, lecture, "vtt")


def test_unpublishing_the_last_language_hides_the_lecture(campus, desk):
    reviewer, lecture = desk
    reviewer.publish(lecture, "en")
    assert (
        campus.visitor.request(
            "GET", f"/api/lectures/{lecture}/media", {"range": "bytes=0-3"}
        ).content
        == b"RIFF"
    )
    assert reviewer("DELETE", track(lecture, "en") + "/publication")["state"] == "reviewed"
    campus.visitor.get(f"/api/lectures/{lecture}/media", status=401)
    assert (
        campus.visitor.get("/api/lectures")
        == campus.visitor.get("/api/search", q="one")["results"]
        == []
    )


def test_nobody_approves_a_change_that_they_have_not_seen(desk):
    reviewer, lecture = desk
    seen = reviewer.get(track(lecture, "en"))["revision"]
    reviewer.edit(lecture, "en", 0, text="Unseen.")
    assert (
        reviewer(
            "PUT", track(lecture, "en") + "/state", {"state": "reviewed", "revision": seen}, 409
        )["code"]
        == "changed"
    )


def test_history_keeps_each_persons_work_and_going_back_loses_none(campus, desk):
    one, lecture = desk
    other, history = campus.person("administrator"), track(lecture, "en") + "/versions"
    one.edit(lecture, "en", 0, text="Uno.")
    one.edit(lecture, "en", 1, deleted=True)
    other.save(lecture, "en", {"id": "new", "start": 9, "end": 10, "text": "Three."})
    one("POST", f"{history}/{one.get(history)[-1]['id']}/restore", {})
    assert one.texts(lecture, "en") == ["One.", "Two."]
    kept = [
        (
            version["reason"],
            version["author"],
            [cue["text"] for cue in one.get(f"{history}/{version['id']}")],
        )
        for version in one.get(history)
    ]
    assert kept == [
        ("restored", one.name, ["One.", "Two."]),
        ("edited", other.name, ["Uno.", "Three."]),
        ("edited", one.name, ["Uno."]),
        ("imported", None, ["One.", "Two."]),
    ]


def test_a_version_is_reached_only_through_its_own_track(campus, desk):
    reviewer, lecture = desk
    owner = campus.person("administrator")
    foreign = owner.upload(campus.course(), {"en": vtt("Hidden.")})
    [version] = owner.get(track(foreign, "en") + "/versions")
    reviewer.get(f"{track(lecture, 'en')}/versions/{version['id']}", status=404)
    reviewer("POST", f"{track(lecture, 'en')}/versions/{version['id']}/restore", {}, 404)


def test_a_files_styles_survive_and_its_comments_reach_no_learner(campus, desk):
    reviewer, lecture = desk
    file = (
        "WEBVTT\n\nSTYLE\n::cue { color: lime }\n\nNOTE first remark\n\n"
        "intro\n00:00:01.000 --> 00:00:02.000 line:0\n<v Teacher>Hello.</v>\n\n"
        "NOTE second remark\n\n00:00:03.000 --> 00:00:04.000\nBye.\n\nNOTE last remark\n"
    )
    reviewer("PUT", track(lecture, "en") + "/file", files={"file": ("any.vtt", file.encode())})
    assert (
        reviewer.get(f"/api/lectures/{lecture}/subtitles/en.vtt", draft=True).strip()
        == file.strip()
    )
    reviewer.publish(lecture, "en")
    shown = published(campus, lecture, "vtt")
    assert "remark" not in shown and "lime" in shown and "line:0\n<v Teacher>" in shown
    assert len(reviewer.get(track(lecture, "en") + "/versions")) == 4


def test_a_file_uploaded_over_published_subtitles_shows_learners_nothing_of_itself(campus, desk):
    reviewer, lecture = desk
    reviewer.publish(lecture, "en")
    path, seen = track(lecture, "en") + "/file", reviewer.get(track(lecture, "en"))["revision"]
    file = (
        "[Script Info]\nTitle: Draft\n\n[Events]\nFormat: Start, End, Text\n"
        "Comment: 0:00:00.00,0:00:01.00,A remark\nDialogue: 0:00:01.00,0:00:02.00,Draft.\n"
    )
    reviewer("PUT", path, status=409, files={"file": ("a.ass", file)}, data={"revision": seen - 1})
    reviewer("PUT", path, files={"file": ("a.ass", file)}, data={"revision": seen})
    assert "Draft" not in published(campus, lecture, "ass")
    reviewer.publish(lecture, "en")
    shown = published(campus, lecture, "ass")
    assert "Title: Draft" in shown and "remark" not in shown


def test_a_deleted_lecture_leaves_no_file_and_no_search_result(campus, desk):
    reviewer, lecture = desk
    reviewer.publish(lecture, "en")
    before = len(list(campus.site.folder.media.glob("*/*")))
    reviewer("DELETE", f"/api/lectures/{lecture}", status=403)
    campus.person("administrator")("DELETE", f"/api/lectures/{lecture}")
    assert len(list(campus.site.folder.media.glob("*/*"))) == before - 1
    assert reviewer.get("/api/search", q="one")["results"] == []
