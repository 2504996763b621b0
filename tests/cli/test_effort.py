import json
import math

import pytest

TABLE = "group\twer\trtf\nes\t10\t2\nes\t20\t3\nes\t30\t7\nen\t0\t2\n"


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_fit_lists_each_group_and_model_as_valid_json(run, tmp_path):
    done = run("effort", "fit", "-", "--json", "--plot", tmp_path / "a.png", stdin=TABLE)
    fits = strict_json(done.stdout)
    assert [(one["group"], one["model"]) for one in fits] == [
        (group, model) for group in ["es", "en", "all"] for model in ["linear", "sqrt", "log"]
    ]
    assert fits[0]["beta"] == pytest.approx(290 / 1400)
    assert [fits[3][key] for key in ["beta", "r2", "p", "n"]] == [None, None, None, 1]
    assert (tmp_path / "a.png").exists()


def test_fit_prints_a_table_for_people(run):
    lines = run("effort", "fit", "-", stdin=TABLE).stdout.splitlines()
    assert " ".join(lines[1].split()) == "es 3 20.0 ± 10.0 4.0 ± 2.6 60% linear 0.2071 0.969 0.016"
    assert "In the log model, rates below 2.72 count as that." in lines


def test_predict_uses_the_published_coefficient(run):
    done = run("effort", "predict", "--ter=30", "--minutes=10", "--from=ES", "--to=eng", "--json")
    prediction = strict_json(done.stdout)
    assert prediction["rtf"] == pytest.approx(2.71 * math.log(30))
    assert prediction["review_minutes"] == pytest.approx(27.1 * math.log(30))
    assert prediction["from_scratch_minutes"] == 300
    assert (prediction["group"], prediction["rtf_interval"]) == ("es→en", None)


def test_predict_says_that_it_falls_back_on_the_pooled_coefficient(run):
    done = run("effort", "predict", "--wer=20", "--minutes=10", "--from=eu")
    assert "Review: 40.1 minutes" in done.stdout  # 1.34 · ln 20 · 10
    assert "all languages pooled: RTF = 1.34 · ln WER" in done.stdout


def test_predict_from_ones_own_fit_has_an_interval_and_warns_outside_its_range(run):
    own = ["--fit", "-", "--group", "ES", "--model", "linear"]
    done = run("effort", "predict", "--wer=70", "--minutes=2", *own, stdin=TABLE)
    assert "Review: 29.0 minutes" in done.stdout  # 290/1400 · 70 · 2
    assert "95% prediction interval" in done.stdout
    assert "reviewing takes 45% longer" in done.stdout
    assert "WER from 10 to 30" in done.stderr


def test_predict_says_why_a_perfect_text_takes_time(run):
    perfect = ["effort", "predict", "--wer=0", "--minutes=10"]
    assert "rates below 2.72 count as that" in run(*perfect).stdout
    assert "raised to its floor" in run(*perfect, "--fit=-", "--model=sqrt", stdin=TABLE).stdout


def test_predict_warns_of_what_looks_like_a_fraction(run):
    assert "For 23%, write 23" in run("effort", "predict", "--wer=0.23", "--minutes=1").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict --minutes 10", "either --wer"),
        ("predict --wer 5 --ter 5 --minutes 10", "either --wer"),
        ("predict --wer 5 --minutes 10 --model sqrt", "need --fit"),
        ("predict --ter 5 --minutes 10 --fit -", "has no column ter"),
        ("fit - --plot picture.bmp", ".png, .svg or .pdf"),
        ("fit missing.tsv", "missing.tsv does not exist"),
    ],
)
def test_a_wrong_call_ends_with_a_message(run, tmp_path, arguments, message):
    done = run("effort", *arguments.split(), stdin=TABLE, code=2, cwd=tmp_path)
    assert message in done.stderr
    assert not done.stdout
