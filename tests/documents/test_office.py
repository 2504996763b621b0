import zipfile

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import MSO_AUTO_SIZE

from aulari import InputError
from aulari.documents import package, read_slides, translate_document
from tests.documents.engines import knowing, on_prose, shouting

BOX = 0, 0, 3_000_000, 1_000_000


def translated(document, tmp_path, engine=shouting):
    kind, opened = ("docx", docx.Document)
    if hasattr(document, "slides"):
        kind, opened = "pptx", pptx.Presentation
    document.save(tmp_path / f"in.{kind}")
    translate_document(tmp_path / f"in.{kind}", tmp_path / f"out.{kind}", engine, ("en", "eu"))
    return opened(tmp_path / f"out.{kind}")


def with_paragraphs(*contents):
    document = docx.Document()
    for content in contents:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    return document


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result, is_ended=True):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return begin + code + separate + result + end * is_ended


def outline(document):
    """The texts of the body, and the names of what else it holds."""
    plain = {"r", "rPr", "lang", "p"}
    return [
        element.text or name
        for paragraph in document.paragraphs
        for element in etree.fromstring(etree.tostring(paragraph._p)).iter("*")
        if (name := etree.QName(element).localname) not in plain
    ]


def test_split_runs_are_joined_and_a_style_follows_its_word(tmp_path):
    split = run("The ca", '<w:lang w:val="en-GB"/>') + '<w:proofErr w:type="spellStart"/>'
    document = with_paragraphs(split + run("ble is ") + run("red ", "<w:b/>") + run("here"))
    engine = knowing({"The cable is <s1>red</s1> here": "<s1>Gorria</s1> da kablea"})
    [paragraph] = translated(document, tmp_path, engine).paragraphs
    assert [(r.text, r.bold) for r in paragraph.runs] == [("Gorria", True), (" da kablea", None)]
    assert paragraph._p.xpath(".//w:lang/@w:val") == ["eu-ES", "eu-ES"]


@pytest.mark.parametrize(
    ("content", "shown", "expected"),
    [
        (
            field("REF a", run("the table")),
            "see x_1 now",
            "fldChar|REF a|fldChar|the table|fldChar",
        ),
        (
            field("HYPERLINK a", run("this")),
            "see <s1>this</s1> now",
            "fldChar|HYPERLINK a|fldChar|THIS|fldChar",
        ),
        (f"<w:hyperlink>{run('this')}</w:hyperlink>", "see <s1>this</s1> now", "hyperlink|THIS"),
        (f"<w:ins>{run('this')}</w:ins>", "see <s1>this</s1> now", "ins|THIS"),
        ("<m:oMath><m:r><m:t>sin</m:t></m:r></m:oMath>", "see x_1 now", "oMath|sin"),
        (run("a list", '<w:rFonts w:ascii="Consolas"/>'), "see x_1 now", "rFonts|a list"),
        (run("a list", '<w:rStyle w:val="MacroTextChar"/>'), "see x_1 now", "rStyle|a list"),
        (run("https://a.org/b"), "see x_1 now", None),
    ],
)
def test_what_stands_in_a_word_sentence(tmp_path, content, shown, expected):
    document = with_paragraphs(run("see ") + content + run(" now"))
    output = outline(translated(document, tmp_path, knowing({shown: shouting([shown])[0]})))
    assert "|".join(output) == (f"SEE |{expected}| NOW" if expected else "SEE https://a.org/b NOW")


def test_marks_deletions_and_tabs_are_kept_in_their_places(tmp_path):
    deleted = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    content = run("one") + note + run(" two ") + deleted + "<w:r><w:tab/><w:t>three</w:t></w:r>"
    output = outline(translated(with_paragraphs(content), tmp_path))
    assert "|".join(output) == "ONE|footnoteReference| TWO |del|old|tab|THREE"


@pytest.mark.parametrize(("name", "second"), [("TOC", "SECOND"), ("BIBLIOGRAPHY", "second")])
def test_of_fields_over_several_paragraphs_only_contents_are_translated(tmp_path, name, second):
    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    document = with_paragraphs(field(name, run("first"), False), run("second"), end + run("after"))
    output = translated(document, tmp_path)
    assert [paragraph.text for paragraph in output.paragraphs[1:]] == [second, "AFTER"]
    assert outline(output).count("fldChar") == 3


