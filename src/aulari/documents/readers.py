"""The reader of each kind of document. Parsers load only when a file needs them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from aulari.documents import files
from aulari.documents.parts import Rewrite

if TYPE_CHECKING:
    from aulari.documents.office import OfficeFile


def markup_reader(
    path: str | Path, languages: tuple[str, str] | None = None
) -> Callable[[Rewrite], str]:
    from aulari.documents.markdown import rewrite_markdown
    from aulari.documents.pages import rewrite_page

    text = files.read_markup(path)
    if files.kind_of(path) == files.MARKDOWN:
        return lambda rewrite: rewrite_markdown(text, rewrite, path)
    return lambda rewrite: rewrite_page(text, rewrite, languages)


@contextmanager
def office_reader(path: str | Path, language: str = "") -> Iterator["OfficeFile"]:
    from aulari.documents.office import OfficeFile
    from aulari.documents.package import open_package

    with open_package(path) as package:
        yield OfficeFile(package, str(files.kind_of(path)), language)
