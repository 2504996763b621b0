"""A document in, the same document in another language out."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from aulari.documents import files
from aulari.documents.passes import Translate, translated
from aulari.documents.readers import markup_reader, office_reader
from aulari.runtime.errors import InputError
from aulari.store import atomic
from aulari.text.files import open_output, plain_name


def translate_document(
    path: str | Path,
    output: str | Path,
    translate: Translate,
    languages: tuple[str, str],
    *,
    force: bool = False,
) -> None:
    """`translate` must keep tags around their words. `languages` are the source and the target."""
    _check_output(path, output, force)
    if files.kind_of(path) in (files.DOCX, files.PPTX):
        with office_reader(path, _with_region(languages[1])) as document:
            changed = translated(document.rewrite, translate)
            with _open_binary_output(output) as archive:
                document.package.copy(archive, changed)
        return
    text = translated(markup_reader(path, languages), translate)
    line_end = _line_end(path)
    with open_output(output) as file:
        file.write(text.replace("\n", line_end))


def _check_output(path: str | Path, output: str | Path, force: bool) -> None:
    kind, suffix = files.kind_of(path), Path(plain_name(path)).suffix
    is_binary = kind in (files.DOCX, files.PPTX)
    if str(output) == "-":
        if is_binary and sys.stdout.isatty():
            raise InputError(f"A {kind} file cannot be shown. Name the output: -o NAME{suffix}")
        return
    if files.kind_of(output) != kind or (is_binary and plain_name(output) != Path(output).name):
        raise InputError(
            f"{path} is {kind}, and so is its translation. End the name {output} in {suffix}."
        )
    atomic.refuse_to_replace(Path(output), force)


def _with_region(language: str) -> str:
    """Office knows `eu-ES`, and not `eu`."""
    import langcodes

    full = langcodes.get(language).maximize()
    return f"{full.language}-{full.territory}" if "-" not in language else language


def _line_end(path: str | Path) -> str:
    if plain_name(path) != Path(path).name or not Path(path).is_file():
        return "\n"
    with files.open_binary(path) as file:
        return "\r\n" if b"\r" in file.readline()[-3:] else "\n"


@contextmanager
def _open_binary_output(output: str | Path) -> Iterator[IO[bytes]]:
    if str(output) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic.new_file(Path(output)) as draft, draft.open("wb") as file:
            yield file
