from functools import partial

import pytest

from aulari.server.site import Setup, open_site
from tests.server.campus import InProcess, sound, track, vtt


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """It takes uploads of up to a megabyte."""
    campus = InProcess(open_site(tmp_path_factory.mktemp("data")), Setup(), max_upload=10**6)
    campus.owner, campus.first = campus.person("administrator"), campus.course()
    return campus


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site", "origin": "http://testserver"}, 403),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://testserver:81"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": "http://["}, 403),
        ({"sec-fetch-site": "same-origin", "origin": "https://public.example"}, 200),
        ({"origin": "http://testserver"}, 200),
    ],
)
def test_only_the_servers_own_pages_may_change_anything(small, headers, status):
    small.owner("PATCH", f"/api/courses/{small.first}", {"norm": "bbc"}, status, headers=headers)


def test_another_site_may_call_libretranslates_routes_with_a_key_but_not_the_session(small):
    other, text = {"origin": "https://elsewhere.example"}, {"q": "This is a text in English."}
    small.owner("POST", "/detect", text, 403, headers=other)
    answer = small.visitor.request(
        "POST", "/detect", other, json=text | {"api_key": small.key(small.owner)}
    )
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, "*")
    assert (
        "access-control-allow-origin"
        not in small.owner.request("GET", "/api/session", other).headers
    )


def test_only_the_embedded_player_may_be_framed(small):
    def policy(path):
        return small.visitor.request("GET", path).headers["content-security-policy"]

    assert policy("/embed/1").endswith("frame-ancestors *")
    for path in "/", "/lectures/1", "/api/session", "/static/app.js", "/absent":
        assert policy(path).startswith("default-src 'self';")
        assert policy(path).endswith("frame-ancestors 'none'")


@pytest.mark.parametrize(("who", "limit"), [("owner", 16), ("visitor", 1)])
def test_a_large_request_is_refused_with_or_without_its_length(small, who, limit):
    send = partial(
        getattr(small, who), "POST", "/api/session", headers={"content-type": "application/json"}
    )
    body = bytes(limit * 10**6)
    assert (
        send(status=413, content=body + b" ")["error"]
        == f"The request is over {limit} MB, the limit."
    )
    send(status=413, content=iter([body, b" "]))
    send(status=400, content=body)


def test_a_large_upload_is_refused_and_leaves_nothing(small):
    small.owner.upload(small.first, media=sound(70), status=413)
    start = b'--x\r\nContent-Disposition: form-data; name="media"; filename="a.wav"\r\n\r\n'
    form = {
        "content": iter([start, sound(70)]),
        "headers": {"content-type": "multipart/form-data; boundary=x"},
    }
    small.owner("POST", f"/api/courses/{small.first}/lectures", status=413, **form)
    assert not list(small.site.folder.incoming.iterdir())


def test_an_upload_that_is_cut_short_is_not_taken_for_whole(small):
    part = '--x\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    body = (
        part.format("media", "a.wav").encode()
        + sound()
        + b"\r\n"
        + part.format("slides", "a.txt").encode()
        + b"Sli"
    )
    form = {"content": body, "headers": {"content-type": "multipart/form-data; boundary=x"}}
    assert (
        "cut short"
        in small.owner("POST", f"/api/courses/{small.first}/lectures", status=400, **form)["error"]
    )


def test_a_playlist_opens_no_other_file(small, tmp_path):
    (tmp_path / "private.wav").write_bytes(sound())
    for text in (
        "ffconcat version 1.0\nfile {}\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:12\n#EXTINF:12,\n{}\n#EXT-X-ENDLIST\n",
    ):
        playlist = text.format(tmp_path / "private.wav").encode()
        error = small.owner.upload(small.first, media=playlist, name="talk.mp4", status=400)[
            "error"
        ]
        assert "talk.mp4" in error and str(small.site.folder.root) not in error


@pytest.mark.parametrize(
    "name", ["../../../out.wav", "..", "C:\\a\\b.wav", "é" * 300 + ".wav", "a\u202e%0d.wav"]
)
def test_a_files_name_is_only_a_title(small, name):
    before = set(small.site.folder.root.parent.rglob("*"))
    lecture = small.owner.upload(small.first, name=name)
    new = [
        path for path in set(small.site.folder.root.parent.rglob("*")) - before if path.is_file()
    ]
    assert [path.name for path in new] == ["original"]
    assert "/" not in small.owner.get(f"/api/lectures/{lecture}")["title"]


def test_a_title_stays_text_in_a_header(small):
    lecture = small.owner.upload(small.first, {"en": vtt("Hello.")}, title='Año "1"\r\nX: y/z')
    answer = small.owner.request("GET", f"/api/lectures/{lecture}/subtitles/en.srt?draft=true")
    assert (
        answer.headers["content-disposition"]
        == "attachment; filename*=UTF-8''A%C3%B1o%20_1_%20X_%20y_z.en.srt"
    )


@pytest.mark.parametrize(
    "body",
    [
        b'{"changes": [{"id": "a", "start": NaN, "end": 1, "text": "x"}]}',
        b'{"changes": [{"id": "a", "start": 2, "end": 1, "text": "x"}]}',
        b'{"changes": [{"id": "a", "text": "x"}]}',
        b'{"since": 99999999999999999999}',
        b'{"chnges": []}',
        b'{"\\ud800": 1}',
        b"[" * 100_000,
        b"\xff\xfe",
    ],
    ids=lambda body: body[:50],
)
def test_a_malformed_save_gets_a_message(small, body):
    lecture = small.owner.upload(small.first, {"en": vtt("Hello.")})
    json = {"content-type": "application/json"}
    assert small.owner("PATCH", track(lecture, "en"), status=400, content=body, headers=json)[
        "error"
    ]
    assert small.owner.texts(lecture, "en") == ["Hello."]


def test_no_request_picks_a_language_that_the_server_lacks(small):
    lecture = small.owner.upload(small.first, {"en": vtt("Hello.")})
    assert (
        small.owner("POST", f"/api/lectures/{lecture}/tracks", {"language": "de"}, 400)["code"]
        == "language"
    )
    assert small.owner.upload(small.first, targets="es,de", status=400)["code"] == "language"
    small.owner("PATCH", f"/api/courses/{small.first}", {"norm": "/etc/norm.toml"}, 400)