def test_all_stories_are_translated_and_other_members_are_copied(tmp_path):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></w:pict></w:r>"
    document = with_paragraphs(run("before") + box + run(" after"))
    document.add_table(1, 1).cell(0, 0).text = "cell"
    document.sections[0].header.paragraphs[0].text = "header"
    document.sections[0].footer.paragraphs[0].text = "footer"
    document.add_comment(document.add_paragraph("body").runs, "comment")
    translated(document, tmp_path)
    words = "AFTER BEFORE BODY BOXED CELL COMMENT FOOTER HEADER"
    assert sorted(read_slides(tmp_path / "out.docx").split()) == words.split()
    with (
        zipfile.ZipFile(tmp_path / "in.docx") as old,
        zipfile.ZipFile(tmp_path / "out.docx") as new,
    ):
        assert old.namelist() == new.namelist()
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {f"word/{n}.xml" for n in ("document", "header1", "footer1", "comments")}


def test_slides_notes_groups_tables_and_chart_titles_are_translated(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "first\vtitle"
    slide.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "grouped"
    slide.shapes.add_table(1, 1, *BOX).table.cell(0, 0).text = "cell"
    slide.notes_slide.notes_text_frame.text = "notes"
    data = CategoryChartData()
    data.categories = ["a"]
    data.add_series("b", [1])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, data).chart
    chart.chart_title.text_frame.text = "chart"
    output = translated(deck, tmp_path)
    assert read_slides(tmp_path / "in.pptx") == "first\ntitle\ngrouped\ncell\nchart\nnotes"
    assert read_slides(tmp_path / "out.pptx") == "FIRST\nTITLE\nGROUPED\nCELL\nCHART\nNOTES"
    assert output.slide_layouts[5].placeholders[0].text == "Click to edit Master title style"


def test_links_and_code_on_a_slide_keep_their_runs(tmp_path):
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(*BOX)
    runs = [box.text_frame.paragraphs[0].add_run() for _ in range(3)]
    runs[0].text, runs[1].text, runs[2].text = "the long guide", " to ", "sort()"
    runs[0].hyperlink.address, runs[2].font.name = "https://a.org/", "Courier New"
    engine = knowing({"<s1>the long guide</s1> to x_1": "x_1 bere <s1>gida</s1> da"})
    [paragraph] = translated(deck, tmp_path, engine).slides[0].shapes[0].text_frame.paragraphs
    assert [(r.text, r.hyperlink.address, r.font.name) for r in paragraph.runs] == [
        ("sort()", None, "Courier New"),
        (" bere ", None, None),
        ("gida", "https://a.org/", None),
        (" da", None, None),
    ]


def test_text_that_grows_shrinks_to_its_box(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes[0].text, slide.shapes[1].text = "a", "a" * 200
    engine = on_prose(lambda text: text * 2)
    frames = [shape.text_frame for shape in translated(deck, tmp_path, engine).slides[0].shapes]
    assert {frame.auto_size for frame in frames} == {MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE}
    # Twice the text covers the same area at 1/√2 of the size.
    assert [frame._txBody.xpath(".//@fontScale") for frame in frames] == [[], ["71000"]]


TYPES = (
    '<Types><Override PartName="/d.xml" ContentType="wordprocessingml.document.main+xml"/></Types>'
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", '<!DOCTYPE d [<!ENTITY e "text">]><d>&e;</d>', "declares a document type"),
        ("a.docx", "<d>" * 300 + "</d>" * 300, "depth"),
        ("a.docx", "<d>", "damaged"),
        ("a.docx", " " * 2_000_000, "unpacks to over"),
        ("a.pptx", "<d/>", "named as a PPTX file, but is not one"),
    ],
    ids=["entity", "nesting", "cut short", "bomb", "other kind"],
)
def test_a_bad_package_is_refused(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(package, "BYTES_OF_ANY_EXPANSION", 1_000_000)
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", TYPES)
        archive.writestr("d.xml", content)
    with pytest.raises(InputError, match=message):
        translate_document(tmp_path / name, tmp_path / f"out-{name}", shouting, ("en", "es"))
    assert not (tmp_path / f"out-{name}").exists()


def test_a_binary_file_is_not_written_to_a_terminal(monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    with pytest.raises(InputError, match=r"-o NAME\.docx"):
        translate_document("a.docx", "-", shouting, ("en", "es"))
