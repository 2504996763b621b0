"""Public models through the command, against a stand-in for the hub."""

import socket
import subprocess
import sys
import wave

import pytest

import aulari

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

VTT = "WEBVTT\n\n00:00.000 --> 00:02.000\nun gato rojo duerme.\n"


def test_two_languages_are_enough_and_the_network_is_needed_once(run, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("AULARI_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    text = "un gato rojo duerme.\n\nun perro viejo cae.\n"
    done = run("translate", "--from", "es", "--to", "en", stdin=text)
    assert done.stdout == "the red cat sleeps.\n\nthe old dog falls.\n"
    assert done.stderr.splitlines() == [
        "Downloading Helsinki-NLP/opus-mt-es-en from Hugging Face (only this once)",
        "Converting Helsinki-NLP/opus-mt-es-en (only this once)",
        "Translating es to en with Helsinki-NLP/opus-mt-es-en.",
        "Translating",
    ]
    assert not [path for path in hub if "tf_model" in path]

    hub.clear()
    code = (
        "import aulari, sys\n"
        "print(aulari.load(source='spa', target='en-GB').translate('un gato rojo cae.'))\n"
        "print(aulari.load('Helsinki-NLP/opus-mt-es-en'), *sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output.startswith("the red cat falls.\n<Translator es to en, pretrained>")
    heavy = {"torch", "transformers", "huggingface_hub", "numba", "aulari.phrase"}
    assert (heavy & set(output.split()), hub) == (set(), [])


def test_a_pair_with_no_model_goes_through_english_and_a_group_model(run, hub):
    command = "translate", "--from", "es", "--to", "it"
    done = run(*command, stdin="<i>un</i> gato rojo duerme.\n")
    assert done.stdout == "<i>il</i> gatto rosso dorme.\n"
    assert (
        "through English, with Helsinki-NLP/opus-mt-es-en and then "
        "Helsinki-NLP/opus-mt-tc-big-en-itc." in done.stderr
    )
    hub.clear()
    assert run(*command, "--nbest", 2, stdin="un piso viejo cae.\n").stdout.startswith(
        "0 ||| il tetto vecchio cade. ||| LogProbability0="
    )
    assert hub == []


@pytest.fixture
def lecture(tmp_path):
    """A recording whose transcript is there already."""
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(64_000))
    (tmp_path / "talk.es.vtt").write_text(VTT)
    return tmp_path / "talk.wav"


@pytest.mark.parametrize("given", [None, "m2m100"])
def test_subtitles_get_a_translator_for_each_target(run, hub, lecture, request, given):
    models = [request.getfixturevalue(given)] if given else []
    if models:
        aulari.load(models, source="es", target="en")  # Converts it without a second PyTorch.
    run("subtitle", lecture, "--from", "es", "--to", "en,fr", *[f"--model={m}" for m in models])
    assert "the red cat sleeps." in lecture.with_suffix(".en.vtt").read_text()
    assert "le chat rouge dort." in lecture.with_suffix(".fr.vtt").read_text()
    assert not (given and hub)


def test_given_translations_are_scored(run, hub, tmp_path):
    (tmp_path / "given").write_text("the red cat sleeps.\nthe big dog falls.\n")
    command = "translate", "--from", "es", "--to", "en", "--score", tmp_path / "given"
    output = run(*command, stdin="un gato rojo duerme.\n" * 2).stdout
    right, wrong = (line.split(" ||| ") for line in output.splitlines())
    assert (right[:2], wrong[:2]) == (["0", "the red cat sleeps."], ["1", "the big dog falls."])
    assert float(right[3]) > -0.2 > float(wrong[3])
    assert "has 1 line but" in run(*command, stdin="un gato\n", code=2).stderr


def test_an_export_runs_in_ctranslate2_and_as_a_model(run, hub, tmp_path):
    import ctranslate2
    from sentencepiece import SentencePieceProcessor

    folder = tmp_path / "out"
    command = "export", "Helsinki-NLP/opus-mt-es-en", "--format", "ctranslate2", "-o", folder
    run(*command)
    pieces = SentencePieceProcessor(str(folder / "source.spm")).encode(
        "un piso rojo cae.", out_type=str
    )
    [result] = ctranslate2.Translator(str(folder), intra_threads=1).translate_batch(
        [[*pieces, "</s>"]]
    )
    assert "".join(result.hypotheses[0]) == "▁the▁red▁house▁falls."
    assert (
        run("translate", "-m", folder, stdin="un piso rojo cae.").stdout == "the red house falls.\n"
    )
    assert "--force" in run(*command, code=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "es", "--to", "eu"], "no model from es to eu, directly or through English"),
        (["-m", "Helsinki-NLP/opus-mt-es-ne"], "no public model of that name"),
        (["-m", "someone/bert"], "it is a bert model. Give -m"),
    ],
)
def test_a_model_that_is_of_no_use_is_not_downloaded(run, hub, options, message):
    assert message in run("translate", *options, code=2).stderr
    assert not [path for path in hub if path.endswith((".bin", ".safetensors"))]


@pytest.mark.parametrize("name", ["es-en", "models/es-en", "./other/es-en"])
def test_a_mistyped_folder_is_not_sent_to_the_hub(run, hub, tmp_path, name):
    (tmp_path / "models").mkdir()
    assert "no folder of that name" in run("translate", "-m", name, cwd=tmp_path, code=2).stderr
    assert hub == []


@pytest.mark.parametrize(
    ("options", "swallows"), [(["--from", "eu", "--to", "ca"], True), (["-m", "a/b"], False)]
)
def test_with_no_network_the_message_says_what_to_do(run, hub, monkeypatch, options, swallows):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if swallows:
            dead.listen()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{dead.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
        message = run("translate", *options, code=2).stderr
    assert "Cannot download" in message
    assert "another machine and give its folder with -m" in message


def test_info_lists_the_languages_of_a_pretrained_model(run, t5):
    assert "sources: en\ntargets: de fr ro\n" in run("info", t5).stdout
