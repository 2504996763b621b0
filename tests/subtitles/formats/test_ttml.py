from dataclasses import replace
from xml.etree import ElementTree

import pytest

from aulari import InputError
from aulari.subtitles import read_subtitles

TT = "http://www.w3.org/ns/ttml"
TIMED = 'begin="1s" end="2s"'
HEAD = """
<metadata><ttm:agent xml:id="a" type="person"><ttm:name>Ana Pi</ttm:name></ttm:agent></metadata>
<styling>
  <style xml:id="slanted" tts:fontStyle="italic" tts:fontFamily="serif"/>
  <style xml:id="aside" style="slanted aside" tts:color="#FFFF00FF"/>
  <style xml:id="high" tts:origin="10% 5%" tts:extent="80% 20%"/>
</styling>
<layout>
  <region xml:id="r1" style="high"><style tts:fontWeight="bold"/></region>
  <region xml:id="r2" tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="after"/>
  <region xml:id="r3" tts:origin="10px 90px"/>
  <region xml:id="r4"/>
</layout>"""


def document(body, parameters="", head=HEAD, namespace=TT):
    return (
        f'<tt xmlns="{namespace}" xmlns:tts="{namespace}#styling" xmlns:ttp="{namespace}#parameter"'
        f' xmlns:ttm="{namespace}#metadata" tts:extent="1280px 720px" {parameters}>'
        f"<head>{' '.join(head.split())}</head><body>\n{body}</body></tt>"
    )


@pytest.fixture
def read(tmp_path):
    def read(text, name="talk.ttml", language=None, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return read_subtitles(tmp_path / name, language)

    return read


def summary(subtitles):
    return [(cue.start, cue.end, cue.text) for cue in subtitles.cues]


NTSC = 'ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001"'


@pytest.mark.parametrize(
    ("time", "parameters", "seconds"),
    [
        ("01:02:03.5", "", 3723.5),
        ("1.5h", "", 5400),
        ("2m", "", 120),
        ("1500ms", "", 1.5),
        ("12.25", "", 12.25),
        ("45f", "", 1.5),
        ("25000000t", 'ttp:tickRate="10000000"', 2.5),
        ("100t", 'ttp:frameRate="25" ttp:subFrameRate="2"', 2),
        ("00:00:01:05", 'ttp:frameRate="25"', 1.2),
        ("00:00:01:05.1", 'ttp:frameRate="25" ttp:subFrameRate="2"', 1 + 5.5 / 25),
        ("01:00:00:15", NTSC, 3600 + 15 * 1.001 / 30),
        ("01:00:00:00", f'{NTSC} ttp:timeBase="smpte"', 3603.6),
        # An hour of drop-frame time code is 107,892 frames.
        (
            "01:00:00:00",
            f'{NTSC} ttp:timeBase="smpte" ttp:dropMode="dropNTSC"',
            107_892 * 1.001 / 30,
        ),
        ("00:01:16,300", "", 76.3),
        ("00:01:16:300", "", 76.3),
        ("00:00:01:16.300", "", 76.3),
        ("00:01:16.16.300", "", 76.3),
    ],
)
def test_time_expressions(read, time, parameters, seconds):
    (cue,) = read(document(f'<div><p begin="{time}" dur="1s">a</p></div>', parameters)).cues
    assert (cue.start, cue.end) == pytest.approx((seconds, seconds + 1), abs=0.0006)


@pytest.mark.parametrize("time", ["soon", "00:00:01:45", "01:00:00:02.220", "00:01:16.17.300"])
def test_a_time_with_no_single_reading_is_named(read, time):
    with pytest.raises(InputError, match=f"talk.ttml, line 2: cannot read the time '{time}'"):
        read(document(f'<div><p begin="{time}" dur="1s">a</p></div>'))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<div begin="10s" dur="5s"><div begin="1s"><p begin="1s" end="9s">a</p></div></div>',
            [(12, 15, "a")],
        ),
        (
            '<div begin="1s" timeContainer="seq"><p dur="2s">a</p><p begin="1s" end="3s">b</p>'
            '<div><p dur="4s">c</p></div><p dur="1s">d</p></div>',
            [(1, 3, "a"), (4, 6, "b"), (6, 10, "c"), (10, 11, "d")],
        ),
        (
            '<div begin="10s" end="40s"><p begin="10s" end="12s">a</p>'
            '<p begin="35s" end="40s">b</p></div>',
            [(10, 12, "a"), (35, 40, "b")],
        ),
        (
            '<p begin="10s" end="14s"><span begin="1s" end="2s">a</span> '
            '<span begin="2s">b</span></p>',
            [(11, 14, "a b")],
        ),
        (
            '<p><span begin="1s" end="2s">a</span> <span begin="7s" end="8s">b</span></p>',
            [(1, 2, "a"), (7, 8, "b")],
        ),
        (
            '<p begin="1s">a</p><p begin="3s"/><p begin="9s">b</p>',
            [(1, 3, "a"), (3, 9, ""), (9, 14, "b")],
        ),
    ],
)
def test_times_count_from_what_an_element_is_in(read, body, expected):
    assert summary(read(document(body))) == expected


