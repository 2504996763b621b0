import gzip
import re

import pytest

from aulari import InputError
from aulari.subtitles import read_subtitles
from aulari.text.kinds import is_subtitle_file

FIRST = "00:00:01,000 --> 00:00:02,500"
SECOND = "00:00:03,000 --> 00:00:04,000"
CLEAN = f"1\n{FIRST}\nCafé at\nnine.\n\n2\n{SECOND}\n42\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="talk.srt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_subtitles(tmp_path / name)

    return read


def summary(subtitles):
    return [(cue.start, cue.end, cue.text) for cue in subtitles.cues]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("\n", "\r", 2),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("nine.", "\x1b[32mnine.\x1b[0m\x00"),
        CLEAN.replace(",", "."),
        CLEAN.replace(" --> ", "-->"),
        CLEAN.replace(" --> ", " –> "),
        CLEAN.replace("00:00:", "00:"),
        CLEAN.replace(",500", ",5").replace(",000", ""),
        CLEAN.replace(",500", ",500  X1:10 X2:90 Y1:5 Y2:20"),
        CLEAN.replace("\n2\n", "\n"),
        CLEAN.replace("\n2\n", "\n\ufeff1\n"),
        "\ufeff\n\n" + CLEAN,
        "WEBVTT\n" + CLEAN,
    ],
)
@pytest.mark.parametrize("name", ["talk.srt", "talk.VTT"])
def test_files_as_people_save_them_give_the_same_cues(read, text, name):
    assert summary(read(text, name)) == [(1, 2.5, "Café at\nnine."), (3, 4, "42")]


def test_compressed_utf16_is_read(tmp_path):
    (tmp_path / "talk.srt.gz").write_bytes(gzip.compress(CLEAN.encode("utf-16")))
    assert read_subtitles(tmp_path / "talk.srt.gz").cues[0].text == "Café at\nnine."


@pytest.mark.parametrize("gap", ["\n\n2\n", "\n\n", "\n2\n", "\n"])
@pytest.mark.parametrize("text", ["42", "The answer is\n42"])
def test_a_number_at_the_end_of_a_cue_stays(read, text, gap):
    assert [cue.text for cue in read(f"1\n{FIRST}\n{text}{gap}{SECOND}\nYes").cues] == [text, "Yes"]


@pytest.mark.parametrize("name", ["talk.srt", "talk.vtt"])
@pytest.mark.parametrize(
    "text",
    ["if x < 3 and y > 2", "a<b and c>d", "u<v and w>z", "List<int> R&D", "a --> b", "?a=1&copy=2"],
)
def test_signs_are_text(read, text, name):
    assert read(f"{FIRST}\n{text}\n", name).cues[0].text == text


def test_a_no_break_space_stays_where_it_holds_something_together(read):
    assert read(f"{FIRST}\nEt\xa0à 5\xa0km\xa0?").cues[0].text == "Et à 5\xa0km\xa0?"


def test_an_identifier_after_an_empty_cue_is_not_text(read):
    cues = read(f"WEBVTT\n\n{FIRST}\n\nintro\n{SECOND}\nHello\n", "talk.vtt").cues
    assert [(cue.identifier, cue.text) for cue in cues] == [("", ""), ("intro", "Hello")]


def test_styles_are_closed_and_placing_is_set_aside(read):
    cue = read(f"1\n{FIRST}\n{{\\an8}}<I>one</ i> {{\\b1}}two</u>\nthree\n").cues[0]
    assert (cue.markup, cue.overrides) == ("<i>one</i> <b>two\nthree</b>", "{\\an8}")


def test_rolling_captions_give_each_spoken_word_once(read):
    text = (
        "WEBVTT\n\n"
        "00:01.000 --> 00:02.990\n \nso<00:00:01.500><c> today</c>\n\n"
        "00:02.990 --> 00:03.000\nso today\n \n\n"
        "00:03.000 --> 00:04.990\nso today\nwe<00:00:03.500><c> start</c>\n\n"
        "00:04.990 --> 00:05.000\nwe start\n \n\n"
        "00:05.000 --> 00:07.000\nwe start\nwe<00:00:05.500><c> start</c>\n"
    )
    expected = [(1, 3, "so today"), (3, 5, "we start"), (5, 7, "we start")]
    assert summary(read(text, "talk.vtt")) == expected


def test_a_speaker_may_repeat_themselves(read):
    text = "".join(f"00:00:0{n},000 --> 00:00:0{n + 1},000\nNo!\n\n" for n in range(3))
    assert len(read(text).cues) == 3


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (CLEAN.replace("00:00:03,000", "00:00:0x,000"), "line 7: cannot read the times"),
        (CLEAN.replace(" --> 00:00:04,000", " 00:00:04,000"), "line 7: cannot read the times"),
        (CLEAN[: CLEAN.index("00:00:04")], "line 7: cannot read the times"),
        (CLEAN[: CLEAN.index(" --> 00:00:04")], "line 6: no times follow"),
        (CLEAN[: CLEAN.index(SECOND)], "line 6: no times follow"),
        (CLEAN.replace(f"{SECOND}\n", ""), "line 6: no times follow"),
        (CLEAN.replace("00:00:04", "00:00:02"), "line 7: the cue ends before it starts"),
        ("Dear all,\nthis is a letter.", "line 1: no times precede"),
    ],
)
def test_a_damaged_cue_is_named_and_never_dropped(read, damaged, message):
    with pytest.raises(InputError, match=f"talk.srt, {message}"):
        read(damaged)


@pytest.mark.parametrize(("text", "name"), [("", "a.srt"), ("WEBVTT\n\nNOTE none\n", "a.vtt")])
def test_a_file_may_have_no_cues(read, text, name):
    assert read(text, name).cues == []


def test_other_formats_are_known_for_subtitles_and_refused(read):
    assert is_subtitle_file("a.ASS") and is_subtitle_file("a.vtt.gz")
    assert not is_subtitle_file("a.txt") and not is_subtitle_file("-")
    with pytest.raises(InputError, match=r"talk\.ass.*SRT.*WebVTT"):
        read("[Script Info]", "talk.ass")


def test_a_huge_file_is_refused(read):
    with pytest.raises(InputError, match="over 10 MB"):
        read("x" * 10_000_001)


def test_real_files_lose_no_cue_and_read_back_the_same(shared, tmp_path):
    paths = [path for path in shared.glob("subtitles/*/*") if path.suffix in (".srt", ".vtt")]
    assert len(paths) > 30
    for path in paths:
        subtitles = read_subtitles(path)
        arrows = len(re.findall(rb"-\0?-\0?>", path.read_bytes()))
        assert len(subtitles.cues) == arrows - ("rolling" in path.name), path
        subtitles.save(tmp_path / path.name)
        assert read_subtitles(tmp_path / path.name) == subtitles, path
