"""The editor beside other people, the machine, and a bad connection."""

import re

from playwright.sync_api import expect

from aulari.server.web.calls import COOKIE
from tests.server.campus import track, vtt
from tests.server.pages.editing import Editing, new_lecture, times
from tests.server.pages.windows import barriers

TRACKS = re.compile("/tracks/")


def test_two_reviewers_never_overwrite_each_other_unasked(windows, live):
    lecture, lecturer, assistant = new_lecture(live, {"en": vtt("One", "Two halves", "Three")})
    editor = Editing.open(windows, lecturer, lecture)
    page = editor.page

    page.context.set_offline(True)
    editor.append(1, " mine")
    editor.put_caret(2, 3)
    editor.press("Mod+Enter")
    editor.append(4, " free")
    editor.press("Mod+S")
    editor.expect_status("Offline · 4 unsaved changes")
    assistant.edit(lecture, "en", 0, text="One theirs")
    assistant.edit(lecture, "en", 1, text="Two whole")
    assistant.save(lecture, "en", sitting={"id": "a", "seconds": 1})
    page.context.set_offline(False)

    # The third cue is saved, but no half of the split.
    editor.expect_status("Conflict · 3 unsaved changes")
    assert lecturer.texts(lecture, "en") == ["One theirs", "Two whole", "Three free"]
    expect(page.locator(".others")).to_have_text(f"Also here: {assistant.name}")
    editor.button("Mark as reviewed").click()
    expect(page.locator(".toast.failed")).to_be_visible()
    editor.button("Compare and choose").click()
    expect(editor.dialog.locator("td .text")).to_have_text(["One theirs", "One mine"])
    assert barriers(page) == []
    editor.button("Keep mine").click()
    expect(editor.dialog.locator("td .text")).to_have_text(["Two whole", "Two", "halves"])
    editor.button("Take theirs").click()
    expect(editor.dialog).to_be_hidden()
    editor.sync()
    assert lecturer.texts(lecture, "en") == ["One mine", "Two whole", "Three free"]

    assistant.edit(lecture, "en", 2, text="Three again")
    expect(editor.cue(3)).to_have_value("Three again")
    editor.press("Mod+Z", "Mod+Z", "Mod+Z")
    assert editor.texts() == ["One", "Two whole", "Three again"]


def test_edits_outlive_a_lost_answer_a_closed_page_and_a_session(windows, live):
    lecture, lecturer, assistant = new_lecture(live, {"en": vtt("One", "Two", "Three")})
    editor = Editing.open(windows, lecturer, lecture)
    page, context, sent = editor.page, editor.page.context, []

    def lose_the_first_answer(route):
        if route.request.method == "PATCH":
            sent.append(route.request.post_data)
            if len(sent) == 1:
                route.fetch()
                return route.abort()
        return route.continue_()

    page.route(TRACKS, lose_the_first_answer)
    editor.append(1, " a")
    editor.press("Mod+S")
    editor.expect_status("Offline · 1 unsaved change")
    editor.append(1, " b")
    editor.press("Mod+S")
    editor.expect_status("Saved")
    assert sent[0] == sent[1]
    assert lecturer.texts(lecture, "en")[0] == "One a b"
    assert lecturer.get(track(lecture, "en"))["review_seconds"] > 0
    page.unroute(TRACKS)

    context.clear_cookies()
    editor.append(2, " c")
    editor.append(3, " d")
    editor.sync("Signed out · 2 unsaved changes")
    page.route(TRACKS, lambda route: route.abort())
    assistant.edit(lecture, "en", 2, text="Three theirs")

    # A second tab leaves the first one's edits alone for as long as that is open.
    context.add_cookies([{"name": COOKIE, "value": lecturer.session, "url": live.url}])
    tab = context.new_page()
    tab.goto(page.url)
    second = Editing(tab)
    assert second.texts() == ["One a b", "Two", "Three theirs"]
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    with page.expect_event("close"):
        warning.value.accept()
    tab.reload()
    second.expect_status("Conflict · 1 unsaved change")
    assert second.texts() == ["One a b", "Two c", "Three d"]
    assert lecturer.texts(lecture, "en") == ["One a b", "Two c", "Three theirs"]

    second.button("Compare and choose").click()
    second.button("Keep mine").click()
    with tab.expect_response(lambda response: response.request.method == "PATCH"):
        tab.get_by_role("link", name="Back to the lecture").click()
    assert lecturer.texts(lecture, "en")[2] == "Three d"
    tab.wait_for_function("() => !Object.keys(localStorage).join().includes('unsaved')")


def test_a_translation_follows_its_transcript_and_keeps_what_a_person_wrote(windows, live):
    source = vtt("The house is big.", "The dog is small.", "The book is red.")
    lecture, lecturer, assistant = new_lecture(live, {"en": source}, targets="es")
    lecturer.wait_for_jobs(lecture)
    lecturer.edit(lecture, "es", 0, text="La casa es enorme.")
    editor = Editing.open(windows, lecturer, lecture, "es")
    page, before = editor.page, times(lecturer, lecture, "es")
    expect(editor.row(2).locator(".source")).to_have_text("The dog is small.")

    page.context.set_offline(True)
    editor.cue(2).fill("El perrito.")
    texts = ["The house is small.", "The dog is big.", "The book is small."]
    cues = zip(assistant.cues(lecture, "en"), texts, strict=True)
    assistant.save(lecture, "en", *({"id": c["id"], "base": 1, "text": text} for c, text in cues))
    assistant.wait_for_jobs(lecture)
    assert [cue["flag"] for cue in lecturer.cues(lecture, "es")][1:] == ["retranslated"] * 2
    page.context.set_offline(False)

    editor.expect_status("Saved")
    expect(editor.cue(2)).to_be_focused()
    assert lecturer.texts(lecture, "es")[:2] == ["La casa es enorme.", "El perrito."]
    assert times(lecturer, lecture, "es") == before
    expect(page.locator(".cue .source")).to_have_text(texts)
    expect(editor.row(3)).to_contain_text("Translated again")
    expect(editor.row(1)).to_contain_text("The transcript has changed")
    assert barriers(page) == []

    suggestion = lecturer.cues(lecture, "es")[0]["suggestion"]
    editor.press("Mod+Shift+D", "Alt+Enter", "Mod+D", "Enter")
    editor.sync()
    assert lecturer.texts(lecture, "es")[0] == " ".join(suggestion.split())
    assert not any("flag" in cue for cue in lecturer.cues(lecture, "es"))
