import json

import numpy as np
import pytest
from click.testing import CliRunner

from aulari import InputError
from aulari.cli.dub import dub_command
from aulari.dubbing import voices
from aulari.dubbing.voices import load_voice
from aulari.speech import Recogniser, Recording
from tests.conftest import lacking
from tests.dubbing.films import film


@pytest.fixture(scope="module")
def sound():
    """A word in the default English voice, with the default seed."""
    try:
        return load_voice(None, "en", threads=1).speak("Hello.")
    except InputError as error:
        lacking(f"needs a Piper voice: {error}")


def test_whisper_hears_the_subtitles_in_a_dubbed_film(tmp_path, sound, whisper):
    text, output = tmp_path / "talk.en.srt", tmp_path / "dubbed.mp4"
    text.write_text(
        "1\n00:00:01,000 --> 00:00:02,000\n[music] <i>This course is about</i>\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\nthe history of science.\n"
    )
    arguments = [film(tmp_path / "talk.mp4"), text, "-o", output, "--threads", "1", "--json"]
    result = CliRunner().invoke(dub_command, list(map(str, arguments)), catch_exceptions=False)
    (sentence,) = json.loads(result.stdout)["sentences"]
    assert sentence["start"] == pytest.approx(1, abs=0.3)
    words = Recogniser(whisper, "cpu", 1).transcribe(Recording(output), "en")
    said = " ".join(word.text.strip(".,").lower() for word in words)
    assert said == "this course is about the history of science"


def test_a_voice_needs_no_network_again_and_its_seed_decides_its_sound(sound, monkeypatch):
    monkeypatch.delattr(voices, "download")
    assert np.array_equal(load_voice("EN_us-ljspeech-medium", None, 1).speak("Hello."), sound)
    assert not np.array_equal(load_voice(None, "en-GB", 1, seed=2).speak("Hello."), sound)


@pytest.mark.parametrize(
    ("name", "language", "cause"),
    [
        (None, None, "do not say what language"),
        (None, "fr", "no default voice for fr"),
        ("john", "en", "There is no voice 'john'"),
        ("es_ES-davefx-medium", "en", "speaks es, and the subtitles are in en"),
        ("en_US-nobody-low", "en", "Cannot get the voice en_US-nobody-low. It was not found"),
        ("gone.onnx", "en", "gone.onnx does not exist"),
        ("alone.onnx", "en", "alone.onnx.json does not exist"),
        ("broken.onnx", "en", "Cannot use broken.onnx as a Piper voice"),
    ],
)
def test_a_voice_that_cannot_be_had_is_explained(tmp_path, monkeypatch, name, language, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(voices, "download", lambda repository, files: tmp_path)
    for file in ["alone.onnx", "broken.onnx", "broken.onnx.json"]:
        (tmp_path / file).write_text("{}")
    with pytest.raises(InputError, match=cause):
        load_voice(name, language)


def test_without_piper_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(voices, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[dub\]"'):
        load_voice(None, "en")
