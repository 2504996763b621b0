import wave

import av
import pytest

from aulari.cli.subtitle import subtitle_command
from aulari.speech import DEFAULT_MODEL
from aulari.subtitles import WRITERS


@pytest.fixture
def folder(tmp_path):
    """Holds a silent recording, which needs no Whisper, and a picture with no sound."""
    with wave.open(str(tmp_path / "silent.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(64_000))
    with av.open(str(tmp_path / "mute.mp4"), "w") as container:
        video = container.add_stream("mpeg4", rate=1, width=16, height=16)
        container.mux(video.encode(av.VideoFrame(16, 16, "yuv420p")) + video.encode())
    return tmp_path


def test_silence_gives_a_file_with_no_cues_and_a_remark(run, folder):
    done = run("subtitle", "silent.wav", cwd=folder)
    assert done.stdout == "silent.und.vtt\n"
    assert "No speech was found in silent.wav" in done.stderr
    assert (folder / "silent.und.vtt").read_text() == "WEBVTT\n"


def test_a_video_with_no_sound_is_skipped_in_a_batch_and_bad_input_alone(run, folder):
    done = run("subtitle", "mute.mp4", "silent.wav", "--from", "ES", "--quiet", cwd=folder, code=1)
    assert done.stdout == "silent.es.vtt\n"
    assert "mute.mp4 has no sound track" in done.stderr
    assert "no sound track" in run("subtitle", "mute.mp4", cwd=folder, code=2).stderr


def test_a_target_with_no_model_is_a_wrong_call(run, folder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("AULARI_CACHE", str(folder / "cache"))
    done = run("subtitle", "silent.wav", "--from", "es", "--to", "es,eu", cwd=folder, code=2)
    assert "No model for es to eu is on this machine" in done.stderr
    assert not list(folder.glob("*.vtt"))


def test_silence_in_no_known_language_needs_no_translator(run, folder):
    assert run("subtitle", "silent.wav", "--to", "eu", cwd=folder).stdout == "silent.und.vtt\n"


def test_the_help_agrees_with_the_code_that_it_does_not_import():
    options = {option.name: option for option in subtitle_command.params}
    assert list(options["format"].type.choices) == list(WRITERS)
    assert f"Default: {DEFAULT_MODEL}." in options["asr"].help
