import random
from itertools import pairwise

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari.compare.edits import WINDOW, operations
from aulari.compare.errors import analyse, words_by_frequency
from aulari.compare.wording import Wording
from aulari.evaluate import Campaign, Settings
from aulari.text.files import read_lines


def wording_of(system, *references, **settings):
    return Wording(Campaign(["s"], [system], references), Settings(**settings))


def analysis_of(*texts, **settings):
    (analysis,) = analyse(wording_of(*texts, **settings), np.array([0]))
    return analysis


def errors_of(*texts, **settings):
    return [error[:4] for error in analysis_of(*texts, **settings).frequent]


def written_words(line, **settings):
    wording = wording_of([line], [line], **settings)
    spans = wording.spans(line, [wording.spellings()[i] for i in wording.references.words])
    assert all(one <= other for one, other in pairwise([0, *spans, len(line)]))
    return [line[start:end] for start, end in zip(spans[::2], spans[1::2], strict=True)]


def test_errors_are_named_and_counted_the_most_frequent_first():
    system = ["a dog sat", "one cat", "a dog", "it is very good", "", "go"]
    reference = ["a cat sat", "two cat", "a cat", "it is good", "", "go home"]
    assert errors_of(system, reference) == [
        ("replaced", "dog", "cat", 2),
        ("replaced", "one", "two", 1),
        ("missing", "", "home", 1),
        ("extra", "very", "", 1),
    ]


def test_an_endless_word_is_named_by_its_start():
    assert errors_of(["好" * 1000], [""]) == [("extra", "好" * 60 + "…", "", 1)]


def test_errors_are_against_the_closest_reference():
    errors = errors_of(["a b c", "x y z"], ["a b d", "p q r"], ["p q r", "x y"])
    assert errors == [("replaced", "c", "d", 1), ("extra", "z", "", 1)]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [("replaced", "Yes", "yes", 1), ("extra", "!", "", 1)]),
        ({"lowercase": True}, [("extra", "!", "", 1)]),
        ({"tokenize": "none"}, [("replaced", "Yes", "yes", 1), ("replaced", "sir!", "sir", 1)]),
        ({"transcript": True}, []),
    ],
)
def test_the_settings_decide_what_is_an_error(settings, expected):
    assert sorted(errors_of(["Yes sir!"], ["yes sir"], **settings)) == sorted(expected)


def test_the_edits_add_up_to_jiwers(shared):
    folder = shared / "wmt/wmt22-de-en"
    texts = (read_lines(folder / name) for name in ["systems/PROMT.en", "ref-A.en"])
    system, reference = ([" ".join(line.split()) for line in text] * 3 for text in texts)
    peer = jiwer.process_words(reference, system)
    totals = analysis_of(system, reference, tokenize="none").totals
    assert sum(totals.values()) == peer.substitutions + peer.deletions + peer.insertions
    assert totals["missing"] - totals["extra"] == peer.deletions - peer.insertions


def test_word_accuracy_is_the_f_measure_of_clipped_matches_in_any_order():
    texts = ["b a a new", "c c"], ["a b", "a c d"]
    once, twice, thrice, *_ = analysis_of(*texts).f_measures
    # Once: b, c, d. The system has b c c, of which two match: P = 2/3, R = 2/3.
    assert once == pytest.approx(100 * 2 / 3)
    # Twice: a. The system has both in the first sentence, where one matches: P = R = 1/2.
    assert twice == pytest.approx(50)
    assert np.isnan(thrice)
    assert words_by_frequency(wording_of(*texts))[:3].tolist() == [3, 2, 0]


def test_a_word_that_each_reference_has_once_is_rare():
    assert words_by_frequency(wording_of(["a"], ["a b"], ["a c"]))[:2].tolist() == [4, 0]


def test_a_whole_transcript_is_aligned_across_windows():
    reference = list(range(100_000))
    changed = set(random.Random(1).sample(range(60_000), 500))
    hypothesis = [10**6 if word in changed else word for word in reference]
    del hypothesis[70_000:71_000]
    found = operations(hypothesis, reference)
    assert {j for kind, _, j in found if kind == "replace"} == changed
    assert [j for kind, _, j in found if kind != "replace"] == list(range(70_000, 71_000))


def test_a_long_segment_against_an_empty_one_is_all_extra():
    size = 3 * WINDOW + 1
    assert operations([1] * size, []) == [("delete", i, 0) for i in range(size)]


@pytest.mark.parametrize(
    ("line", "settings", "expected"),
    [
        ("  Hi,   you.", {}, ["Hi", ",", "you", "."]),
        ("&quot;Hi&quot; you", {}, ["&quot;", "Hi", "&quot;", "you"]),
        ("İyi GÜN", {"lowercase": True}, ["İyi", "GÜN"]),
        ("“Don't”... dont, U.S.", {"transcript": True}, ["Don't", "dont", "U.S"]),
        ("Cafe\u0301 — café", {"transcript": True}, ["Cafe\u0301", "café"]),
        ("你好 吗", {"tokenize": "char"}, ["你", "好", "吗"]),
    ],
)
def test_words_are_found_in_the_text_as_it_was_written(line, settings, expected):
    assert written_words(line, **settings) == expected


@given(
    st.lists(st.sampled_from([*"aİ.'5 \t\u0301Σ", "&amp;", "<skipped>"])).map("".join),
    st.sampled_from(["13a", "intl", "char", "none"]),
    st.sampled_from([{}, {"lowercase": True}, {"transcript": True}]),
)
def test_the_spans_of_any_line_follow_each_other_within_it(line, tokenize, settings):
    written_words(line, tokenize=tokenize, **settings)
