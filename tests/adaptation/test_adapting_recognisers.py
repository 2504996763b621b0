import json
import shutil
from importlib.resources import files

import numpy as np
import pytest
import torch

from aulari import InputError
from aulari.adaptation.asr.network import Decoder
from aulari.adaptation.recogniser import adapt_recogniser
from aulari.speech import Recogniser, RecogniserError, Recording
from aulari.speech.models import whisper_folder
from aulari.speech.weights import read_decoder
from aulari.speech.whisper import Whisper
from aulari.speech.windows import find_speech, pack

DATA = files("aulari.demo") / "data"
TEXT = (DATA / "lecture.en.txt").read_text(encoding="utf-8")
ON_A_CPU = {"device": "cpu", "threads": 1}


def lecture(folder, text, name="talk.en.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return shutil.copyfile(DATA / "lecture.opus", folder / "talk.opus")


@pytest.fixture(scope="module")
def adapted(whisper, tmp_path_factory):
    """To a course with spellings of its own."""
    folder = tmp_path_factory.mktemp("adapted")
    media = lecture(folder, TEXT.replace("Moon", "Mune").replace(" the ", " ye "))
    settings = {"epochs": 4, "rate": 0.01, "batch": 1}
    outcome = adapt_recogniser(whisper, media, output=folder / "new", settings=settings, **ON_A_CPU)
    return folder / "new", outcome


@pytest.fixture(scope="module")
def loaded(adapted):
    """The adapted model, and the first sentences of the lecture as it encodes them."""
    model = Whisper(adapted[0], "cpu", 1)
    window = next(pack(find_speech(Recording(DATA / "lecture.opus").samples())))
    return model, model.encode(window.halves(7)[0])


def test_the_end_is_held_out_and_the_folder_tells_how_it_went(adapted):
    folder, outcome = adapted
    # From "I want you" on there are 27 words, of which three are "ye".
    assert outcome.held_out.startswith("27 words")
    assert outcome.before == {"wer": round(100 * 3 / 27, 2)}
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["size"], manifest["languages"]) == (1, "tiny", ["en"])
    assert manifest["adaptations"][0]["after"] == outcome.after
    assert {path.name for path in folder.parent.iterdir()} == {"new", "talk.opus", "talk.en.txt"}


def test_the_spellings_are_learnt_and_other_languages_do_not_change(whisper, loaded):
    (new, encoded), old = loaded, Whisper(whisper_folder(whisper), "cpu", 1)
    english = new.voice("en")
    assert "Today we will talk about" in english.decode(new.write([encoded], english)[0])
    taught = english.encode(
        " Good morning everyone, and welcome to a new week of ye course. "
        "Today we will talk about ye phases of ye Mune."
    )
    after, before = (sum(one.log_probabilities(encoded, taught, english, "")) for one in (new, old))
    assert after > before / 2
    assert new.languages(encoded) == old.languages(encoded)
    tokens = english.encode(" Good morning")
    for voice in new.voice("es"), new.voice("en", into_english=True):
        ours, theirs = (one.log_probabilities(encoded, tokens, voice, "") for one in (new, old))
        assert ours == theirs


def test_the_network_to_train_further_is_the_one_that_ctranslate2_runs(adapted, loaded):
    model, encoded = loaded
    voice = model.voice("en")
    text = voice.encode(" Good evening everyone, and welcome to a new week of the course.")
    network = Decoder(read_decoder(adapted[0] / "adapted/en"), 1, torch.float32)
    tokens = torch.tensor([*voice.sot_sequence, voice.no_timestamps, *text[:-1]])
    with torch.no_grad():
        logits = network(tokens, torch.from_numpy(encoded.states))[-len(text) :, : voice.eot]
    expected = np.exp(model.log_probabilities(encoded, text, voice, ""))
    ours = logits.softmax(-1)[range(len(text)), text].numpy()
    assert np.abs(ours - expected).mean() < 0.05 < np.std(expected)  # It rounds to 8 bits.


def test_neither_the_old_model_nor_other_files_are_replaced(adapted):
    folder, media = adapted[0], adapted[0].with_name("talk.opus")
    for name, output, force, message in [
        ("tiny", folder, False, "exists already"),
        (folder, folder, True, "would change the recogniser"),
        (folder, folder / "again", False, "would change the recogniser"),
        ("tiny", "small", False, "means OpenAI's model"),
        ("tiny", folder.parent, True, "which is not a model's"),
    ]:
        with pytest.raises(InputError, match=message):
            adapt_recogniser(name, media, output=output, force=force)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 99, "kind": "recogniser"}')
    with pytest.raises(RecogniserError, match="newer Aulari"):
        Recogniser(tmp_path).transcribe(Recording(DATA / "lecture.opus"), "en")


def test_a_translation_is_no_transcript_and_nothing_is_left_behind(whisper, tmp_path):
    media = lecture(tmp_path, "Buenos días a todos, y bienvenidos al curso.", "talk.es.txt")
    with pytest.raises(InputError, match=r"to be in en, and no text in that .* talk.es.txt"):
        adapt_recogniser(whisper, media, output=tmp_path / "new", **ON_A_CPU)
    assert {path.name for path in tmp_path.iterdir()} == {"talk.opus", "talk.es.txt"}
