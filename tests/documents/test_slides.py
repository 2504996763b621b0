import pytest

from aulari import InputError
from aulari.documents import read_slides, slides


def pdf(*lines, trailer=""):
    """One page in Helvetica, whose standard encoding has the ligature fi at octal 256."""
    stream = "BT /F 12 Tf 14 TL 20 200 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


LOCK = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


def test_words_of_a_pdf_are_mended(tmp_path):
    lines = r"The \256rst eigen-", "value of a", "matrix", "Navier-", "Stokes", r"Funci\302on"
    (tmp_path / "a.PDF").write_bytes(pdf(*lines))
    expected = "The first eigenvalue of a matrix\nNavier-Stokes\nFunción"
    assert read_slides(tmp_path / "a.PDF") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Título\n\nUse **`argmax`**\nin [Adam](http://a.org)\n"),
        ("a.html", "<h1>T&iacute;tulo</h1><script>x</script>Use <code>argmax</code>\nin <b>Adam"),
        ("a.txt", "Ti\u0301tulo\r\n\r\n  Use argmax\tin Adam\r\n"),
    ],
)
def test_a_paragraph_is_a_line(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_slides(tmp_path / name) == "Título\nUse argmax in Adam"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf(), "OCR"),
        ("locked.pdf", pdf("Text", trailer=LOCK), "password"),
        ("cut.pdf", b"%PDF-1.4", "damaged"),
        ("old.ppt", b"\xd0\xcf\x11\xe0", "Save the document as PPTX"),
        ("locked.pptx", b"\xd0\xcf\x11\xe0", "password"),
        ("empty.docx", b"", "damaged"),
        ("slide.png", b"\x89PNG\r\n\x1a\n" + bytes(50), "not a text file"),
        ("missing.pdf", None, "No such file"),
    ],
)
def test_a_file_with_no_text_to_read_gets_a_way_out(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_slides(tmp_path / name)


def test_too_many_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(slides, "MAX_PAGES", 0)
    (tmp_path / "a.pdf").write_bytes(pdf("Text"))
    with pytest.raises(InputError, match="over 0 pages"):
        read_slides(tmp_path / "a.pdf")
