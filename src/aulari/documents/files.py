"""Which kind of document a file is, and opening it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from aulari.runtime.errors import InputError
from aulari.text.files import plain_suffix, read_text

MAX_CHARACTERS = 50_000_000

MARKDOWN, HTML, DOCX, PPTX = "Markdown", "HTML", "DOCX", "PPTX"
_KINDS = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd"], MARKDOWN),
    **dict.fromkeys([".html", ".htm", ".xhtml"], HTML),
    ".docx": DOCX,
    ".pptx": PPTX,
}
_SAVE_AS = {
    **dict.fromkeys([".doc", ".docm", ".dotx", ".odt", ".pages", ".rtf"], DOCX),
    **dict.fromkeys([".key", ".odp", ".potx", ".pps", ".ppsx", ".ppt", ".pptm"], PPTX),
    ".pdf": "DOCX, PPTX, Markdown or HTML",
    ".epub": HTML,
}


def kind_of(path: str | Path) -> str | None:
    """Markdown, HTML, DOCX or PPTX, by the file's name."""
    return _KINDS.get(plain_suffix(path))


def refuse_other_documents(path: str | Path, action: str) -> None:
    if (suffix := plain_suffix(path)) in _SAVE_AS:
        raise InputError(
            f"{path}: Aulari cannot {action} {suffix} files. "
            f"Save the document as {_SAVE_AS[suffix]}."
        )


def read_markup(path: str | Path) -> str:
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} has over {MAX_CHARACTERS:,} characters. Split it into parts.")
    return text


@contextmanager
def open_binary(path: str | Path) -> Iterator[IO[bytes]]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its path.") from None
    with file:
        yield file
