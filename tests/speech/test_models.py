import json
from importlib.resources import files
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from tokenizers import Tokenizer

from aulari.speech import Recogniser, RecogniserError, Recording, models
from aulari.speech.models import whisper_folder
from aulari.speech.whisper import Whisper
from aulari.speech.windows import find_speech, pack


@pytest.fixture
def offline(monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError("Network is unreachable")

    monkeypatch.setattr(huggingface_hub, "model_info", refuse)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)


def test_a_converted_model_needs_no_network(whisper, offline):
    assert whisper_folder(whisper.upper()) == whisper_folder(f"openai/whisper-{whisper}")
    assert whisper_folder(str(whisper_folder(whisper))) == whisper_folder(whisper)


def test_a_folder_with_only_the_parts_of_a_tokeniser_converts_the_same(
    whisper, tmp_path, monkeypatch
):
    expected = whisper_folder(whisper)
    (tmp_path / "tuned").mkdir()
    for file in models._download(f"openai/whisper-{whisper}").iterdir():
        if file.name != "tokenizer.json":
            (tmp_path / "tuned" / file.name).symlink_to(file)
    monkeypatch.setenv("AULARI_CACHE", str(tmp_path / "cache"))

    folder = whisper_folder(str(tmp_path / "tuned"))
    assert (folder / "vocabulary.json").read_bytes() == (expected / "vocabulary.json").read_bytes()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert tokenizer.decode(tokenizer.encode(" ¿Qué año?").ids) == " ¿Qué año?"
    published = json.loads((tmp_path / "tuned/generation_config.json").read_text())
    config = json.loads((folder / "config.json").read_text())
    assert config["lang_ids"] == sorted(published["lang_to_id"].values())
    assert config["alignment_heads"] == published["alignment_heads"]
    assert config["suppress_ids"] == published["suppress_tokens"]


def test_a_model_that_cannot_be_had_says_what_to_do(offline, tmp_path, monkeypatch):
    monkeypatch.setenv("AULARI_CACHE", str(tmp_path / "cache"))
    for name, message in [
        ("base", "Cannot download openai/whisper-base.*unreachable.*folder with --asr"),
        ("huge", "no recogniser 'huge'.*tiny, base"),
        (str(tmp_path), "no config.json of a Whisper model"),
    ]:
        with pytest.raises(RecogniserError, match=message):
            whisper_folder(name)
    assert not list(tmp_path.glob("cache/whisper/*"))


def test_the_encoder_in_8_bits_stays_near_the_original_in_floats(whisper):
    folder = whisper_folder(whisper)
    original = WhisperModel(str(folder), "cpu", compute_type="float32", cpu_threads=1)
    sound = Recording(files("aulari.demo") / "data/lecture.opus").samples()
    window = next(pack(find_speech(sound)))
    features = pad_or_trim(original.feature_extractor(window.samples())[:, :-1])
    expected = np.array(original.encode(features))[0]
    found = Whisper(folder, "cpu", 1).encode(window).states
    assert np.linalg.norm(found - expected) < 0.12 * np.linalg.norm(expected)


def test_a_model_in_ctranslate2s_format_alone_runs_too(whisper, tmp_path):
    for file in filter(Path.is_file, whisper_folder(whisper).iterdir()):
        (tmp_path / file.name).symlink_to(file)
    recording = Recording(files("aulari.demo") / "data/lecture.opus")
    assert Recogniser(tmp_path, "cpu", 1).detect_language(recording) == "en"
