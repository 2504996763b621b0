"""Reading XML of any size a piece at a time, with no DTD opened and no entity expanded."""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from aulari.runtime.errors import InputError
from aulari.text.files import BYTES_IN_A_PIECE, stated_encoding

Element = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 100
MAX_UNIT_BYTES = 10 << 20

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_DECLARATION = re.compile(rb"\A\s*<\?xml\s[^>]*>")
_IS_TOO_DEEP = etree.XPath(f"boolean({'/*' * (MAX_DEPTH + 1)})")
# XML forbids them, but translation tools pass on Word's line breaks and special hyphens.
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*(1?[\da-fA-F])|0*([12]?\d|3[01]));")
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
_SOFT_HYPHEN = b"\x1f"
_PRINTABLE = bytes.maketrans(_CONTROLS, b" " * (len(_CONTROLS) - 2) + b"- ")
_LONGEST_REFERENCE = 16


def stream_units(
    pieces: Iterable[bytes], name: str | Path, units: Collection[str], root: str | None = None
) -> Iterator[Element]:
    """Each element with one of the local names `units`, whole and still under its ancestors.

    It is good until the next is asked for. `root` is the name that the root must have.
    """
    pieces = _in_utf8(iter(pieces), name)
    start = next(pieces, b"")
    try:
        tag = _root_tag(start, name)
        if root and local(tag) != root:
            raise InputError(
                f"{name} is not {root.upper()}: its root is <{local(tag)}>, not <{root}>. "
                "Give it the extension of its format."
            )
        yield from _parse(chain([start], pieces), name, units, tag)
    except etree.XMLSyntaxError as error:
        raise _fault(name, error.lineno, error.msg) from None


def local(name: str) -> str:
    """A tag or an attribute without its namespace."""
    return name.rpartition("}")[2]


def ill_formed(name: str | Path, line: int | None, message: str) -> InputError:
    """The error for what lxml says is wrong."""
    cause = re.sub(r",? (?:use XML_PARSE_HUGE.*|line \d+, column \d+)", "", message).strip()
    return InputError(
        f"{name}, line {line}: this is not well-formed XML ({cause}). "
        "Close every tag, and write & as &amp; and < as &lt; in text."
    )


def _parser(tags: list[str] | None) -> Any:
    return etree.XMLPullParser(
        events=("start",),
        tag=tags,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=True,  # XLIFF may embed the whole original. The limits are set here instead.
    )


def _root_tag(start: bytes, name: str | Path) -> str:
    """Entities are declared before the root, so the parser is never shown one."""
    before, declares_entities, _ = start.partition(b"<!ENTITY")
    parser = _parser(None)
    parser.feed(before)
    for _, root in parser.read_events():
        return str(root.tag)
    if declares_entities:
        line = before.count(b"\n") + 1
        raise InputError(
            f"{name}, line {line:,}: Aulari expands no entities that a file declares. "
            "Remove the DOCTYPE, and write out the text of each entity."
        )
    raise InputError(
        f"{name} has no XML element in its first {BYTES_IN_A_PIECE >> 10} KiB. "
        "Check that it is whole."
    )


def _parse(
    pieces: Iterable[bytes], name: str | Path, units: Collection[str], root_tag: str
) -> Iterator[Element]:
    parser = _parser([root_tag, *(f"{{*}}{unit}" for unit in units)])
    root: Element | None = None
    waiting: list[Element] = []
    unit, unit_bytes = None, 0
    for piece in pieces:
        parser.feed(piece)
        waiting += [element for _, element in parser.read_events()]
        # lxml keeps some errors, such as an unknown entity, for the end, and stops reading.
        for error in parser.feed_error_log.filter_from_fatals():
            raise _fault(name, error.line, error.message)
        root = waiting.pop(0) if root is None else root
        if _IS_TOO_DEEP(root):
            raise _too_deep(name)
        spine = list(_last_elements(root, units))
        unit_bytes = unit_bytes + len(piece) if spine[-1] is unit else 0
        unit = spine[-1] if spine[-1] in waiting else None
        if unit is not None and unit_bytes > MAX_UNIT_BYTES:
            raise InputError(
                f"{name}, line {unit.sourceline:,}: one <{local(unit.tag)}> holds over "
                f"{MAX_UNIT_BYTES >> 20} MiB. Remove it, or split it."
            )
        whole = len(waiting) if unit is None else waiting.index(unit)
        yield from waiting[:whole]
        del waiting[:whole]
        for ancestor in spine[:-1]:
            del ancestor[:-1]
    parser.close()
    yield from waiting
    yield from (element for _, element in parser.read_events())


def _last_elements(element: Element, units: Collection[str]) -> Iterator[Element]:
    """Those that may still be open, from the root down to a unit."""
    yield element
    while local(element.tag) not in units and len(element) and isinstance(element[-1].tag, str):
        element = element[-1]
        yield element


def _fault(name: str | Path, line: int | None, message: str) -> InputError:
    return _too_deep(name) if "Excessive depth" in message else ill_formed(name, line, message)


def _too_deep(name: str | Path) -> InputError:
    return InputError(f"{name}: elements lie over {MAX_DEPTH} deep. Nest them less.")


def _in_utf8(pieces: Iterator[bytes], name: str | Path) -> Iterator[bytes]:
    """Without the declaration, which may no longer be true, and without control characters."""
    start = next(pieces, b"")
    declared = _DECLARED.match(start)
    encoding = stated_encoding(start, declared[1].decode() if declared else "") or "utf-8"
    line, rest, is_first = 1, b"", True
    try:
        for text in codecs.iterdecode(chain([start], pieces), encoding):
            data = rest + text.encode()
            if is_first:
                data = _DECLARATION.sub(lambda found: b"\n" * found[0].count(b"\n"), data)
            data = data.replace(codecs.BOM_UTF8, b"")
            cut = data.rfind(b"&", -_LONGEST_REFERENCE)
            data, rest = (data, b"") if cut < 0 else (data[:cut], data[cut:])
            line, is_first = line + data.count(b"\n"), False
            yield _printable(data)
    except UnicodeError as error:
        good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        raise InputError(
            f"{name}, line {line + good.count(10):,}: the text is not valid {encoding.upper()}. "
            'Save it as UTF-8, or name its encoding in <?xml version="1.0" encoding="…"?>.'
        ) from None
    yield _printable(rest)


def _printable(data: bytes) -> bytes:
    return _CONTROL_REFERENCE.sub(_control, data).translate(_PRINTABLE, _SOFT_HYPHEN)


def _control(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return bytes([code]) if code in _CONTROLS else reference[0]
