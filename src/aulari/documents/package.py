"""The zip files of Word and PowerPoint: their XML members, and a copy with some of them changed."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from lxml import etree

from aulari.documents.files import open_binary
from aulari.runtime.errors import InputError
from aulari.text.files import BYTES_OF_ANY_EXPANSION, MAX_EXPANSION

Element = etree._Element

MAX_MEMBERS = 50_000
MAX_XML_BYTES = 200 << 20

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
# Without `huge_tree`, libxml2 refuses elements that are nested over 256 deep.
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=False)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError)


class Kind(NamedTuple):
    """What a message calls the file that was expected."""

    programs: str
    formats: str


_DOCUMENT = Kind("a Word or PowerPoint", "DOCX or PPTX")


class Package:
    def __init__(self, path: str | Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive = path, archive
        self._xml_bytes = 0
        names = {name.lower(): name for name in archive.namelist()}
        types = {
            entry.get("PartName", "").lstrip("/").lower(): entry.get("ContentType", "")
            for entry in self.xml("[Content_Types].xml").iter("{*}Override")
        }
        self.types = {names[name]: kind for name, kind in types.items() if name in names}
        """The content type of each member that has its own."""

    def xml(self, name: str) -> Element:
        with unpacking(self.path, _DOCUMENT):
            self._xml_bytes += self._archive.getinfo(name).file_size
            if self._xml_bytes > MAX_XML_BYTES:
                raise InputError(
                    f"{self.path} holds over {MAX_XML_BYTES >> 20} MiB of XML. Split it into parts."
                )
            try:
                with self._archive.open(name) as member:
                    tree = etree.parse(member, _PARSER)
            except etree.XMLSyntaxError as error:
                raise damaged(self.path, _DOCUMENT, f"{name}: {error.msg}") from None
        if tree.docinfo.internalDTD is not None:
            raise damaged(
                self.path, _DOCUMENT, f"{name} declares a document type, which Office never does"
            )
        return tree.getroot()

    def copy(self, file: IO[bytes], changed: Mapping[str, Element]) -> None:
        with unpacking(self.path, _DOCUMENT), zipfile.ZipFile(file, "w") as copy:
            for member in self._archive.infolist():
                entry = zipfile.ZipInfo(member.filename, member.date_time)
                entry.compress_type, entry.file_size = member.compress_type, member.file_size
                if member.filename in changed:
                    tree = changed[member.filename].getroottree()
                    copy.writestr(entry, etree.tostring(tree, encoding="UTF-8", standalone=True))
                else:
                    with self._archive.open(member) as old, copy.open(entry, "w") as new:
                        shutil.copyfileobj(old, new)


@contextmanager
def open_package(path: str | Path) -> Iterator[Package]:
    with open_binary(path) as file:
        yield Package(path, open_archive(file, path, _DOCUMENT))


def open_archive(file: IO[bytes], path: str | Path, kind: Kind) -> zipfile.ZipFile:
    """The zip file of any Office program, unless it would unpack to an unlikely size."""
    if file.read(len(_OLD_OR_LOCKED)) == _OLD_OR_LOCKED:
        raise InputError(
            f"{path} has a password, or is in the format of Office 2003. "
            f"Save it as {kind.formats}, without a password."
        )
    plausible = max(file.seek(0, os.SEEK_END) * MAX_EXPANSION, BYTES_OF_ANY_EXPANSION)
    with unpacking(path, kind):
        archive = zipfile.ZipFile(file)
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > plausible:
        raise InputError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size or over {MAX_MEMBERS:,} files, "
            "which ordinary documents do not. If you trust it, open it and save it again."
        )
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise damaged(path, kind, "it is packed in a way that Office never uses")
    return archive


@contextmanager
def unpacking(path: str | Path, kind: Kind) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged(path, kind, str(error).strip('"')) from None


def damaged(path: str | Path, kind: Kind, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged, or not {kind.programs} file ({cause}). "
        f"Open it and save it again as {kind.formats}."
    )


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs between strict and transitional files."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def named(element: Element, name: str) -> str:
    """`name` in the namespace of `element`."""
    return element.tag.rpartition("}")[0] + "}" + name


def value_of(element: Element | None, child: str, attribute: str = "val") -> str:
    """An attribute of a child, as Word writes its properties."""
    found = None if element is None else element.find("{*}" + child)
    return "" if found is None else found.get(named(found, attribute), "")
