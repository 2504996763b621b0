from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.error import HTTPError

import pytest
from libretranslatepy import LibreTranslateAPI
from limits import parse

from aulari.runtime.errors import InputError
from aulari.server.live import translating
from aulari.server.live.batching import Batcher
from aulari.server.site import Setup
from aulari.server.web.rates import Rate
from aulari.server.web.routes import libretranslate
from aulari.translate import Models, Translator
from tests.server.campus import until
from tests.server.live.listening import listening

MOON, SUN = "The Moon is very bright.", "The light comes from the Sun."
SPANISH = "La Luna es muy brillante, pero no produce su propia luz."
SECRET = "Esto lo dice una clase sin publicar."


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    setup = Setup((str(model),), None, ("en", "es", "eu"))
    with listening(tmp_path_factory.mktemp("data"), setup) as server:
        yield server


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    def public(self, source, target):
        raise InputError("Nothing is in /srv/cache.")

    monkeypatch.setattr(Models, "public", public)


@pytest.fixture
def account(server):
    return server.person()


def client(server, person, course=None):
    return LibreTranslateAPI(server.url, server.key(person, course))


def ask(person, q, status=None, path="/translate", **more):
    return person("POST", path, {"q": q, "source": "en", "target": "es", **more}, status)


def test_the_real_client_translates_and_detects_until_its_key_is_revoked(server, account, trained):
    real = client(server, account)
    assert real.translate(MOON, "en", "es") == trained.translate(MOON) != MOON
    assert real.translate(MOON, "auto", "es") == trained.translate(MOON)
    assert real.translate(SPANISH, "auto", "es") == real.translate(SPANISH, "es", "es") == SPANISH
    [detected] = real.detect(SPANISH)
    assert detected["language"] == "es"
    assert 1 < detected["confidence"] <= 100

    account.request("DELETE", f"/api/keys/{account.get('/api/keys')[0]['id']}")
    for refused in real, LibreTranslateAPI(server.url):
        with pytest.raises(HTTPError, match="403") as error:
            refused.translate(MOON, "en", "es")
        error.value.close()
    for path in "/detect", "/suggest":
        assert list(ask(server.visitor, MOON, 403, path, s=SECRET)) == ["error"]


def test_a_list_gets_lists_with_alternatives_and_the_language(account, trained):
    best = [[one.text for one in found] for found in trained.nbest([MOON, SUN, ""], 3)]
    answer = ask(account, [MOON, SUN, ""], source="auto", alternatives=2)
    assert answer["translatedText"] == [found[0] for found in best]
    assert answer["alternatives"] == [found[1:] for found in best]
    assert [one["language"] for one in answer["detectedLanguage"]] == ["en"] * 3
    assert ask(account, MOON, alternatives=2)["alternatives"] == best[0][1:] != []
    assert ask(account, []) == {"translatedText": []}


def test_a_word_too_short_to_tell_is_not_taken_for_the_target_language(account):
    assert ask(account, "Hello", source="auto")["detectedLanguage"]["language"] == "en"


def test_a_multipart_form_with_a_bearer_key_is_read(server, account, trained):
    fields = {"q": MOON, "source": "EN-gb", "target": "es", "api_key": "", "alternatives": ""}
    answer = server.visitor(
        "POST",
        "/translate",
        files={name: (None, value) for name, value in fields.items()},
        headers={"authorization": f"Bearer {server.key(account)}"},
    )
    assert answer == {"translatedText": trained.translate(MOON)}


def test_a_long_text_comes_out_as_if_it_were_translated_whole(account, trained):
    long = f" {MOON} {SUN}\r\n\n\t<i>{MOON} {SUN}</i>\n{SUN} {MOON}\n" * 8
    assert ask(account, long)["translatedText"] == trained.translate(long)


def test_html_keeps_its_scripts_code_and_attributes(account, trained):
    page = '<p class="the light">{}</p><script>say("the Moon")</script><pre>the Sun</pre>'
    answer = ask(account, [page.format(MOON), page.format(SUN)], format="html", source="auto")
    assert answer["translatedText"] == list(map(page.format, trained.translate([MOON, SUN])))


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"q": None}, "q"),
        ({"q": [MOON, 3]}, "q"),
        ({"q": ["a" * 25_001] * 2}, "50,000 characters"),
        ({"q": [""] * 1001}, "1,000 texts"),
        ({"alternatives": 11}, "alternatives"),
        ({"format": "pdf"}, "format"),
        ({"target": "fr"}, "does not translate fr"),
        ({"source": "../model"}, "not a language code"),
        ({"source": "auto", "q": "Der Mond ist sehr hell, aber er leuchtet nicht selbst."}, " de."),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(account, fields, named):
    assert named in ask(account, status=400, **{"q": MOON} | fields)["error"]


@pytest.mark.parametrize("body", [b"[]", b"{", rb'{"q": "\ud800"}', b"\xff"])
def test_a_body_that_is_no_json_object_is_refused(account, body):
    headers = {"content-type": "application/json"}
    assert (
        "JSON" in account("POST", "/translate", None, 400, content=body, headers=headers)["error"]
    )


def test_each_account_has_its_own_rate(server, account, monkeypatch):
    monkeypatch.setattr(libretranslate, "REQUESTS", Rate("requests", parse("1 per hour")))
    ask(account, MOON)
    assert "Too many" in ask(account, MOON, 429)["error"]
    ask(server.person(), MOON)


