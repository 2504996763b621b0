import pytest

from tests.server.campus import vtt

TEXTS = {
    "es": [
        "Hoy veremos la ECUACIÓN del",
        "calor en España.",
        "Las ecuaciones no son C++.",
        "x &lt; 3 <i>es</i> poco",
    ],
    "ca": ["Una col·lecció d'equacions."],
    "eu": ["Beroaren ekuazioa ikusiko dugu."],
}


@pytest.fixture
def archive(campus):
    course = campus.course(is_public=True)
    reviewer = campus.person("reviewer", course)
    lecture = reviewer.upload(
        course, {code: vtt(*texts) for code, texts in TEXTS.items()}, title="Termodinámica"
    )
    for code in TEXTS:
        reviewer.publish(lecture, code)
    return reviewer, course, lecture


def found(person, query, **more):
    results = person.get("/api/search", q=query, **more)["results"]
    return {one["language"]: [moment["start"] for moment in one["moments"]] for one in results}


def test_words_are_found_whatever_their_case_accents_and_endings(campus, archive):
    for query, wanted in {
        "ecuacion": {"es": [0, 6]},
        "ECUACIO\u0301N": {"es": [0, 6]},
        '"ecuacion"': {"es": [0]},
        "espana": {"es": [3]},
        "calor hoy": {"es": [0, 3]},
        "calor ekuazioa": {},
        '"del calor"': {"es": [0]},
        "«calor del»": {},
        "cal": {},
        "colleccio": {"ca": [0]},
        "col.lecció equacions": {"ca": [0]},
        "d’equacions": {"ca": [0]},
        "ekuazio": {"eu": [0]},
        "es poco": {"es": [9]},
        "termodinamica": {"es": [], "ca": [], "eu": []},
        "termodinamica beroaren": {"eu": [0]},
    }.items():
        assert found(campus.visitor, query) == wanted, query


def test_a_query_is_never_a_command(campus, archive):
    for query in (
        "",
        '"',
        "*",
        "calor OR nada",
        "title:x",
        "NEAR(a b)",
        "'; --",
        "a & !b",
        "\\",
        "%",
        "\0",
        "😀",
        "½ ™",
    ):
        assert found(campus.visitor, query) == {}, query
    assert found(campus.visitor, '(calor)* -"') == {"es": [3]}


def test_a_moment_has_its_words_marked_as_they_are_written(campus, archive):
    [result] = campus.visitor.get("/api/search", q="veremos ecuacion")["results"]
    assert result["moments"][0]["parts"] == ["Hoy ", "veremos", " la ", "ECUACIÓN", " del"]
    [result] = campus.visitor.get("/api/search", q="poco")["results"]
    assert result["moments"][0]["text"] == "x < 3 es poco"


def test_reviewers_find_the_draft_and_learners_the_published_text(campus, archive):
    reviewer, _, lecture = archive
    reviewer.edit(lecture, "eu", 0, text="Zirriborroa.")
    campus.work("learn")
    assert (found(reviewer, "zirriborroa"), found(reviewer, "beroaren")) == ({"eu": [0]}, {})
    assert (found(campus.visitor, "zirriborroa"), found(campus.visitor, "beroaren")) == (
        {},
        {"eu": [0]},
    )
    reviewer.publish(lecture, "eu")
    assert (found(campus.visitor, "zirriborroa"), found(campus.visitor, "beroaren")) == (
        {"eu": [0]},
        {},
    )


def test_results_follow_the_courses_audience_and_the_lectures_title(campus, archive):
    reviewer, course, lecture = archive
    reviewer("PATCH", f"/api/lectures/{lecture}", {"title": "Entropía"})
    assert found(campus.visitor, "entropia", language="CA") == {"ca": []}
    assert (
        found(campus.visitor, "termodinamica")
        == found(campus.visitor, "calor", course=course + 1)
        == {}
    )
    campus.person("administrator")("PATCH", f"/api/courses/{course}", {"is_public": False})
    assert found(campus.visitor, "calor") == {}
    assert found(campus.person("viewer", course), "calor") == {"es": [3]}


def test_the_lecture_that_is_about_a_word_comes_first_and_pages_follow(campus, archive):
    reviewer, course, _ = archive
    filler = ["We say other things here."] * 5
    best = reviewer.upload(course, {"en": vtt(*["Entropy grows."] * 5, *filler)})
    rest = [
        reviewer.upload(course, {"en": vtt("Entropy, once.", *filler, *filler)}) for _ in range(2)
    ]
    first, second = (reviewer.get("/api/search", q="entropy", limit=2, offset=at) for at in (0, 2))
    assert [one["lecture_id"] for one in first["results"] + second["results"]] == [
        best,
        *rest[::-1],
    ]
    assert (first["has_more"], second["has_more"]) == (True, False)
