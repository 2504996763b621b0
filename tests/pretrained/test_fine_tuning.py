"""`adaptation/pretrained.py`. It stands here to share the tiny models."""

import json
import math
import shutil

import pytest

import aulari
from aulari import InputError
from aulari.adaptation import characters
from aulari.adaptation.fine_tuning import FineTuning
from aulari.adaptation.pretrained import adapt_pretrained
from aulari.corpus.files import ParallelText
from aulari.pretrained import PretrainedModel
from aulari.pretrained.pieces import cutters
from aulari.runtime.settings import changed
from aulari.store.stages import Stages
from aulari.systems.run import Run
from aulari.text.tokens import tokenize
from tests.pretrained.conftest import sentences

pytestmark = [
    pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses"),
    pytest.mark.usefixtures("cache", "in_floats"),
]

QUICKLY = {"keep": 0, "learning.epochs": 20, "learning.rate": 0.004, "learning.dropout": 0}
QUICKLY |= {"learning.label_smoothing": 0}


def adapt(model, folder, text, languages=("es", "en"), changes=QUICKLY):
    folder.mkdir()
    settings, run = changed(FineTuning(), changes), Run(Stages(), 1, 1, math.inf)
    told = adapt_pretrained(
        PretrainedModel.open(model), languages, text, text, settings, run, folder
    )
    return aulari.load(folder, threads=1), told


def course(source="perro", target="dog", language="en", **new):
    """The usual sentences, with a `new_source` or a `new_target` for one word."""
    return ParallelText(
        [line.replace(source, new.get("new_source", source)) for line in sentences("es")],
        [line.replace(target, new.get("new_target", target)) for line in sentences(language)],
    )


def test_it_learns_to_read_and_write_new_characters_and_can_be_adapted_again(es_en, tmp_path):
    original = shutil.copytree(es_en, tmp_path / "original")
    text = course(new_source="πerro", new_target="dñg^º")
    first, told = adapt(original, tmp_path / "first", text)
    assert first.translate(text.source) == text.target
    assert told["runs"][0]["validations"][-1]["loss"] < 0.1
    shutil.rmtree(original)

    text.target[:6] = [line.replace("cat", "cat§") for line in text.target[:6]]
    second, _ = adapt(tmp_path / "first", tmp_path / "second", text)
    assert second.translate(text.source) == text.target
    files = [path.read_bytes() for path in (tmp_path / "second").rglob("*") if path.is_file()]
    assert not any("dñg".encode() in file or json.dumps("dñg").encode() in file for file in files)


@pytest.mark.parametrize("family", ["m2m100", "nllb"])
def test_a_model_of_many_languages_becomes_one_of_its_pair(request, family, tmp_path):
    text = course(target="chien", language="fr", new_target="chienç")
    model, changes = request.getfixturevalue(family), QUICKLY | {"learning.batch": 50}
    adapted, told = adapt(model, tmp_path / "new", text, ("es", "fr"), changes)
    assert (adapted.source, adapted.target) == ("es", "fr")
    assert adapted.translate(text.source) == text.target, told


def test_keep_holds_on_to_the_old_weights(es_en, tmp_path):
    import torch
    from safetensors.torch import load_file

    brief, name = QUICKLY | {"learning.epochs": 3}, "model.decoder.layers.0.fc1.weight"
    weights = []
    for keep in 0, 0.25:
        adapt(es_en, tmp_path / str(keep), course(new_target="cat"), changes=brief | {"keep": keep})
        weights.append(load_file(tmp_path / str(keep) / "transformers/model.safetensors")[name])
    old = torch.load(es_en / "pytorch_model.bin")[name]
    assert not torch.allclose(weights[0], old, atol=1e-3)
    torch.testing.assert_close(weights[1], 0.25 * old + 0.75 * weights[0])


def test_it_refuses_an_export_and_a_pair_that_the_model_lacks(es_en, tmp_path):
    (tmp_path / "exported").mkdir()
    PretrainedModel.open(es_en).export_ctranslate2(tmp_path / "exported")
    with pytest.raises(InputError, match="only in 8 bits"):
        adapt(tmp_path / "exported", tmp_path / "a", course())
    with pytest.raises(InputError, match=r"Basque|eu"):
        adapt(es_en, tmp_path / "b", course(), ("es", "eu"))


def test_t5_spells_what_it_was_taught_and_takes_a_new_pair(t5):
    model = PretrainedModel.open(t5)
    source, target = cutters(model.folder, ("", "ñ¿í^"))
    assert all(map(source.lacks, "ñ¿í^")) and not any(map(target.lacks, "ñ¿í^"))
    assert "".join(target.text("¿Añadí x^2?")) == "▁¿Añadí▁x^2?"
    assert {"ñ", "¿", "í", "^"} < set(target.text("¿Añadí x^2?"))
    prompt = model.for_pair("en", "es").direction(None, None).prompt
    assert prompt == "translate English to Spanish: "


def test_what_is_only_copied_is_left_to_the_stand_ins():
    pairs = [(tokenize("π and λ"), tokenize("pi y λ"))] * 3
    lacks = "πλ".__contains__
    assert characters.to_read(pairs, lacks) == "π"
    assert characters.as_shown(pairs[0], "λ".__eq__) == (["π", "and", "41"], ["pi", "y", "41"])
