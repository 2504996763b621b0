import json
import shutil
import subprocess
import sys
from dataclasses import replace

import ctranslate2
import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor

import aulari
from aulari.neural import NeuralEngine
from aulari.neural.compiled import CompiledRunner
from aulari.neural.eager import EagerRunner
from aulari.neural.export import compile_transformer
from aulari.text.tokens import tokenize


@pytest.fixture(scope="module")
def transformer(transformer_model):
    return aulari.load(transformer_model, threads=1)


@pytest.fixture(scope="module")
def pairs(toy):
    return toy.source[:40], toy.target[:40]


@pytest.mark.parametrize("name", ["transformer_model", "lstm_model"])
def test_a_network_learns_the_corpus_and_its_word_order(request, name):
    translator = aulari.load(request.getfixturevalue(name), threads=1)
    assert translator.training["dev"]["bleu"] > 70
    [found] = translator.translate_aligned(["The red planet is small."])
    assert found.text == "El planeta rojo es pequeño."
    assert {(1, 2), (4, 4)} <= set(found.links)


def test_ctranslate2_scores_and_attends_as_pytorch_does(transformer, pairs):
    model = transformer.engine.model
    eager = EagerRunner.of(model, "cpu", 1, precision="float32")
    sources, targets = ([model.speller.cut(tokenize(line)) for line in side] for side in pairs)
    sources = [[*pieces, "</s>"] for pieces in sources]
    expected = eager.force(sources, targets, attention=True)

    files = {name: blob.read() for name, blob in model.compiled.items()}
    found = CompiledRunner(files, device="cpu", threads=1).force(sources, targets, attention=True)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.score(model.search) == pytest.approx(theirs.score(model.search), abs=0.05)
        assert ours.attention == pytest.approx(theirs.attention, abs=0.25)

    unrounded = compile_transformer(eager._networks[0], model.speller.names, np.ones(0, bool), None)
    exact = ctranslate2.Translator("model", files=unrounded).score_batch(sources, targets)
    assert [sum(each.log_probs) for each in exact] == pytest.approx(
        [each.log_probability for each in expected], abs=2e-3
    )


def test_the_two_searches_find_the_same_translations(transformer, pairs):
    model = transformer.engine.model
    model = replace(model, search=replace(model.search, shortlist=False))
    engines = (
        NeuralEngine(model),
        NeuralEngine(model, runner=EagerRunner.of(model, "cpu", 1, "float32")),
    )
    sentences = list(map(tokenize, pairs[0]))
    found = [engine.translate(sentences, wanted=1, details=False, threads=1) for engine in engines]
    assert sum(one[0].tokens == other[0].tokens for one, other in zip(*found, strict=True)) >= 36


def test_a_transformer_translates_without_pytorch_or_numba(transformer_model):
    program = (
        "import aulari, sys; print(aulari.load(sys.argv[1]).translate('The star is red.'));"
        "print(*{'torch', 'numba', 'transformers'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, transformer_model], text=True)
    assert printed == "La estrella es roja.\n\n"


def test_an_export_runs_in_plain_ctranslate2(run, transformer_model, lstm_model, tmp_path):
    run("export", transformer_model, "--format", "ctranslate2", "-o", tmp_path)
    cutter = SentencePieceProcessor(str(tmp_path / "sentencepiece.model"))
    pieces = cutter.encode(["The star is red."], out_type=str)
    [result] = ctranslate2.Translator(str(tmp_path)).translate_batch(pieces)
    assert cutter.decode(result.hypotheses[0]) == "La estrella es roja."
    done = run("export", lstm_model, "--format", "ctranslate2", "-o", tmp_path / "other", code=2)
    assert "this model is an LSTM" in done.stderr


@pytest.mark.parametrize("name", ["transformer_model", "lstm_model"])
def test_an_nbest_list_is_ranked_as_its_translations_score(request, name):
    translator = aulari.load(
        request.getfixturevalue(name), settings={"shortlist": False}, threads=1
    )
    [listed] = translator.nbest(["The red planet is small."], 4)
    scores = [each.score for each in listed]
    assert len({each.text for each in listed}) == 4 and scores == sorted(scores, reverse=True)
    right, wrong = translator.score(["The red planet is small."] * 2, [listed[0].text, "La luna."])
    assert right.score == pytest.approx(scores[0], abs=0.05) and right.score > wrong.score


def test_models_of_one_corpus_form_an_ensemble_that_can_be_saved(
    run, transformer_model, lstm_model, pairs, tmp_path
):
    both = aulari.load([lstm_model, transformer_model], threads=1)
    logs = [
        sum(each.features["LogProbability0"][0] for each in translator.score(*pairs))
        for translator in (both, aulari.load(lstm_model), aulari.load(transformer_model))
    ]
    assert logs[0] > (logs[1] + logs[2]) / 2  # The logarithm of a mean is above the mean of them.
    both.save(tmp_path / "both")
    assert aulari.load(tmp_path / "both").translate(pairs[0]) == both.translate(pairs[0])
    assert run("info", tmp_path / "both").stdout.count("Network: ") == 2


def test_align_takes_links_from_a_model(run, transformer_model, tmp_path):
    (tmp_path / "pair.tsv").write_text("en\tes\nthe red planet\tel planeta rojo\n")
    (tmp_path / "gold").write_text("0-0 1-2 2-1\n")
    arguments = "pair.tsv", "--from=en", "--to=es", "-m", transformer_model, "--gold=gold", "--json"
    assert (
        json.loads(run("align", *arguments, cwd=tmp_path).stdout)["aer"] < 45
    )  # The diagonal has 67.


@pytest.mark.parametrize("damage", ["cut", "changed", "missing"])
def test_a_damaged_file_is_named(transformer_model, tmp_path, damage):
    file = shutil.copytree(transformer_model, tmp_path / "copy") / "ctranslate2.model.bin"
    data = file.read_bytes()
    file.unlink()
    if damage != "missing":
        file.write_bytes(data[:-9] + b"-" * 9 * (damage == "changed"))
    with pytest.raises(aulari.InputError, match=r"model\.bin is missing or damaged"):
        aulari.load(tmp_path / "copy").translate("The star.")
