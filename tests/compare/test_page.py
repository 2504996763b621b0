import csv
import html
import re
from pathlib import Path

import pytest

from aulari.compare import compare
from aulari.compare.page import sentences, write_page
from aulari.compare.page.writing import render_page

REFERENCE = [f"the cat number {n} sat on a mat" for n in range(45)]
REFERENCE[7] = "Él pidió 😀 un CAFÉ (a.b) hoy"
GOOD = [line.replace("cat", "dog") if n % 10 == 0 else line for n, line in enumerate(REFERENCE)]
GOOD[7] = "Él 😀 un TÉ (a.b) hoy mismo"
POOR = [line.replace("the cat", "one bird").replace(" a mat", " it") for line in REFERENCE]
POOR[30], POOR[33] = "", "nothing like that at all"
HOSTILE = [
    "</script><script>window.hacked=1</script>",
    "<!--<script>",
    "<img/src=x.png/onerror=window.hacked=1>",
    '"><svg/onload=window.hacked=1>',
    "</title></style></textarea></template>",
    "__proto__",
    "constructor",
    "{{7*7}}{%raw%}${1}",
    "a\u2028b\u2029c",
    "lone\ud800",
    "&amp;&lt;",
    "שלום עולם",
]


def compared(systems, *references, **settings):
    return compare(systems, *references, metrics="bleu,chrf,wer", resamples=100, **settings)


def opening(comparison):
    header = re.search(r"(?s)<h1>.*?</p>", render_page(comparison))[0]
    return " ".join(html.unescape(re.sub("<.*?>", "", header)).split())


@pytest.fixture(scope="module")
def two():
    return compared({"poor": POOR, "good": GOOD}, REFERENCE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a comparison's page, which must log nothing and ask for nothing but itself."""
    contexts, trouble = [], []

    def visit(comparison, **options):
        file = tmp_path / "report.html"
        write_page(comparison, file)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda asked: asked.url == file.as_uri() or trouble.append(asked.url))
        page.goto(file.as_uri())
        return page

    visit.trouble = trouble
    yield visit
    for context in contexts:
        context.close()
    assert not trouble


def lines(page):
    return [int(title.split()[-1]) for title in page.locator("#rows h3").all_text_contents()]


@pytest.mark.parametrize(
    ("systems", "expected"),
    [
        ({"a": POOR, "b": GOOD}, "b is the better system. Its lead over a is more than chance"),
        ({"a": GOOD, "b": GOOD}, "a and b share first place. Their totals are equal."),
        ({"a": REFERENCE}, "a scores 100.00 BLEU. There is no other system"),
        (
            {"a": POOR, "b": GOOD, "c": [REFERENCE[0], *GOOD[1:]]},
            "c ranks first, but not clearly. On this test set, b cannot be told apart from it. "
            "The other system is behind",
        ),
    ],
)
def test_the_page_opens_with_the_answer(systems, expected):
    assert opening(compared(systems, REFERENCE)).startswith(expected)


def test_review_is_set_against_work_from_scratch():
    talk = ["one two three four five"] * 900  # 4,500 words are half an hour, at ten times that.
    assert "against 5.0 hours" in opening(compared({"a": talk}, talk, transcript=True))


def test_the_command_writes_the_same_bytes_to_a_file_and_to_standard_output(run, tmp_path):
    for name, text in {"good": GOOD, "poor": POOR, "reference": REFERENCE}.items():
        (tmp_path / name).write_text("\n".join(text) + "\n", "utf-8")
    command = "compare", "good", "poor", "-r", "reference", "--metrics", "bleu", "--html"
    run(*command, "page.html", cwd=tmp_path)
    assert run(*command, "-", cwd=tmp_path).stdout.encode() == (tmp_path / "page.html").read_bytes()


def test_text_that_holds_html_stays_text_everywhere(visit):
    systems = {name: HOSTILE[n:] + HOSTILE[:n] for n, name in enumerate(HOSTILE)}
    comparison = compared(systems, HOSTILE, tokenize="none")
    articles = {name: range(n, n + 1) for n, name in enumerate(HOSTILE)}
    evaluation = comparison.evaluation
    evaluation.campaign = evaluation.campaign._replace(source=HOSTILE, articles=articles)
    page = visit(comparison)
    as_shown = [text.replace("\ud800", "\ufffd") for text in HOSTILE]

    assert sorted(page.locator(".ranking tbody th").all_text_contents()) == sorted(as_shown)
    assert page.locator("#articles .current tbody th").all_text_contents() == as_shown
    for place in [".source", ".output:first-child .line", "h3 bdi"]:
        assert page.locator(f"#rows {place}").all_text_contents() == as_shown
    page.evaluate("document.querySelectorAll('#systems :not(:checked)').forEach(b => b.click())")
    page.select_option("#marking", "corrected")
    page.evaluate("document.querySelectorAll('[data-error]').forEach(button => button.click())")
    page.click("#all-errors")
    page.fill("#query", "<img/src")
    assert page.locator("#rows .source mark").all_text_contents() == ["<img/src"]
    assert page.evaluate("window.hacked") is None
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)


def test_the_policy_stops_markup_that_did_get_in(visit, two):
    page = visit(two)
    refused = page.evaluate("""() => new Promise((done) => {
        const seen = new Set();
        document.onsecuritypolicyviolation = (event) => {
            if (seen.add(event.effectiveDirective).size === 2) done([...seen].sort());
        };
        document.body.insertAdjacentHTML("beforeend", "<img src=x.png onerror=window.hacked=1>");
    })""")
    assert refused == ["img-src", "script-src-attr"]
    assert page.evaluate("window.hacked") is None
    visit.trouble.clear()


