"""Every route, as every role."""

import re
from typing import NamedTuple

import pytest

from aulari.server.records.corrections import suggest
from tests.server.campus import PASSWORD, Person, sound, track, vtt

SECRET = "unveröffentlicht"
ROLES = "visitor", "outsider", "viewer", "reviewer", "administrator", "owner"
"""The outsider administers another course. The owner administers the server."""
ANYONE, ACCOUNT, VIEWER, REVIEWER, ADMINISTRATOR, OWNER = (set(ROLES[n:]) for n in range(6))
STAFF, MANAGERS = REVIEWER | {"outsider"}, ADMINISTRATOR | {"outsider"}


class Route(NamedTuple):
    allowed: set
    body: object = None
    query: str = ""
    file: tuple = ()


COURSE, LECTURE = "/api/courses/{course_id}", "/api/lectures/{lecture_id}"
TRACK = LECTURE + "/tracks/{language}"
TEXT = {"q": "The moon.", "source": "en", "target": "es"}

# In an order in which none takes away what a later one needs.
ROUTES = {
    "GET /api/session": Route(ANYONE),
    "POST /api/session": Route(ANYONE, {"name": "spare", "password": PASSWORD}),
    "POST /api/setup": Route(set(), {"name": "first", "password": PASSWORD, "token": "guess"}),
    "GET /api/search": Route(ANYONE, query=f"q={SECRET[:8]}"),
    "GET /api/courses": Route(ANYONE),
    "GET /api/lectures": Route(ANYONE),
    "GET /languages": Route(ANYONE),
    "POST /translate": Route(ACCOUNT, TEXT),
    "POST /detect": Route(ACCOUNT, {"q": "The moon."}),
    "POST /suggest": Route(ACCOUNT, TEXT | {"s": "La luna."}),
    "POST /v1/audio/transcriptions": Route(ACCOUNT, file=("other", "a.txt", b"x")),
    "GET /api/keys": Route(ACCOUNT),
    "POST /api/keys": Route(ACCOUNT, {"label": "script"}),
    "DELETE /api/keys/{key_id}": Route(OWNER),
    "GET /api/users": Route(OWNER),
    "POST /api/users": Route(OWNER, {"name": "new", "password": PASSWORD}),
    "PATCH /api/users/{user_id}": Route(OWNER, {"is_admin": True}),
    "POST /api/courses": Route(OWNER, {"title": "New"}),
    f"GET {COURSE}": Route(VIEWER),
    f"PATCH {COURSE}": Route(ADMINISTRATOR, {"norm": "bbc"}),
    f"GET {COURSE}/members": Route(ADMINISTRATOR),
    f"PUT {COURSE}/members/{{name}}": Route(ADMINISTRATOR, {"role": "viewer"}),
    f"DELETE {COURSE}/members/{{name}}": Route(ADMINISTRATOR),
    f"GET {COURSE}/glossary": Route(REVIEWER),
    f"PUT {COURSE}/glossary": Route(REVIEWER, {"revision": 1, "terms": [], "names": [SECRET]}),
    f"POST {COURSE}/glossary": Route(REVIEWER, file=("file", "a.csv", b"en,es\nsun,sol\n")),
    f"POST {COURSE}/lectures": Route(REVIEWER, file=("media", "a.wav", sound())),
    "GET /api/corrections": Route(STAFF),
    "PATCH /api/corrections/{correction_id}": Route(REVIEWER, {"status": "rejected"}),
    "GET /api/dashboard": Route(MANAGERS),
    "GET /api/jobs": Route(STAFF),
    "GET /api/jobs/{job_id}": Route(REVIEWER),
    "POST /api/jobs/{job_id}/cancel": Route(REVIEWER),
    "POST /api/jobs/{job_id}/retry": Route(REVIEWER),
    f"GET {LECTURE}": Route(VIEWER),
    f"GET {LECTURE}/media": Route(VIEWER),
    f"GET {LECTURE}/poster": Route(VIEWER),
    f"GET {LECTURE}/waveform": Route(REVIEWER),
    f"GET {LECTURE}/subtitles/{{language}}.{{format}}": Route(VIEWER),
    f"GET {LECTURE}/subtitles/{{language}}.{{format}} ": Route(REVIEWER, query="draft=true"),
    f"POST {LECTURE}/plays": Route(VIEWER, {}),
    f"PATCH {LECTURE}": Route(REVIEWER, {"title": "Renamed"}),
    f"GET {TRACK}": Route(REVIEWER),
    f"PATCH {TRACK}": Route(REVIEWER, {"since": 0}),
    f"GET {TRACK}/versions": Route(REVIEWER),
    f"GET {TRACK}/versions/{{version_id}}": Route(REVIEWER),
    f"POST {TRACK}/versions/{{version_id}}/restore": Route(REVIEWER, {}),
    f"PUT {TRACK}/file": Route(REVIEWER, file=("file", "a.vtt", vtt("Other."))),
    f"PUT {TRACK}/state": Route(REVIEWER, {"state": "in_review"}),
    f"POST {LECTURE}/tracks": Route(REVIEWER, {"language": "es"}),
    f"DELETE {TRACK}": Route(ADMINISTRATOR),
    f"DELETE {TRACK}/publication": Route(REVIEWER),
    f"DELETE {LECTURE}": Route(ADMINISTRATOR),
    f"DELETE {COURSE}": Route(OWNER),
    "DELETE /api/users/{user_id}": Route(OWNER),
    "PUT /api/session/password": Route(ACCOUNT, {"current": PASSWORD, "new": "short"}),
    "DELETE /api/session": Route(ANYONE),
}


