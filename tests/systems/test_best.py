import math

import pytest

import aulari
from aulari.cli.info import training_summary
from aulari.corpus.files import ParallelText
from aulari.store.stages import Stages
from aulari.systems.hybrid import has_many_forms
from aulari.systems.joining import affordable
from aulari.systems.run import Run
from tests.agglutinative import NOUNS, UNSEEN, agglutinative_corpus, pair

LANGUAGES = {"source": "en", "target": "eu", "threads": 1}


def test_the_winner_on_the_development_set_is_kept_and_the_rest_are_listed():
    """Only morphs can make the forms that the development set has."""
    dev = ParallelText(*map(list, zip(*(pair(*each) for each in UNSEEN), strict=True)))
    best = aulari.train(agglutinative_corpus(), dev=dev, system="best", minutes=1.9, **LANGUAGES)
    tried = {trial["system"]: trial for trial in best.training["tried"]}
    assert tried["phrase-morph"]["kept"] and tried["phrase"]["chrf"] < tried["phrase-morph"]["chrf"]
    assert best.translate(dev.source) == dev.target
    assert "Did not try hybrid: too little time for networks" in training_summary(best.training)


def test_with_time_the_networks_are_tried_alone_and_in_a_hybrid(toy):
    settings = {"base": "phrase", "dev_pairs": 20, "neural.network.width": 32}
    settings |= {"neural.learning.epochs": 0.5, "neural.learning.validations": 1}
    best = aulari.train(toy, system="best", settings=settings, **LANGUAGES)
    tried = {trial["system"]: trial for trial in best.training["tried"]}
    assert list(tried) == ["phrase", "transformer", "hybrid"]
    assert best.training["dev"]["chrf"] == max(trial["chrf"] for trial in tried.values())
    assert not tried["transformer"]["kept"]


def test_morphs_are_for_a_target_with_many_forms(course):
    corpus = agglutinative_corpus()
    assert has_many_forms(corpus)
    assert not has_many_forms(ParallelText(corpus.target, corpus.source))
    assert not has_many_forms(course)


def test_a_part_cannot_have_a_corpus_of_its_own():
    with pytest.raises(aulari.InputError, match="All parts share one corpus"):
        aulari.train(
            ParallelText(list(NOUNS), list(NOUNS.values())),
            system="hybrid",
            settings={"neural.dev_pairs": 5},
            **LANGUAGES,
        )


@pytest.mark.parametrize(("seconds", "pairs"), [(-5, 50), (10, 140), (math.inf, 1000)])
def test_a_hybrid_takes_the_pairs_that_it_has_time_for(seconds, pairs):
    text = ParallelText(["word " * 10] * 1000, ["x"] * 1000)
    assert affordable(text, seconds, Run(Stages(), 1, 1, math.inf)) == pairs