@pytest.mark.parametrize(
    ("paragraph", "markup"),
    [
        (">\n  a\n  <!-- no -->b<br/> c<metadata>no</metadata> 42\n", "a b\nc 42"),
        (' xml:space="preserve">a\nb', "a\nb"),
        ("><![CDATA[x < 3]]> &amp;amp; caf&eacute;", "x &lt; 3 &amp;amp; café"),
        (' style="slanted">a <span tts:fontStyle="normal">b</span>', "<i>a</i> b"),
        (' style="aside" tts:color="rgb(0,128,255)">a', '<font color="#0080ff"><i>a</i></font>'),
        (' region="r1"><span tts:textDecoration="underline">a</span>', "<b><u>a</u></b>"),
        (' ttm:agent="a">a <span ttm:agent="Jon">b</span>', "<v Ana Pi>a</v> <v Jon>b</v>"),
    ],
)
@pytest.mark.parametrize("namespace", [TT, "http://www.w3.org/2006/10/ttaf1"])
def test_text_is_what_a_player_shows(read, paragraph, markup, namespace):
    text = document(f"<div><p {TIMED}{paragraph}</p></div>", namespace=namespace)
    assert read(text).cues[0].markup == markup


def test_a_draft_is_written_as_the_standard(read):
    head = '<styling><style id="s" tts:color="red"/></styling>'
    draft = document(f'<p {TIMED} style="s">a</p>', "", head, "http://www.w3.org/2006/04/ttaf1")
    style = ElementTree.fromstring(read(draft).render("ttml")).find(f".//{{{TT}}}style")
    identifier = "{http://www.w3.org/XML/1998/namespace}id"
    assert style.attrib == {identifier: "s", f"{{{TT}#styling}}color": "red"}


def test_a_paragraph_that_is_closed_late_does_not_swallow_the_next(read):
    body = f'<p {TIMED}>a <p begin="3s" end="4s">b</p><p begin="5s" end="6s">c</p> d</p>'
    assert summary(read(document(body))) == [(1, 2, "a"), (3, 4, "b"), (5, 6, "c d")]


def test_a_region_is_at_the_top_if_its_text_is(read):
    body = "".join(f'<div region="r{n}"><p {TIMED}>a</p></div>' for n in (1, 2, 3, 4))
    assert [cue.overrides for cue in read(document(body)).cues] == [r"{\an8}", "", r"{\an8}", ""]


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_a_declared_encoding_is_read(read, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + document(f"<p {TIMED}>Año</p>")
    assert summary(read(text, "talk.xml", encoding=encoding)) == [(1, 2, "Año")]


TWO = document(
    f'<div xml:lang="es"><p xml:id="p1" {TIMED}>Hola</p></div>'
    f'<div xml:lang="en-GB"><p xml:id="p1" {TIMED}>Hello</p></div>'
)


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("talk.dfxp", None, ("es", "Hola")),
        ("talk.EN.dfxp", None, ("en-GB", "Hello")),
        ("talk.en.dfxp", "spa", ("es", "Hola")),
        ("talk.old.dfxp", None, ("es", "Hola")),
    ],
)
def test_one_language_of_two_is_read(read, name, language, expected):
    subtitles = read(TWO, name, language)
    assert (subtitles.language, *(cue.text for cue in subtitles.cues)) == expected


def test_a_language_that_the_file_lacks_is_refused(read):
    with pytest.raises(InputError, match="holds subtitles in es and en-GB, but none in eu"):
        read(TWO, language="eu")


def test_a_quotation_in_another_language_stays(read):
    body = '<p begin="0s" end="1s" xml:lang="fr">Voilà.</p><p begin="1s">So</p><p begin="2s">on</p>'
    subtitles = read(document(body, 'xml:lang="en"'), language="en")
    assert (subtitles.language, len(subtitles.cues)) == ("en", 3)


def test_new_text_keeps_the_styles_regions_and_speakers_of_its_document(read):
    body = (
        '<div style="slanted" xml:lang="en"><p xml:id="p1" begin="00:00:01:00" dur="30f"'
        ' region="r1" ttm:agent="a" tts:textAlign="end"><span tts:backgroundColor="black">red '
        '<span tts:fontStyle="normal">light</span></span></p></div>'
    )
    original = read(document(body, 'xml:lang="en" ttp:timeBase="smpte"'))
    cue = replace(original.cues[0], markup=original.cues[0].markup.replace("red", "luz"))
    text = replace(original, cues=[cue, replace(cue, start=5, end=6)], language="es").render("ttml")

    root = ElementTree.fromstring(text)
    assert "smpte" not in text and '"en"' not in text and text.count('xml:id="p1"') == 1
    assert [len(root.findall(f".//{{*}}{name}")) for name in ("region", "agent", "div")] == [
        4,
        1,
        1,
    ]
    assert root.find(".//{*}div").attrib == {"style": "slanted"}
    assert (
        'region="r1" tts:textAlign="end" ttm:agent="a"><span tts:backgroundColor="black">luz'
        in text
    )
    again = read(text)
    assert again.language == "es"
    assert (again.cues[0].markup, again.cues[0].overrides) == (cue.markup, r"{\an8}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(f"<p {TIMED}>R&D</p>"), "line 2: this is not well-formed XML"),
        (document(f"<p {TIMED}>a</p>")[:-20], "line 2: this is not well-formed XML"),
        (document("<p>a</p>"), "line 2: the paragraph has no times"),
        (document("<div>" * 60 + "</div>" * 60), "line 2: elements lie over 50 deep"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]>' + document("&a;"), "line 1: .* no entities"),
        ('<!DOCTYPE tt SYSTEM "tt.dtd">' + document(""), "line 1: .* no entities or DTDs"),
        ("<transcript/>", "its root is <transcript>"),
    ],
)
def test_bad_documents_are_refused_with_their_cause(read, text, message):
    with pytest.raises(InputError, match=f"talk.ttml.*{message}"):
        read(text)
