import io
from dataclasses import replace
from xml.etree import ElementTree

import av
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aulari import InputError
from aulari.subtitles import Cue, Subtitles, read_subtitles
from aulari.subtitles.formats.looks import Look, is_at_the_top, looks_of, markup_of
from aulari.subtitles.markup import escape

TTM = "http://www.w3.org/ns/ttml#metadata"
SAMPLE = Subtitles(
    [
        Cue(0.5, 2, "<v Ana>if x &lt; 3 &amp;\n<i>y &gt; 2</i></v>", "one", "align:start"),
        Cue(3661.007, 3662, '<font color="#FFFF00">Año</font>', overrides="{\\an8}"),
    ],
    language="es",
)


def test_webvtt_escapes_text_and_keeps_what_it_can_say():
    assert SAMPLE.render("vtt") == (
        "WEBVTT\n\n"
        "one\n00:00:00.500 --> 00:00:02.000 align:start\n"
        "<v Ana>if x &lt; 3 &amp;\n<i>y &gt; 2</i></v>\n\n"
        "01:01:01.007 --> 01:01:02.000 line:0\n<c.yellow>Año</c>\n"
    )


def test_srt_has_numbers_commas_and_no_escapes():
    assert SAMPLE.render("srt") == (
        "1\n00:00:00,500 --> 00:00:02,000\n"
        '<font title="Ana">if x < 3 &\n<i>y > 2</i></font>\n\n'
        '2\n01:01:01,007 --> 01:01:02,000\n{\\an8}<font color="#FFFF00">Año</font>\n\n'
    )


def test_ttml_is_xml_with_times_and_styles():
    root = ElementTree.fromstring(SAMPLE.render("ttml"))
    first, second = root.iter("{http://www.w3.org/ns/ttml}p")
    assert root.get("{http://www.w3.org/XML/1998/namespace}lang") == "es"
    assert (first.get("begin"), first.get("end")) == ("00:00:00.500", "00:00:02.000")
    assert (first.get("region"), second.get("region")) == ("bottom", "top")
    agent = root.find(".//{*}agent")
    assert agent.findtext("{*}name") == "Ana"
    assert agent.get("{http://www.w3.org/XML/1998/namespace}id") == first.get(f"{{{TTM}}}agent")
    assert list(first.itertext()) == ["if x < 3 &", "y > 2"]
    assert first[1].attrib == {"{http://www.w3.org/ns/ttml#styling}fontStyle": "italic"}
    assert second[0].attrib == {"{http://www.w3.org/ns/ttml#styling}color": "yellow"}


def test_ass_has_names_codes_and_centiseconds_as_ffmpeg_reads_them():
    with av.open(io.BytesIO(SAMPLE.render("ass").encode()), format="ass") as container:
        events = [(p.pts, p.duration, bytes(p).decode()) for p in container.demux() if p.size]
    assert events == [
        (50, 150, r"0,0,Default,Ana,0,0,0,,if x < 3 &\N{\i1}y > 2{\i0}"),
        (366101, 99, r"1,0,Default,,0,0,0,,{\an8}{\c&H00FFFF&}Año"),
    ]


def test_text_and_sbv_name_a_speaker_at_the_start_of_each_turn():
    lines = ["<v Ana>One,", "<v Ana><i>two,", "three.", "<v Ana>Well?</v>\n<v Jon>Yes."]
    subtitles = Subtitles([Cue(n, n + 0.5, line) for n, line in enumerate(lines)])
    assert subtitles.render("txt") == "Ana: One,\ntwo,\nthree.\nWell? Jon: Yes.\n"
    assert subtitles.render("sbv").startswith("0:00:00.000,0:00:00.500\nAna: One,\n\n0:00:01.000,")


def test_a_colour_that_webvtt_does_not_name_is_defined_once(tmp_path):
    Subtitles([Cue(0, 1, '<font color="orange">a</font>')]).save(tmp_path / "a.vtt")
    assert read_subtitles(tmp_path / "a.vtt").render("vtt") == (
        "WEBVTT\n\nSTYLE\n::cue(.color-ffa500) { color: #ffa500; }\n\n"
        "00:00:00.000 --> 00:00:01.000\n<c.color-ffa500>a</c>\n"
    )


