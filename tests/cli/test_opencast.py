import json
import logging
import wave
from pathlib import Path

import pytest
from click.testing import CliRunner

from aulari import InputError, speech
from aulari.cli.opencast import whisper_command
from aulari.runtime import progress
from aulari.subtitles import Word, read_subtitles


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with wave.open("a.b.wav", "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(64_000))
    monkeypatch.setattr(progress, "_display", progress._display)
    monkeypatch.setattr(progress, "_logger", logging.Logger("aulari"))


@pytest.fixture
def scripted(monkeypatch):
    class Scripted(speech.Recogniser):
        """Says what it was asked."""

        def detect_language(self, recording):
            return "ca"

        def transcribe(self, recording, language, terms, into_english):
            return [Word(f"{self.name}/{language}/{into_english}/{terms.slides}", 0, 1)]

    monkeypatch.setattr(speech, "Recogniser", Scripted)


def whisper(line):
    """The language and the text that Opencast would read."""
    done = CliRunner().invoke(whisper_command, line.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    text = "".join(cue.text for cue in read_subtitles("D/a.b.vtt").cues)
    return json.loads(Path("D/a.b.json").read_text())["language"], text


def test_a_silent_recording_gives_both_files_also_when_run_again():
    line = "a.b.wav --model base --output_dir D --compute_type int8 --vad_filter true"
    assert whisper(line) == whisper(line) == ("und", "")
    assert sorted(path.name for path in Path("D").iterdir()) == ["a.b.json", "a.b.vtt"]


@pytest.mark.parametrize(
    ("options", "language", "text"),
    [
        ("", "ca", "base/ca/False/"),
        ("--language spa", "es", "base/es/False/"),
        ("--language Basque --hotwords Unamuno", "eu", "base/eu/False/Unamuno"),
        ("--task translate", "en", "base/ca/True/"),
        ("--fp16 False -f all --threads 0 --batched --beam_size=5", "ca", "base/ca/False/"),
        ("--model tiny --temperature 0 0.2 --logprob_threshold -1.0", "ca", "tiny/ca/False/"),
    ],
)
def test_the_options_of_opencast_and_of_its_administrators(scripted, options, language, text):
    assert whisper(f"a.b.wav --model base --output_dir D {options}") == (language, text)


def test_the_recording_may_follow_unknown_options_and_an_edited_file_is_kept(scripted):
    Path("D").mkdir()
    Path("D/a.b.vtt").write_text("Mine")
    assert whisper("--verbose False a.b.wav --output-dir D --model base")[0] == "ca"
    assert Path("D/a.b.vtt.1.bak").read_text() == "Mine"


def test_a_missing_recording_is_bad_input():
    with pytest.raises(InputError, match=r"gone\.mp4 does not exist"):
        whisper("gone.mp4 --output_dir D")
