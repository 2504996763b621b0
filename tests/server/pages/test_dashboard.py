import math

from playwright.sync_api import expect

from tests.server.pages.figures import HOUR, add_hour, add_plays
from tests.server.pages.windows import barriers, fits


def test_dashboard_shows_the_figures_of_the_chosen_course(live, windows):
    course, unused = live.course(), live.course()
    with live.site.database.write() as connection:
        for rtf in 2, 4, 6:  # RTF = 2·ln(WER), so WER is 2.7, 7.4 and 20.1.
            review = {"measured_error": math.exp(rtf / 2), "review_seconds": rtf * HOUR}
            add_hour(connection, course, es={"state": "published", **review})
        add_hour(connection, course, es={"state": "automatic", "expected_error": 20})
        add_plays(connection, course, "es", ("", "same", 900), ("en", "other", 300))
    page = windows.open(f"/dashboard?course={course}", live.person("administrator"))

    # Saved: 3 × 10 − (2 + 4 + 6). Waiting: the study's 1.17 for Spanish × ln 20.
    headlines = page.locator(".headlines .value")
    expect(headlines).to_have_text(["4.0 h", "18.0 h", "3.5 h", "1,200"])

    def cells(table):
        return page.get_by_role("group", name=table).get_by_role("cell")

    expect(cells("Hours by language")).to_have_text(["4", "1.0 h", "–", "–", "3.0 h", "4.0 h"])
    quality = ["3", "WER 10.1%", "3", "4.0", "2.00", "1.00", "12.0 h", "18.0 h"]
    expect(cells("Quality and review time")).to_have_text(quality)
    expect(cells("Plays and subtitle use")).to_have_text(["1,200", *["300 (25%)"] * 2, "25%"])

    plot = page.get_by_role("img", name="β = 2.00; R² = 1.00")
    expect(plot.locator("text.x")).to_have_text(["0", "5", "10", "15", "20", "25"])
    highest = plot.locator(".marker").last.evaluate("m => m.transform.baseVal[0].matrix.f")
    rule = plot.locator("text.y", has_text="6").get_attribute("y")
    assert abs(highest - float(rule)) < 5
    page.get_by_text("Show as a table").click()
    expect(cells("Transcripts")).to_have_text(["2.7%", "2.0", "7.4%", "4.0", "20.1%", "6.0"])
    assert barriers(page) == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert fits(page)

    page.get_by_label("Course").select_option(str(unused))
    expect(headlines).to_have_text(["0.0 h", "0.0 h", "0.0 h", "0"])
    expect(page.locator(".nothing")).to_have_count(5)
    expect(page).to_have_url(f"/dashboard?course={unused}")
