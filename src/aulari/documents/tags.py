"""What HTML's tags mean for translation, on a page or among Markdown."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import accumulate

from aulari.documents.parts import Part, Rewrite, Role, new_text, visible

# What becomes of an element that is left alone with all that it holds.
_KEPT = {
    **dict.fromkeys(["code", "kbd", "samp", "tt", "var", "math", "svg"], Role.WORD),
    **dict.fromkeys(["pre", "textarea", "xmp", "listing"], Role.BREAK),
    **dict.fromkeys(["script", "style", "rt", "rp"], Role.HIDDEN),
}
_KEPT_CLASSES = frozenset(["notranslate", "katex", "MathJax", "math"])
_EMPTY = {
    **dict.fromkeys(["area", "base", "br", "col", "hr", "input", "link", "meta"], Role.BREAK),
    **dict.fromkeys(["param", "source", "track", "wbr"], Role.HIDDEN),
    **dict.fromkeys(["embed", "img"], Role.WORD),
}
_STYLES = re.compile(
    "a|abbr|acronym|b|bdi|bdo|big|cite|data|del|dfn|em|font|i|ins|mark|nobr|picture|q|ruby|s|small"
    "|span|strike|strong|sub|sup|time|u"
).fullmatch
_ENDS_ITS_LIKE = frozenset(["p", "li", "dt", "dd", "td", "th", "tr", "option"])
_PROSE = frozenset(["title", "alt", "placeholder", "aria-label"])
_SUMMARIES = re.compile(r"description|(?:og|twitter):(?:title|description)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s"'/=>]+)(\s*=\s*)("[^"]*"|'[^']*'|[^\s>]*)""")
_ITEMS_IN_A_NOTE = 12


@dataclass
class Tag:
    source: str
    name: str
    attributes: dict[str, str]
    is_end: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.is_end and (self.name in _EMPTY or self.source.endswith("/>"))

    def with_value(self, attribute: str, value: str) -> str:
        """The tag as it was written, but for one attribute, which it may lack."""
        for match in _ATTRIBUTE.finditer(self.source):
            if match[1].lower() == attribute:
                quote = "'" if match[3].startswith("'") else '"'
                written = html.escape(value, quote=False).replace(quote, html.escape(quote))
                before, after = self.source[: match.start(3)], self.source[match.end() :]
                return before + quote + written + quote + after
        end = len(self.name) + 1
        return f'{self.source[:end]} {attribute}="{html.escape(value)}"{self.source[end:]}'


def scan(text: str) -> Iterator[Tag | Part]:
    """The tags, comments and text of HTML, whose sources join back to `text`."""
    scanner = _Scanner(text)
    # The parser is never closed, which takes quadratic time on tags that do not end.
    scanner.feed(text)
    if scanner.rawdata:
        scanner.note(Role.BREAK if "<" in scanner.rawdata or scanner.cdata_elem else Role.TEXT)
    ends = [*(start for start, _ in scanner.found[1:]), len(text)]
    for (start, found), end in zip(scanner.found, ends, strict=False):
        source = text[start:end]
        if isinstance(found, Tag):
            found.source = source
            yield found
        else:
            yield Part(found, source, html.unescape(source) if found is Role.TEXT else "")


