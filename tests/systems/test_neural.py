import json
import re
import subprocess
import sys
import time

import pytest

import aulari
from aulari.corpus.files import ParallelText
from aulari.neural.shapes import LstmShape, TransformerShape
from aulari.systems import sizing
from aulari.trainer.settings import Learning

TINY = {"network.width": 32, "learning.epochs": 2, "learning.batch": 500, "learning.validations": 1}
ONE_CORE = sizing.Machine(is_gpu=False, precision="int8", threads=1, processes=1)


def train(corpus, system="transformer", changes=None, **options):
    settings = TINY | (changes or {})
    return aulari.train(
        corpus, source="en", target="es", system=system, settings=settings, threads=1, **options
    )


def arguments(toy_file, output, **changes):
    settings = [f"--set={key}={value}" for key, value in (TINY | changes).items()]
    languages = "--from=en", "--to=es"
    return [
        "train",
        toy_file,
        *languages,
        "--system=transformer",
        "--threads=1",
        "-o",
        output,
        *settings,
    ]


@pytest.fixture(scope="module")
def toy_file(toy, tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "toy.tsv"
    path.write_text(
        "\n".join(["en\tes", *map("\t".join, zip(*toy, strict=True))]), encoding="utf-8"
    )
    return path


def weights(folder):
    return (folder / "weights-1.safetensors").read_bytes()


def test_after_kill_9_the_same_command_gives_the_same_model(run, toy, toy_file, tmp_path):
    command = arguments(toy_file, tmp_path / "resumed", **{"learning.checkpoint_seconds": 0})
    with subprocess.Popen([sys.executable, "-m", "aulari", *command, "--quiet"]) as process:
        while process.poll() is None and not list(tmp_path.glob(".resumed.stages/checkpoint-*")):
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "resumed").exists()
    assert "Resuming from the checkpoint" in run(*command).stderr
    train(toy, output=tmp_path / "whole")
    assert weights(tmp_path / "resumed") == weights(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]
    assert (tmp_path / "whole" / "learning-curve.png").read_bytes().startswith(b"\x89PNG")


def test_two_processes_under_torchrun_share_each_step(torchrun, toy, toy_file, tmp_path):
    done = torchrun(
        "-m",
        "aulari",
        *arguments(toy_file, tmp_path / "model", **{"learning.batch": 250}),
        "--json",
    )
    [together] = json.loads(done.stdout)["training"]["runs"]
    [alone] = train(toy).training["runs"]
    assert together["steps"] == pytest.approx(alone["steps"], abs=2)
    assert together["pieces"] == pytest.approx(alone["pieces"], abs=2 * 300)  # A batch an epoch.
    assert aulari.load(tmp_path / "model").translate("The star.") != "The star."


@pytest.mark.parametrize("system", ["transformer", "lstm"])
def test_unknown_words_are_copied_from_where_the_attention_is(toy, system):
    translator = train(
        toy, system, {"vocabulary.kind": "words", "learning.epochs": 10, "network.width": 64}
    )
    assert translator.translate(["Ainhoa sees the red star.", "The cable is for Iñaki."]) == [
        "Ainhoa ve la estrella roja.",
        "El cable es para Iñaki.",
    ]


def test_several_seeds_in_a_recipe_make_an_ensemble_and_force_replaces_it(toy, tmp_path):
    (tmp_path / "recipe.toml").write_text(
        'system = "lstm"\nseeds = 2\n[network]\nattention = "none"'
    )
    few = ParallelText(toy.source[:9], toy.target[:9])
    for _ in range(2):
        train(few, tmp_path / "recipe.toml", output=tmp_path / "model", force=True)
    first, second = aulari.load(tmp_path / "model").engine.model.members
    assert first.shape == second.shape and first.weights.read() != second.weights.read()


def test_a_time_limit_ends_the_run(toy):
    translator = train(toy, changes={"learning.epochs": 10_000}, minutes=0.01)
    assert translator.training["runs"][0]["ending"] == "time"


def test_size_and_dropout_follow_the_corpus_the_time_and_the_device():
    def plan(pieces=400_000, seconds=600, machine=ONE_CORE, shape=TransformerShape(), **given):  # noqa: B008
        shape, learning = sizing.plan(
            shape,
            Learning(**given),
            pieces=pieces,
            vocabulary=6000,
            machine=machine,
            seconds=seconds,
        )
        return sizing.weights(shape, 6000), learning.dropout, shape

    gpu = ONE_CORE._replace(is_gpu=True)
    assert plan(seconds=60)[0] < plan()[0] < plan(seconds=None)[0] < plan(10**8, None)[0]
    assert plan(10**8)[0] < plan(10**8, machine=gpu)[0]
    assert plan(10**8)[1] < plan()[1] < plan(seconds=None)[1] and plan(dropout=0)[1] == 0
    assert plan(shape=TransformerShape(1, width=80))[2] == TransformerShape(1, 2, 80, 320, 1)
    assert plan(shape=LstmShape(input_feeding=False))[2].input_feeding is False


@pytest.mark.parametrize(
    ("system", "changes", "options", "message"),
    [
        ("lstm", {"network.width": 50}, {}, "network.width must be a multiple of 32"),
        ("transformer", {"network.heads": 3}, {}, "multiple of 48 (16 times network.heads)"),
        ("transformer", {"learning.epochs": 0}, {}, "learning.epochs must be"),
        ("lstm", {"network.heads": 3}, {}, "no setting 'network.heads'"),
        ("lstm", {}, {"device": "tpu"}, "not a device"),
    ],
)
def test_a_wrong_call_is_explained(toy, system, changes, options, message):
    with pytest.raises(aulari.InputError, match=re.escape(message)):
        train(toy, system, changes, **options)


def test_back_translation_teaches_what_only_the_monolingual_text_says(toy, tmp_path):
    """The corpus has `la luz de la estrella`. The other text always adds a word to that."""
    mono, sentence = tmp_path / "more.es", "Y vemos bien la luz de la estrella {}."
    mono.write_text("\n".join(map(sentence.format, range(700))))
    changes = {"network.width": 64, "learning.epochs": 3, "backward.share": 0.5}
    translator = train(toy, changes=changes, mono=mono)
    assert 600 < translator.training["translated_back"] <= 700
    assert "vemos bien" in translator.translate("And then we look at the light of star 7.")
