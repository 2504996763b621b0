"""One person in the editor."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.campus import sound, track, vtt
from tests.server.pages.buttons import answer
from tests.server.pages.editing import Editing, new_lecture, times
from tests.server.pages.windows import barriers, fits

HEARD = [
    ["The", 0.0, 0.2, 0.99],
    ["whether", 0.2, 0.8, 0.2],
    ["is", 0.8, 1.0, 0.95],
    ["fine.", 1.0, 1.4, 0.9],
    ["We", 1.9, 2.1, 0.9],
    ["sale.", 2.1, 2.8, 0.4],
]


def test_a_transcript_is_corrected_cut_and_published_from_the_keyboard(windows, live):
    texts = ["The whether is fine. We sale.", "A boat <b>&</b> a Boat", "in the boathouse"]
    lecture, lecturer, _ = new_lecture(live, {"en": vtt("x", "y", texts[2])})
    lecturer.edit(lecture, "en", 0, text=texts[0], words=HEARD)
    lecturer.edit(lecture, "en", 1, text=texts[1])
    editor = Editing.open(windows, lecturer, lecture)
    page, marks = editor.page, editor.page.locator(".mirror .doubt")

    expect(marks).to_have_text(["whether", "sale"])
    editor.press("Mod+D")
    assert editor.selection() == ["The ", "whether"]
    page.keyboard.type("weather")
    expect(marks).to_have_text(["sale"])
    expect(page.locator(".doubts")).to_have_text("1 doubt")
    expect(page.locator(".caption")).to_have_text("The weather is fine. We sale.")
    editor.expect_status("Saved")
    assert lecturer.texts(lecture, "en")[0] == "The weather is fine. We sale."
    editor.press("Mod+Z")
    assert editor.texts() == texts
    editor.press("Mod+Shift+Z")

    # The cut is where "We" is spoken, and its doubt goes along until it is ticked off.
    editor.put_caret(1, len("The weather is fine."))
    editor.press("Mod+Enter")
    expect(editor.cue(2)).to_be_focused()
    expect(editor.row(2).locator(".doubt")).to_have_text("sale")
    expect(editor.row(2)).to_contain_text("Shorter than 1 s")
    editor.press("Enter")
    expect(marks).to_have_count(0)
    editor.sync()
    assert times(lecturer, lecture)[:2] == [(0, 1.9), (1.9, 2.8)]
    assert lecturer.cues(lecture, "en")[1]["words"] == HEARD[4:]
    editor.press("Mod+G", "Alt+ArrowUp", "Mod+U")
    assert editor.texts() == ["The weather is fine. We sale.", *texts[1:]]

    editor.press("Mod+F")
    page.keyboard.type("boat")
    count = page.locator(".finder .count")
    expect(count).to_have_text("1 of 3")
    page.get_by_label("Whole word").check()
    expect(count).to_have_text("1 of 2")
    page.get_by_label("Replace with").fill("$& ship")
    editor.button("Replace all").click()
    assert editor.texts()[1:] == ["A $& ship <b>&</b> a $& ship", texts[2]]
    assert barriers(page) == []
    editor.press("Escape", "Mod+Z")
    assert editor.texts()[1:] == texts[1:]

    editor.append(3, " by the lake where we keep the oars")
    expect(editor.row(3)).to_contain_text("Line of 51, over 42")
    editor.press("Mod+B")
    assert editor.texts()[2] == "in the boathouse by the lake\nwhere we keep the oars"
    editor.press("Mod+Shift+Enter")
    page.keyboard.type("Bye.")
    editor.cue(2).focus()
    editor.press("Mod+Shift+X")
    editor.button("Mark as reviewed").click()
    editor.button("Publish").click()
    expect(page.locator(".bar .badge")).to_have_text("Published")
    published = lecturer.get(f"/api/lectures/{lecture}/subtitles/en.vtt")
    assert "Bye." in published and "Boat" not in published

    editor.button("History").click()
    editor.dialog.get_by_role("button", name="Imported").click()
    expect(editor.dialog).to_contain_text("4 cues differ")
    assert barriers(page) == []
    editor.button("Restore this version").click()
    expect(editor.cue(1)).to_have_value("x")
    expect(editor.dialog).to_be_hidden()
    editor.press("Mod+Z")
    editor.sync()
    assert lecturer.texts(lecture, "en")[::2] == ["The weather is fine. We sale.", "Bye."]
    editor.button("Unpublish").click()
    answer(page, "Unpublish")
    expect(editor.button("Unpublish")).to_have_count(0)
    assert not lecturer.get(track(lecture, "en"))["is_published"]


def test_cues_are_retimed_by_keys_by_typing_and_on_the_waveform(windows, live):
    lecture, lecturer, _ = new_lecture(live, {"en": vtt("One", "Two", "Three")})
    lecturer.wait_for_jobs(lecture)
    editor = Editing.open(windows, lecturer, lecture)
    page = editor.page
    expect(page.locator(".stage-notice")).to_have_text("Sound only")

    page.get_by_label("End of cue 1").fill("0:02,25")
    editor.press("Enter", "ArrowDown")
    page.get_by_label("Start of cue 1").fill("9")
    editor.press("Enter")
    expect(page.get_by_label("Start of cue 1")).to_have_value("0:00.00")

    # A second is 70 pixels wide. The second cue's end stops at the third's start.
    box = page.locator("canvas").bounding_box()
    left, y = box["x"], box["y"] + 60
    page.mouse.move(left + 5.8 * 70 - 2, y)
    page.mouse.down()
    page.mouse.move(left + 8 * 70, y, steps=2)
    page.mouse.up()
    page.mouse.click(left + 3.5 * 70, y)
    editor.press("Mod+I", "ArrowDown", "Alt+Shift+ArrowDown", "Mod+Shift+F")
    page.get_by_label("Seconds", exact=True).fill("1.5")
    editor.press("Enter")
    editor.sync()
    assert times(lecturer, lecture) == [(0, 2.15), (3.5, 6), (7.6, 10.4)]

    page.get_by_label("Speed").select_option("2")
    editor.cue(1).focus()
    editor.press("Mod+E")
    page.wait_for_function("() => document.querySelector('video').played.length")
    page.wait_for_function("() => document.querySelector('video').paused")
    assert page.locator("video").evaluate("v => v.currentTime") == pytest.approx(2.15, abs=0.01)
    expect(page.locator(".caption")).to_have_text("One")

    editor.press("F1")
    expect(editor.dialog).to_contain_text("Split at the caret")
    assert barriers(page) == []


def test_a_long_lecture_has_few_rows_and_keeps_its_place(windows, live):
    texts = [f"Cue number {n}" for n in range(1, 3001)]
    lecture, lecturer, assistant = new_lecture(live, {"en": vtt(*texts)}, media=sound(2))
    editor = Editing(windows.open(f"/lectures/{lecture}/edit/en?t={3 * 1999}", lecturer))
    page = editor.page
    expect(editor.cue(2000)).to_be_in_viewport()
    expect(editor.row(2000)).to_have_attribute("aria-posinset", "2000")
    expect(editor.row(2000)).to_have_attribute("aria-setsize", "3000")
    assert len(editor.texts()) < 40

    # Changes above it and inside it move neither the row nor the caret.
    editor.put_caret(2000, len("Cue num"))
    top = editor.cue(2000).bounding_box()["y"]
    cues = assistant.cues(lecture, "en")
    changes = [{"deleted": True}, {"text": "a\nb\nc\nd"}, {"text": "The Cue number 2000"}]
    changed = zip([cues[5], cues[1998], cues[1999]], changes, strict=True)
    assistant.save(lecture, "en", *({"id": c["id"], "base": 1} | new for c, new in changed))
    editor.sync()
    expect(editor.cue(1999)).to_be_focused()
    assert editor.selection() == ["The Cue num", ""]
    assert editor.cue(1999).bounding_box()["y"] == top

    page.locator(".scroller").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(editor.cue(2999)).to_have_value("Cue number 3000")
    expect(editor.cue(1999)).to_be_focused()

    page.set_viewport_size({"width": 375, "height": 700})
    assert fits(page)
    editor.button("Download the draft").click()
    link = editor.dialog.get_by_role("link", name="SubRip")
    expect(link).to_have_attribute("href", re.compile(r"/en\.srt\?draft=true"))
