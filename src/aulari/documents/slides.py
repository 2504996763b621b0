"""The text of a lecture's slides or notes, whatever their format."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

import regex

from aulari.documents import files
from aulari.documents.passes import lines_of
from aulari.documents.readers import markup_reader, office_reader
from aulari.runtime.errors import InputError
from aulari.text.files import plain_suffix

MAX_PAGES = 10_000

_LIGATURE = regex.compile("[\ufb00-\ufb06\u0132\u0133]")
# PDFium marks a hyphen that it finds at a line's end, and joins the lines.
_HYPHENATED = regex.compile(r"\b(\w+)(?:[\ufffe\x02]|[-\xad] ?\r?\n)(\w+)")
# Old TeX fonts draw an accent as a character of its own, before its letter.
_LOOSE_ACCENT = regex.compile(r"([´˜¨ˆ]|(?<=\p{L})`) ?([aeiouınAEIOUN])")
_ACCENTS = dict(zip("´˜¨ˆ`", "\u0301\u0303\u0308\u0302\u0300", strict=True))
_WRAPPED = regex.compile(r"(?<=[\p{Ll},]) ?\r?\n(?=\p{Ll})")
_UNSEEN = regex.compile(r"[\p{Cc}\p{Co}\ufffd-\uffff]")


def read_slides(path: str | Path) -> str:
    """The text of a PDF, PPTX, DOCX, Markdown, HTML or text file, a paragraph on each line."""
    text = "\n".join(_paragraphs(path)).replace("\xad", "")
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    lines = (_UNSEEN.sub(" ", line).split() for line in text.split("\n"))
    if not any(map(str.isalpha, text)):
        raise InputError(
            f"{path} holds no text. If its pages are pictures, as in a scan, run it through OCR, "
            "or give the file that it was made from."
        )
    return unicodedata.normalize("NFC", "\n".join(map(" ".join, filter(None, lines))))


def _paragraphs(path: str | Path) -> Iterator[str]:
    kind = files.kind_of(path)
    if plain_suffix(path) == ".pdf":
        yield _mended("\n\n".join(_pages(path)))
    elif kind in (files.DOCX, files.PPTX):
        with office_reader(path) as document:
            yield from lines_of(document.rewrite)
    elif kind:
        yield from lines_of(markup_reader(path))
    else:
        files.refuse_other_documents(path, "read")
        yield files.read_markup(path)


def _pages(path: str | Path) -> Iterator[str]:
    import pypdfium2

    size = 0
    with files.open_binary(path) as file:
        try:
            with pypdfium2.PdfDocument(file) as document:
                for page in document if len(document) <= MAX_PAGES else ():
                    text = page.get_textpage().get_text_range()
                    page.close()
                    if (size := size + len(text)) > files.MAX_CHARACTERS:
                        break
                    yield text
                is_too_long = len(document) > MAX_PAGES or size > files.MAX_CHARACTERS
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise InputError(f"{path} has a password. Save a copy without one.") from None
            raise InputError(f"{path} is damaged, or not a PDF. Export it again.") from None
    if is_too_long:
        raise InputError(
            f"{path} has over {MAX_PAGES:,} pages or {files.MAX_CHARACTERS:,} characters. "
            "Give only those of this lecture."
        )


def _mended(text: str) -> str:
    text = _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    compounds = set(regex.findall(r"\b\w+-\w+", text.lower()))

    def joined(match: regex.Match[str]) -> str:
        """The hyphen stays before a capital or a digit, or if the word has it elsewhere too."""
        compound = f"{match[1]}-{match[2]}"
        is_compound = compound.lower() in compounds or not match[2][0].islower()
        return (
            compound
            if is_compound and not compound.replace("-", "").isupper()
            else match[1] + match[2]
        )

    return _WRAPPED.sub(" ", _HYPHENATED.sub(joined, text))
