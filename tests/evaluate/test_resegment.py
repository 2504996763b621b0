from itertools import combinations_with_replacement, pairwise

import jiwer
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from aulari import InputError
from aulari.evaluate import Settings, resegment, score_files
from aulari.subtitles import read_subtitles

SEGMENTS = st.lists(st.lists(st.sampled_from(["a", "b", "c.", "d,"]), max_size=4), max_size=4)


def cut(segments, reference, **reading):
    return resegment.resegment(segments, reference, Settings(**reading), ("output", "reference"))


@settings(max_examples=400)
@given(SEGMENTS, SEGMENTS.filter(len))
@example([["a"]], [[], []])
def test_no_other_cuts_have_fewer_edits(segments, reference):
    words = [word for segment in segments for word in segment]

    def edits(pieces):
        return sum(map(Levenshtein.distance, pieces, reference))

    every_way = combinations_with_replacement(range(len(words) + 1), len(reference) - 1)
    least = min(edits([words[a:b] for a, b in pairwise([0, *way, None])]) for way in every_way)
    found = [line.split() for line in cut(map(" ".join, segments), map(" ".join, reference))]
    assert len(found) == len(reference)
    assert [word for segment in found for word in segment] == words
    assert edits(found) == least


def test_of_equally_good_cuts_the_end_of_a_sentence_or_an_old_cut_is_taken():
    assert cut(["It rains now. So we stay."], ["It rains.", "We stay."]) == [
        "It rains now.",
        "So we stay.",
    ]
    assert cut(["a b x", "y z c d"], ["a b", "c d"]) == ["a b x", "y z c d"]


def test_a_transcript_is_aligned_as_it_is_scored_and_keeps_its_spelling():
    pieces = cut(
        ["One, TWO — Three-four five."], ["one two", "three", "four five"], transcript=True
    )
    assert pieces == ["One, TWO", "three", "four five."]


def test_too_long_a_text_is_refused(monkeypatch):
    monkeypatch.setattr(resegment, "MAX_WORDS", 3)
    with pytest.raises(InputError, match="output has over 3 words"):
        cut(["a b", "c d"], ["a"])


def test_real_subtitles_have_the_error_rate_of_their_whole_text(shared):
    one, other = (shared / "subtitles" / "talks" / f"w3c-intro.{code}.vtt" for code in ("en", "es"))
    another = shared / "subtitles" / "talks" / "w3c-story.es.vtt"
    texts = [
        " ".join(word for cue in read_subtitles(path).cues for word in cue.text.split())
        for path in (one, other, another)
    ]
    results = score_files([one, other], [another])
    assert [scores.wer for scores in results] == pytest.approx(
        [100 * jiwer.wer(texts[2], text) for text in texts[:2]]
    )
