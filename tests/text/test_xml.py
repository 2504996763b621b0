import pytest

from aulari.runtime.errors import InputError
from aulari.text import xml


def units(data, size=200):
    """The units as they come, from pieces of `size` bytes."""
    data = data.encode() if isinstance(data, str) else data
    pieces = (data[at : at + size] for at in range(0, len(data), size))
    return xml.stream_units(pieces, "a.xml", ["u"])


def texts(data, size=200):
    return ["".join(unit.itertext()) for unit in units(data, size)]


@pytest.mark.parametrize("size", range(30, 45, 2))
def test_units_are_whole_wherever_the_pieces_are_cut(size):
    unit = "<u>año <b>&amp;</b>&#xB;€</u>"
    assert texts(f"<r><g>{unit * 3}</g><!-- <u/> -->{unit}</r>", size) == ["año & €"] * 4


def test_what_has_been_read_is_let_go():
    group = "<g><note>n</note>" + "<u>text</u><other/>" * 20 + "</g>"
    held = [len(unit.xpath("//*")) for unit in units(f"<r>{group * 100}</r>")]
    assert len(held) == 2000
    assert max(held) < 40  # A piece of 200 bytes has about 21 elements, and the file 4,200.


@pytest.mark.parametrize(
    ("declared", "real"),
    [
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("windows-1252", "cp1252"),
        ("UTF-8", "utf-8-sig"),
        ("UTF-8", "utf-16"),
        ("utf-16", "utf-8"),
        ("ISO-8859-1", "utf-8"),
    ],
)
def test_the_bytes_are_believed_before_the_declaration(declared, real):
    text = f'\n<?xml version="1.0" encoding="{declared}"?>\n<r><u>5 € al año</u></r>'
    assert texts(text.encode(real)) == ["5 € al año"]


def test_words_special_hyphens_and_line_breaks_are_taken_though_xml_forbids_them():
    assert texts("<r><u>e&#x1E;mail\x0bcafe&#31;tera&#10;</u></r>") == ["e-mail cafetera\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "declaration", ['<!ENTITY e "text">', '<!ENTITY e SYSTEM "b.txt">', '<!ENTITY % e "">']
)
def test_a_file_that_declares_an_entity_is_refused(declaration, encoding):
    text = f"<!DOCTYPE r [\n{declaration}]><r><u>&e;</u></r>"
    with pytest.raises(InputError, match=r"a\.xml, line 2: Aulari expands no entities"):
        texts(text.encode(encoding))


def test_a_declaration_past_the_first_piece_is_never_reached():
    with pytest.raises(InputError, match="no XML element in its first"):
        texts(f'<!DOCTYPE r [{" " * 500}<!ENTITY e "text">]><r><u>&e;</u></r>')


def test_text_may_speak_of_entities():
    assert texts("<r><u><![CDATA[<!ENTITY e>]]></u></r>") == ["<!ENTITY e>"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no XML element"),
        ("<r>\n<u>a</u>\n<u>b", "line 3: this is not well-formed"),
        ("<r>\n<u>a & b</u></r>", "line 2: this is not well-formed"),
        ("<r>\n<u>&e;</u>" + "<u/>" * 100 + "</r>", "line 2: this is not well-formed"),
        ("<r/>\n<r/>", "line 2: this is not well-formed"),
        (b"<r>\n\n<u>a\xf1o</u></r>", "line 3: the text is not valid UTF-8"),
        ("<r>" * 101 + "</r>" * 101, "over 100 deep"),
        ("<r>\n<u>" + "a" * 2000 + "</u></r>", "line 2: one <u> holds over"),
    ],
)
def test_a_fault_is_named_with_its_line(data, message, monkeypatch):
    monkeypatch.setattr(xml, "MAX_UNIT_BYTES", 1000)
    with pytest.raises(InputError, match=message):
        texts(data)
