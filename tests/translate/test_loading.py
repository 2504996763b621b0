import subprocess
import sys
from types import SimpleNamespace

import pytest

import aulari
from aulari import InputError
from aulari.neural import NeuralModel
from aulari.neural.decoding import Beam
from aulari.phrase import Search
from aulari.translate.exporting import export
from aulari.translate.loading import Trained, with_ensembles, with_settings


def neural(name, target, vocabulary):
    speller = SimpleNamespace(names=vocabulary, tokenized=False)
    return Trained(name, NeuralModel(speller, [name], 100, Beam(), {}), "en", target, {})


def test_neural_models_of_one_pair_form_an_ensemble_and_others_stay_apart():
    phrase = Trained("p", object(), "en", "es", {})
    models = [neural("a", "es", "xy"), neural("b", "eu", "z"), phrase, neural("c", "es-ES", "xy")]
    grouped = with_ensembles(models)
    assert [one.name for one in grouped] == ["a + c", "b", "p"]
    assert grouped[0].model.members == ["a", "c"]


def test_models_with_different_vocabularies_form_no_ensemble():
    with pytest.raises(InputError, match=r"a and b both .* vocabularies differ"):
        with_ensembles([neural("a", "es", "xy"), neural("b", "es", "xz")])


def test_a_setting_goes_to_the_models_that_have_it():
    phrase, network = with_settings([Search(), Beam()], {"pops": "7", "search": {"beam": 2}})
    assert (phrase.pops, network.beam) == (7, 2)


@pytest.mark.parametrize(
    ("settings", "message"), [({"beams": 2}, "Did you mean beam"), ({"beam": 0}, "from 1 to 200")]
)
def test_a_setting_that_no_model_takes_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        with_settings([Search(), Beam()], settings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "es"}, "give both --from and --to"),
        ({"source": "es", "target": "spa"}, "one language"),
        ({"source": "es", "target": "en", "device": "tpu"}, "not a device"),
        ({"source": "es", "target": "en", "settings": {"pops": 9}}, "no setting 'pops'"),
    ],
)
def test_a_wrong_call_for_a_public_model_stops_before_the_network(options, message):
    with pytest.raises(InputError, match=message):
        aulari.load(**options)


def test_a_phrase_model_is_not_exported_to_ctranslate2(model, tmp_path):
    with pytest.raises(InputError, match="use --format moses"):
        export(model, "ctranslate2", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_nothing_heavy_is_imported_until_a_model_needs_it():
    code = "import sys, aulari.translate.exporting, aulari.lecture.documents; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numba", "torch", "ctranslate2", "aulari.phrase"} & set(done.stdout.split())
