from math import log

import pytest
from sqlalchemy import select, update

from aulari.server.storage.tables import plays, tracks
from tests.server.campus import sound, vtt


def add(campus, owner, course, language="en", **values):
    """A lecture of 36 seconds, a hundredth of an hour."""
    lecture = owner.upload(course, {language: vtt("One.")}, media=sound(36))
    with campus.site.database.write() as connection:
        connection.execute(
            update(tracks).where(tracks.c.lecture_id == lecture).values({"revision": 1} | values)
        )
    return lecture


def test_a_new_server_has_no_figures(campus):
    assert not any(campus.person("administrator").get("/api/dashboard").values())


def test_review_figures_are_those_of_the_studys_regression(campus):
    owner, course = campus.person("administrator"), campus.course()
    add(campus, owner, course, measured_error=10, review_seconds=72)
    add(campus, owner, course, measured_error=30, review_seconds=180)
    add(campus, owner, course, measured_error=20, review_seconds=0)  # Approved without the editor.
    add(campus, owner, course)  # Imported.
    add(campus, owner, course, state="automatic")
    add(campus, owner, course, state="in_review", expected_error=8, review_seconds=36)
    add(campus, owner, course, "eu", state="automatic")
    figures = owner.get("/api/dashboard")

    assert figures["hours"][0]["by_state"] == pytest.approx(
        {"automatic": 0.01, "in_review": 0.01, "reviewed": 0.04, "published": 0}
    )
    [reviews], [plot] = figures["reviews"], figures["plots"]
    assert (reviews["lectures"], reviews["timed"], reviews["error"], reviews["rtf"]) == (
        3,
        2,
        20,
        3.5,
    )
    assert reviews["hours_saved"] == pytest.approx((10 - 3.5) * 0.02)
    beta = (2 * log(10) + 5 * log(30)) / (log(10) ** 2 + log(30) ** 2)
    assert plot["fit"]["beta"] == pytest.approx(beta)
    assert plot["curve"][-1] == pytest.approx([30, beta * log(30)])
    assert [(point["error"], point["rtf"]) for point in plot["points"]] == [(10, 2), (30, 5)]
    english, basque = figures["waiting"]
    # The study's β for English. One lecture goes by the mean of 20, and one has had 0.01 hours.
    assert english["review_hours"] == pytest.approx(1.76 * (log(20) + log(8)) * 0.01 - 0.01)
    assert (basque["review_hours"], basque["unpredicted_hours"]) == (0, 0.01)


def test_a_courses_administrator_sees_only_its_figures(campus):
    owner, own, other = campus.person("administrator"), campus.course(), campus.course()
    add(campus, owner, own), add(campus, owner, other, "eu")
    manager = campus.person("administrator", own)
    assert [one["source"] for one in manager.get("/api/dashboard")["hours"]] == ["en"]
    assert [one["source"] for one in owner.get("/api/dashboard", course=other)["hours"]] == ["eu"]
    manager.get("/api/dashboard", course=other, status=404)


def test_plays_are_counted_with_nothing_of_the_viewer(campus):
    owner, course = campus.person("administrator"), campus.course(is_public=True)
    lecture = owner.upload(course, {"es": vtt("Uno."), "eu": vtt("Bat."), "ca": vtt("U.")})
    owner.publish(lecture, "es"), owner.publish(lecture, "eu")
    path, viewer = f"/api/lectures/{lecture}/plays", campus.person("viewer", course)
    for browser, subtitles in (
        ("es-MX,en;q=0.5", None),
        ("es", "es"),
        ("eu", "eu"),
        ("fr;q=1", "eu"),
        ("*", None),
        ("", None),
    ):
        viewer("POST", path, {"subtitles": subtitles}, headers={"accept-language": browser})
    viewer("POST", path, {"subtitles": "ca"}, 404)
    owner("POST", path, {})
    assert owner.get("/api/dashboard")["plays"] == [
        {"language": "es", "plays": 6, "subtitles": {"es": 1, "eu": 2}, "other_language_share": 0.5}
    ]
    with campus.site.database.read() as connection:
        assert (course, "es", "eu", "other", 2) in connection.execute(select(plays)).all()
