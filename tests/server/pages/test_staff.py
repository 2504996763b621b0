"""The pages on which the staff upload, publish and look after a course."""

import re

from playwright.sync_api import expect
from sqlalchemy import update

from aulari.lecture import recordings
from aulari.server.intake import SLIDE_FORMATS
from aulari.server.records import corrections
from aulari.server.storage import tables
from aulari.subtitles import READABLE
from tests.server.campus import sound, vtt
from tests.server.pages.buttons import answer, button
from tests.server.pages.windows import barriers

ENGLISH = vtt("The cell divides.", "The nucleus holds the genes.")
SPANISH = vtt("La célula se divide.", "El núcleo contiene los genes.")
UPLOADS = "**/api/courses/*/lectures"

PAIR = """async (paths) => {
    const { paired } = await import("/static/staff/pairing.js");
    const { lectures, leftOut } = paired(paths.map((path) => ({ path })));
    const parts = ({ media, slides, subtitles }) =>
        [media.path, [slides?.path ?? null, ...subtitles.map((one) => [one.language, one.path])]];
    return [Object.fromEntries(lectures.map(parts)), leftOut.map((one) => one.path)];
}"""


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def check_pairing(page):
    names = "A/t.mp4 A/T.PDF A/t.pptx A/t.en.srt A/t.en.vtt A/t.spa.srt A/t.Basque.ass B/t.ca.vtt"
    names += " u.en.mp3 u.en.vtt u.en.es_MX.srt notes.pdf"
    assert page.evaluate(PAIR, names.split()) == [
        {
            "A/t.mp4": [
                "A/T.PDF",
                ["en", "A/t.en.vtt"],
                ["es", "A/t.spa.srt"],
                ["eu", "A/t.Basque.ass"],
            ],
            "u.en.mp3": [None, [None, "u.en.vtt"], ["es", "u.en.es_MX.srt"]],
        },
        ["A/t.pptx", "A/t.en.srt", "B/t.ca.vtt", "notes.pdf"],
    ]
    assert page.evaluate(PAIR, ["t.mp4", "deck.pptx", "x.es.srt", "info.json"]) == [
        {"t.mp4": ["deck.pptx", ["es", "x.es.srt"]]},
        ["info.json"],
    ]
    kinds = page.evaluate("async () => ({ ...await import('/static/staff/pairing.js') })")
    assert {f".{kind}" for kind in kinds["RECORDINGS"]} == recordings._RECORDINGS
    assert tuple(f".{kind}" for kind in kinds["SLIDES"]) == SLIDE_FORMATS
    assert tuple(kinds["SUBTITLES"]) == READABLE


def test_a_folder_is_paired_by_name_and_uploaded_with_cancel_and_retry(windows, live, tmp_path):
    course = live.course(languages=["en", "es"])
    reviewer = live.person("reviewer", course)
    known = sound(1)
    twin = reviewer.upload(course, {"en": ENGLISH}, known, targets="")
    files = {"a.wav": sound(7), "a.en.vtt": ENGLISH, "A.es.vtt": SPANISH, "b.wav": known}
    for name, data in (
        files | {"c.wav": b"no sound", "notes.odt": b"", ".hidden.wav": b""}
    ).items():
        (tmp_path / name).write_bytes(data)
    page = windows.open(f"/upload?course={course}", reviewer)
    page.locator("input[webkitdirectory]").set_input_files(tmp_path)
    rows = page.locator(".uploads > li")
    expect(rows).to_have_count(3)
    expect(page.locator("details")).to_contain_text(re.compile("1 file is left out.*notes.odt"))
    check_pairing(page)
    assert barriers(page) == []

    page.get_by_label("Title of a.wav").fill("<b>Cells</b>")
    button(page, "Upload 3 recordings").click()
    expect(page.get_by_label("Spoken language")).to_be_focused()
    page.get_by_label("Spoken language").select_option("en")
    page.get_by_role("checkbox", name="Español").uncheck()
    page.get_by_label("These subtitles are reviewed already").check()

    held = []  # The first upload hangs.
    page.route(UPLOADS, lambda route: route.continue_() if held else held.append(route))
    button(page, "Upload 3 recordings").click()
    page.get_by_role("link", name="Jobs").click()
    answer(page, "Cancel")
    button(page, "Cancel the upload").click()
    expect(rows.locator(".badge")).to_have_text(["Cancelled"] * 3)

    button(page, "Upload 3 recordings").click()
    expect(rows.locator(".badge")).to_have_text(["Uploaded", "Already in the course", "Failed"])
    expect(rows.nth(1).get_by_role("link")).to_have_attribute("href", f"/lectures/{twin}/manage")
    expect(rows.nth(2).locator(".problem")).to_contain_text("c.wav")
    with page.expect_request(UPLOADS):
        button(page, "Retry the one that failed").click()
    new, _ = reviewer.get("/api/lectures", course=course)
    assert new["title"] == "<b>Cells</b>"
    assert [(one["language"], one["state"]) for one in new["tracks"]] == [
        ("en", "reviewed"),
        ("es", "reviewed"),
    ]

    page.evaluate("async () => (await import('/static/core/session.js')).session.max_upload = 9000")
    page.locator("input[multiple]").set_input_files(file("d.wav", sound(1)))
    expect(rows.filter(has_text="d.wav")).to_contain_text("over the server's limit of 9 kB")
    expect(button(page, "Retry the one that failed")).to_be_visible()


