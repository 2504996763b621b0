import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.corpus import figures
from aulari.corpus.figures import read_figures
from aulari.runtime.errors import InputError

KNOWN = {"system", "wer", "chrf", "chrf++", "review_seconds"}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")

    def read(content, name="t.csv"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_figures(folder / name, KNOWN)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "system\twer\nañó\t12.5\nb\t7\n",
        "system,wer\r\nañó,12.5\r\nb,7",
        "System ; WER (%) \nañó;12,5\nb;7\n",
        'system,wer\n"añó","12,5 %"\nb,7%\n',
        "sep=|\nsystem|wer\nañó|12.5\nb|7\n",
        "WER\nOur runs, by system\n\nsystem,wer\n\nañó,12.5\n,\nb,7\n",
        "system,wer\nañó,12.5\nSYSTEM,WER\nb,7\n",
        ",wer,system,,\n0,1.25e1,añó,,\n1,+7.,b,,\n",
        "system,wer,remark\nañó,12.5\nb,7,redone\n",
        "system,wer\nañó,12.5,\nb,7\n",
        "```csv\nsystem,wer\nan\u0303o\u0301,12.5\nb,7\n```\n",
        "system,wer\nañó,12.5\nb,7\nTotal,19.5\nAverage:,9.8\n",
        "system\twer\nañó\t12.5\nb\t7\n".encode("utf-16"),
    ],
)
def test_the_same_table_is_read_however_it_is_saved(read, content):
    table = read(content)
    assert table.texts("system") == ["añó", "b"]
    assert table.numbers("wer").tolist() == [12.5, 7]


def test_a_compressed_table_is_read(read):
    assert read(gzip.compress(b"wer\n3\n", mtime=0), "t.tsv.gz").numbers("wer").tolist() == [3]


@pytest.mark.parametrize(
    ("header", "headings"),
    [
        (",chrF++,chrF ↑,My Notes", ["", "chrf++", "chrf", "my_notes"]),
        ("Review seconds,%WER", ["review_seconds", "wer"]),
        ("reviewSeconds,wer_pct", ["review_seconds", "wer"]),
        ("Review (s),WER [test set]", ["review_seconds", "wer"]),
        ("Review (min),WER,WER (old)", ["review_minutes", "wer", "wer_old"]),
    ],
)
def test_headings_are_normalised(read, header, headings):
    assert read(f"{header}\n{','.join('1' * len(headings))}\n").headings == headings


def test_rows_know_their_lines(read):
    table = read("Title\n\nsystem,wer\na,1\n\nb,2\n")
    assert table.lines == [4, 6]
    assert str(table.error(1, "it is odd.")).endswith("t.csv, line 6: it is odd.")
    assert "wer" in table
    assert "chrf" not in table


def test_an_unnamed_column_can_be_read(read):
    assert read(",wer,\na,1,\n").texts("") == ["a"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("wer;chrf\n1,234;1\n2,5;1\n", [1.234, 2.5]),
        ("wer;chrf\n1,234;0,5\n", [1.234]),
        ("wer;chrf\n1.234;0,5\n850;1\n", [1234, 850]),
        ("wer\tchrf\n1,234\t0.5\n850\t1\n", [1234, 850]),
        ("wer\tchrf\n1,234\t1\n2,345.5\t1\n", [1234, 2345.5]),
        ("wer\tchrf\n1.234\t1\n2.345\t1\n", [1.234, 2.345]),
        ("wer,chrf\n1.234,1\n850,1\n", [1.234, 850]),
        ("wer;chrf\n1\u202f234,5;1\n−2;1\n", [1234.5, -2]),
    ],
)
def test_the_cells_around_tell_thousands_from_decimals(read, content, expected):
    assert read(content).numbers("wer").tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "has no header.*review_seconds, system, wer"),
        ("system,wer\n", "line 1: there are no rows"),
        ("system,ter\na,1\n", r"line 1: the header \('system', 'ter'\) has no column wer"),
        ("WER,wer (%)\n1,2\n", "line 1: .* several columns for wer"),
        ("WER (dev),WER (test)\n1,2\n", "line 1: .* several columns for wer"),
        ("system,wer\na,1\nb,\n", "line 3: the cell in column 'wer' is empty"),
        *(
            (f"system;wer\na;{cell}\n", "line 2: .* is not a finite number")
            for cell in ["n/a", "NaN", "inf", "1e999", "1_0", "1.2.3", "12 5", "-", "%", "1:30"]
        ),
        ("system,wer\na,1\nb,12,5\n", "line 3: the row has 3 cells, but the header has 2"),
        ("wer,chrf,remark\n1,2,\n1,2,\n12,5,3,\n", "line 4: the row has 4 cells"),
        ("system,wer,year\na,1,2020\nb,2021\n", "line 3: the row ends after 2 of 3"),
        ("system,wer\na,1\nb\n", "line 3: the row ends after 1 of 2"),
        ("system;wer\na;1,234\n", "line 2: .*Write 1234 or 1,2340"),
        ("system;wer\na;1.234\n", "line 2: .*Write 1234 or 1.2340"),
        ("system\twer\na\t850\nb\t1.234\n", "line 3: .*thousands or decimals"),
        ("system;wer\na;3,5\nb;4.125\n", "line 3: .*thousands or decimals"),
        ("system,wer\na,23%\nb,0.25\n", "line 3: .*may be a fraction"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=r"t\.csv.*" + message):
        read(content).numbers("wer")


def test_totals_and_notes_below_are_left_out_with_a_warning(read, monkeypatch):
    warnings = []
    monkeypatch.setattr(figures.progress, "warn", warnings.append)
    assert read("system,wer\na,1\nb,3\nMean,2\n\nMeasured in May\n").texts("system") == ["a", "b"]
    assert "line 4: 'Mean'" in warnings[0]
    assert "line 6: 'Measured in May'" in warnings[1]


def test_a_system_called_average_is_kept(read):
    assert read("system,wer\na,1.0\nb,3.0\naverage,0.9\n").texts("system")[-1] == "average"


def test_percentages_are_told_by_heading_or_cell(read):
    table = read("WER (%),chrf,chrf++\n0.5,0.5%,0.5\n")
    assert [table.is_percent(name) for name in table.headings] == [True, True, False]


def test_a_table_over_the_limit_is_refused(read):
    with pytest.raises(InputError, match="over 200,000 lines"):
        read("wer\n" + "1\n" * figures.MAX_LINES)


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=8),
    st.sampled_from(["", ","]),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_numbers_come_back_from_any_locale(read, hundredths, grouping, marks):
    numbers = [number / 100 for number in hundredths]
    cells = [f"{number:{grouping}.2f}".translate(str.maketrans(",.", marks)) for number in numbers]
    table = read("system;wer\n" + "".join(f"a;{cell}\n" for cell in cells))
    assert table.numbers("wer").tolist() == numbers
