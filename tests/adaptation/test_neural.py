import math
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load

import aulari
from aulari import InputError
from aulari.adaptation.fine_tuning import FineTuning
from aulari.adaptation.neural import adapt_network
from aulari.adaptation.running import largest_share
from aulari.corpus.files import ParallelText
from aulari.neural import NeuralEngine, NeuralModel
from aulari.runtime.settings import changed
from aulari.store.stages import Stages
from aulari.systems.run import Run
from aulari.trainer import loop
from aulari.translate import Translator

BRIEFLY = {"learning.epochs": 0.2, "keep": 0.3}


def having(toy, word):
    rows = [n for n, line in enumerate(toy.source) if word in line and "star " not in line]
    return ParallelText(*([side[n] for n in rows] for side in toy))


@pytest.fixture(scope="module")
def lessons(toy):
    """A course that has another name for a ray, and its development pairs."""
    source, target = having(toy, "ray")
    target = [line.replace("rayo", "π^ç") for line in target]
    return ParallelText(source[12:], target[12:]), ParallelText(source[:12], target[:12])


def model_in(folder):
    return aulari.load(folder).engine.model


def adapt(model, lessons, changes=None, run=None):
    settings = changed(FineTuning(), changes or {})
    return adapt_network(model, *lessons, settings, run or Run(Stages(), 1, 1, math.inf))


def translator(model):
    return Translator(NeuralEngine(model, "cpu"), "en", "es", {}, 1)


def embeddings(model):
    return dict(
        zip(model.speller.names, load(model.members[0].weights.read())["embedding"], strict=True)
    )


def test_it_learns_new_characters_and_keeps_what_the_course_lacks(
    transformer_model, lessons, tmp_path
):
    old = model_in(transformer_model)
    new, told = adapt(old, lessons)
    translator(new).save(tmp_path / "new")
    found = aulari.load(tmp_path / "new", threads=1).translate(
        ["Look at the ray.", "Look at the lens."]
    )
    assert found == ["Mira el π^ç.", "Mira la lente."], told
    before, after = embeddings(old), embeddings(new)
    assert torch.equal(before["▁cable"], after["▁cable"])
    assert not torch.equal(before["▁ray"], after["▁ray"])
    assert not any(b"the ray" in path.read_bytes() for path in (tmp_path / "new").iterdir())


def test_a_vocabulary_of_words_grows(toy, lessons):
    settings = {"vocabulary.kind": "words", "network.width": 32, "learning.epochs": 2}
    settings |= {"learning.validations": 1, "learning.batch": 300, "learning.dropout": 0}
    old = aulari.train(toy, source="en", target="es", system="lstm", settings=settings, threads=1)
    new, _ = adapt(old.engine.model, lessons, {"learning.epochs": 4, "learning.rate": 0.01})
    assert translator(new).translate("Look at the ray.") == "Mira el π^ç."


def test_the_networks_of_an_ensemble_share_the_time(
    transformer_model, lstm_model, lessons, monkeypatch
):
    clock, step = [0], loop.Optimizer.step
    monkeypatch.setattr(loop.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(
        loop.Optimizer, "step", lambda *given: (clock.insert(0, clock[0] + 2), step(*given))
    )
    old = NeuralModel.ensemble([model_in(transformer_model), model_in(lstm_model)])
    new, told = adapt(old, lessons, run=Run(Stages(), 1, 1, 60, minutes=1))
    assert [run["ending"] for run in told["runs"]] == ["time", "time"]
    assert 50 < clock[0] <= 60 and all(run["steps"] > 10 for run in told["runs"])
    for before, after in zip(old.members, new.members, strict=True):
        assert before.shape == after.shape and before.weights.seal != after.weights.seal


def test_a_finished_run_is_taken_up_from_its_checkpoint(
    transformer_model, lessons, tmp_path, monkeypatch
):
    old, run = model_in(transformer_model), Run(Stages(tmp_path / "stages"), 1, 1, math.inf)
    first, _ = adapt(old, lessons, BRIEFLY, run)
    monkeypatch.setattr(loop.Optimizer, "step", lambda *_: pytest.fail("It trains again."))
    second, _ = adapt(old, lessons, BRIEFLY, run)
    assert first.members[0].weights.seal == second.members[0].weights.seal


def test_overlong_pairs_alone_are_refused(transformer_model, lessons):
    text = ParallelText(["the ray " * 200], ["el rayo " * 200])
    with pytest.raises(InputError, match="one sentence on each line"):
        adapt(model_in(transformer_model), (text, lessons[1]))


def test_a_schedule_fills_in_only_what_is_left_open():
    given = changed(FineTuning(), {"learning.rate": 0.01})
    usual, small, hurried = (
        given.scheduled(pieces, affordable, epochs=4, rate=0.002, dropout=0.2).learning
        for pieces, affordable in [(100_000, math.inf), (1000, math.inf), (100_000, 40_000)]
    )
    assert usual == replace(given.learning, epochs=4, batch=695, dropout=0.2)  # 1.1·√400,000
    assert small.epochs > usual.epochs and small.batch < usual.batch
    assert hurried.batch == 220


@pytest.mark.parametrize(
    ("scores", "share"),
    [
        ({0.3: 11.7, 0.15: 11.9, 0: 12}, 0.3),  # A fifth of the gain of 2 may go,
        ({0.3: 11.5, 0.15: 11.9, 0: 12}, 0.15),
        ({0.3: 70, 0.15: 75, 0: 80}, 0),  # but no more than a twentieth of the score.
        ({0.3: 8, 0.15: 9, 0: 7}, 0.15),
    ],
)
def test_the_old_weights_get_the_largest_share_that_loses_little(scores, share):
    assert largest_share(10, scores) == share
