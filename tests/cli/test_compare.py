import csv
import json
import math

import pytest

REFERENCE = [f"el tema {number} es muy claro hoy para toda la clase" for number in range(30)]


@pytest.fixture
def folder(tmp_path):
    wrong = {"ref": "hoy", "good": "ayer", "bad": "ayer por la tarde"}
    for name, words in wrong.items():
        (tmp_path / name).mkdir()
        for article in 0, 1:
            text = "\n".join(REFERENCE[article::2]).replace("hoy", words)
            (tmp_path / name / f"{article}.es").write_text(text)
    return tmp_path


def test_json_lists_the_best_first_with_every_measure(run, folder):
    good, bad = json.loads(run("compare", "bad", "good", "-r", "ref", "--json", cwd=folder).stdout)
    assert {"bleu", "chrf", "ter", "nist", "wer", "per", "signature"} < set(good)
    assert [(row["system"], row["rank"], row["total"], row["groups"]) for row in (good, bad)] == [
        ("good", 1, 4, ["A"]),
        ("bad", 2, 0, ["B"]),
    ]
    assert [good["wer"], *good["intervals"]["wer"]] == pytest.approx([100 / 11] * 3)
    assert good["p"]["bleu"] == {"bad": 2 / 1001}
    assert good["review_hours"] == pytest.approx(330 / 150 / 60 * 2.90 * math.log(100 / 11))


def test_the_total_is_the_same_whatever_measures_are_shown(run, folder):
    done = run("compare", "bad", "good", "-r", "ref", "--metrics=wer", "--format=csv", cwd=folder)
    assert list(csv.reader(done.stdout.splitlines()))[:2] == [
        ["rank", "system", "total", "group", "WER", "WER low", "WER high"],
        ["1", "good", "4.000", "A", "9.09", "9.09", "9.09"],
    ]
    assert "seed:1" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("good", "a reference with -r"),
        ("-r ref", "one or more systems"),
        ("good --scores table", "--scores only ranks its table"),
        ("--scores table --html page.html", "--html"),
        ("good -r ref --resamples 5", "from 100 to 100,000"),
        ("good -r ref --lowercase --case-sensitive", "contradicts"),
        ("--html bad/0.es good/0.es -r ref/0.es", "is not a page"),
    ],
)
def test_a_wrong_call_is_explained(run, folder, arguments, message):
    assert message in run("compare", *arguments.split(), code=2, cwd=folder).stderr
