from hypothesis import given
from hypothesis import strategies as st

from aulari.lecture.mending import mend
from aulari.subtitles import Cue, Subtitles, find_faults, find_norm
from tests.subtitles.rules import ANY_NORM, assert_kept


def mended(*cues, norm="ted"):
    result = mend(Subtitles(list(cues), "en"), find_norm(norm))
    return [(cue.start, cue.end, cue.markup) for cue in result.cues]


def test_a_long_line_is_broken_and_a_fine_cue_keeps_even_a_poor_break():
    long = Cue(0, 4, "When the water boils, <i>we add two spoons of salt.</i>")
    assert mended(long, Cue(4, 6, "Stir the\nwhole pot.")) == [
        (0, 4, "When the water boils,\n<i>we add two spoons of salt.</i>"),
        (4, 6, "Stir the\nwhole pot."),
    ]


def test_a_short_cue_takes_free_time_then_borrows_and_last_merges():
    assert mended(Cue(0, 0.5, "Now"), Cue(2, 4, "we go on."))[0] == (0, 1, "Now")
    assert mended(Cue(0, 0.5, "Now"), Cue(0.5, 4, "we go on.")) == [
        (0, 1, "Now"),
        (1, 4, "we go on."),
    ]
    assert mended(Cue(0, 0.5, "Now"), Cue(0.5, 1.5, "we go on."), Cue(1.5, 3, "Good.")) == [
        (0, 1.5, "Now we go on."),
        (1.5, 3, "Good."),
    ]


def test_no_time_is_taken_from_another_sentence():
    subtitles = Subtitles([Cue(0, 0.5, "Yes."), Cue(0.5, 5, "We go on.")], "en")
    assert mend(subtitles) is subtitles


def test_a_long_cue_is_cut_if_it_is_speech_and_ended_early_if_it_only_lingers():
    first, second = mended(
        Cue(0, 10, "We heat the sample very slowly,\nand then we weigh it again.")
    )
    assert (first[0], first[2], second[1]) == (0, "We heat the sample very slowly,", 10)
    assert mended(Cue(0, 60, "[ soft music ]")) == [(0, 7, "[ soft music ]")]


def test_order_overlaps_gaps_and_empty_cues_are_mended_and_notes_stay():
    cues = Cue(3, 5, "Two."), Cue(6, 7, "", notes=("NOTE x",)), Cue(0, 4, "One.")
    assert mended(*cues) == [(0, 3, "One."), (3, 5, "Two.")]
    assert mended(*cues, norm="netflix")[0] == (0, 2.916, "One.")
    assert mend(Subtitles(list(cues))).cues[0].notes == ("NOTE x",)


def test_two_speakers_keep_a_line_each():
    assert mended(Cue(0, 4, "- Is it\nready?\n- Not yet, sorry.")) == [
        (0, 4, "- Is it ready?\n- Not yet, sorry.")
    ]


PIECES = ["word", "the", "Long" * 5, "end.", "-", "[a]", "\nand", "<i>x</i>", "<v A>so"]
CUES = st.builds(
    lambda start, length, pieces, note: Cue(
        start / 4, (start + length) / 4, " ".join(pieces).replace(" \n", "\n").strip(), notes=note
    ),
    st.integers(0, 80),
    st.integers(0, 40),
    st.lists(st.sampled_from(PIECES), max_size=20),
    st.sampled_from([(), ("NOTE",)]),
)


@given(st.lists(CUES, max_size=8), ANY_NORM)
def test_mending_loses_nothing_keeps_the_norm_and_is_done_at_once(cues, norm):
    once = mend(Subtitles(cues, "en"), norm)
    in_order = sorted(cues, key=lambda cue: cue.start)
    assert " ".join(c.text for c in once.cues).split() == " ".join(c.text for c in in_order).split()
    notes = [note for cue in once.cues for note in cue.notes] + list(once.closing_notes)
    assert len(notes) == sum(len(cue.notes) for cue in cues)
    assert_kept(once.cues, norm)
    assert {f.rule for f in find_faults(once, norm)} <= {"gap", "min-duration", "reading-speed"}
    assert mend(once, norm) is once