@pytest.mark.parametrize(
    ("placing", "code"),
    [
        ("line:0", r"{\an8}"),
        ("align:start line:10%,start", r"{\an8}"),
        ("line:-1", ""),
        ("line:85%", ""),
    ],
)
def test_the_top_of_webvtt_is_the_top_of_srt(placing, code):
    assert Subtitles([Cue(0, 1, "a", settings=placing)]).render("srt").endswith(f"\n{code}a\n\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.vtt", "WEBVTT\nlang: {}\n\nNOTE\nLanguage: en\n"),
        ("a.ass", "[Script Info]\nLanguage: {}\n\n[Events]\n"),
    ],
)
def test_a_header_states_the_language_of_the_cues(tmp_path, name, text):
    (tmp_path / name).write_text(text.format("EN"))
    subtitles = read_subtitles(tmp_path / name)
    assert subtitles.language == "en"
    assert replace(subtitles, language="eu").render(name[2:]) == text.format("eu")


PIECES = [
    *("<b>", "</i>", "<", ">", "x < 3", "&", "&amp;", "&nbsp;", "]]>", "<v A>", '"', ",", "é"),
    *(
        "{",
        "}",
        "\\",
        "{\\an8}",
        "\\N",
        "\\h",
        "{\\-Name: A}",
        "[br]",
        "[Events]",
        "NOTE",
        "WEBVTT",
    ),
    *("-->", "42", "2", "0:00:01.000", "0:00:01.000,0:00:02.000", "0:00:01,000 --> 0:00:02,000"),
    *(" ", "\n"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
LOOKS = st.builds(
    Look,
    st.frozensets(st.sampled_from("biu")),
    st.sampled_from(["#ffffff", "#ffff00", "#12ab34"]),
    st.sampled_from(["", "Ana", 'Jon "J" O\'Neil & <Co>']),
)


@pytest.fixture(scope="module")
def saved_and_read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")

    def saved_and_read(cues, format):
        (folder / f"a.{format}").write_text(Subtitles(cues).render(format), encoding="utf-8")
        return read_subtitles(folder / f"a.{format}").cues

    return saved_and_read


@pytest.mark.parametrize("format", ["vtt", "srt", "sbv", "ass", "ttml", "json"])
@settings(max_examples=30)
@given(st.lists(TEXTS, min_size=1, max_size=2))
def test_any_text_stays_text(saved_and_read, format, texts):
    lines = [[" ".join(line.split()) for line in text.split("\n")] for text in texts]
    expected = [(n, n + 0.5, "\n".join(filter(None, each))) for n, each in enumerate(lines)]
    cues = saved_and_read([Cue(start, end, escape(text)) for start, end, text in expected], format)
    assert [(cue.start, cue.end, cue.text) for cue in cues] == expected


@pytest.mark.parametrize("format", ["vtt", "srt", "ass", "ttml", "json"])
@settings(max_examples=30)
@given(st.lists(st.tuples(TEXTS, LOOKS), max_size=4), st.sampled_from(["", r"{\an8}"]))
def test_looks_speakers_and_placing_survive(saved_and_read, format, pieces, placing):
    def letters(markup):
        return [(c, look) for text, look in looks_of(markup) for c in text if c.strip()]

    markup = markup_of(pieces)
    (cue,) = saved_and_read([Cue(1, 2, markup, overrides=placing)], format)
    assert letters(cue.markup) == letters(markup)
    assert is_at_the_top(cue) == bool(placing)


def test_control_characters_do_not_break_ttml():
    root = ElementTree.fromstring(Subtitles([Cue(0, 1, "a\x01b\x0cc\uffff")]).render("ttml"))
    assert root.findtext(".//{*}p") == "ab c"


def test_only_force_replaces_a_file(tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text("corrected")
    with pytest.raises(InputError, match="exists already"):
        SAMPLE.save(path)
    assert path.read_text() == "corrected"
    SAMPLE.save(str(path), force=True)
    assert path.read_text(encoding="utf-8").endswith("Año\n")


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.vtt, \.srt"):
        SAMPLE.save(tmp_path / "talk.doc")
