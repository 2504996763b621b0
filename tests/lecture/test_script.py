import pytest

from aulari.lecture.script import Line, find_lines
from aulari.subtitles import Cue


def test_a_sentence_runs_across_cues_and_one_inside_a_cue_starts_in_proportion():
    cues = [Cue(1, 2, "We need the\nred"), Cue(2, 4, "cable now. Thank you.")]
    assert find_lines(cues[::-1], "en") == [
        Line("We need the red cable now.", 1, pytest.approx(3)),
        Line("Thank you.", pytest.approx(3), 4),
    ]


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ("[applause]", []),
        ("[ Both screaming !!! ]", []),
        ("[Door slams. Steps fade.]", []),
        ("(Laughter)", []),
        ("(Laughter).", []),
        ("- (Laughter)\n- Go on.", ["Go on."]),
        ("♪ ♪", []),
        ("...", []),
        ("♪ Sing along ♪", ["Sing along"]),
        ("[Ana] It is <i>very</i> [coughs] easy [laughs].", ["It is very easy."]),
        ("[Ana]: Hello.", ["Hello."]),
        ("<v Ana>Salt &amp; pepper 😀.</v>", ["Salt & pepper."]),
        ("- Yes.\n- No.", ["Yes.", "No."]),
        (">> Ana Ruiz: Hello. >> Hi.", ["Hello.", "Hi."]),
        ("ANA RUIZ: Hello.", ["Hello."]),
        ("DR. RUIZ: Hello.", ["Hello."]),
        ("SPEAKER 2 (off): Hello.", ["Hello."]),
        ("Remember: it is easy.", ["Remember: it is easy."]),
        ("The norm (or length) of v[idx] is in [0, 1].", None),
        ("-5 is less than 3.", None),
        ("IT IS FOR US.", ["it is for us."]),
    ],
)
def test_only_what_someone_said_is_spoken(markup, said):
    lines = find_lines([Cue(0, 5, markup)], "en")
    assert [line.text for line in lines] == ([markup] if said is None else said)
