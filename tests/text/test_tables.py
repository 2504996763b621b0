import csv

from aulari.text.tables import Table

TABLE = Table(
    ["system", "BLEU"], [["a|b_<i>", "7.50"], ["=1+1", "-12.25"], ["50% {x}\n\\", "1 ± 2"]]
)


def test_text_sets_names_left_and_figures_right():
    assert Table(["name", "n"], [["a", "10"]]).render() == "name   n\na     10\n"


def test_markdown_escapes_its_marks():
    assert TABLE.render("markdown").splitlines()[1:3] == [
        "| ----------- | -----: |",
        r"| a\|b\_\<i\> |   7.50 |",
    ]


def test_csv_keeps_figures_but_no_formula():
    assert list(csv.reader(TABLE.render("csv").splitlines()))[1:3] == [
        ["a|b_<i>", "7.50"],
        ["'=1+1", "-12.25"],
    ]


def test_latex_escapes_its_marks():
    lines = [" ".join(line.split()) for line in TABLE.render("latex").splitlines()]
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[4] == r"a\textbar{}b\_\textless{}i\textgreater{} & 7.50 \\"
    assert lines[6] == r"50\% \{x\} \textbackslash{} & 1 $\pm$ 2 \\"