class _Scanner(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.found: list[tuple[int, Tag | Role]] = [(0, Role.TEXT)]

    def note(self, found: Tag | Role) -> None:
        line, column = self.getpos()
        if not (found is self.found[-1][1] is Role.TEXT):
            self.found.append((self._line_starts[line - 1] + column, found))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.note(Tag("", tag, {name: value or "" for name, value in reversed(attrs)}))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.note(Tag("", tag, {}, is_end=True))

    def handle_data(self, data: str) -> None:
        self.note(Role.TEXT)

    def handle_comment(self, data: str) -> None:
        self.note(Role.HIDDEN)

    def handle_decl(self, decl: str) -> None:
        self.note(Role.BREAK)

    def handle_pi(self, data: str) -> None:
        self.note(Role.BREAK)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take `<![…>` for a comment, where this parser may raise an error."""
        return self.parse_bogus_comment(i)


class TagReader:
    """Turns tags into parts. It remembers an element that is left alone from call to call."""

    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite = rewrite
        self._unclosed: list[str] = []

    @property
    def is_in_kept(self) -> bool:
        return bool(self._unclosed)

    def parts(self, items: list[Tag | Part]) -> list[Part]:
        parts: list[Part] = []
        kept: list[Tag | Part] = []
        role = Role.BREAK
        for at, item in enumerate(items):
            if self._unclosed and self._is_inside(item):
                kept.append(item)
                if self._unclosed:
                    continue
                parts.append(_joined(role, kept))
                kept = []
                continue
            if kept:
                parts.append(_joined(role, kept))
                kept = []
            if isinstance(item, Part):
                parts.append(item)
            elif found := _role_if_kept(item, items[at + 1 : at + _ITEMS_IN_A_NOTE]):
                role, kept = found, [item]
                self._unclosed = [] if item.is_empty else [item.name]
            else:
                parts.append(self._part(item))
        return [*parts, _joined(role, kept)] if kept else parts

    def _is_inside(self, item: Tag | Part) -> bool:
        """Whether `item` belongs to the element that is left alone, whose end may be implied."""
        unclosed = self._unclosed
        if isinstance(item, Part) or item.is_empty:
            return True
        if not item.is_end:
            if item.name in _ENDS_ITS_LIKE and unclosed[-1] == item.name:
                unclosed.pop()
            if unclosed:
                unclosed.append(item.name)
            return bool(unclosed)
        while unclosed and unclosed.pop() != item.name:
            if not unclosed:
                return False
        return True

    def _part(self, tag: Tag) -> Part:
        for attribute in filter(tag.attributes.get, _prose_attributes(tag)):
            value = visible(self._rewrite([new_text(tag.attributes[attribute])]))
            if value != tag.attributes[attribute]:
                tag.source = tag.with_value(attribute, value)
        if _STYLES(tag.name):
            role = Role.HIDDEN if tag.is_empty else Role.CLOSE if tag.is_end else Role.OPEN
            return Part(role, tag.source, style=tag.name)
        return Part(_EMPTY.get(tag.name, Role.BREAK), tag.source)


def _role_if_kept(tag: Tag, following: list[Tag | Part]) -> Role | None:
    if tag.is_end:
        return None
    if tag.name in _KEPT:
        return _KEPT[tag.name]
    classes = tag.attributes.get("class", "").split()
    # On `html` and `body`, the mark only tells browsers not to offer a translation.
    is_marked = tag.attributes.get("translate", "").lower() == "no" or _KEPT_CLASSES & set(classes)
    if is_marked and tag.name not in ("html", "body"):
        return Role.WORD if _STYLES(tag.name) else _EMPTY.get(tag.name, Role.BREAK)
    if tag.name in ("sub", "sup"):
        for at, item in enumerate(following):
            if isinstance(item, Tag) and item.name == tag.name:
                return (
                    Role.NOTE if len(_joined(Role.NOTE, following[:at]).text.split()) < 2 else None
                )
    return None


def _prose_attributes(tag: Tag) -> list[str]:
    given = tag.attributes
    prose = [name for name in given if name in _PROSE]
    if tag.name == "meta" and _SUMMARIES.fullmatch(given.get("name") or given.get("property", "")):
        prose.append("content")
    if tag.name == "input" and given.get("type") in ("button", "reset", "submit"):
        prose += ["value"] * ("name" not in given)  # With a name, the server gets the value.
    return prose


def _joined(role: Role, items: list[Tag | Part]) -> Part:
    text = visible(item for item in items if isinstance(item, Part))
    is_seen = role in (Role.WORD, Role.NOTE)
    return Part(role, "".join(item.source for item in items), text if is_seen else "")
