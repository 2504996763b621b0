"""An open editor, as its tests use it."""

import re

from playwright.sync_api import expect

from tests.server.pages.buttons import button


class Editing:
    def __init__(self, page):
        self.page = page
        self.status = page.locator(".editor .saving")
        self.dialog = page.get_by_role("dialog")
        expect(page.locator(".cue textarea:focus")).to_be_visible()

    @classmethod
    def open(cls, windows, person, lecture, language="en", **options):
        return cls(windows.open(f"/lectures/{lecture}/edit/{language}", person, **options))

    def cue(self, number):
        return self.page.get_by_role("textbox", name=f"Cue {number}", exact=True)

    def row(self, number):
        return self.page.get_by_role("listitem").filter(has=self.cue(number))

    def button(self, name):
        return button(self.page, name)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key.replace("Mod", "ControlOrMeta"))

    def put_caret(self, number, at):
        self.cue(number).focus()
        self.cue(number).evaluate("(field, at) => field.setSelectionRange(at, at)", at)

    def append(self, number, text):
        self.put_caret(number, 9999)
        self.page.keyboard.insert_text(text)

    def selection(self):
        return self.page.evaluate(
            "({ value, selectionStart, selectionEnd } = document.activeElement,"
            " [value.slice(0, selectionStart), value.slice(selectionStart, selectionEnd)])"
        )

    def texts(self):
        return self.page.locator(".cue textarea").evaluate_all("all => all.map(one => one.value)")

    def expect_status(self, text):
        expect(self.status).to_have_text(re.compile(f"^{text}$"))

    def sync(self, status="Saved"):
        """Saves and fetches now, and not at the next poll."""
        with self.page.expect_response(re.compile("/tracks/")):
            self.press("Mod+S")
        self.expect_status(status)


def new_lecture(live, subtitles, **fields):
    """Returns it with two reviewers of its course."""
    course = live.course()
    lecturer, assistant = live.person("reviewer", course), live.person("reviewer", course)
    fields = {"state": "in_review", "targets": ""} | fields
    return lecturer.upload(course, subtitles, **fields), lecturer, assistant


def times(person, lecture, language="en"):
    return [(cue["start"], cue["end"]) for cue in person.cues(lecture, language)]
