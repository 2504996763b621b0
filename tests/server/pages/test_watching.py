import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.server.campus import sound, vtt
from tests.server.media.clips import clip
from tests.server.pages.windows import PHONE, barriers, fits

SHOWING = "media => [...media.textTracks].filter(t => t.mode == 'showing').map(t => t.language)"


@pytest.fixture
def other_site(tmp_path, windows):
    """Serves `tmp_path` under another host name."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        windows.allowed.append(f"http://localhost:{server.server_port}")
        yield windows.allowed[-1]
        server.shutdown()


def plays(live, course):
    return live.person("administrator", course).get("/api/dashboard")["plays"]


def test_transcript_follows_seeks_and_finds(live, windows):
    course = live.course(is_public=True)
    reviewer = live.person("reviewer", course)
    subtitles = {
        "en": vtt(*(f"Line {n}." for n in range(60))),
        "es": vtt(*(f"Línea <i>{n}</i> &lt;b&gt;." for n in range(60))),
    }
    lecture = reviewer.upload(course, subtitles, sound(180), title="Sound")
    for language in subtitles:
        reviewer.publish(lecture, language)
    page = windows.open(f"/lectures/{lecture}?ui=en", locale="es-ES")
    media, current = page.locator(".media"), page.locator(".cues [aria-current]")
    menu = page.get_by_label("Subtitles", exact=True)
    expect(menu).to_have_value("es")
    expect(page.locator(".cues li")).to_have_count(60)
    assert barriers(page) == []

    media.evaluate("media => media.currentTime = 121")
    expect(current).to_have_text("2:00 Línea 40 <b>.")
    expect(page.locator(".caption")).to_have_text("Línea 40 <b>.")
    expect(current).to_be_in_viewport()
    assert plays(live, course) == []

    page.locator(".cues").evaluate("list => list.scrollTop = 0")
    follow = page.get_by_role("button", name="Follow the recording")
    expect(follow).to_be_visible()
    with page.expect_response("**/plays"):
        media.evaluate("media => (media.playbackRate = 16, media.play())")
    page.wait_for_function("() => document.querySelector('.media').currentTime > 130")
    media.evaluate("media => (media.pause(), media.playbackRate = 1)")
    expect(current).not_to_be_in_viewport()
    follow.click()
    expect(current).to_be_in_viewport()
    assert plays(live, course) == [
        {"language": "en", "plays": 1, "subtitles": {"es": 1}, "other_language_share": 1}
    ]

    page.get_by_label("Find in the transcript").fill("LINEA 5")
    expect(page.get_by_text("11 lines found")).to_be_visible()  # 5, and 50 to 59.
    expect(page.locator("mark").first).to_have_text("Línea 5")
    expect(page.locator(".cues [tabindex='0']")).to_have_count(1)
    for key in "Tab", "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(current).to_contain_text("Línea 51")
    media.evaluate("media => (media.pause(), media.currentTime = 153)")

    page.get_by_role("button", name="Link to this moment").click()
    link = page.get_by_label("Starts at 2:33")
    expect(link).to_have_value(f"{live.url}/lectures/{lecture}?t=153&lang=es")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="English, SRT").click()
    assert "00:00:03,000 --> 00:00:05,800\nLine 1." in download.value.path().read_text("utf-8-sig")
    page.keyboard.press("Escape")

    menu.select_option("off")
    expect(page.locator(".caption")).to_be_empty()
    page.reload()
    page.wait_for_function("() => document.querySelector('.media')?.readyState")
    expect(menu).to_have_value("off")
    assert media.evaluate(SHOWING) == []


def test_reviewer_previews_and_another_site_embeds(live, windows, other_site, tmp_path):
    course = live.course(is_public=True)
    reviewer = live.person("reviewer", course)
    subtitles = {"en": vtt("Hello."), "es": vtt("Hola."), "ca": vtt("Bon dia.")}
    video = clip(tmp_path / "clip").read_bytes()
    lecture = reviewer.upload(course, subtitles, video, title='Say "hello" <now>')
    for language in "en", "es":
        reviewer.publish(lecture, language)

    page = windows.open("about:blank", reviewer, **PHONE)
    about, recording = f"/api/lectures/{lecture}", f"**/api/lectures/{lecture}/media"
    early = reviewer.get(about) | {"is_playable": False}
    page.route(f"**{about}", lambda route: route.fulfill(json=early))
    page.route(recording, lambda route: route.abort())
    page.goto(f"/lectures/{lecture}?lang=ca")
    expect(page.get_by_text("The recording is being prepared")).to_be_visible()
    page.unroute(f"**{about}")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("The recording did not load")).to_be_visible()
    page.unroute(recording)
    page.get_by_role("button", name="Try again").click()
    page.wait_for_function("() => document.querySelector('video').readyState")
    assert page.locator("video").evaluate(SHOWING) == ["ca"]
    expect(page.get_by_text("This is a preview")).to_be_visible()
    expect(page.locator(".cues")).to_contain_text("Bon dia.")
    assert fits(page)

    # As the player's own menu does.
    page.locator("video").evaluate(
        "v => [...v.textTracks].forEach(t => t.mode = t.language == 'es' ? 'showing' : 'disabled')"
    )
    expect(page.get_by_label("Subtitles", exact=True)).to_have_value("es")
    expect(page.get_by_text("This is a preview")).to_be_hidden()
    page.get_by_role("button", name="Embed").click()
    code = page.get_by_label("Code for your page").input_value()
    (tmp_path / "index.html").write_text(code)

    host = windows.open(other_site)
    expect(host.locator("iframe")).to_have_attribute("title", 'Say "hello" <now>')
    frame = host.frame_locator("iframe")
    player = frame.locator("video")
    expect(frame.locator("track")).to_have_count(2)
    assert barriers(host.frames[1]) == []
    assert player.evaluate("v => [v.offsetWidth, v.offsetHeight]") == [640, 360]
    with host.expect_response("**/plays"):
        player.evaluate("v => (v.muted = true, v.playbackRate = 4, v.play())")
    assert plays(live, course)[0]["subtitles"] == {"es": 1}
    link = frame.get_by_role("link", name="Open in Aulari")
    expect(link).to_have_attribute("href", re.compile(rf"^/lectures/{lecture}\?.*lang=es$"))

    live.person("administrator")("PATCH", f"/api/courses/{course}", {"is_public": False})
    host.reload()
    expect(frame.get_by_text("This page is not public")).to_be_visible()
