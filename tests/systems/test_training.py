import pytest

import aulari
from aulari.corpus.files import ParallelText
from aulari.systems import language_models, phrase, weighing

QUICK = {"tuning.rounds": 2, "tuning.nbest": 20}


def train(corpus, **options):
    return aulari.train(corpus, source="en", target="es", **{"settings": QUICK} | options)


def arrays_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.npy")}


@pytest.mark.parametrize("method", ["mira", "mert"])
def test_the_same_seed_gives_the_same_model_on_any_number_of_threads(course, tmp_path, method):
    settings = QUICK | {"tuning.method": method, "dev_pairs": 150}
    longer = ParallelText(
        *([f"{a} {b}" for a, b in zip(side, side[::-1], strict=True)] for side in course)
    )
    one, four = (
        train(longer, threads=n, settings=settings, output=tmp_path / str(n)) for n in (1, 4)
    )
    assert arrays_of(tmp_path / "1") == arrays_of(tmp_path / "4") != {}
    assert one.describe()["weights"] == four.describe()["weights"]


def test_an_interrupted_run_resumes_with_its_finished_stages(course, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(weighing, "tune", interrupt)
        train(course, output=tmp_path / "resumed")
    assert not (tmp_path / "resumed").exists()
    with monkeypatch.context() as patch:
        patch.setattr(language_models, "estimate", None)
        for stage in "align", "extract_table", "train_casing":
            patch.setattr(phrase, stage, lambda *_: pytest.fail("a finished stage ran again"))
        train(course, output=tmp_path / "resumed")
    train(course, output=tmp_path / "whole")
    assert arrays_of(tmp_path / "resumed") == arrays_of(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]


def test_tuning_raises_development_bleu(course, trained):
    untuned = train(course, settings={"tuning.rounds": 0})
    assert trained.training["dev"]["bleu"] > untuned.training["dev"]["bleu"] > 40


def test_monolingual_text_decides_between_translations(tmp_path):
    corpus = ParallelText(["car", "car", "my"], ["coche", "carro", "mi"])
    for word in "coche", "carro":
        (tmp_path / "mono.es").write_text(f"mi {word}\n" * 20)
        assert train(corpus, mono=tmp_path / "mono.es").translate("my car") == f"mi {word}"


def test_tokenised_text_is_never_changed():
    corpus = ParallelText(["The &apos;s A", "the b.c"] * 3, ["X &amp; Y", "x y.z"] * 3)
    assert train(corpus, tokenized=True).translate(corpus.source[:2]) == corpus.target[:2]


def test_dropped_pairs_are_counted_by_reason():
    corpus = ParallelText(["a", "", "c", "d " * 200, "e"], ["x", "y", "z", "w " * 200, "v " * 30])
    recorded = train(corpus).training["corpus"]
    assert recorded["pairs"] == 2
    assert recorded["dropped"] == {"empty": 1, "overlong": 1, "ill-proportioned": 1}


def test_one_pair_is_enough_to_train_on():
    assert (
        train(ParallelText(["Good morning."], ["Buenos días."])).translate("Good morning.")
        == "Buenos días."
    )


def test_a_corpus_with_no_usable_pair_says_why():
    with pytest.raises(aulari.InputError, match="1 empty"):
        train(ParallelText(["a"], [""]))


def test_a_recipe_file_is_overridden_by_settings(course, tmp_path):
    (tmp_path / "short.toml").write_text("[phrases]\nlength = 2\n[lm]\norder = 2\n")
    recipe = train(
        course, system=tmp_path / "short.toml", settings=QUICK | {"lm.order": 3}
    ).training["recipe"]
    assert (recipe["phrases"]["length"], recipe["lm"]["order"]) == (2, 3)


def test_a_corpus_in_shards_is_aligned_nearly_as_well(course, trained):
    sharded = train(course, settings={"alignment.shard_cells": 100_000})
    assert sharded.training["dev"]["bleu"] > trained.training["dev"]["bleu"] - 8
