import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.morphs import Morphs
from aulari.morphs.generation import Generator
from aulari.morphs.units import units_of, word_of
from aulari.phrase.link_model import Classes, Linked
from aulari.phrase.wording import Morphology, Spelt
from aulari.text.hypothesis import Hypothesis
from aulari.text.rows import Sentences
from aulari.text.vocabulary import Vocabulary, number

UNITS = Vocabulary(["etxe", "ur", " ko", " a", "des ", "￭,", "http://a.eu"])
GENERATOR = Generator.learn(["urra"], [Morphs((), "ur", ("a",))], [1])
MORPHOLOGY = Morphology(UNITS, Vocabulary(["etxe", "urra", "￭,"]), GENERATOR)


@pytest.mark.parametrize("word", ["desurra", "Desurra", "DESURRA", "DesUrra"])
def test_a_word_comes_back_from_its_units_with_its_capitals(word):
    morphs = Morphs(("des",), "ur", ("a",))
    generator = Generator.learn(["desurra"], [morphs], [1])
    assert word_of(units_of(word, morphs), generator) == word


def test_links_follow_morphs_to_their_words_and_loose_affixes_go():
    units = [" ko", "des ", "Etxe", " ko", "￭,", " a", "ur", " a", "http://a.eu", " ko", "des "]
    [joined] = MORPHOLOGY.joined([Hypothesis(units, links=[(0, 0), (1, 2), (1, 3), (2, 7)])])
    assert joined.tokens == ["desEtxeko", "￭,", "urra", "http://a.eu"]
    assert joined.links == [(1, 0), (2, 2)]


@given(st.lists(st.lists(st.sampled_from(UNITS.words[3:]), max_size=6), min_size=1, max_size=4))
def test_tuning_scores_the_words_that_are_written_and_none_has_a_marker(sentences):
    spelt, _ = MORPHOLOGY.spelt(Spelt(number(sentences, UNITS.id_of), len(UNITS), []))
    spellings = MORPHOLOGY.words.words + spelt.others
    written = [one.tokens for one in MORPHOLOGY.joined(list(map(Hypothesis, sentences)))]
    assert [[spellings[word] for word in row] for row in spelt.text.rows()] == written
    assert not any(" " in word or word in ("ko", "a", "des") for row in written for word in row)


def test_the_link_model_sees_jumps_from_the_last_link_of_the_same_sentence():
    classes = Classes(np.zeros(9, np.int32), np.zeros(9, np.int32))
    text = Sentences(np.zeros(6, np.int32), np.array([0, 4, 6]))
    links = np.array([2, 0, 1, 3, 3]), np.array([0, 2, 3, 4, 5])
    symbols = classes.symbols(Linked(text, np.zeros(5, np.int32), np.array([0, 3]), links)).words
    # Jumps of +3, none, -2 and +1; then, from the next sentence's start, +1 and 0.
    assert (symbols - 3).tolist() == [7, 0, 2, 5, 5, 4]
