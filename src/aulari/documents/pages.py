"""HTML, as whole pages or fragments. Whatever is not translated stays as it was written."""

import html
from collections.abc import Iterator

from aulari.documents import literals
from aulari.documents.parts import Part, Rewrite, Role
from aulari.documents.tags import Tag, TagReader, scan


def rewrite_page(text: str, rewrite: Rewrite, languages: tuple[str, str] | None = None) -> str:
    """`languages` are the page's, and the one that it is to be marked with."""
    items = list(scan(text))
    if languages:
        _declare(items, *languages)
    return rewrite_fragment(items, TagReader(rewrite), rewrite)


def rewrite_fragment(items: list[Tag | Part], reader: TagReader, rewrite: Rewrite) -> str:
    parts = [piece for part in reader.parts(items) for piece in _with_literals(part)]
    return "".join(_escaped(p.text) if p.source is None else p.source for p in rewrite(parts))


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&nbsp;")


def _with_literals(part: Part) -> Iterator[Part]:
    """Formulas and template tags are found before entities are read, so that they keep theirs."""
    if part.role is not Role.TEXT:
        yield part
        return
    for source, is_literal in literals.cut(part.source, literals.LITERAL):
        role = Role.BREAK if source.startswith("{%") else Role.WORD
        yield Part(role if is_literal else Role.TEXT, source, html.unescape(source))


def _declare(items: list[Tag | Part], source: str, target: str) -> None:
    """Marks a page as UTF-8 in the target language."""
    tags = [item for item in items if isinstance(item, Tag) and not item.is_end]
    has_charset = False
    for tag in tags:
        given = tag.attributes
        for name in "lang", "xml:lang":
            is_source = given.get(name, "").lower().partition("-")[0] == source.partition("-")[0]
            if is_source or (tag.name == "html" and (name in given or name == "lang")):
                tag.source = tag.with_value(name, target)
        header = given.get("http-equiv", "").lower() if tag.name == "meta" else ""
        if header == "content-language":
            tag.source = tag.with_value("content", target)
        elif header == "content-type":
            has_charset = True
            if "utf-8" not in given.get("content", "").lower():
                tag.source = tag.with_value("content", "text/html; charset=utf-8")
        elif tag.name == "meta" and "charset" in given:
            has_charset = True
            if given["charset"].lower() != "utf-8":
                tag.source = tag.with_value("charset", "utf-8")
    openings = [tag for name in ("head", "html") for tag in tags if tag.name == name]
    if openings and not has_charset:
        openings[0].source += '<meta charset="utf-8"/>'
