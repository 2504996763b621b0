import gzip
import re

import pytest

from aulari import InputError
from aulari.subtitles import Cue, Subtitles, read_subtitles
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


@pytest.mark.parametrize("format", ["srt", "sbv", "ass", "ttml"])
def test_rolling_captions_that_were_converted_give_each_word_once(read, format):
    cues = [Cue(n, n + 1, text) for n, text in enumerate(["so", "so\nwe", "we\nstart"])]
    subtitles = read(Subtitles(cues).render(format), f"talk.{format}")
    assert summary(subtitles) == [(0, 1, "so"), (1, 2, "we"), (2, 3, "start")]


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
        ("Dear all,\nthis is a letter.", "line 1: no times precede"),
    ],
)
def test_a_damaged_cue_is_named_and_never_dropped(read, damaged, message):
    with pytest.raises(InputError, match=f"talk.srt, {message}"):
        read(damaged)


@pytest.mark.parametrize(("text", "name"), [("", "a.srt"), ("WEBVTT\n\nNOTE none\n", "a.vtt")])
def test_a_file_may_have_no_cues(read, text, name):
    assert read(text, name).cues == []


def test_a_cue_that_ends_before_it_starts_keeps_its_text_and_start(read, monkeypatch):
    warnings = []
    monkeypatch.setattr("aulari.subtitles.formats.times.warn", warnings.append)
    assert summary(read(CLEAN.replace("00:00:04", "00:00:02")))[1] == (3, 3, "42")
    assert "talk.srt, line 7: the cue ends before it starts" in warnings[0]


@pytest.mark.parametrize("name", ["talk.srt", "talk.vtt"])
def test_a_timetable_in_a_cue_is_text(read, name):
    assert read(f"{FIRST}\n9:00:00 - 10:30:00\n", name).cues[0].text == "9:00:00 - 10:30:00"


SBV = "0:00:01.000,0:00:02.500\nCafé at\nnine.\n\n0:00:03.000,0:00:04.000\n42\n"


@pytest.mark.parametrize(
    "text",
    [
        SBV,
        SBV.replace("\n", "\r\n"),
        SBV.replace("\n\n", "\n"),
        SBV.replace("\n", "\n\n"),
        SBV.replace(",", ", "),
        SBV.replace(".500", ",500"),
        "[INFORMATION]\n[TITLE]Cafés\n[SUBTITLE]\n" + SBV.replace("at\n", "at[br]"),
    ],
)
def test_sbv_as_people_save_it_gives_the_same_cues(read, text):
    assert summary(read(text, "talk.sbv")) == [(1, 2.5, "Café at\nnine."), (3, 4, "42")]


@pytest.mark.parametrize("times", ["0:00:0x.000,0:00:04.000", "0:00:03.000,0:0", "0:00:03.000"])
def test_damaged_times_in_sbv_are_named(read, times):
    with pytest.raises(InputError, match=r"talk\.sbv, line 5: cannot read the times"):
        read(SBV.replace("0:00:03.000,0:00:04.000", times), "talk.sbv")


@pytest.mark.parametrize("format", ["vtt", "srt", "sbv", "ass", "ttml", "json"])
def test_the_content_tells_the_format_whatever_the_name_says(read, format):
    text = Subtitles([Cue(1, 2, "[Events]\nWEBVTT &amp;amp;")]).render(format)
    for extension in ("vtt", "srt", "sub", "ssa", "xml", "txt"):
        assert summary(read(text, f"a.{extension}")) == [(1, 2, "[Events]\nWEBVTT &amp;")]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("{0}{25}Hello", "a.sub", "it is in MicroDVD"),
        ("<SAMI>", "a.srt", "it is in SAMI"),
        ("Dear all", "a.txt", "it is text with no times"),
        ("", "a.stl", "its extension"),
    ],
)
def test_other_formats_are_refused_by_name(read, text, name, cause):
    with pytest.raises(InputError, match=f"{name}: {cause}.*SRT.*TTML"):
        read(text, name)


def test_subtitles_are_known_by_their_name_and_json_and_xml_by_their_start(tmp_path):
    assert is_subtitle_file("a.ASS") and is_subtitle_file("a.vtt.gz")
    assert not any(map(is_subtitle_file, ["a.txt", "-", "missing.json"]))
    for path in (tmp_path / "a.json", tmp_path / "a.xml"):
        Subtitles().save(path)
        assert is_subtitle_file(path)
        path.write_text('{"title": "<title>cues</title>"}')
        assert not is_subtitle_file(path)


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


def test_every_real_file_keeps_its_words_and_times_in_every_format(shared, tmp_path):
    paths = [path for path in shared.glob("subtitles/forms/*") if "paella" not in path.name]
    assert len(paths) > 20
    for path in paths:
        subtitles = read_subtitles(path)
        assert subtitles.cues, path
        for format in ("vtt", "srt", "ass", "ttml", "json"):
            subtitles.save(tmp_path / f"a.{format}", force=True)
            cues = read_subtitles(tmp_path / f"a.{format}").cues
            for cue, original in zip(cues, subtitles.cues, strict=True):
                assert cue.text == original.text, (path, format)
                assert max(abs(cue.start - original.start), abs(cue.end - original.end)) < 0.0051


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("mantas-aegisub.ass", [137.4, 140.4, 3740.5, 3742.5]),
        ("media3-typical.ass", [0, 1.23, 2.34, 3.45, 4.56, 8.9]),
        ("mantas-divs.ttml", [1.464, 2.423, 2.423, 5.432, 10.886, 10.928]),
        ("media3-frame-rate.ttml", [1, 1.01, 1001, 2002]),
        (
            "media3-div-offset.ttml",
            [69.583, 71.125, 72, 74.5, 122, 125, 180, 184, 242, 245, 300, 302],
        ),
    ],
)
def test_real_files_have_their_times(shared, name, times):
    cues = read_subtitles(shared / "subtitles/forms" / name).cues
    assert [time for cue in cues for time in (cue.start, cue.end)] == times


def test_malformed_times_are_read_as_the_sound_ones_of_the_other_language(shared):
    path = shared / "subtitles/forms/paella-two-languages.dfxp"
    spanish, english = (read_subtitles(path, language).cues for language in ("es", "en"))
    assert (len(spanish), len(english)) == (174, 187)
    assert {(cue.start, cue.end) for cue in english} == {(cue.start, cue.end) for cue in spanish}
