import gzip
import zipfile
from datetime import date

import pytest
import xlsxwriter

from aulari.corpus import workbooks
from aulari.corpus.figures import read_figures
from aulari.corpus.glossary import read_glossary
from aulari.runtime.errors import InputError

PAIRS = [["en", "es"], ["year", "año"]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book(tmp_path):
    """Writes a.xlsx from the rows of its sheets. A cell may be a value with its format."""

    def write(*sheets, edit=lambda book: None, **options):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", options) as book:
            for rows in sheets:
                sheet = book.add_worksheet()
                for row, cells in enumerate(rows):
                    for column, cell in enumerate(cells):
                        value, form = cell if isinstance(cell, tuple) else (cell, "General")
                        sheet.write(row, column, value, book.add_format({"num_format": form}))
            edit(book)
        return tmp_path / "a.xlsx"

    return write


def changed(path, part, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts[part])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in filter(parts.get, parts):
            archive.writestr(name, parts[name])
    return path


@pytest.mark.parametrize("inline", [False, True])
def test_a_title_gaps_and_other_columns_are_passed_over(pairs_in, book, inline):
    rows = [
        ["Course texts, 2nd term"],
        [],
        ["", "No.", "Castellano", "", "English (UK)", "Notes"],
        ["", 1, '"Sí", dijo;\tbien', "", " one\r\ntwo "],
        [],
        ["", 2, "solo"],
    ]
    path = book(rows, constant_memory=inline)
    expected = [("one two", '"Sí", dijo;\tbien'), ("", "solo")]
    assert pairs_in(path) == expected
    path.with_name("b.XLSX.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert pairs_in("b.XLSX.gz") == expected


def test_every_shown_sheet_with_a_header_is_read(pairs_in, book, caplog):
    def edit(book):
        book.worksheets()[3].hide()
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Sheet1!A1:A2"})
        book.add_chartsheet().set_chart(chart)

    notes, backwards = [["Client", "Faculty"]], [["ES", "EN"], ["día", "day"]]
    path = book(notes, PAIRS, backwards, PAIRS, [], edit=edit)
    assert pairs_in(path) == [("year", "año"), ("day", "día")]
    assert "sheet 'Sheet1' is left out" in caplog.text
    assert "sheet 'Sheet4' is hidden" in caplog.text


def test_two_columns_need_no_header(pairs_in, book):
    assert pairs_in(book([["", "a year", "un año"]], [["Notes"]])) == [("a year", "un año")]


def test_cells_that_are_not_text_are_written_plainly(pairs_in, book):
    def edit(book):
        sheet = book.worksheets()[0]
        sheet.write_formula(4, 0, "=B9", None, "computed")
        sheet.write_formula(4, 1, "=NA()", None, "#N/A")
        sheet.write_rich_string(5, 0, "a ", book.add_format({"bold": True}), "bold", " one")

    rows = [PAIRS[0], [42, 1.125], [(0.07, "0%"), (7, '0"%"')], [(date(2020, 3, 1), "d/m"), True]]
    assert pairs_in(book(rows, edit=edit)) == [
        ("42", "1.125"),
        ("7%", "7"),
        ("2020-03-01", "TRUE"),
        ("computed", ""),
        ("a bold one", ""),
    ]


def test_a_formula_with_no_value_gets_a_warning(pairs_in, book, caplog):
    path = changed(
        book([*PAIRS, ["a", "=A1"]]),
        SHEET,
        lambda x: x.replace(b"<v>0</v></c></row></s", b"</c></row></s"),
    )
    assert pairs_in(path)[1] == ("a", "")
    assert "1 formulas were never computed" in caplog.text


def test_a_cell_in_the_far_corner_is_no_burden(book):
    path = book(PAIRS, edit=lambda book: book.worksheets()[0].write(20_000, 16_383, "x"))
    (sheet,) = workbooks.read_workbook(path, as_figures=False)
    assert sum(map(len, sheet.lines)) < 30


def test_a_glossary_takes_the_terms_of_every_sheet(book):
    path = book([["Glossary"], [], *PAIRS, ["Python"]], [["es", "eu", "en"], ["día", "", "day"]])
    assert read_glossary(path).pairs("en", "es") == {
        "year": "año",
        "Python": "Python",
        "day": "día",
    }


def test_figures_have_all_their_digits_and_their_percent_sign(book):
    rows = [["wer", "rtf"], [(0.1234, "0%"), (1.234, "0.0")], [(0.5, "0%"), 850]]
    table = read_figures(book([["Notes"]], rows), ["wer", "rtf"])
    assert table.numbers("wer").tolist() == [12.34, 50]
    assert table.numbers("rtf").tolist() == [1.234, 850]


@pytest.mark.parametrize("part", ["xl/sharedStrings.xml", SHEET, "xl/workbook.xml"])
def test_no_part_may_declare_an_entity(pairs_in, book, part):
    doctype = b'?><!DOCTYPE a [<!ENTITY e "text">]>'
    with pytest.raises(InputError, match=f"{part}, line 1: Aulari expands no entities"):
        pairs_in(changed(book(PAIRS), part, lambda data: data.replace(b"?>", doctype, 1)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-40], "not well-formed XML"),
        (lambda data: None, "a sheet is missing"),
        (lambda data: data.replace(b"<v>3</v>", b"<v>99</v>"), "is damaged, or not an Excel file"),
        (lambda data: data.replace(b'<row r="2"', b'<row r="2000"'), "over 1,000 rows"),
        (lambda data: data + b" " * 12_000_000, "unpacks to over 500 times its size"),
    ],
)
def test_a_damaged_or_swollen_sheet_is_refused(pairs_in, book, monkeypatch, change, message):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 1000)
    monkeypatch.setattr("aulari.documents.package.BYTES_OF_ANY_EXPANSION", 1000)
    with pytest.raises(InputError, match=message):
        pairs_in(changed(book(PAIRS), SHEET, change))


@pytest.mark.parametrize(
    ("text", "message"), [("en,es\n", "not an Excel file"), ("\xd0\xcf\x11\xe0", "has a password")]
)
def test_another_kind_of_file_is_named(pairs_in, text, message):
    with pytest.raises(InputError, match=message):
        pairs_in("a.xlsx", text, encoding="latin-1")
