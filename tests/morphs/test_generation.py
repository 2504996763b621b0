from itertools import product

import pytest

from aulari.morphs import Morphs
from aulari.morphs.generation import Generator


def morphs(text):
    stem, *suffixes = text.split("+")
    return Morphs((), stem, tuple(suffixes))


def learnt(words):
    """A generator as it comes back from a model folder."""
    generator = Generator.learn(list(words), list(map(morphs, words.values())), [1] * len(words))
    return Generator.from_array(generator.to_array())


def stems(vowels, ends):
    return ["".join(letters) for letters in product("bgmps", vowels, "dln", vowels, ends)]


@pytest.fixture(scope="module")
def basque():
    words = {}
    for stem in stems("io", ["", "r", "n", "la"]):
        doubled = stem + "r" * stem.endswith("r")
        words[doubled.removesuffix("a") + "ak"] = f"{stem}+ak"
        words[doubled + "e" * (stem[-1] in "rn") + "ko"] = f"{stem}+ko"
    return learnt(words)


@pytest.mark.parametrize(
    ("parts", "word"),
    [
        ("lur+ak", "lurrak"),
        ("gauza+ak", "gauzak"),
        ("gauza+aren", "gauzaren"),
        ("mendi+ko", "mendiko"),
        ("lan+ko", "laneko"),
        ("lur+ko", "lurreko"),
        ("Obama+ak", "Obamak"),
        ("2008+ko", "2008ko"),
        ("a+a", "a"),
        ("+ko", "ko"),
        ("etxe", "etxe"),
    ],
)
def test_unseen_words_get_the_spelling_changes_of_their_joins(basque, parts, word):
    assert basque.word(morphs(parts)) == word


def test_a_combination_that_was_seen_gives_its_commonest_word():
    analyses = [morphs("ur+a")] * 2 + [Morphs(("ber",), "egin", ()), morphs("izan")]
    generator = Generator.learn(["ura", "urra", "berregin", "da"], analyses, [2, 5, 1, 1])
    assert list(map(generator.word, analyses)) == ["urra", "urra", "berregin", "da"]


def test_vowel_harmony_and_a_consonant_change_apply_together():
    words = {stem + "lla": f"{stem}+lla" for stem in stems("aou", [""])}
    words |= {stem + "llä": f"{stem}+lla" for stem in stems("äöy", [""])}
    words |= {stem + "dellä": f"{stem}te+lla" for stem in stems("ä", [""])[:2]}
    words |= {stem + "della": f"{stem}te+lla" for stem in stems("a", [""])[:2]}
    generator = learnt(words)
    assert generator.word(morphs("kylä+lla")) == "kylällä"
    assert generator.word(morphs("talo+lla")) == "talolla"
    assert generator.word(morphs("häte+lla")) == "hädellä"


def test_a_stem_gets_the_variant_that_stems_like_it_take():
    words = {}
    for own, suffixes in ("aı", ["lar", "da", "lar+da"]), ("ei", ["ler", "de", "ler+de"]):
        for stem, suffix in product(stems(own, "mz"), suffixes):
            words[stem + suffix.replace("+", "")] = f"{stem}+{suffix}"
    generator = learnt(words)
    assert generator.word(morphs("ev+lar+da")) == "evlerde"
    assert generator.word(morphs("kız+ler")) == "kızlar"
    assert generator.word(morphs("kız+da")) == "kızda"


def test_suffixes_that_the_same_stems_take_are_not_variants():
    words = {stem + s: f"{stem}+{s}" for stem in stems("io", "nl") for s in ("ak", "ek", "en")}
    generator = learnt(words)
    assert [generator.word(morphs(f"lan+{s}")) for s in ("ak", "ek")] == ["lanak", "lanek"]
    assert len(generator.to_array()) == len(learnt({}).to_array())
