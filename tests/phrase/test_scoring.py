import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from aulari.align import Links
from aulari.align.spans import PairSpans
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.phrase.scoring import FEATURES, Phrases, extract_table
from aulari.runtime.arrays import starts_of
from aulari.text.vocabulary import Vocabulary, encode


def table_of(pairs, listed=None, only_listed=False, **settings):
    """{(source, target): (scores, reordering, links)} from (source, target, links) triples."""
    sources, targets, rows = zip(*pairs, strict=True)
    words = Vocabularies(Vocabulary(), Vocabulary())
    corpus = Bitext(
        *(
            encode(side, v, tokenized=True)
            for side, v in zip((sources, targets), words, strict=True)
        )
    )
    flat = np.array([link for row in rows for link in row], np.int16).reshape(-1, 2)
    links = Links(flat[:, 0].copy(), flat[:, 1].copy(), starts_of(list(map(len, rows))))
    table = extract_table(
        corpus, words, links, Phrases(**settings), 2, listed, only_listed=only_listed
    ).pairs
    phrases = np.repeat(np.arange(table.sources.size), np.diff(table.first_pair))
    spelt = [
        [" ".join(vocabulary.words[w] for w in row) for row in side.rows()]
        for side, vocabulary in zip(
            (table.sources.take(phrases), table.targets), words, strict=True
        )
    ]
    masks = table.targets._replace(words=table.links).rows()
    values = zip(table.scores, table.reordering, masks, strict=True)
    return dict(zip(zip(*spelt, strict=True), values, strict=True))


def spans_of(rows, features=0):
    """From rows of sentence, source start and end, target start and end, and features."""
    columns = np.array(rows, np.float32).reshape(-1, 5 + features).T
    places = (column.astype(np.int16) for column in columns[1:5])
    return PairSpans(columns[0].astype(np.int32), *places, columns[5:].T.copy())


def random_pairs(chance):
    pairs = []
    for _ in range(300):
        source, target = (
            chance.choices(words, k=chance.randint(1, 6)) for words in ("abcd", "wxyz")
        )
        links = {(chance.randrange(len(source)), chance.randrange(len(target))) for _ in range(3)}
        pairs.append((" ".join(source), " ".join(target), sorted(links)))
    return pairs


def phrases_at(pair, a, b, c, d):
    return " ".join(pair[0].split()[a:b]), " ".join(pair[1].split()[c:d])


def consistent_spans(source, target, links, longest):
    source, target = source.split(), target.split()
    for a, b in combinations(range(len(source) + 1), 2):
        for c, d in combinations(range(len(target) + 1), 2):
            inside = [(a <= i < b, c <= j < d) for i, j in links]
            if (
                max(b - a, d - c) <= longest
                and (True, True) in inside
                and all(s == t for s, t in inside)
            ):
                yield a, b, c, d


@pytest.mark.parametrize(
    ("seed", "kinds"), list(enumerate(["linked"] * 3 + ["linked listed", "listed"]))
)
def test_pairs_and_probabilities_equal_the_definition(seed, kinds):
    chance = random.Random(seed)
    pairs = random_pairs(chance)
    rows, listed = [], None
    if "listed" in kinds:
        for n, pair in enumerate(pairs):
            source, target = (chance.sample(range(len(s.split()) + 1), 2) for s in pair[:2])
            rows.append((n, *sorted(source), *sorted(target)))
        listed = spans_of(rows)
    if "linked" in kinds:
        rows += [(n, *span) for n, pair in enumerate(pairs) for span in consistent_spans(*pair, 4)]
    counts = Counter(phrases_at(pairs[n], *span) for n, *span in rows)
    totals = Counter(phrase for pair in counts.elements() for phrase in pair)
    table = table_of(
        pairs,
        listed,
        kinds == "listed",
        length=4,
        translations=1000,
        discount=0,
        partition_tokens=100,
    )
    assert table.keys() == counts.keys()
    for (source, target), count in counts.items():
        inverse, _, direct, _, rarity, *_ = table[source, target][0]
        expected = count / totals[target], count / totals[source], 1 / count
        assert (math.exp(inverse), math.exp(direct), rarity) == pytest.approx(expected, rel=1e-4)


def test_lexical_weights_average_over_links_and_count_unlinked_words():
    table = table_of([("a b", "x y z", [(0, 0), (1, 0), (1, 1)]), ("a", "w v", [(0, 0)])])
    scores, _, masks = table["a b", "x y z"]
    # w(x|a) = w(x|b) = w(y|b) = w(z|nothing) = 1/2; w(a|x) = w(b|x) = 1/2 and w(b|y) = 1.
    assert np.exp(scores[[3, 1]]) == pytest.approx([1 / 8, 1 / 2 * 3 / 4])
    assert masks == [0b11, 0b10, 0]


