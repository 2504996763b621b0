import json

import pytest
from click.testing import CliRunner

from aulari.cli.corpus import corpus_command

CORPUS = "en\tes\nThe cat.\tEl gato.\nthe  cat.\tel gato.\nA big dog runs.\tUn perro corre.\nHi\t\n"


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text(CORPUS)
    (tmp_path / "test.tsv").write_text("en\tes\nThe cat\tLa gata\nA bird\tUn gato\n")

    def corpus(command, *arguments):
        arguments = [command, "--from", "en", "--to", "es", *map(str, arguments)]
        done = CliRunner().invoke(corpus_command, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return corpus


def test_stats_counts_what_can_be_counted_by_eye(corpus):
    figures = json.loads(corpus("stats", "a.tsv", "--test", "test.tsv", "--json"))
    assert [figures[key] for key in ("pairs", "duplicates", "empty")] == [4, 1, 1]
    assert figures["source"] == {
        "language": "en",
        "words": 2 + 2 + 4 + 1,
        "characters": 8 + 9 + 15 + 2,
        "vocabulary": 7,
        "seen_once": 5,
        "mean_length": 2.25,
        "median_length": 2,
        "max_length": 4,
    }
    (test,) = figures["tests"]
    assert test["overlap"] == 1
    assert [test[side]["unknown_percent"] for side in ("source", "target")] == [25, 50]
    table = corpus("stats", "a.tsv", "--test", "test.tsv")
    assert table.splitlines()[-1].split() == ["test.tsv", "2", "1", "25.0%", "50.0%"]


def test_clean_reports_its_figures(corpus):
    figures = json.loads(corpus("clean", "a.tsv", "-o", "b", "--test", "test.tsv", "--json"))
    assert (figures["kept"], figures["dropped_file"]) == (1, "b.dropped.csv")
    assert {k: n for k, n in figures["dropped"].items() if n} == {"empty": 1, "test-overlap": 2}


def test_standard_output_holds_only_the_corpus(corpus):
    printed = corpus("clean", "a.tsv", "-o", "-", "--dropped", "list.csv")
    assert printed == "en\tes\nThe cat.\tEl gato.\nA big dog runs.\tUn perro corre.\n"


def test_select_shows_the_curve(corpus, course_file, tmp_path):
    lines = course_file.read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "like.tsv").write_text("".join(lines[:40]), "utf-8")
    printed = corpus("select", course_file, "--like", "like.tsv", "-o", "b").splitlines()
    (chosen,) = [line.split()[0] for line in printed if line.endswith("chosen")]
    assert int(chosen.replace(",", "")) == len((tmp_path / "b.es").read_bytes().splitlines())


def test_bad_input_ends_with_a_message(run, tmp_path):
    done = run("corpus", "stats", tmp_path / "none", "--from", "en", "--to", "es", code=2)
    assert "none.en" in done.stderr
