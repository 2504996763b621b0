import json

import pytest

import aulari
from aulari.corpus.files import ParallelText
from aulari.text.tokens import tokenize
from tests.agglutinative import agglutinative_corpus, pair


@pytest.fixture(scope="module")
def lessons(course):
    """A course that has its own words for two terms."""
    pairs = [pair for pair in zip(*course, strict=True) if "star" in pair[0] or "light" in pair[0]]
    spanish = [text.replace("estrella", "lucera").replace("luz", "LUMbre") for _, text in pairs]
    return ParallelText([source for source, _ in pairs], spanish)


def write(path, text):
    path.write_text("".join(f"{a}\t{b}\n" for a, b in [("en", "es"), *zip(*text, strict=True)]))
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_command_writes_a_new_model_and_tells_the_gain(run, model, lessons, tmp_path):
    before, corpus = contents(model), write(tmp_path / "course.tsv", lessons)
    figures = json.loads(run("adapt", model, corpus, "-o", tmp_path / "new", "--json").stdout)
    assert figures["gained"] and figures["after"]["ter"] < figures["before"]["ter"]
    assert contents(model) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["course.tsv", "new"]
    said = aulari.load(tmp_path / "new").translate("We see the light of this star.")
    assert "LUMbre" in said and "lucera" in said
    assert f"Then adapted with {len(lessons.source)} pairs" in run("info", tmp_path / "new").stdout


def test_it_says_so_if_nothing_is_gained(run, model, course, tmp_path):
    """The old model has learnt these very sentences, and the new text misleads."""
    right = ParallelText(course.source[:40], course.target[:40])
    wrong = ParallelText(
        right.source * 3, [line.replace(" ", " bla ") for line in right.target] * 3
    )
    files = write(tmp_path / "a.tsv", wrong), "--dev", write(tmp_path / "b.tsv", right)
    assert "Nothing was gained" in run("adapt", model, *files, "-o", tmp_path / "new").stdout


def test_every_pair_is_learnt_and_a_model_adapts_again(model, lessons, tmp_path):
    names = [f"Zor{a}{b}" for a in "aeiou" for b in "klmn"]
    terms = ParallelText(
        [f"The {n}x is far." for n in names], [f"El {n}ito está lejos." for n in names]
    )
    aulari.adapt(model, terms, output=tmp_path / "one")
    both = aulari.adapt(tmp_path / "one", lessons, output=tmp_path / "two")
    assert both.translate(terms.source) == terms.target
    assert "lucera" in both.translate("This star is big.")
    assert len(both.training["adaptations"]) == 2


def test_one_pair_is_enough_but_cannot_be_measured(model, tmp_path):
    text = ParallelText(["The quasar is far."], ["El cuásar está lejos."])
    new = aulari.adapt(model, text, output=tmp_path / "new")
    assert "cuásar" in new.translate("We see the quasar.")
    assert new.training["adaptations"][0]["outcomes"] == []


def test_a_model_of_morphs_inflects_a_new_word(tmp_path):
    aulari.train(
        agglutinative_corpus(),
        source="en",
        target="eu",
        system="phrase-morph",
        output=tmp_path / "a",
    )
    text = ParallelText(["It is the kiwoo."], ["Bogamela da."])
    new = aulari.adapt(tmp_path / "a", text, output=tmp_path / "b")
    assert new.translate("It is with the kiwoo.") == "Bogamelakin da."
    source, target = pair(agglutinative_corpus().source[0].split()[-1][:-1], "from")
    assert new.translate(source) == target


def test_a_network_is_fine_tuned(transformer_model, toy, tmp_path):
    text = ParallelText(
        toy.source[:200], [line.replace("sala", "lente") for line in toy.target[:200]]
    )
    new = aulari.adapt(transformer_model, text, output=tmp_path / "new", minutes=5, threads=1)
    assert new.translate("Look at the room.") == "Mira la lente."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "."}, "leaves .* as it is"),
        ({"output": "inside"}, "leaves .* as it is"),
        ({"target": "eu"}, "translates en to es"),
        ({"minutes": 0}, "more than 0"),
        ({"settings": {"keep": 0.5}}, "no setting 'keep'"),
    ],
)
def test_a_wrong_call_is_explained(model, lessons, tmp_path, options, message):
    options["output"] = model / options["output"] if "output" in options else tmp_path / "new"
    with pytest.raises(aulari.InputError, match=message):
        aulari.adapt(model, lessons, force=True, **options)
    assert not any(tmp_path.iterdir())


def test_endings_make_new_pairs_of_words_agree(toy, tmp_path, monkeypatch):
    """Only the general text has these nouns, and never with an article."""
    monkeypatch.setattr("aulari.adaptation.phrase._WHOLE_WORDS", 0)
    monkeypatch.setattr("aulari.adaptation.phrase._FEWEST_FOR_ENDINGS", 1000)
    general = ParallelText(["fence", "essay"], ["valla", "ensayo"])
    aulari.train(general, source="en", target="es", output=tmp_path / "old")
    settings = {"tuning.rounds": 0}
    new = aulari.adapt(tmp_path / "old", toy, output=tmp_path / "new", settings=settings)
    assert new.translate(["Look at the fence.", "Look at the essay."]) == [
        "Mira la valla.",
        "Mira el ensayo.",
    ]


def test_a_text_that_is_long_enough_for_endings_only_when_whole(
    model, lessons, tmp_path, monkeypatch
):
    tokens = sum(len(tokenize(line)) for line in lessons.target)
    monkeypatch.setattr("aulari.adaptation.phrase._FEWEST_FOR_ENDINGS", tokens)
    assert "lucera" in aulari.adapt(model, lessons, output=tmp_path / "new").translate("The star.")
