"""The parser against a list of every derivation of tiny pairs."""

import random
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
import pytest

from aulari.align import Links
from aulari.corpus.arrays import Bitext
from aulari.grammar import Grammar
from aulari.grammar.pairs import Bracketed, Brackets
from aulari.grammar.parser import parse
from aulari.grammar.rules import Counts, Leaves
from aulari.runtime.arrays import starts_of
from aulari.text.rows import Sentences

WORDS = 4
LEAVES = Leaves(np.tile(np.arange(WORDS, dtype=np.int32), WORDS), starts_of([WORDS] * WORDS))
UNPRUNED = Grammar(cuts=1000, slack=1000)
NARROWEST = Grammar(beam=1, cuts=0, slack=0)


class Tree(NamedTuple):
    scores: np.ndarray  # [non-terminal]: the probability of its best labelling.
    links: frozenset
    nodes: frozenset


def leaf(x, y):
    if x is None:
        return WORDS * WORDS + WORDS + y
    return WORDS * WORDS + x if y is None else WORDS * x + y


def random_counts(seed, nonterminals):
    chance = np.random.default_rng(seed)
    binary = chance.lognormal(1, 2, (nonterminals, 2, nonterminals, nonterminals))
    lexical = chance.lognormal(0, 2, (WORDS * WORDS + 2 * WORDS, nonterminals))
    lexical[WORDS * WORDS :] *= 20  # Or hardly a word would stay unlinked.
    return Counts(binary, lexical)


def all_trees(source, target, brackets, counts):
    totals = counts.binary.sum((1, 2, 3)) + counts.lexical.sum(0)
    binary, lexical = counts.binary / totals[:, None, None, None], counts.lexical / totals

    @cache
    def trees(s, t, u, v):
        if (s == t and u == v) or any(s < a < t < b or a < s < b < t for a, b in brackets if s < t):
            return []
        found, node = [], frozenset([(s, t, u, v)])
        if t - s <= 1 and v - u <= 1:
            scores = lexical[leaf(source[s] if s < t else None, target[u] if u < v else None)]
            found.append(Tree(scores, frozenset([(s, u)] if s < t and u < v else []), node))
        for k, w, inverted in product(range(s, t + 1), range(u, v + 1), (0, 1)):
            parts = [(s, k, w, v), (k, t, u, w)] if inverted else [(s, k, u, w), (k, t, w, v)]
            if (s, t, u, v) in parts:
                continue
            for left, right in product(trees(*parts[0]), trees(*parts[1])):
                scores = (binary[:, inverted] * left.scores[:, None] * right.scores).max((1, 2))
                found.append(
                    Tree(scores, left.links | right.links, left.nodes | right.nodes | node)
                )
        return found

    return trees(0, len(source), 0, len(target))


def parsed(pairs, counts, settings, brackets=()):
    """Each pair has the same brackets, and no links are given."""
    sides = (
        Sentences(
            np.array([w for row in rows for w in row], np.int32), starts_of([*map(len, rows)])
        )
        for rows in zip(*pairs, strict=True)
    )
    links = Links(np.zeros(0, np.int16), np.zeros(0, np.int16), starts_of([0] * len(pairs)))
    start, end = np.array([*brackets] * len(pairs), np.int32).reshape(-1, 2).T
    spans = Brackets(start.copy(), end.copy(), starts_of([len(brackets)] * len(pairs)))
    return parse(Bracketed(Bitext(*sides), links, spans), LEAVES, counts, settings, 7, 1)


def random_pair(chance, sources, targets):
    return chance.choices(range(WORDS), k=sources), chance.choices(range(WORDS), k=targets)


@pytest.mark.parametrize("nonterminals", [1, 2, 5])
@pytest.mark.parametrize(
    ("sources", "targets", "brackets"),
    [
        (1, 1, []),
        (0, 3, []),
        (3, 0, [(1, 3)]),
        (2, 2, []),
        (2, 3, []),
        (3, 2, []),
        (3, 2, [(0, 2)]),
        (4, 1, [(1, 4), (1, 3)]),
        (4, 1, [(0, 2), (2, 4)]),
    ],
)
def test_without_pruning_the_parse_is_the_best_derivation(sources, targets, brackets, nonterminals):
    for seed in range(2):
        pair = random_pair(random.Random(seed), sources, targets)
        counts = random_counts(seed, nonterminals)
        trees = all_trees(*pair, brackets, counts)
        best = max(tree.scores[0] for tree in trees)
        found = parsed([pair], counts, UNPRUNED, brackets)
        assert found.scores[0] == pytest.approx(np.log(best), abs=1e-4)

        links = set(next(found.links.rows()))
        alike = [tree for tree in trees if tree.links == links]
        assert max(tree.scores[0] for tree in alike) == pytest.approx(best)
        assert {node[1:5] for node in found.nodes.tolist()} == {
            (s, t, u, v)
            for tree in alike
            for s, t, u, v in tree.nodes
            if any(s <= i < t for i, _ in links)
        }


