from dataclasses import replace

import numpy as np
import pytest

import aulari
from aulari import InputError
from aulari.align import Links
from aulari.phrase import PhraseEngine
from aulari.systems.sides import Cut, Side
from aulari.text.rows import Sentences
from aulari.translate.exporting import export
from tests.agglutinative import NOUNS, UNSEEN, agglutinative_corpus, pair

SOURCES, WANTED = map(list, zip(*(pair(*both) for both in UNSEEN), strict=True))


def train(system="phrase", **settings):
    corpus = agglutinative_corpus()
    settings = {name.replace("__", "."): value for name, value in settings.items()}
    return aulari.train(
        corpus, dev=corpus, source="en", target="eu", system=system, settings=settings, threads=1
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("morphs") / "model"
    train("phrase-morph", tuning__rounds=1).save(folder)
    return folder


def test_morphs_give_forms_that_the_corpus_lacks_and_words_cannot(folder):
    assert aulari.load(folder).translate(SOURCES) == WANTED
    assert not set(train(tuning__rounds=0).translate(SOURCES)) & set(WANTED)


def test_an_unknown_name_and_a_glossarys_term_take_an_ending(folder, tmp_path):
    translator, noun = aulari.load(folder), next(iter(NOUNS))
    assert translator.translate("It is with the McKay.") == "McKaykin da."
    (tmp_path / "terms.csv").write_text(f"en,eu\n{noun},zubi\n")
    assert translator.with_glossary(tmp_path / "terms.csv").translate(SOURCES[0]) == "Zubitan da."


def test_reranked_lists_are_in_order_and_score_as_their_features_say(folder):
    translator = aulari.load(folder)
    [best] = translator.nbest(SOURCES[:1], 5)
    manifest = translator.describe()
    own = [weight for group in manifest["weights"].values() for weight in group]
    for one in best:
        features = [value for group in one.features.values() for value in group]
        weighed = np.dot(features, own + manifest["reranking"]["weights"])
        assert one.score == pytest.approx(weighed, abs=1e-2)
    assert [one.score for one in best] == sorted((one.score for one in best), reverse=True)
    assert best[0].text == WANTED[0] and len(best) > 2
    assert {(2, 0), (4, 0)} <= set(best[0].links)


@pytest.mark.parametrize(
    "settings",
    [
        {"factors__tags": 7, "factors__lemmas": 7, "morphs__use": "alignment"},
        {"factors__tags": 3, "morphs__use": "translation", "morphs__by": "lemmas", "chunks": True},
        {"grammar__nonterminals": 2, "grammar__rounds": 1},
        {"reranking__nbest": 5, "reranking__lstm__minutes": 1, "reranking__lstm__epochs": 1},
    ],
)
def test_each_technique_trains_and_opens_again_the_same(settings, tmp_path):
    translator, corpus = train(tuning__rounds=1, **settings), agglutinative_corpus()
    assert translator.translate(corpus.source[::20]) == corpus.target[::20]
    translator.save(tmp_path / "model")
    assert aulari.load(tmp_path / "model").nbest(SOURCES, 3) == translator.nbest(SOURCES, 3)


def test_links_to_morphs_merge_onto_their_words():
    words = Sentences(np.zeros(3, np.int32), np.array([0, 2, 3]))
    morphs = Sentences(np.zeros(5, np.int32), np.array([0, 3, 5]))
    cut = Cut(Side(morphs, None, None, None), np.array([0, 0, 1, 2, 2]), None)
    ends = np.array([[0, 0, 1, 2, 0, 1], [0, 1, 1, 2, 1, 0]], np.int16)
    merged = cut.merged(Links(*ends, np.array([0, 4, 6])), words)
    assert list(merged.rows()) == [[(0, 0), (1, 0), (2, 1)], [(0, 0), (1, 0)]]


def test_what_cannot_work_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="Moses' files cannot hold"):
        export(folder, "moses", tmp_path / "moses")
    with pytest.raises(InputError, match=r"Set reranking\.nbest"):
        train(reranking__lstm__minutes=1)


def test_unknown_words_keep_their_order_even_where_jumps_are_rewarded(folder):
    model = aulari.load(folder).engine.model
    weights = model.decoder.weights._replace(
        distortion=np.float32([-0.01]), reordering=np.full(6, 0.3, np.float32)
    )
    model = replace(model.with_weights(weights.vector()), reranker=None)
    name = ["Ri", "Yong", "Ho", "Jr"]

    def written(in_order):
        search = replace(model.search, unknown_in_order=in_order)
        engine = PhraseEngine(replace(model, search=search))
        return engine.translate([name], wanted=1, details=True, threads=1)[0][0]

    assert written(False).tokens != name == written(True).tokens
    assert written(True).features["LexicalReordering0"][0] == pytest.approx(4 * np.log(0.8))
