import random
from collections import Counter

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import TER

import aulari
from aulari.text.files import read_lines


def assert_ter_is_sacrebleus(hypotheses, references, case_sensitive=False):
    oracle = TER(case_sensitive=case_sensitive)
    scores = aulari.score(hypotheses, *references, metrics="ter", case_sensitive=case_sensitive)
    expected = oracle._extract_corpus_statistics(hypotheses, references)
    assert scores.evaluation.counts("ter")[0].tolist() == expected
    assert scores.ter == pytest.approx(oracle._aggregate_and_compute(expected).score)
    assert scores.sentences("ter") == pytest.approx(
        [oracle._compute_score_from_stats(row).score for row in expected]
    )
    assert str(oracle.get_signature()).partition("|version")[0] in scores.signature


@pytest.mark.parametrize(
    ("hypothesis", "references", "expected"),
    [
        ("a b c", ["x"], 300),
        ("a b c", ["a b d", "a b c d e"], 25),
        ("", [""], 0),
        ("a b", [""], 100),
        ("c d e a b", ["a b c d e"], 20),
        ("A b", ["a B"], 0),
    ],
)
def test_ter_of_known_cases(hypothesis, references, expected):
    assert aulari.score([hypothesis], *([line] for line in references)).ter == expected


@given(st.data(), st.booleans())
def test_ter_equals_sacrebleus(test_sets, data, case_sensitive):
    assert_ter_is_sacrebleus(*data.draw(test_sets), case_sensitive)


def test_ter_keeps_to_sacrebleus_limits_on_the_band_the_moves_and_the_blocks():
    chance = random.Random(1)

    def words(kinds, length):
        return [str(chance.randrange(kinds)) for _ in range(length)]

    long = words(1000, 75)
    pairs = [(words(3, 35), words(3, 40)), (words(5, 2), words(5, 130)), (words(9, 70), ["1"])]
    pairs += [(long[cut:] + long[:cut], long) for cut in (1, 12, 24, 30, 51)]
    pairs += [(long[cut:], long) for cut in (24, 26, 40)] + [(long, long[45:])]
    pairs += [(words(12, chance.randrange(25)), words(12, chance.randrange(25))) for _ in range(40)]
    hypotheses, reference = (
        [" ".join(side) for side in sides] for sides in zip(*pairs, strict=True)
    )
    assert_ter_is_sacrebleus(hypotheses, [reference])


def test_ter_of_real_output_equals_sacrebleus(wmt):
    system, *references = (
        read_lines(wmt / name)[::8] for name in ("systems/LT22.en", "ref-A.en", "ref-B.en")
    )
    assert_ter_is_sacrebleus(system, references)


@given(st.lists(st.tuples(*[st.text("abB \t\xa0", max_size=14)] * 2), min_size=1, max_size=4))
def test_wer_equals_jiwers(pairs):
    hypotheses, reference = map(list, zip(*pairs, strict=True))
    scores = aulari.score(hypotheses, reference)
    assert scores.wer == pytest.approx(100 * jiwer.wer(reference, hypotheses))
    assert scores.sentences("wer") == pytest.approx([100 * jiwer.wer([r], [h]) for h, r in pairs])


def test_wer_of_real_output_equals_jiwers(wmt):
    reference = read_lines(wmt / "ref-B.en")
    for system in map(read_lines, (wmt / "systems").iterdir()):
        expected = 100 * jiwer.wer(reference, system)
        assert aulari.score(system, reference).wer == pytest.approx(expected, abs=1e-10)


def test_per_ignores_order_and_counts_the_longer_side():
    assert aulari.score(["a b b x"], ["b a c"]).per == pytest.approx(200 / 3)
    assert aulari.score(["c b a"], ["a b c"]).per == 0


@given(st.data())
def test_per_takes_the_closest_reference_over_the_mean_length(test_sets, data):
    hypotheses, references = data.draw(test_sets)
    expected = []
    for hypothesis, *choices in zip(hypotheses, *references, strict=True):
        own, bags = Counter(hypothesis.split()), [Counter(line.split()) for line in choices]
        errors = min(max(own.total(), bag.total()) - (own & bag).total() for bag in bags)
        expected.append([errors, sum(map(Counter.total, bags)) / len(bags)])
    assert aulari.score(hypotheses, *references).evaluation.counts("per")[0].tolist() == expected


def test_a_transcript_is_scored_without_case_and_punctuation():
    said = ["Well—it's a well-known col·lecció, in the U.S. ¿No?", "♪ It costs 3.5%…"]
    heard = ["well it’s a well known colleccio\u0301 in the US no", "it costs 35%"]
    scores = aulari.score(heard, said, metrics="wer", transcript=True)
    assert scores.sentences("wer") == pytest.approx([0, 100 / 3])
    assert scores.signature == "WER|nrefs:1|case:lc|tok:space|transcript:yes"