@pytest.mark.parametrize("settings", [UNPRUNED, Grammar(), NARROWEST, Grammar(cells=1)])
def test_the_counted_rules_have_the_probability_of_the_parses(settings):
    chance, counts = random.Random(1), random_counts(1, 3)
    pairs = [random_pair(chance, chance.randrange(9), chance.randrange(9)) for _ in range(60)]
    found = parsed([*pairs, ([], [])], counts, settings)
    total = sum(
        (uses * rules).sum() for uses, rules in zip(found.counts, counts.rules(), strict=True)
    )
    assert found.scores.sum() == pytest.approx(total, rel=1e-5)
    links = len(found.links.source)
    assert found.counts.lexical.sum() == sum(len(x) + len(y) for x, y in pairs) - links


def test_with_one_nonterminal_a_wide_first_pass_finds_the_best_parse_alone():
    chance = random.Random(2)
    pairs = [random_pair(chance, 6, chance.randrange(1, 8)) for _ in range(30)]
    for seed, brackets in product(range(4), ([], [(1, 5), (2, 4)])):
        counts = random_counts(seed, 1)
        guided = parsed(pairs, counts, Grammar(beam=100, cuts=0, slack=0), brackets)
        assert guided.scores == pytest.approx(
            parsed(pairs, counts, UNPRUNED, brackets).scores, 1e-5
        )


def test_a_pair_with_too_many_cells_is_pruned_harder():
    chance, counts = random.Random(5), random_counts(5, 3)
    pairs = [random_pair(chance, 5, 9) for _ in range(20)]
    cramped = parsed(pairs, counts, Grammar(cells=1))
    np.testing.assert_equal(cramped, parsed(pairs, counts, Grammar(cuts=0, slack=0)))
    assert cramped.scores.sum() < parsed(pairs, counts, Grammar()).scores.sum()


def word_for_word():
    lexical = np.full((WORDS * WORDS + 2 * WORDS, 1), 1e-6)
    lexical[: WORDS * WORDS] = 1e-20
    lexical[[leaf(word, word) for word in range(WORDS)]] = 1
    return Counts(np.ones((1, 2, 1, 1)), lexical)


@pytest.mark.parametrize("settings", [UNPRUNED, Grammar()])
def test_all_orders_of_four_words_can_be_linked_but_the_two_inside_out(settings):
    orders = list(permutations(range(4)))
    found = parsed([(range(4), order) for order in orders], word_for_word(), settings)
    sizes = dict(zip(orders, np.diff(found.links.starts).tolist(), strict=True))
    assert {order: n for order, n in sizes.items() if n < 4} == {(1, 3, 0, 2): 3, (2, 0, 3, 1): 3}


def test_a_bracket_whose_translation_is_not_in_one_piece_loses_a_link():
    pair = [0, 1, 2], [0, 2, 1]
    assert len(parsed([pair], word_for_word(), Grammar(), [(1, 3)]).links.source) == 3
    assert len(parsed([pair], word_for_word(), Grammar(), [(0, 2)]).links.source) == 2


@pytest.mark.parametrize("nonterminals", [1, 3])
def test_reestimation_never_lowers_the_likelihood(nonterminals):
    chance, counts = random.Random(3), random_counts(3, nonterminals)
    pairs = [random_pair(chance, chance.randint(1, 5), chance.randint(1, 5)) for _ in range(30)]
    likelihoods = []
    for _ in range(8):
        found = parsed(pairs, counts, UNPRUNED)
        likelihoods.append(found.scores.sum())
        counts = counts.updated(found.counts)
    assert np.diff(likelihoods).min() > -1e-3
    assert likelihoods[-1] > likelihoods[0] + 10


def test_a_block_that_outgrows_the_room_for_its_nodes_is_parsed_again(monkeypatch):
    chance, counts = random.Random(4), random_counts(4, 2)
    pairs = [random_pair(chance, 8, 7) for _ in range(20)]
    roomy = parsed(pairs, counts, Grammar())
    monkeypatch.setattr("aulari.grammar.parser._NODES", 1)
    tight = parsed(pairs, counts, Grammar())
    np.testing.assert_equal(tight, roomy)
