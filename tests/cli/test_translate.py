import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from aulari.cli.translate import translate_command
from aulari.runtime.errors import InputError

SRT = """1
00:00:01,000 --> 00:00:03,000
Mars is the red

2
00:00:03,000 --> 00:00:05,000
planet of the solar system.
"""


def test_one_line_comes_out_for_each_line_in(run, model):
    done = run("translate", "-m", model, "--quiet", stdin="The Moon.\n\n-\nThe Sun.\u2028The Moon.")
    assert (done.stdout, done.stderr) == ("La Luna.\n\n-\nEl Sol.\u2028La Luna.\n", "")


def test_a_pipe_is_answered_before_it_closes(model):
    command = [sys.executable, "-m", "aulari", "translate", "-m", model, "--quiet"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for line, expected in (b"The Moon.\n", b"La Luna.\n"), (b"The Sun.\n", b"El Sol.\n"):
            process.stdin.write(line)
            assert process.stdout.readline() == expected
    assert process.returncode == 0


def test_nbest_lists_are_distinct_and_in_order(run, model):
    output = run("translate", "-m", model, "--nbest", 5, stdin="The red star is far.\n\n").stdout
    rows = [line.split(" ||| ") for line in output.splitlines()]
    assert [row[0] for row in rows] == ["0"] * 5 + ["1"]
    assert len({row[1] for row in rows}) == 6
    totals = [float(row[3]) for row in rows[:5]]
    assert totals == sorted(totals, reverse=True)


def test_subtitles_are_translated_by_sentence_into_the_format_of_the_output(run, model, tmp_path):
    (tmp_path / "talk.srt").write_text(SRT)
    command = "translate", tmp_path / "talk.srt", "-m", model, "-o", tmp_path / "talk.es.vtt"
    run(*command)
    written = (tmp_path / "talk.es.vtt").read_text()
    assert written.startswith("WEBVTT")
    assert written.index("planeta") < written.index("rojo")
    assert "--force" in run(*command, code=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "eu"], "No model translates to eu"),
        (["--set", "pop=3"], "Did you mean pops"),
        (["--score", "-"], "cannot both be standard input"),
        (["-m", "./en-se"], "no folder of that name"),
        (["missing.txt"], "missing.txt"),
        (["-o", "out.srt"], "must be a subtitle file"),
    ],
)
def test_a_wrong_call_gets_one_message(run, model, tmp_path, options, message):
    assert message in run("translate", "-m", model, *options, code=2, cwd=tmp_path).stderr


@pytest.fixture
def translate(model, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        arguments = ["-m", str(model), "--quiet", *arguments]
        return CliRunner().invoke(translate_command, arguments, catch_exceptions=False).stdout

    return invoke


def test_a_document_gives_the_same_kind_and_is_not_replaced(translate, tmp_path):
    (tmp_path / "a.MD").write_text("# The Moon\n\n- The [red](a.png) planet is `far`.\n")
    translate("a.MD", "-o", "es.md")
    written = (tmp_path / "es.md").read_text()
    assert written.startswith("# La Luna\n\n- El planeta [rojo](a.png) ")
    assert written.endswith(" `far`.\n")
    with pytest.raises(InputError, match="--force"):
        translate("a.MD", "-o", "es.md")


def test_a_glossary_holds_in_a_document(translate, tmp_path):
    (tmp_path / "a.html").write_text("<p>The <b>Moon</b>.</p>")
    (tmp_path / "terms.csv").write_text("en,es\nMoon,Selene\n")
    assert "<b>Selene</b>" in translate("a.html", "--glossary", "terms.csv")


def test_subtitles_take_a_norm_and_may_keep_their_times(translate, tmp_path):
    (tmp_path / "a.srt").write_text(SRT)
    assert "00:00:03,000 --> 00:00:05,000" in translate("a.srt", "--keep-times", "--norm", "bbc")
    with pytest.raises(InputError, match="netflix"):
        translate("a.srt", "--norm", "netflics")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.md -o b.html", r"End the name b.html in \.md"),
        ("a.docx -o b.txt", r"End the name b.txt in \.docx"),
        ("a.txt -o b.docx", "b.docx would be DOCX"),
        ("a.html --nbest 2", "--nbest works on plain text"),
        ("a.md --score b.txt", "--score works on plain text"),
        ("a.pdf", r"cannot translate \.pdf files"),
        ("a.odt", "Save the document as DOCX"),
        ("a.txt -o b.pdf", r"cannot write \.pdf files"),
    ],
)
def test_a_wrong_kind_of_document_is_refused(translate, arguments, message):
    with pytest.raises(InputError, match=message):
        translate(*arguments.split())


def test_train_then_info(run, course_file, tmp_path):
    command = "train", course_file, "--from", "EN", "--to", "spa", "-o", tmp_path / "m"
    summary = run(*command, "--set", "tuning.rounds=1").stdout
    info = json.loads(run("info", tmp_path / "m", "--json").stdout)
    assert (info["source"], info["target"], info["format"]) == ("en", "es", 1)
    assert f"BLEU {info['training']['dev']['bleu']:.2f}" in summary
    assert "alignment" in summary
    assert "--force" in run(*command, code=2).stderr


def test_help_loads_nothing_heavy():
    code = (
        "import sys, aulari.cli as c; c.aulari(['-h'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "aulari.cli.train" in loaded
    assert not {"numpy", "numba", "rich"} & set(loaded)


def invoke(*arguments):
    return CliRunner().invoke(translate_command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "Mars is the red planet of the solar system."
    texts = {"a.txt": f"{source}\n\nQuarterly\tdividends.\n", "a.srt": SRT, "a.md": f"# {source}\n"}
    for name, text in (texts | {"m.en": f"{source}\n", "m.es": "Marte es rojizo.\n"}).items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("kind", ["txt", "srt", "md"])
def test_a_memory_serves_every_kind_of_file(model, files, kind):
    invoke(f"a.{kind}", "-m", model, "--memory", "m", "-o", f"b.{kind}")
    words = (files / f"b.{kind}").read_text().split()
    assert [word for word in words if word[0].isalpha()][:3] == ["Marte", "es", "rojizo."]


def test_confidence_stands_before_each_line_and_is_a_report_for_subtitles(model, files):
    invoke("a.txt", "-m", model, "--memory", "m", "--confidence", "-o", "b.txt")
    corrected, empty, strange = (files / "b.txt").read_text().splitlines()
    assert (corrected, empty) == ("0.0\tMarte es rojizo.", "0.0\t")
    assert float(strange.split("\t")[0]) > 20

    command = "a.srt", "-m", model, "--confidence", "--quiet", "-o"
    (sentence,) = json.loads(invoke(*command, "b.srt", "--json").stdout)["sentences"]
    assert (sentence["start"], sentence["end"]) == (1, 5)
    assert f"00:00:01  {sentence['translation']}\n" in invoke(*command, "c.srt").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt --memory m -o m.es", "a file of --memory"),
        ("--memory -", "both be standard input"),
        ("a.txt --memory m --score m.es", "Leave out --memory"),
        ("a.srt --confidence", "Give -o"),
        ("a.txt --confidence --json", "of a subtitle file"),
        ("a.md --confidence", "plain text and subtitles"),
        ("a.txt --confidence --nbest 2", "without --nbest"),
    ],
)
def test_memory_and_confidence_are_refused_where_they_cannot_work(model, files, arguments, message):
    with pytest.raises(InputError, match=message):
        invoke("-m", model, *arguments.split())
    assert (files / "m.es").read_text() == "Marte es rojizo.\n"
