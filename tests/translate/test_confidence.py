import json
import random
from types import SimpleNamespace

import numpy as np
import pytest

import aulari
from aulari import InputError, Translator
from aulari.corpus.files import ParallelText
from aulari.text.hypothesis import Hypothesis
from aulari.translate.confidence import MOST_PAIRS_IF_SLOW, calibrate, estimate, overall_ter

WORDS = [first + second for first in "bcdfgh" for second in ("ara", "ene", "ili", "ono", "utu")]


class Engine(SimpleNamespace):
    """It writes each word backwards, but for those with an x: it gets them wrong, and knows."""

    kind, tokenized, spells, asked = "made up", True, True, 0

    def fits(self, tokens):
        return True

    def translate(self, sentences, **options):
        self.asked += len(sentences)
        return [[self._one(tokens)] for tokens in sentences]

    def _one(self, tokens):
        misses = sum("x" in token for token in tokens)
        links = [(n, n) for n in range(len(tokens))]
        return Hypothesis([token[::-1] for token in tokens], 0, links, {"Doubt": [-3.0 * misses]})


def corpus(size, seed, also_wrong=None):
    """Ten words a sentence, so that each wrong one is ten points of TER."""
    chance, pairs = random.Random(seed), []
    for _ in range(size):
        words = chance.sample(WORDS, 10)
        for at in chance.sample(range(10), chance.randrange(7)):
            words[at] = "x" + words[at][1:]
        right = ["otra" if "x" in word or word == also_wrong else word[::-1] for word in words]
        pairs.append((" ".join(words), " ".join(right)))
    return ParallelText(*map(list, zip(*pairs, strict=True)))


def calibrated(dev):
    stored = json.dumps(calibrate(Translator(Engine(), "en", "es", {}), dev))
    return Translator(Engine(), "en", "es", {"confidence": json.loads(stored)})


@pytest.fixture(scope="module")
def made_up():
    return calibrated(corpus(300, 1, also_wrong="bara"))


def test_the_expected_ter_is_near_the_real_one(made_up):
    sources = corpus(60, 2).source
    real = [10 * (source.count("x") + source.count("bara")) for source in sources]
    expected = [one.expected_ter for one in made_up.translate_with_confidence(sources)]
    assert np.abs(np.subtract(expected, real)).mean() < 3.5
    assert np.mean(expected) == pytest.approx(np.mean(real), abs=1.5)


def test_a_word_that_references_never_have_is_doubted_although_the_engine_is_sure(made_up):
    usual, risky = estimate(made_up, [" ".join([word, *WORDS[2:11]]) for word in WORDS[1::-1]])
    assert risky.expected_ter > usual.expected_ter + 1


def test_a_calibration_holds_no_word_of_its_text(made_up):
    stored = json.dumps(made_up.training)
    assert not [word for word in ["otra", *WORDS] if word in stored or word[::-1] in stored]


def test_too_few_pairs_give_none_and_very_many_are_not_all_used():
    translator = Translator(Engine(), "en", "es", {})
    assert calibrate(translator, corpus(49, 1)) is None
    assert calibrate(translator, ParallelText(["42"] * 60, ["42"] * 60)) is None
    assert calibrate(translator, corpus(700, 1))["pairs"] == MOST_PAIRS_IF_SLOW
    assert translator.engine.asked == MOST_PAIRS_IF_SLOW


def test_a_perfect_development_set_gives_no_doubt():
    sources = [source.replace("x", "b") for source in corpus(50, 1).source]
    dev = ParallelText(sources, Translator(Engine(), "en", "es", {}).translate(sources))
    assert estimate(calibrated(dev), ["bara cene"])[0].expected_ter == 0


def test_what_the_engine_gave_up_on_is_all_wrong(made_up):
    class Silent(Engine):
        def translate(self, sentences, **options):
            return [[] for _ in sentences]

    translator = Translator(Silent(), "en", "es", made_up.training)
    assert [one.expected_ter for one in estimate(translator, ["bara", "", "42"])] == [100, 0, 0]


@pytest.mark.parametrize(
    ("training", "message"),
    [
        ({"pretrained": "x"}, "no calibrated confidence.*aulari adapt"),
        ({"confidence": None}, "at least 50 pairs"),
        ({"ensemble": [{}, {}]}, "seeds=N"),
        ({"confidence": {"version": 2}}, "another version"),
        ({"confidence": {"version": 1, "base": 3, "terms": {}, "risks": "AA=="}}, "damaged"),
        ({"confidence": "yes"}, "damaged"),
    ],
)
def test_a_model_without_a_calibration_says_what_to_do(training, message):
    with pytest.raises(InputError, match=message):
        estimate(Translator(Engine(), "en", "es", training), ["bara"])


def test_long_sentences_count_for_more_in_a_whole_text():
    assert overall_ter([("a b c", 40), ("d", 0), ("", 100)]) == 30
    assert overall_ter([]) == 0


def test_a_trained_model_doubts_what_is_unlike_its_corpus(trained, course):
    texts = [course.source[3], "Quarterly dividends plummeted amid litigation.", "", "…"]
    known, strange, *wordless = estimates = trained.translate_with_confidence(texts)
    assert [one.text for one in estimates] == trained.translate(texts)
    assert strange.expected_ter > known.expected_ter + 10
    assert [one.expected_ter for one in wordless] == [0, 0]


def test_a_corrected_sentence_has_no_doubt_and_its_neighbour_keeps_its_own(model):
    translator, text = aulari.load(model), "Quarterly dividends plummeted."
    translator.learn(text, "Los dividendos se hundieron.")
    alone, tagged, beside = estimate(translator, [text, f"<i>{text}</i>", f"{text} Nobody sued."])
    assert (alone.expected_ter, tagged.expected_ter) == (0, 0)
    (other,) = estimate(translator, ["Nobody sued."])
    assert beside.text == f"Los dividendos se hundieron. {other.text}"
    assert 0 < beside.expected_ter == pytest.approx(other.expected_ter * 2 / 6)