def test_edits_are_marked_in_the_text_as_it_was_written(visit):
    page = visit(compared({"good": GOOD}, REFERENCE, lowercase=True))
    line = page.locator("#rows .output .line").nth(7)
    assert line.text_content() == GOOD[7]
    assert line.locator(".replaced").all_text_contents() == ["TÉ"]
    assert line.locator("del").all_text_contents() == ["mismo"]
    assert line.get_by_role("img", name="missing: pidió").count() == 1
    page.select_option("#marking", "corrected")
    assert line.locator("ins").all_text_contents() == ["pidió", "CAFÉ"]


def test_search_is_literal_and_ignores_case_and_accents(visit, two):
    page = visit(two)
    page.fill("#query", "un cafe")
    assert lines(page) == [8]
    assert page.locator("#rows dd mark").all_text_contents() == ["un CAFÉ"]
    for query, found in {"(a.b": [8], "c.t": [], "NÓTHING": [34]}.items():
        page.fill("#query", query)
        assert lines(page) == found


def test_sentences_come_in_pages_and_in_the_order_asked_for(visit, two):
    page = visit(two)
    assert lines(page) == list(range(1, 21))
    page.click("#next")
    page.click("#next")
    assert lines(page) == [41, 42, 43, 44, 45]
    assert page.is_disabled("#next")
    page.select_option("#measure", label="WER")
    page.select_option("#order", "worst")
    assert lines(page)[:2] == [31, 34]  # Of 8 words: 1 and 8 errors, then 0 and 8.
    page.select_option("#order", "difference")
    assert lines(page)[:2] == [34, 31]


def test_choosing_an_error_finds_its_sentences(visit, two):
    page = visit(two)
    page.fill("#query", "something else")
    page.get_by_role("button", name="dog → cat").press("Enter")
    assert lines(page) == [1, 11, 21, 31, 41]
    assert page.text_content("#found") == "5 sentences in which good has dog for cat"
    page.click("#all-errors")
    assert len(lines(page)) == 20


def test_a_table_is_copied_and_downloaded_for_the_chosen_measure(visit, two):
    page = visit(two, permissions=["clipboard-read", "clipboard-write"])
    page.locator("#length").get_by_label("WER", exact=True).check()
    card = page.locator("#length .current")
    for format, start in {"Markdown": "| system", "LaTeX": r"\begin{tabular}"}.items():
        card.get_by_label("Format").select_option(label=format)
        card.get_by_role("button", name="Copy").click()
        assert page.evaluate("navigator.clipboard.readText()").startswith(start)
    card.get_by_label("Format").select_option(label="CSV")
    with page.expect_download() as download:
        card.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "length-wer.csv"
    rows = list(csv.reader(Path(download.value.path()).read_text("utf-8").splitlines()))
    # Five dogs, in the 44 sentences of 8 words.
    assert [row[:2] for row in rows[1:3]] == [["sentences", "44"], ["good", f"{500 / 352:.2f}"]]


def test_articles_are_sorted_by_a_column_and_narrow_the_sentences(visit):
    comparison = compared({"s": ["a b", "x y", "a y"]}, ["a b"] * 3)
    articles = {"right": range(1), "wrong": range(1, 2), "half": range(2, 3)}
    comparison.evaluation.campaign = comparison.evaluation.campaign._replace(articles=articles)
    page = visit(comparison)
    page.locator("#articles").get_by_label("WER", exact=True).check()
    table = page.locator("#articles .current table")
    table.get_by_role("button", name="s", exact=True).click()
    assert table.locator("tbody th").all_text_contents() == ["right", "half", "wrong"]
    page.select_option("#article", label="half")
    assert page.locator("#rows h3").all_text_contents() == ["half · Line 1"]


def test_every_table_is_readable_without_javascript(visit, two):
    page = visit(two, java_script_enabled=False)
    assert page.locator("table:visible").count() == page.locator("table").count() > 10
    assert page.locator("select:visible, input:visible").count() == 0


def test_forty_systems_with_long_names_fit_a_phone(visit):
    systems = {f"{'W' * 200}{n}": GOOD[:n] + POOR[n:] for n in range(40)}
    page = visit(compared(systems, REFERENCE), viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_texts_without_a_word_still_make_a_page(visit):
    page = visit(compared({"a": ["", ""], "b": ["", "x"]}, ["", ""]))
    assert lines(page) == [1, 2]
    assert "nan" not in page.inner_text("body").lower().split()


def test_a_large_test_set_is_counted_whole_and_shown_in_part(visit, two, monkeypatch):
    monkeypatch.setattr(sentences, "MAX_SENTENCES", 3)
    page = visit(two)
    assert lines(page) == [1, 23, 45]
    assert "holds 3 of the 45 sentences" in page.inner_text("#sentences")
    assert page.get_by_role("row", name="dog → cat").locator("td").first.text_content() == "5"


def test_a_transcript_in_one_segment_is_counted_whole_and_shown_cut(visit):
    reference = " ".join(f"w{n % 5000}" for n in range(20_000))
    page = visit(compared({"s": [reference.replace(" w7 ", " oops ")]}, [reference]))
    assert page.get_by_role("row", name="oops → w7").locator("td").first.text_content() == "4"
    assert page.locator("#rows .replaced").all_text_contents() == ["oops"]
    assert page.locator("#rows .output .line").text_content().endswith("(cut here)")
