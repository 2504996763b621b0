from hypothesis import given
from hypothesis import strategies as st

from aulari.morphs import Morphs
from aulari.morphs.learning import segment
from tests.agglutinative import ENDINGS, NOUNS


def test_stems_endings_and_a_prefix_are_found_in_a_list_of_words():
    stems = list(NOUNS.values())
    expected = [
        Morphs(prefixes, stem, (ending,) if ending else ())
        for prefixes, own in [((), stems), (("des",), stems[:20])]
        for stem in own
        for ending in ENDINGS.values()
    ]
    words = ["".join([*morphs.prefixes, morphs.stem, *morphs.suffixes]) for morphs in expected]
    assert segment(words, [1] * len(words)) == expected


@given(st.lists(st.text("abnt1-", min_size=1, max_size=9), unique=True, max_size=80))
def test_morphs_spell_their_word_and_only_letters_are_cut(words):
    for word, morphs in zip(words, segment(words, [1] * len(words)), strict=True):
        assert "".join([*morphs.prefixes, morphs.stem, *morphs.suffixes]) == word
        assert word.isalpha() or morphs.stem == word