def test_a_pair_that_always_swaps_learns_to():
    table = table_of([("the red car", "el coche rojo", [(0, 0), (1, 2), (2, 1)])] * 50)
    assert np.exp(table["red", "rojo"][1]).reshape(2, 3).argmax(axis=1).tolist() == [1, 2]
    assert np.exp(table["car", "coche"][1]).reshape(2, 3).argmax(axis=1).tolist() == [2, 1]
    assert np.exp(table["the", "el"][1]).reshape(2, 3).sum(axis=1) == pytest.approx([1, 1])


def test_no_pair_changes_a_number():
    table = table_of([("room 204 1.5", "aula 17 1,5", [(0, 0), (1, 1), (2, 2)])])
    assert table.keys() == {("room", "aula"), ("1.5", "1,5")}


def test_pruning_keeps_the_frequent_and_the_short():
    diagonal = [(0, 0), (1, 1), (2, 2)]
    pairs = [("a b c", "x y z", diagonal)] * 2 + [("a d e", "u v w", diagonal)]
    table = table_of(pairs, translations=1, prune_above=2)
    assert {("a b c", "x y z"), ("a", "x"), ("d e", "v w")} <= table.keys()
    assert not {("a d e", "u v w"), ("a", "u")} & table.keys()


def test_a_word_that_is_never_a_phrase_alone_still_has_a_translation():
    assert ("house", "etxean") in table_of([("in house", "etxean", [(0, 0), (1, 0)])])


def test_listing_the_consistent_pairs_gives_the_usual_table():
    pairs = random_pairs(random.Random(7))
    rows = [(n, *span) for n, pair in enumerate(pairs) for span in consistent_spans(*pair, 7)]
    usual = table_of(pairs, translations=1000)
    table = table_of(pairs, spans_of(rows), only_listed=True, translations=1000)
    assert table.keys() == usual.keys()
    for pair, (scores, reordering, masks) in usual.items():
        assert np.allclose([*table[pair][0], *table[pair][1]], [*scores, *reordering], atol=1e-4)
        assert table[pair][2] == masks


def test_a_listed_pair_is_weighed_by_the_links_inside_it():
    pairs = [("a b c", "x y z", [(0, 0), (0, 2), (1, 2), (2, 1)]), ("a", "w", [(0, 0)])]
    scores, _, masks = table_of(pairs, spans_of([(0, 0, 2, 0, 2)]))["a b", "x y"]
    # w(a|x) = 1 and w(x|a) = 1/3; b and y are linked outside, and are each 1/4 of their text.
    assert np.exp(scores[[1, 3]]) == pytest.approx([1 / 4, 1 / 3 / 4])
    assert scores[-2:].tolist() == [1, 1]
    assert masks == [0b01, 0]


def test_listed_features_are_the_best_of_a_pair_and_lower_for_pairs_not_listed():
    pairs = [("a b", "x y", [(0, 0), (1, 1)])] * 2 + [("in house", "etxean", [(0, 0), (1, 0)])]
    rows = [(0, 0, 1, 0, 1, -3, -1), (0, 1, 2, 1, 2, -5, -np.inf), (1, 0, 1, 0, 1, -2, -4)]
    table = table_of(pairs, spans_of(rows, features=2))
    added = {pair: scores[len(FEATURES) :].tolist() for pair, (scores, *_) in table.items()}
    assert added["a", "x"] == [-2, -1]
    assert added["b", "y"] == [-5, -100]
    assert added["a b", "x y"] == added["house", "etxean"] == [-6, -101]


def test_listed_pairs_that_change_a_number_or_are_empty_or_too_long_are_dropped():
    pairs = [("room 204", "aula 17", []), (" ".join("a" * 21), "x", [])]
    rows = [(0, 0, 2, 0, 2), (0, 0, 1, 0, 0), (1, 0, 21, 0, 1), (1, 0, 20, 0, 1)]
    assert table_of(pairs, spans_of(rows)).keys() == {(" ".join("a" * 20), "x")}


def test_with_nothing_listed_words_still_have_translations():
    table = table_of([("a b", "x y", [(0, 0), (1, 1)])], spans_of([], 2), only_listed=True)
    assert table.keys() == {("a", "x"), ("b", "y")}


def test_a_listed_pair_outside_its_sentence_is_refused():
    with pytest.raises(ValueError, match="outside its sentence"):
        table_of([("a", "x", [(0, 0)])], spans_of([(0, 0, 2, 0, 1)]))