def test_an_approved_suggestion_reaches_only_the_reviewers_of_its_course(server, trained):
    course, other = server.course(), server.course()
    reviewer, viewer = server.person("reviewer", course), server.person("viewer", course)
    outsider, admin = server.person("reviewer", other), server.person("administrator")
    plain, bound = trained.translate(MOON), client(server, reviewer, course)

    ask(outsider, MOON, 404, "/suggest", s=SECRET, course=course)
    key = server.key(viewer, course)
    assert ask(server.visitor, MOON, path="/suggest", s=SECRET, api_key=key) == {"success": True}
    assert bound.translate(MOON, "en", "es") == plain
    [waiting] = reviewer.get("/api/corrections")
    reviewer("PATCH", f"/api/corrections/{waiting['id']}", {"status": "learnt"})

    assert bound.translate(MOON, "en", "es") == SECRET
    page = ask(reviewer, f"<p>{MOON}</p>", course=course, format="html")
    assert page["translatedText"] == f"<p>{SECRET}</p>"
    for person, own in (reviewer, None), (viewer, course), (outsider, other), (admin, other):
        assert client(server, person, own).translate(MOON, "en", "es") == plain
    ask(viewer, MOON, 403, course=course)
    ask(outsider, MOON, 404, course=course)
    ask(server.visitor, MOON, 403, course=course, api_key=server.key(admin, other))

    reviewer("PATCH", f"/api/corrections/{waiting['id']}", {"status": "rejected"})
    assert bound.translate(MOON, "en", "es") == plain


def test_a_course_s_glossary_is_kept_to(server):
    course = server.course()
    reviewer = server.person("reviewer", course)
    glossary = {"file": ("terms.csv", b"en,es\nMoon,Selene\n")}
    reviewer("POST", f"/api/courses/{course}/glossary", files=glossary)
    assert "Selene" in ask(reviewer, MOON, course=course)["translatedText"]
    assert "Selene" not in ask(reviewer, MOON)["translatedText"]


def test_requests_that_wait_go_to_the_model_together(server, account, trained, monkeypatch):
    texts = [f"The Moon has {number} phases." for number in range(9)]
    expected, real = trained.translate(texts), client(server, account)
    calls, submitted, may_go = [], [], Event()
    translate, submit = Translator.translate, Batcher.submit

    def held(self, batch):
        calls.append(len(batch))
        assert may_go.wait(60)
        return translate(self, batch)

    def counted(self, *request):
        submitted.append(answer := submit(self, *request))
        return answer

    monkeypatch.setattr(Translator, "translate", held)
    monkeypatch.setattr(Batcher, "submit", counted)
    with ThreadPoolExecutor(len(texts)) as pool:
        answers = [pool.submit(real.translate, texts[0], "en", "es")]
        until(lambda: calls)
        answers += [pool.submit(real.translate, text, "en", "es") for text in texts[1:]]
        until(lambda: len(submitted) == len(texts))
        assert account.get("/api/keys")  # Pages are served meanwhile.
        may_go.set()
        assert [answer.result() for answer in answers] == expected
    assert calls == [1, 8]


def test_a_failing_download_blocks_no_other_pair_and_is_not_tried_at_once_again(
    server, account, monkeypatch
):
    tries, may_fail = [], Event()

    def public(self, source, target):
        tries.append((source, target))
        assert may_fail.wait(60)
        raise InputError("Nothing is in /srv/cache.")

    def targets():
        return {one["name"]: one["targets"] for one in LibreTranslateAPI(server.url).languages()}

    monkeypatch.setattr(Models, "public", public)
    assert targets() == {
        "English": ["en", "es", "eu"],
        "Spanish": ["es", "eu"],
        "Basque": ["en", "es", "eu"],
    }
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(ask, account, MOON, 400, target="eu")
        until(lambda: tries)
        assert ask(account, MOON)["translatedText"] != MOON
        may_fail.set()
    for answer in first.result(), ask(account, MOON, 400, target="eu", format="html"):
        assert "no model from en to eu" in answer["error"]
        assert "/srv" not in answer["error"]
    assert tries == [("en", "eu")]
    assert targets()["English"] == ["en", "es"]

    monkeypatch.setattr(translating, "SECONDS_BEFORE_A_NEW_TRY", 0)
    for _ in range(2):
        ask(account, SPANISH, 400, source="es", target="eu")
    assert tries[1:] == [("es", "eu")] * 2


def test_a_server_with_keys_warms_its_model_as_it_starts(server, account, monkeypatch):
    calls = []
    monkeypatch.setattr(Translator, "translate", lambda self, texts: calls.append(self) or texts)
    server.key(account)
    with listening(server.site.folder.root, server.service.setup):
        assert until(lambda: calls)[0].target == "es"


def test_both_apis_are_described(server):
    paths = server.visitor.get("/openapi.json")["paths"]

    def fields(path, kind):
        return paths[path]["post"]["requestBody"]["content"][kind]["schema"]

    assert fields("/translate", "application/json")["required"] == ["q", "source", "target"]
    assert fields("/suggest", "multipart/form-data")["required"] == ["q", "s", "source", "target"]
    transcribing = fields("/v1/audio/transcriptions", "multipart/form-data")["properties"]
    assert {"file", "model", "prompt", "timestamp_granularities[]"} < set(transcribing)
