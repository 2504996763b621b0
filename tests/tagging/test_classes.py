import math
import random
from collections import Counter
from itertools import pairwise

from aulari.tagging import classes
from aulari.tagging.classes import classes_of_words, induce_classes
from aulari.text.vocabulary import END, START, Vocabulary, encode, number


def likelihood(rows, of_word):
    rows = [[START, *(of_word[word] for word in row), END] for row in rows]
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    singles = Counter(c for row in rows for c in row[1:-1])
    bigrams, unigrams = (sum(n * math.log(n) for n in c.values()) for c in (pairs, singles))
    return bigrams - 2 * unigrams


def test_no_move_of_one_word_makes_the_text_likelier(monkeypatch):
    monkeypatch.setattr(classes, "_SETTLED", 0)
    monkeypatch.setattr(classes, "_MAX_SWEEPS", 100)
    for seed in range(5):
        dice = random.Random(seed)
        rows = [dice.choices(range(3, 15), k=dice.randrange(7)) for _ in range(40)]
        found = induce_classes(number(rows, int), 15, 4, seed).tolist()
        assert found[:3] == [0, 1, 2]
        best = likelihood(rows, found)
        for word in range(3, 15):
            for other in range(3, 7):
                moved = [*found[:word], other, *found[word + 1 :]]
                assert likelihood(rows, moved) <= best + 1e-5


def test_words_that_fill_the_same_place_share_a_class():
    kinds = [["the", "a"], ["cat", "dog", "cow"], ["eats", "runs", "sleeps"]]
    dice, words = random.Random(1), Vocabulary()
    lines = [" ".join(map(dice.choice, kinds)) for _ in range(200)]
    found = classes_of_words(encode(lines, words, tokenized=True), words, 3, seed=1)
    classes_of_kinds = [{found[words.id_of(word)] for word in kind} for kind in kinds]
    assert sorted(map(list, classes_of_kinds)) == [[3], [4], [5]]


def test_there_may_be_more_classes_than_words():
    assert induce_classes(number([[3, 4], []], int), 5, 50, seed=1).tolist() == [0, 1, 2, 3, 4]
