import json
import statistics
from pathlib import Path

import pytest
import sacrebleu
from click.testing import CliRunner

from aulari import InputError
from aulari.cli import aulari
from aulari.experiments import crew, jobs
from aulari.experiments.folder import Folder
from aulari.runtime import progress
from aulari.systems import phrase

STUDY = """
from = "en"
to = "es"
train = "train.tsv"
test = "test.tsv"
measures = ["bleu"]
baseline = "long.v1"
settings.tuning.rounds = 0

[[systems]]
name = "long.v1"

[[systems]]
name = "short.v1"
settings.phrases.length = 1
"""


def write_pairs(path, pairs):
    Path(path).write_text("en\tes\n" + "".join(f"{a}\t{b}\n" for a, b in pairs))


@pytest.fixture
def pairs(toy, tmp_path, monkeypatch):
    """Sets a study up in the working folder. Its jobs run in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress, "show", lambda visible: None)
    monkeypatch.setattr(
        crew, "run_all", lambda work, _: ((n, crew.attempt(w).failure) for n, w in work.items())
    )
    pairs = list(zip(*toy, strict=True))
    write_pairs("train.tsv", pairs[:60])
    write_pairs("test.tsv", pairs[60:80])
    Path("study.toml").write_text(STUDY)
    return pairs


@pytest.fixture
def trained(monkeypatch):
    """The longest phrase of each system that is trained."""
    lengths, train_on = [], jobs.train_on

    def noting(text, languages, recipe, *others, **more):
        lengths.append(recipe.phrases.length)
        return train_on(text, languages, recipe, *others, **more)

    monkeypatch.setattr(jobs, "train_on", noting)
    return lengths


def experiment(*arguments, code=0):
    command = ["experiment", "study.toml", "-o", "out", "--threads", "1", *arguments]
    done = CliRunner().invoke(aulari, command, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def test_the_report_has_the_scores_of_the_translations_and_each_cost(pairs):
    Path("study.toml").write_text('case = "both"\nseeds = [4, 2]\n' + STUDY)
    write_pairs("test.tsv", [(source, target.title()) for source, target in pairs[60:80]])
    references = [[target.title() for _, target in pairs[60:80]]]
    rows = json.loads(experiment("--json").stdout)
    assert [row["case"] for row in rows] == ["uncased"] * 2 + ["cased"] * 2
    for row in rows:
        bleu = [
            sacrebleu.corpus_bleu(
                Path(f"out/translations/test/{row['system']}{seed}.txt").read_text().splitlines(),
                references,
                lowercase=row["case"] == "uncased",
            ).score
            for seed in ("", "@2")
        ]
        assert row["by_seed"]["bleu"] == pytest.approx(bleu)
        assert row["mean"]["bleu"] == pytest.approx(statistics.mean(bleu))
        size = sum(file.stat().st_size for file in Path("out/models", row["system"]).iterdir())
        assert row["megabytes"] == pytest.approx(size / 1e6, rel=0.01)
        assert {"total", "rank", "training_cpu_seconds", "words_a_second"} < set(row)
    uncased = {row["system"]: row for row in rows[:2]}
    gain = uncased["short.v1"]["mean"]["bleu"] - uncased["long.v1"]["mean"]["bleu"]
    assert uncased["short.v1"]["gain"]["bleu"] == pytest.approx(gain) != 0
    assert json.loads(Path("out/reports/test.uncased.json").read_text()) == rows[:2]
    for suffix in "html", "md":
        report = Path(f"out/reports/test.cased.{suffix}").read_text()
        assert all(part in report for part in ("Time and size", "Mean of 2 seeds", "short.v1"))
    assert not Path("out/.experiment/stages").exists()


def test_a_second_run_trains_only_what_has_changed(pairs, trained):
    first = experiment().stdout
    assert experiment().stdout == first and trained == [7, 1]
    write_pairs("test.tsv", pairs[80:90])
    experiment("--set", "short.v1:phrases.length=2")
    assert trained == [7, 1, 2]
    assert len(Path("out/translations/test/long.v1.txt").read_text().splitlines()) == 10
    write_pairs("train.tsv", pairs[:59])
    rows = json.loads(experiment("--only", "long.v1", "--json").stdout)
    assert trained == [7, 1, 2, 7] and [row["system"] for row in rows] == ["long.v1"]


def test_a_failure_stops_no_other_system_and_stages_are_shared(pairs, trained, monkeypatch):
    aligned, align, extract = [], phrase.align, phrase.extract_table

    def fail_once(*arguments, **more):
        if trained == [7]:
            raise InputError("The disk is full.")
        return extract(*arguments, **more)

    monkeypatch.setattr(phrase, "extract_table", fail_once)
    monkeypatch.setattr(phrase, "align", lambda *a, **more: aligned.append(1) or align(*a, **more))
    with progress.held_back() as said:
        done = experiment(code=1)
    assert "long.v1 failed: The disk is full." in done.stderr
    assert "short.v1" in done.stdout and "long.v1" not in done.stdout
    assert not any("Resuming" in message for _, message in said)
    assert "long.v1" in experiment().stdout
    assert (trained, aligned) == ([7, 1, 7], [1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--dev", "missing"], "There is no missing.en"),
        (["--mono", "missing.es"], "missing.es does not exist"),
        (["--set", "analysis.target_treebank=es.conllu"], "es.conllu does not exist"),
        (["--set", "analysis.target_treebank=test.tsv"], "test.tsv, line 1"),
        (["--only", "shrt.v1"], "Did you mean short.v1"),
    ],
)
def test_bad_input_is_found_before_anything_is_written(pairs, arguments, message):
    with pytest.raises(InputError, match=message):
        experiment(*arguments)
    assert not Path("out").exists()


def test_a_folder_that_holds_others_work_or_is_in_use_is_refused(pairs):
    notes = Path("out/reports/test.cased.md")
    notes.parent.mkdir(parents=True)
    notes.write_text("mine")
    with pytest.raises(InputError, match="not an experiment's"):
        experiment("--force")
    assert notes.read_text() == "mine"
    notes.unlink()
    with Folder(Path("out")).taken(), pytest.raises(InputError, match="Another experiment"):
        experiment()


def test_a_network_gets_the_same_threads_however_many_systems_are_left(pairs, monkeypatch):
    given = []
    monkeypatch.setattr(jobs.Job, "do", lambda job, threads, anew: given.append(threads))
    Path("study.toml").write_text(STUDY + '[[systems]]\nname = "network"\nsystem = "lstm"')
    for only in [], ["--only", "network"], ["--only", "long.v1"]:
        experiment("--threads", "6", *only)
    assert given == [2, 2, 2, 2, 6]
