import logging
import random
from collections import defaultdict

import numpy as np
import pytest

from aulari.align import Links
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.grammar import Grammar, parse_corpus
from aulari.grammar.pieces import cut_into_pieces
from aulari.runtime.arrays import starts_of
from aulari.text.vocabulary import Vocabulary, number


def aligned(pairs):
    """A capital translates its small letter, and `|` stands before a word that starts a chunk."""
    sources = [source.replace("|", "").split() for source, _ in pairs]
    targets = [target.split() for _, target in pairs]
    vocabularies = Vocabularies(Vocabulary(), Vocabulary())
    corpus = Bitext(number(sources, vocabularies[0].add), number(targets, vocabularies[1].add))
    rows = []
    for source, target in zip(sources, targets, strict=True):
        place = {word.lower(): j for j, word in enumerate(target)}
        rows.append([(i, place[word]) for i, word in enumerate(source) if word in place])
    ends = np.array([link for row in rows for link in row], np.int16).reshape(-1, 2).T
    links = Links(ends[0].copy(), ends[1].copy(), starts_of([*map(len, rows)]))
    chunks = np.array([word[0] == "|" for source, _ in pairs for word in source.split()], bool)
    return corpus, vocabularies, links, chunks


def phrases(pairs, spans):
    for n, s, t, u, v in zip(*(column.tolist() for column in spans[:5]), strict=True):
        source, target = pairs[n][0].replace("|", "").split(), pairs[n][1].split()
        yield " ".join(source[s:t]), " ".join(target[u:v])


def random_pairs(size):
    chance, pairs = random.Random(1), []
    for _ in range(size):
        words = chance.sample("abcdefghijkl", chance.randint(1, 8))
        target = [word.upper() for word in words if chance.random() < 0.8] + ["X", "Y"]
        chance.shuffle(target)
        source = [chance.choice(["|", ""]) + word for word in words]
        pairs.append((" ".join(source), " ".join(target[: chance.randint(1, 9)])))
    return pairs


@pytest.mark.parametrize("nonterminals", [1, 5])
def test_phrases_lie_within_a_chunk_or_are_whole_chunks(nonterminals):
    pairs = [("|the a b |c |d", "B A C D")] * 3
    _, spans = parse_corpus(*aligned(pairs), Grammar(nonterminals), 4, 1, 1)
    within = {("a", "A"), ("the a", "A"), ("b", "B"), ("a b", "B A"), ("c", "C"), ("d", "D")}
    whole = {("the a b", "B A"), ("the a b c", "B A C"), ("c d", "C D")}
    assert set(phrases(pairs, spans)) == within | whole
    assert spans.sentence.tolist() == [0] * 9 + [1] * 9 + [2] * 9


def test_the_features_are_the_grammars_probabilities_given_each_side():
    pairs = [("|a", "A")] * 3 + [("|a", "A X"), ("|a |z |z", "A")]
    _, spans = parse_corpus(*aligned(pairs), Grammar(1, rounds=0), 2, 1, 1)
    features = dict(zip(phrases(pairs, spans), np.exp(spans.features).tolist(), strict=True))
    # Five links, X once and z twice; and a tenth for each of the ten ids, reserved ones included.
    leaves = 5 + 1 + 2 + 1
    nodes = 2 * leaves - len(pairs)
    straight = 0.8 * (leaves - len(pairs)) / nodes
    x, z = straight * 1.1 / nodes, straight * 2.1 / nodes
    assert features == {
        ("a", "A"): pytest.approx([1 / (1 + x), 1 / (1 + z)], 1e-4),
        ("a", "A X"): pytest.approx([x / (1 + x), 1], 1e-4),
        ("a z", "A"): pytest.approx([1, z / (1 + z)], 1e-4),
    }


def test_each_feature_sums_to_one_over_the_pairs_of_a_phrase():
    pairs = random_pairs(200)
    _, spans = parse_corpus(*aligned(pairs), Grammar(3), 7, 1, 1)
    listed = {*zip(phrases(pairs, spans), map(tuple, spans.features.tolist()), strict=True)}
    for side in 0, 1:
        totals = defaultdict(float)
        for pair, features in listed:
            totals[pair[side]] += np.exp(features[side])
        assert 100 < len(totals) < len(listed)
        assert list(totals.values()) == pytest.approx([1] * len(totals), 1e-4)


def test_results_depend_on_the_seed_and_not_on_threads():
    text = aligned(random_pairs(700))
    one = parse_corpus(*text, Grammar(3), 7, 1, 1)
    np.testing.assert_equal(parse_corpus(*text, Grammar(3), 7, 1, 3), one)
    other = parse_corpus(*text, Grammar(3), 7, 2, 1)
    assert not np.array_equal(other.spans.features, one.spans.features)


def test_each_round_tells_its_likelihood(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("aulari"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("aulari"), "propagate", False)
    with caplog.at_level(logging.INFO, "aulari"):
        parse_corpus(*aligned(random_pairs(50)), Grammar(2, rounds=3), 7, 1, 1)
    told = [float(line.split()[-3]) for line in caplog.messages if "likelihood" in line]
    assert len(told) == 4
    assert told[0] < told[1] < 0


def test_a_pair_of_a_thousand_tokens_is_cut_between_chunks_and_keeps_its_links():
    source = " ".join(f"|a{n} b{n} |c{n} the" for n in range(250))
    target = " ".join(f"C{n} B{n} A{n}" for n in range(250))
    pairs = [("|a", "A"), (source, target), ("|b", "B")]
    corpus, vocabularies, links, chunks = aligned(pairs)
    pieces = cut_into_pieces(corpus, links, chunks, 64)
    assert pieces.source.lengths.max() <= 64
    assert chunks[pieces.source.starts[:-1]].all()
    parsed = parse_corpus(corpus, vocabularies, links, chunks, Grammar(2), 7, 1, 1)
    assert list(parsed.links.rows()) == list(links.rows())
    found = list(phrases(pairs, parsed.spans))
    assert {(f"a{n} b{n} c{n} the", f"C{n} B{n} A{n}") for n in range(250)} <= set(found)
    assert (found[0], found[-1]) == (("a", "A"), ("b", "B"))


@pytest.mark.parametrize(
    "pair",
    [
        ("", ""),
        ("|a b", ""),
        ("", "A B"),
        ("|x " * 300, "Y"),
        ("|x", "Y " * 300),
        ("x " * 99, "Y " * 99),
    ],
    ids=["empty", "no target", "no source", "long source", "long target", "one chunk"],
)
def test_a_pair_with_nothing_to_link_gives_no_phrases_and_disturbs_no_other(pair):
    alone = parse_corpus(*aligned([pair]), Grammar(2), 7, 1, 1)
    assert list(alone.links.rows()) == [[]]
    assert alone.spans.features.shape == (0, 2)
    pairs = [pair, ("|c |d", "D C"), pair]
    links, spans = parse_corpus(*aligned(pairs), Grammar(2), 7, 1, 1)
    assert list(links.rows()) == [[], [(0, 1), (1, 0)], []]
    assert set(phrases(pairs, spans)) == {("c", "C"), ("d", "D"), ("c d", "D C")}
