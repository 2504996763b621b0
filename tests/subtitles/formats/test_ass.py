from dataclasses import replace

import pytest

from aulari import InputError
from aulari.subtitles import read_subtitles

HEAD = """\
[Script Info]
; A comment
Title: Optics, part 1
PlayResY: 720

[V4+ Styles]
Format: Name, PrimaryColour, Bold, Italic, Alignment
Style: Default,&H00FFFFFF,0,0,2
Style: Thought,&H0000FFFF,0,-1,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
EVENT = "Dialogue: 0,0:00:01.00,0:00:02.50,{style},,0,0,0,,{text}\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "talk.ass").write_text(text, encoding="utf-8")
        return read_subtitles(tmp_path / "talk.ass")

    return read


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("One, two,three: 42", "One, two,three: 42"),
        (r"a \Nb\nc 5\hkm", "a\nb c 5\xa0km"),
        (r"{\q2}a\nb", "a\nb"),
        (r"if x < 3 <b> C:\dir \{a\} {", r"if x &lt; 3 &lt;b&gt; C:\dir {a} {"),
        (r"a{to check} {\i1}b{\i0} {\b700\u1}c{\r} d", "a <i>b</i> <b><u>c</u></b> d"),
        (r"{\blur1\bord1\iclip(1,1,2,2)\shad1\pos(1,700)\t(0,9,\clip(1,1,2,2)\c&H0&)}a", "a"),
        (r"{\1c&HFF8000&}a{\c} {\3c&HFF&}b", '<font color="#0080ff">a</font> b'),
        (r"a {\rThought}b", 'a <font color="yellow"><i>b</i></font>'),
        (r"{\k20}ka{\k30}ra {\p1}m 0 0 l 9 9{\p0}oke", "kara oke"),
    ],
)
def test_text_is_what_a_player_shows(read, text, markup):
    (cue,) = read(HEAD + EVENT.format(style="Default", text=text)).cues
    assert (cue.start, cue.end, cue.markup) == (1, 2.5, markup)


@pytest.mark.parametrize(
    ("style", "codes", "placing"),
    [
        ("Thought", "", r"{\an8}"),
        ("Thought", r"{\an2}", ""),
        ("Unknown", r"{\a6}", r"{\an8}"),
        ("Default", r"{\an7\pos(10,650)}", ""),
        ("Default", r"{\pos(10,100)}", r"{\an8}"),
    ],
)
def test_placing_comes_from_the_style_unless_codes_change_it(read, style, codes, placing):
    assert read(HEAD + EVENT.format(style=style, text=codes + "a")).cues[0].overrides == placing


def test_a_style_gives_its_look_until_a_code_ends_it(read):
    (cue,) = read(HEAD + EVENT.format(style="*thought ", text=r"a {\i0\c&HFFFFFF&}b{\i} c")).cues
    assert cue.markup == '<font color="yellow"><i>a</i></font> b <i>c</i>'


def test_the_format_line_orders_the_fields_and_the_usual_order_is_written(read):
    subtitles = read(
        "[Events]\nFormat: End, Actor, Text, Start\n"
        "Comment: 0:00:01.00,,No, no,0:00:00.00\nDialogue: 0:00:02.00,Ana,Yes, yes,0:00:01.00\n"
    )
    assert [(c.start, c.end, c.markup) for c in subtitles.cues] == [(1, 2, "<v Ana>Yes, yes</v>")]
    assert subtitles.render("ass") == HEAD[HEAD.index("[Events]") :] + (
        "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,No, no\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ana,0,0,0,,Yes, yes\n"
    )


def test_ssa_has_decimal_colours_and_alignments_of_its_own(read):
    script = (
        "[V4 Styles]\nFormat: Name, PrimaryColour, Alignment\nStyle: Default,65535,6\n\n"
        "[Events]\n"
        "Format: Marked, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: Marked=0,0:00:01.00,0:00:02.00,Default,,0000,0000,0000,,a\n"
    )
    subtitles = read(script)
    assert subtitles.render("srt").endswith('{\\an8}<font color="yellow">a</font>\n\n')
    assert subtitles.render("ass") == script


def test_new_text_and_times_leave_the_rest_of_the_script_as_it_was(read):
    script = (
        f"{HEAD}Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Not shown\n"
        + EVENT.format(style="Default", text=r"{\p1}m 0 0 l 9 9")
        + "Dialogue: 3,0:00:01.00,END,Thought,Ana,1,2,3,Banner;5,{\\fnSerif\\pos(9,9)}TEXT\n"
        "\n[Fonts]\nfontname: a.ttf\n[!!%!!\n"
    )
    subtitles = read(script.replace("END", "0:00:02.00").replace("TEXT", r"Red {\i0}light"))
    (cue,) = subtitles.cues
    cue = replace(cue, end=3, markup=cue.markup.replace("Red", "Luz").replace("light", "roja"))
    expected = script.replace("END", "0:00:03.00").replace("TEXT", r"Luz{\i0} roja")
    assert replace(subtitles, cues=[cue]).render("ass") == expected


def test_a_code_for_part_of_the_text_does_not_spread_to_all_of_it(read):
    subtitles = read(HEAD + EVENT.format(style="Default", text=r"{\fs90\be1}A{\fs} b{\fad(1,2)}"))
    assert subtitles.render("ass").endswith(",,{\\be1\\fad(1,2)}A b\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Dialogue: 0,0:00:0x.00,0:00:02.50,Default,,0,0,0,,a", "cannot read the times"),
        ("Dialogue: 0,0:00:01.00,0:00:02.50,Default", "the event has 4 of its 10 fields"),
        ("Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,", "the event has 9 of its 10 fields"),
        ("the rest of a line", "this is not an event"),
        ("Format: Layer, Start", "Start, End or Text is missing"),
    ],
)
def test_a_damaged_event_is_named_and_never_dropped(read, line, message):
    with pytest.raises(InputError, match=f"talk.ass, line 13: {message}"):
        read(HEAD + line)


def test_a_script_that_is_cut_short_is_refused(read):
    with pytest.raises(InputError, match=r"no \[Events\] section"):
        read(HEAD[:60])
