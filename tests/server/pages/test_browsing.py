import re

from playwright.sync_api import expect

from tests.server.campus import until, vtt
from tests.server.pages.windows import PHONE, barriers, fits


def test_learner_searches_and_starts_at_the_moment(live, windows):
    course = live.course("Orchards <i>", is_public=True)
    reviewer = live.person("reviewer", course)
    subtitles = {
        "en": vtt("Good morning.", "A quince is hard.", "Goodbye."),
        "es": vtt("Buenos días.", "Hola.", "El árbol da quince membrillos."),
    }
    lecture = reviewer.upload(course, subtitles, title="Fruit <b>trees</b>")
    for language in subtitles:
        reviewer.publish(lecture, language)
    reviewer.upload(course, {"en": vtt("A secret quince.")}, title="Unpublished")
    until(lambda: len(live.visitor.get("/api/search", q="quince")["results"]) == 2)

    page = windows.open("/", **PHONE)
    card = page.get_by_role("listitem").filter(has_text="Fruit <b>trees</b>")
    expect(card).to_contain_text(re.compile("0:12.*Orchards <i>.*English · Español"))
    expect(page.get_by_text("Unpublished")).to_have_count(0)
    assert fits(page)
    assert barriers(page) == []

    box = page.get_by_role("searchbox", name="Search the lectures")
    box.fill("quince")
    box.press("Enter")
    expect(page.locator(".result")).to_have_count(1)
    expect(page.locator(".result mark")).to_have_text(["quince", "quince"])
    assert fits(page)
    assert barriers(page) == []

    held = []
    page.route("**/api/search?q=morning*", lambda route: held.append(route))
    with page.expect_request("**/api/search?q=morning*"):
        box.fill("morning")
    with page.expect_event("requestfailed"):  # The slow answer is given up.
        box.fill("ARBOL membrillos")
    expect(page.locator("mark")).to_have_text(["árbol", "membrillos"])

    page.get_by_label("Language of the text").select_option("en")
    expect(page.locator("main")).to_contain_text("Nothing found for “ARBOL membrillos”")
    page.get_by_role("button", name="Search all languages and courses").click()
    page.get_by_role("link", name="0:06 El árbol").click()
    expect(page).to_have_url(f"/lectures/{lecture}?t=6&lang=es")
    expect(page.locator(".caption")).to_have_text("El árbol da quince membrillos.")
    assert page.locator(".media").evaluate("media => media.played.start(0)") == 6

    page.go_back()
    expect(box).to_have_value("ARBOL membrillos")


def test_reviewer_is_led_to_what_waits(live, windows):
    course = live.course()
    reviewer = live.person("reviewer", course)
    subtitles = {"en": vtt("Hello.", "A medlar ripens late.")}
    ids = [
        reviewer.upload(course, subtitles, title=f"Week {n}", state="in_review") for n in range(7)
    ]
    page = windows.open("/", reviewer)
    rows = page.locator(".lecture-row")
    expect(rows).to_have_count(6)
    page.get_by_role("button", name="Show more").click()
    expect(rows.last.get_by_role("link", name="Week 0", exact=True)).to_be_focused()
    expect(page.get_by_role("button", name="Show more")).to_have_count(0)
    badge = rows.last.get_by_role("link", name="Edit English · In review")
    expect(badge).to_have_attribute("href", f"/lectures/{ids[0]}/edit/en")
    assert barriers(page) == []

    rows.first.get_by_role("link", name="Course").click()
    tools = page.get_by_role("navigation", name="This course").get_by_role("link")
    expect(tools).to_have_text(["Upload a lecture", "Glossary", "Corrections"])

    until(lambda: len(reviewer.get("/api/search", q="medlar")["results"]) == 7)
    page.get_by_role("searchbox", name="Search this course").fill("medlar")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Course", exact=True)).to_have_value(str(course))
    moment = page.locator(".result", has_text="Week 3").get_by_role("link", name="0:03 A medlar")
    expect(moment).to_have_attribute("href", f"/lectures/{ids[3]}/edit/en?t=3")


def test_administrator_of_a_new_server_is_led_to_add_a_course(live, windows):
    live.course("Geología aplicada")
    page = windows.open("/courses", live.person("administrator"))
    page.get_by_role("searchbox", name="Filter by title").fill("APLIC geologia")
    expect(page.locator("main").get_by_role("link")).to_have_text(
        ["Geología aplicada Members only"]
    )
    assert barriers(page) == []

    page.route(re.compile(r"/api/(lectures|courses)(\?|$)"), lambda route: route.fulfill(json=[]))
    page.get_by_role("link", name="Aulari").click()
    expect(page.get_by_text("Start with a course")).to_be_visible()
    page.unroute_all()
    page.get_by_role("button", name="Add a course").click()
    page.get_by_label("Title", exact=True).fill("Geología aplicada")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.get_by_label("Title", exact=True).fill("Geología marina")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Geología marina")
    expect(page.get_by_text("Members only")).to_be_visible()
    expect(page.get_by_role("link", name="Settings")).to_be_visible()
    expect(page.get_by_text("No lectures yet")).to_be_visible()

    # A page asks for its data before the session's answer, and follows that when it comes.
    held = []
    page.route("**/api/session", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/courses"):
        page.get_by_role("link", name="Courses").first.click()
    page.context.clear_cookies()
    held[0].fulfill(json=live.visitor.get("/api/session"))
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("Courses")
    expect(page.get_by_role("button", name="Add a course")).to_have_count(0)
