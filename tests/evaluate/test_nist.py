import csv
import math
from collections import Counter
from functools import reduce
from operator import or_

import pytest
from hypothesis import given
from hypothesis import strategies as st

import aulari
from aulari.evaluate import score_files
from aulari.text.files import read_lines

H = ["the cat sat on the mat", "a dog barks"]
R1 = ["the cat is on the mat", "the dog barks loudly"]
R2 = ["a cat sat on the mat", "a dog is barking"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ((H, R1), 2.5616),
        ((H, R1, R2), 3.9880),
        (([H[0], ""], R1), 0.9565),
        ((["a b c d"], ["a b c d"]), 2),
        ((["a b c d"], ["a b c d e f"]), 1.2925),
        (([""], [""]), 0),
        (([""], ["a"]), 0),
        ((["a"], [""]), 0),
    ],
)
def test_the_values_of_mteval_are_reproduced(texts, expected):
    assert aulari.score(*texts).nist == pytest.approx(expected, abs=5e-5)


def test_mtevals_faults_with_accents_and_zeros_are_not_copied():
    assert aulari.score(["ÉL ES"], ["él es"], lowercase=True).nist == 1
    assert aulari.score(["0 a b"], ["0 a b"]).nist == pytest.approx(math.log2(3))


@given(st.data())
def test_counts_follow_the_definition(test_sets, data):
    hypotheses, references = data.draw(test_sets)

    def ngrams(line, n):
        words = line.split()
        return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))

    lines = [line for reference in references for line in reference]
    seen = sum((ngrams(line, n) for line in lines for n in range(1, 6)), Counter())
    seen[()] = sum(len(line.split()) for line in lines)
    counts = aulari.score(hypotheses, *references, tokenize="none").evaluation.counts("nist")[0]
    for row, hypothesis, *choices in zip(counts, hypotheses, *references, strict=True):
        for n in range(1, 6):
            matched = ngrams(hypothesis, n) & reduce(or_, (ngrams(line, n) for line in choices))
            information = sum(k * math.log2(seen[g[:-1]] / seen[g]) for g, k in matched.items())
            assert row[n - 1] == pytest.approx(information, abs=1e-9)


@pytest.mark.parametrize(("column", "letters"), [("nist_A", "A"), ("nist_both", "AB")])
def test_real_output_scores_as_in_mteval(wmt, column, letters):
    rows = list(csv.DictReader(read_lines(wmt / "nist.tsv"), delimiter="\t"))
    results = score_files(
        [wmt / "systems" / f"{row['system']}.en" for row in rows],
        [wmt / f"ref-{letter}.en" for letter in letters],
    )
    expected = [float(row[column]) for row in rows]
    assert [scores.nist for scores in results] == pytest.approx(expected, abs=0.005)
