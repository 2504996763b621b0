"""A new server, from its first link to a learner's search: through the pages, with real models."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.server.campus import PASSWORD, Live
from tests.server.pages.buttons import button
from tests.server.pages.editing import Editing
from tests.server.pages.filming import film
from tests.server.pages.windows import PHONE, Windows, barriers, fits

MODELS_MS = 180_000
SHOWN = """video => [...video.textTracks].filter(track => track.mode == "showing")
    .flatMap(track => [...track.activeCues].map(cue => cue.text)).join()"""


def test_a_lecture_goes_from_upload_through_both_reviews_to_a_search(
    browser, model, whisper, tmp_path
):
    video = film(tmp_path / "Moon.mkv", lambda at: np.full((90, 160, 3), 9 * at, np.uint8), 15)
    slides = tmp_path / "Moon.md"
    slides.write_text("# The phases of the Moon\n\nIt reflects the light of the Sun.\n")
    with (
        Live(tmp_path, "-m", model, "--asr", whisper, "--threads", 1) as live,
        Windows(browser, live.url) as windows,
    ):
        page = windows.open(live.setup_link())
        set_up(page)
        upload(page, video, slides)

        page.get_by_role("link", name="Review: English").click()
        transcript = review(page, "bright", "large")
        translation = page.get_by_role("region", name="Español")
        expect(translation).to_be_visible()
        expect(translation).not_to_contain_text("being translated", timeout=MODELS_MS)
        translation.get_by_role("link", name="Review: Español").click()
        # The recording does not say "large", so only the correction can have brought "grande".
        translated = review(page, "grande", "grandísima")

        page.get_by_role("link", name="Astronomy").click()
        expect(page.locator(".lecture-row")).to_contain_text("Español · Published")
        assert barriers(page) == []
        page.get_by_role("link", name="Settings").click()
        visitor = windows.open("/", **PHONE)
        expect(visitor.get_by_text("Nothing is public here yet")).to_be_visible()
        page.get_by_label("Public course").check()
        button(page, "Save").click()
        expect(page.locator(".toast").last).to_contain_text("saved")
        visitor.reload()
        search_and_watch(visitor, "grandisima", "grandísima")

        # Each review changed one word.
        page.get_by_role("link", name="Dashboard").click()
        quality = page.get_by_role("group", name="Quality and review time")
        expect(quality).to_contain_text(f"WER {1 / len(transcript.split()):.1%}")
        expect(quality).to_contain_text(f"TER {1 / len(translated.split()):.1%}")


def set_up(page):
    expect(page).to_have_url("/setup")  # Without its token.
    page.get_by_label("Name").fill("administrator")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Repeat the password").fill(PASSWORD)
    assert barriers(page) == []
    button(page, "Create the administrator").click()
    button(page, "Add a course").click()
    page.get_by_label("Title").fill("Astronomy")
    page.keyboard.press("Enter")


def upload(page, *files):
    page.get_by_role("link", name="Upload a lecture").click()
    page.locator("input[multiple]").set_input_files(files)
    expect(page.locator(".uploads")).to_contain_text("Slides")
    page.get_by_label("Spoken language").select_option("en")
    page.get_by_role("checkbox", name="Español").check()
    button(page, "Upload").click()
    jobs = page.get_by_role("list", name="Jobs")
    expect(jobs.locator(".badge")).to_have_text(["Done"] * 3, timeout=MODELS_MS)
    expect(jobs.locator(".notice")).to_have_count(0)  # As that the slides were not used.


def review(page, wrong, right):
    """Corrects one word and publishes. Returns the text, once the lecture's jobs have ended."""
    editor = Editing(page)
    [(number, text)] = [one for one in enumerate(editor.texts(), 1) if wrong in one[1]]
    editor.cue(number).fill(text.replace(wrong, right))
    editor.sync()
    assert barriers(page) == []
    text = " ".join(editor.texts())
    editor.button("Mark as reviewed").click()
    editor.button("Publish").click()
    expect(page.get_by_role("link", name="View as a learner")).to_be_visible()
    page.get_by_role("link", name="Back to the lecture").click()
    jobs = page.get_by_role("list", name="Jobs")
    expect(jobs).to_contain_text("Measure the error")
    expect(jobs.locator(".badge:not(.done)")).to_have_count(0, timeout=MODELS_MS)
    return text


def search_and_watch(page, typed, word):
    page.get_by_role("searchbox").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(word)
    page.get_by_role("link", name=word).click()
    expect(page).to_have_url(re.compile(r"\?t=[\d.]+&lang=es$"))
    video = page.locator("video")
    page.wait_for_function("() => document.querySelector('video')?.played.length")
    video.evaluate("video => video.pause()")
    assert video.evaluate("video => video.videoWidth") == 160
    assert 5 < video.evaluate("video => video.played.start(0)") < 11  # The third sentence.
    expect(page.locator(".cues [aria-current]")).to_contain_text(word)
    assert word in video.evaluate(SHOWN)
    assert fits(page)
    assert barriers(page) == []
