import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from aulari import InputError
from aulari.cli.check import check_command

LONG = "When the water boils, we add two spoons of salt."
BROKEN = LONG.replace(", ", ",\n")
SRT = "1\n00:00:01,000 --> 00:00:05,000\n{}\n\n2\n00:00:06,000 --> 00:00:08,000\nStir.\n\n"
TTML = '<tt xmlns="http://www.w3.org/ns/ttml"><body>{}</body></tt>'
DIVISION = '<div xml:lang="{}"><p begin="1s" end="5s">{}</p></div>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("aulari.runtime.progress.show", lambda visible: None)
    Path("bad.srt").write_text(SRT.format(LONG))
    Path("good.srt").write_text("A title\n\n" + SRT.format(BROKEN))


def check(*arguments, code=0):
    result = CliRunner().invoke(check_command, arguments, catch_exceptions=False)
    assert result.exit_code == code
    return result.stdout


def test_faults_are_listed_cue_by_cue_and_fail_only_a_strict_check():
    assert check("bad.srt", "good.srt").splitlines() == [
        "bad.srt: cue 1 at 00:00:01.000: line-length: 48 characters, limit 42",
        "bad.srt: 1 fault in 2 cues under ted (line-length 1).",
        "good.srt: 0 faults in 2 cues under ted.",
        "In all: 1 fault in 2 files.",
    ]
    check("bad.srt", "--strict", code=3)
    check("good.srt", "--strict")


def test_a_file_that_cannot_be_read_fails_alone_or_is_skipped():
    with pytest.raises(InputError, match=r"lost\.srt does not exist"):
        check("lost.srt")
    lost, bad = json.loads(check("lost.srt", "bad.srt", "--json", code=1))
    assert "does not exist" in lost["error"]
    assert (bad["cues"], bad["counts"]) == (2, {"line-length": 1})
    assert bad["faults"][0] | {"cue": 1, "value": 48, "limit": 42, "text": LONG} == bad["faults"][0]


@pytest.mark.parametrize(
    ("name", "flags", "faults"),
    [("a.en.srt", [], 0), ("a.es.srt", [], 1), ("a.srt", ["--from", "ENG"], 0)],
)
def test_the_language_comes_from_the_name_or_the_option(name, flags, faults):
    Path(name).write_text("1\n00:00:01,000 --> 00:00:03,000\n" + "x" * 38)
    (report,) = json.loads(check(name, "--norm", "netflix", "--json", *flags))
    assert len(report["faults"]) == faults


def test_fixing_keeps_every_original_and_leaves_a_clean_file_alone():
    good, saved = Path("good.srt").read_bytes(), "\ufeff" + SRT.replace("\n", "\r\n")
    Path("bad.srt").write_bytes(saved.format(LONG).encode())
    for _ in range(2):
        check("bad.srt", "good.srt", "--fix", "--strict")
    assert Path("bad.srt").read_bytes() == saved.format(BROKEN.replace("\n", "\r\n")).encode()
    assert Path("good.srt").read_bytes() == good

    Path("bad.srt").write_text(SRT.format(LONG.upper()))
    assert "The original is bad.srt.orig2." in check("bad.srt", "--fix")
    assert Path("bad.srt.orig").read_bytes() == saved.format(LONG).encode()
    assert Path("bad.srt.orig2").read_text() == SRT.format(LONG.upper())
    assert len(list(Path().iterdir())) == 4


def test_an_output_leaves_the_original_and_is_not_replaced_without_force():
    check("bad.srt", "-o", "new.vtt")
    assert Path("new.vtt").read_text().startswith("WEBVTT")
    with pytest.raises(InputError, match="exists already"):
        check("bad.srt", "-o", "new.vtt")
    check("bad.srt", "good.srt", "--fix", "-o", "out")
    assert Path("out/bad.srt").read_text() == check("bad.srt", "-o", "-") == SRT.format(BROKEN)
    assert Path("bad.srt").read_text() == SRT.format(LONG)


def test_a_file_is_mended_in_the_format_that_it_holds():
    webvtt = "WEBVTT\n\nNOTE mine\n\nfirst\n00:00:01.000 --> 00:00:05.000 line:0\n<v Ana>{}</v>\n"
    Path("a.srt").write_text(webvtt.format(LONG))
    check("a.srt", "--fix")
    assert Path("a.srt").read_text() == webvtt.format(BROKEN)
    Path("a.txt").write_text(SRT.format(LONG))
    check("a.txt", "--fix")
    assert Path("a.txt").read_text() == SRT.format(BROKEN)


def test_times_in_ass_keep_the_norm_in_its_hundredths():
    events = "[Events]\nFormat: Start, End, Text\n"
    Path("a.ass").write_text(f"{events}Dialogue: 0:00:01.00,0:00:02.00,{'x' * 40}\n")
    check("a.ass", "--fix")
    assert "0:00:01.00,0:00:02.91" in Path("a.ass").read_text()  # 40 / 21 = 1.905


def test_a_file_of_two_languages_is_not_mended_in_place():
    both = TTML.format(DIVISION.format("en", LONG) + DIVISION.format("es", "Añade sal."))
    Path("a.ttml").write_text(both)
    with pytest.raises(InputError, match="another language"):
        check("a.ttml", "--fix")
    assert Path("a.ttml").read_text() == both