def test_the_walk_has_every_route(campus):
    described = campus.visitor.get("/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path in described for method in described[path]}
    assert routes == set(map(str.strip, ROUTES))


class Scene:
    """A lecture whose published text is harmless, and all else of which holds the secret."""

    def __init__(self, campus, *, is_public, is_published):
        course = campus.course(is_public=is_public)
        self.people = {role: campus.person(role, course) for role in ROLES[2:5]}
        self.people |= {"visitor": campus.visitor, "owner": campus.person("administrator")}
        self.people["outsider"] = campus.person("administrator", campus.course())
        owner, spare = self.people["owner"], campus.person(name="spare")
        title = "Open" if is_published else SECRET
        lecture = owner.upload(course, {"en": vtt("Open."), "es": vtt(SECRET)}, title=title)
        campus.work()
        for waveform in campus.site.folder.media.glob("*/*/waveform"):
            waveform.with_name("poster.jpg").write_bytes(b"picture")
        if is_published:
            owner.publish(lecture, "en")
        owner.edit(lecture, "en", 0, text=SECRET)
        campus.work("prepare")
        owner(
            "PUT",
            f"/api/courses/{course}/glossary",
            {"revision": 0, "terms": [], "names": [SECRET]},
        )
        with campus.site.database.write() as connection:
            correction = suggest(connection, "spare", course, ("en", "es"), (SECRET, SECRET)).id
        campus.key(spare)
        self.values = {
            "course_id": course,
            "lecture_id": lecture,
            "language": "en",
            "format": "srt",
            "name": "spare",
            "correction_id": correction,
            "job_id": owner.jobs(lecture)["translate", "es"]["id"],
            "version_id": owner.get(track(lecture, "en") + "/versions")[-1]["id"],
            "key_id": owner.get("/api/keys")[0]["id"],
            "user_id": next(one["id"] for one in owner.get("/api/users") if one["name"] == "spare"),
        }

    def ask(self, person, name, **other):
        (method, path), route = name.split(), ROUTES[name]
        files = {route.file[0]: route.file[1:]} if route.file else None
        path = path.format(**self.values | other) + f"?{route.query}"
        return person.request(method, path, json=route.body, files=files)


@pytest.mark.parametrize("is_public", [False, True], ids=["private", "public"])
@pytest.mark.parametrize("is_published", [False, True], ids=["unpublished", "published"])
def test_each_route_serves_just_the_roles_that_it_should(campus, is_public, is_published):
    scene = Scene(campus, is_public=is_public, is_published=is_published)
    for name, route in ROUTES.items():
        allowed = route.allowed
        if allowed == VIEWER and LECTURE in name and not is_published:
            allowed = REVIEWER
        elif allowed == VIEWER and is_public:
            allowed = ANYONE
        if "/subtitles/" in name and not route.query and not is_published:
            allowed = set()
        for role in ROLES:
            answer = scene.ask(scene.people[role], name)
            if role not in allowed:
                assert answer.status_code in (401, 403, 404), (name, role, answer.text)
            else:
                # What only one can do, such as deleting, is gone for the next.
                is_gone = name.startswith("DELETE") and role != min(allowed, key=ROLES.index)
                wanted = (404, 204, 200, 409) if is_gone else (200, 201, 202, 204, 400, 409)
                assert answer.status_code in wanted, (name, role, answer.text)
                assert answer.is_success or not name.startswith("GET"), (name, role)
            assert role in REVIEWER or SECRET not in answer.text, (name, role)


def test_what_is_hidden_answers_as_what_does_not_exist(campus):
    scene = Scene(campus, is_public=False, is_published=False)
    absent = dict.fromkeys(
        ["course_id", "lecture_id", "job_id", "correction_id", "key_id"], 999_999
    )
    for name in ROUTES:
        if re.search("|".join(absent), name):
            for person in scene.people["visitor"], scene.people["outsider"]:
                hidden, missing = scene.ask(person, name), scene.ask(person, name, **absent)
                assert (hidden.status_code, hidden.text) == (missing.status_code, missing.text), (
                    name
                )


def test_a_key_for_one_course_reaches_no_other(campus):
    scene = Scene(campus, is_public=False, is_published=True)
    program = Person(campus.client)
    program.headers = {
        "authorization": f"Bearer {campus.key(scene.people['owner'], campus.course())}"
    }
    for name, route in ROUTES.items():
        answer = scene.ask(program, name)
        assert SECRET not in answer.text, name
        if "outsider" not in route.allowed:
            assert answer.status_code in (403, 404), name


def test_a_viewer_is_not_told_of_unpublished_languages_or_jobs(campus):
    scene = Scene(campus, is_public=True, is_published=True)
    lecture = scene.values["lecture_id"]
    for shown in (
        campus.visitor.get(f"/api/lectures/{lecture}"),
        *campus.visitor.get("/api/lectures"),
    ):
        assert shown["tracks"] == [{"language": "en", "is_transcript": True, "is_published": True}]
        assert "jobs" not in shown
    assert campus.visitor.get("/api/lectures", state="in_review") == []
    campus.visitor.get(f"/api/lectures/{lecture}/subtitles/es.vtt", status=404)


def test_answers_have_the_shapes_that_the_description_gives(campus):
    from importlib import import_module

    from pydantic import TypeAdapter

    scene, checked = Scene(campus, is_public=False, is_published=True), 0
    parts = "accounts courses dashboard editing jobs knowledge lectures search sessions tracks"
    shapes = {
        f"{method} {route.path}": route.response_model
        for part in parts.split()
        for route in import_module(f"aulari.server.web.routes.{part}").router.routes
        for method in route.methods
    }
    for name in ROUTES:
        if shapes.get(name) and (answer := scene.ask(scene.people["owner"], name)).is_success:
            TypeAdapter(shapes[name]).validate_json(answer.content)
            checked += 1
    assert checked > 30