def test_a_lecture_is_published_only_as_it_was_shown(windows, live):
    course = live.course()
    owner = live.person("administrator", course)
    page = windows.open("/upload", owner)
    chosen = [file("talk.wav", sound(7)), file("x.en.vtt", ENGLISH), file("y.es.vtt", SPANISH)]
    page.locator("input[multiple]").set_input_files(chosen)
    page.get_by_label("Spoken language").select_option("en")
    button(page, "Upload").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("talk")
    lecture = int(page.url.split("/")[-2])
    english = page.get_by_role("region", name="English")
    step = english.locator("[aria-current=step]")
    expect(step).to_have_text("In review")

    with live.site.database.write() as connection:
        failed = update(tables.jobs).where(tables.jobs.c.lecture_id == lecture)
        connection.execute(failed.values(state="failed", claim=None, message="The disk is full."))
    page.goto("/?ui=es")
    failure = page.locator(".processing li", has=page.locator(".failed"))
    failure.get_by_role("link", name="talk").click()
    problem = page.locator(".jobs .problem").first
    expect(problem).to_have_text("El servidor dice, en inglés: The disk is full.")
    expect(problem.locator("[lang=en]")).to_have_text("The disk is full.")
    page.reload()
    expect(problem).to_have_text("The disk is full.")
    assert barriers(page) == []

    button(page, "Remove: Español").click()
    answer(page, "Remove")
    expect(button(page, "Add a translation")).to_be_visible()
    owner.edit(lecture, "en", 0, text="The cell splits.")
    button(page, "Mark as reviewed: English").click()
    expect(page.locator(".toast")).to_contain_text("changed since you loaded")
    expect(english).to_contain_text(owner.name)
    expect(step).to_have_text("In review")
    button(page, "Mark as reviewed: English").click()
    button(page, "Publish: English").click()
    expect(step).to_have_text("Published")

    button(page, "Replace: English").click()
    page.get_by_label("Subtitle file").set_input_files(file("new.vtt", vtt("Another text.")))
    answer(page, "Upload")
    expect(english).to_contain_text("Learners still see the earlier version")
    button(page, "Download: English").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="SRT").click()
    assert "Another text." in download.value.path().read_text()
    answer(page, "Close")
    assert "The cell splits." in owner.get(f"/api/lectures/{lecture}/subtitles/en.vtt")
    button(page, "Unpublish: English").click()
    answer(page, "Unpublish")
    expect(english).not_to_contain_text("Learners still see")

    page.get_by_role("link", name="Jobs").click()
    job = page.get_by_role("listitem").filter(has_text="Prepare the recording")
    job.get_by_role("button", name="Retry").click()
    expect(job.locator(".badge")).not_to_have_text("Failed")
    expect(job).to_be_focused()
    assert barriers(page) == []

    job.get_by_role("link").click()
    button(page, "Rename").click()
    page.get_by_label("Title").fill("Mitosis")
    answer(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Mitosis")
    button(page, "Delete the lecture").click()
    answer(page, "Delete the lecture")
    expect(page).to_have_url(f"/courses/{course}")
    owner.get(f"/api/lectures/{lecture}", status=404)


def test_glossary_edits_outlast_leaving_an_import_and_a_colleagues_save(windows, live):
    course = live.course()
    reviewer, path = live.person("reviewer", course), f"/api/courses/{course}/glossary"
    terms = [{"en": f"term {n}", "es": f"término {n}"} for n in range(3000)]
    reviewer("PUT", path, {"revision": 0, "terms": terms, "names": []})
    page = windows.open(f"/courses/{course}", reviewer)
    page.get_by_role("link", name="Glossary").click()
    expect(page.get_by_text("1–50 of 3,000")).to_be_visible()
    page.get_by_label("Filter the glossary").fill("TERMINO 299")
    page.get_by_label("Español, Terms, row 1", exact=True).fill("voz")
    button(page, "Remove: Terms, row 2").click()
    button(page, "Add a name").click()
    page.keyboard.type("Moodle")
    assert barriers(page) == []

    page.evaluate("history.back()")
    answer(page, "Cancel")
    button(page, "Import a file").click()
    page.get_by_label("Glossary file").set_input_files(file("t.csv", b"en,es\ngene,gen\n"))
    answer(page, "Import")
    theirs = reviewer.get(path)
    reviewer("PUT", path, theirs | {"terms": theirs["terms"][:-1], "names": ["Linux"]})
    button(page, "Save").click()
    expect(page.get_by_text("someone else changed the glossary")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("All saved")).to_be_visible()

    saved = reviewer.get(path)
    kept = [term for n, term in enumerate(terms) if n not in (299, 2990, 2999)]
    assert saved["terms"] == [{"en": "term 299", "es": "voz"}, {"en": "gene", "es": "gen"}, *kept]
    assert saved["names"] == ["Moodle", "Linux"]


def test_a_course_gets_settings_members_and_approved_suggestions(windows, live):
    admin, member, course = live.person("administrator"), live.person(), live.course()
    path = f"/api/courses/{course}"
    with live.site.database.write() as connection:
        corrections.suggest(connection, member.name, None, ("en", "es"), ("<i>Hi</i>", "Hola"))
    page = windows.open("/corrections", admin)
    expect(button(page, "Approve: <i>Hi</i>")).to_be_visible()
    assert barriers(page) == []
    button(page, "Approve: <i>Hi</i>").click()
    page.get_by_role("dialog").get_by_label("Course").select_option(str(course))
    answer(page, "Approve")
    page.get_by_label("Course", exact=True).select_option(str(course))
    page.get_by_role("link", name="Learnt").click()
    button(page, "Take out: <i>Hi</i>").click()
    expect(page.get_by_text("Nothing has been learnt yet")).to_be_visible()
    assert len(admin.get(f"/api/corrections?course={course}&status=rejected")) == 1

    page.goto(f"/courses/{course}/settings")
    page.get_by_label("Public course").check()
    admin("PATCH", path, {"norm": "bbc"})
    button(page, "Save").click()
    expect(page.get_by_label("Subtitling norm")).to_have_value("bbc")
    assert live.visitor.get(path)["is_public"]
    page.get_by_label("Account", exact=True).fill(member.name)
    button(page, "Add the member").click()
    page.get_by_label(f"Role: {member.name}").select_option("viewer")
    expect(page.get_by_text(f"{member.name}: Viewer")).to_be_visible()
    assert admin.get(f"{path}/members") == [{"name": member.name, "role": "viewer"}]
    assert barriers(page) == []
    button(page, "Delete the course").click()
    answer(page, "Delete the course")
    expect(page).to_have_url("/courses")
    admin.get(path, status=404)
