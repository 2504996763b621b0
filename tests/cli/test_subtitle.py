import json
import logging
import wave
from pathlib import Path

import av
import pytest
from click.testing import CliRunner

from aulari import InputError
from aulari.cli.subtitle import subtitle_command
from aulari.lecture.subtitling import Subtitler
from aulari.runtime import progress
from aulari.subtitles import WRITERS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Holds a silent recording, which needs no Whisper, and a picture with no sound."""
    monkeypatch.chdir(tmp_path)
    with wave.open("silent.wav", "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(64_000))
    with av.open("mute.mp4", "w") as container:
        video = container.add_stream("mpeg4", rate=1, width=16, height=16)
        container.mux(video.encode(av.VideoFrame(16, 16, "yuv420p")) + video.encode())
    # The command turns progress on for the whole process.
    monkeypatch.setattr(progress, "_display", progress._display)
    monkeypatch.setattr(progress, "_logger", logging.Logger("aulari"))


def subtitle(*arguments, code=0):
    done = CliRunner().invoke(subtitle_command, arguments, catch_exceptions=False)
    assert done.exit_code == code, done.stderr
    return done


def test_silence_gives_a_file_with_no_cues_and_a_remark():
    done = subtitle("silent.wav", "--to", "eu")
    assert done.stdout == "silent.und.vtt\n"
    assert "No speech was found in silent.wav" in done.stderr
    assert Path("silent.und.vtt").read_text() == "WEBVTT\n"


def test_a_video_with_no_sound_is_skipped_in_a_batch_and_bad_input_alone(run):
    done = subtitle("mute.mp4", "silent.wav", "--from", "ES", "--quiet", code=1)
    assert done.stdout == "silent.es.vtt\n"
    assert done.stderr.startswith("Skipped mute.mp4: mute.mp4 has no sound track")
    assert "no sound track" in run("subtitle", "mute.mp4", code=2).stderr


def test_the_closing_table_and_the_figures_give_each_outcome():
    Path("talk.wav").write_bytes(Path("silent.wav").read_bytes())
    Path("talk.en.srt").write_text("1\n00:00:00,000 --> 00:00:00,200\nFar too fast to read.\n")
    rows = [line.split() for line in subtitle(".", "--from", "en", code=1).stderr.splitlines()[-4:]]
    assert rows[0][:2] == ["mute.mp4", "failed:"]
    assert [row[:3] + row[4:] for row in rows[1:3]] == [
        ["silent.wav", "en", "00:00:02", "0", "silent"],
        ["talk.wav", "en", "00:00:02", "1", "done"],
    ]
    assert " ".join(rows[3][:2] + rows[3][3:]) == "total 00:00:04 1 1 done, 1 silent, 1 failed"

    Path("silent.en.vtt").unlink()
    figures = json.loads(subtitle(".", "--from", "en", "--json", code=1).stdout)
    mute, silent, talk = figures["recordings"]
    assert "no sound track" in mute["error"] and silent["written"] == ["silent.en.vtt"]
    assert (talk["outcome"], talk["rtf"], talk["faulty_cues"]) == ("up to date", None, 1)
    assert figures["total"]["rtf"] == silent["rtf"] is not None
    assert [figures["total"][key] for key in ("failed", "up_to_date", "seconds")] == [1, 1, 4]


def test_an_interrupted_run_still_shows_its_table(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Subtitler, "transcribe", interrupt)
    assert "1 failed, 1 not done" in subtitle(".", "--from", "en", code=130).stderr


def test_progress_is_one_line_by_seconds_of_all_the_media(monkeypatch):
    def transcribe(self, media, *arguments):
        with progress.task("Transcribing", 2.0) as advance:
            advance(1)
        return original(self, media, *arguments)

    with wave.open("then.wav", "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(3 * 64_000))
    original = Subtitler.transcribe
    monkeypatch.setattr(Subtitler, "transcribe", transcribe)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    lines = subtitle("silent.wav", "then.wav", "--from", "en").stderr.splitlines()
    shares = [line.split()[3] for line in lines if line.startswith("Subtitling 2 recordings:")]
    assert shares == ["12%,", "25%,", "100%,"]


def test_a_target_with_no_model_is_a_wrong_call(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("AULARI_CACHE", str(tmp_path / "cache"))
    with pytest.raises(InputError, match="No model for es to eu is on this machine"):
        subtitle("silent.wav", "--from", "es", "--to", "es,eu")
    assert not list(tmp_path.glob("*.vtt"))


def test_the_help_agrees_with_the_code_that_it_does_not_import():
    options = {option.name: option for option in subtitle_command.params}
    assert list(options["format"].type.choices) == list(WRITERS)
