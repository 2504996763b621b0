"""Markdown. The parser finds the prose, and only that is replaced in the file's own text."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple
from urllib.parse import unquote

import regex
from markdown_it.token import Token

from aulari.documents.inline import rewrite_inline
from aulari.documents.pages import rewrite_fragment
from aulari.documents.parts import Rewrite, new_text, visible
from aulari.documents.syntax import MAX_NESTING, parser
from aulari.documents.tags import TagReader, scan
from aulari.runtime.errors import InputError

_FIELD = re.compile(r"""(?:title|subtitle|description|summary):[ \t]+(?=[\w"'¿¡])(.*\S)\s*""")
_PLAIN_VALUE = regex.compile(r"(?!(?i:yes|no|on|off|true|false|null)$)\p{L}[^:#]*").fullmatch
_LINK_WITHIN = re.compile(r"""(?:\]\(|\]:\s*|href=["'])#([^\s)"']+)""")
_EMPTY_LINES = re.compile(r"\n[ \t]*(?=\n)")
_OWN_ID = re.compile(r"\{:?\s*#|\]\]$")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def rewrite_markdown(text: str, rewrite: Rewrite, name: object) -> str:
    pieces: list[str] = []
    position = 0
    for edit in _Document(text, rewrite, name).edits():
        pieces += text[position : edit.start], edit.text
        position = edit.end
    return "".join([*pieces, text[position:]])


class _Document:
    def __init__(self, text: str, rewrite: Rewrite, name: object) -> None:
        self._rewrite, self._name = rewrite, name
        # The parser changes these two characters, and its text must be found in the file's.
        text = text.replace("\r", " ").replace("\0", "\ufffd")
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._env: dict[str, Any] = {}
        self._tokens: list[Token] = []
        parser().block.parse(text, parser(), self._env, self._tokens)
        self._linked = {unquote(name).lower() for name in _LINK_WITHIN.findall(text)}
        self._headings: Counter[str] = Counter()
        self._tags = TagReader(rewrite)
        self._column = 0

    def edits(self) -> Iterator[_Edit]:
        for at, token in enumerate(self._tokens):
            first = token.map[0] if token.map else 0
            if token.level >= MAX_NESTING - 2:
                raise InputError(
                    f"{self._name}, line {first + 1:,}: lists and quotes are nested too deeply "
                    "to be read. Flatten them."
                )
            if token.type == "tr_open":
                self._column = 0
            elif token.type == "front_matter" and token.map:
                yield from self._fields(range(*token.map))
            elif token.type == "html_block":
                yield from self._html(first, token.content.strip(" \t\n"))
            elif token.type == "inline" and token.content and not self._tags.is_in_kept:
                yield from self._inline(first, token.content, self._tokens[at - 1])

    def _html(self, line: int, content: str) -> Iterator[_Edit]:
        """A tag that begins a block must keep its line to itself, and an empty line ends one."""
        text = "".join(
            rewrite_fragment(list(scan(piece)), self._tags, self._rewrite)
            for piece in re.split(r"\A(<[^<>]*>[ \t]*\n)", content)
        )
        is_unbroken = not _EMPTY_LINES.search(content)
        yield from self._block(line, content, _EMPTY_LINES.sub("", text) if is_unbroken else text)

    def _inline(self, line: int, content: str, opening: Token) -> Iterator[_Edit]:
        is_titled = f'"{content}"' in self._lines[line]
        if opening.type == "admonition_title_open" and not is_titled:
            return
        begins_line = opening.tag in ("p", "dt") or opening.markup in ("=", "-")
        text = rewrite_inline(content, self._env, self._rewrite, begins_line=begins_line)
        if opening.type in ("th_open", "td_open"):
            yield from self._cell(line, content.replace("|", r"\|"), text.replace("|", r"\|"))
            return
        if opening.type == "heading_open":
            anchor = self._anchor(content)
            text = text if text == content else re.sub(r"(?<= )#+$", r"\\\g<0>", text) + anchor
        elif opening.type == "admonition_title_open" and text != content:
            text = text.replace('"', "&quot;")
        yield from self._block(line, content, text)

    def _block(self, first: int, content: str, text: str) -> Iterator[_Edit]:
        """In a list or a quote, each line of `content` has a prefix that the parser took off."""
        if text == content:
            return
        own = content.split("\n")
        last = first + len(own) - 1
        start = self._lines[first].rfind(own[0])
        end = self._lines[last].rfind(own[-1].lstrip()) + len(own[-1].lstrip())
        prefix = self._lines[first + 1].rpartition(own[1].rstrip() or "\n")[0] if own[1:] else ""
        if start >= 0:
            span = self._starts[first] + start, self._starts[last] + end
            yield _Edit(*span, text.replace("\n", "\n" + prefix))

    def _cell(self, line: int, content: str, text: str) -> Iterator[_Edit]:
        start = self._lines[line].find(content, self._column)
        if start >= 0:
            self._column = start + len(content)
            yield _Edit(self._starts[line] + start, self._starts[line] + self._column, text)

    def _anchor(self, heading: str) -> str:
        """A heading that the file links to keeps the address that GitHub made of its words."""
        tokens = parser().inline.parse(heading, parser(), self._env, [])
        words = "".join(t.content for t in tokens if t.type not in ("html_inline", "image"))
        name = regex.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        self._headings[name] += 1
        if self._headings[name] > 1:
            name += f"-{self._headings[name] - 1}"
        return (
            f'<a id="{name}"></a>' if name in self._linked and not _OWN_ID.search(heading) else ""
        )

    def _fields(self, lines: range) -> Iterator[_Edit]:
        """The title and description of YAML front matter, where each is a simple line."""
        for number in lines[1:-1]:
            match = _FIELD.fullmatch(self._lines[number])
            value = _value(match[1]) if match and not self._lines[number + 1][:1].isspace() else ""
            text = visible(self._rewrite([new_text(value)]))
            if match and text != value:
                is_plain = match[1] == value and _PLAIN_VALUE(text)
                start, end = (self._starts[number] + column for column in match.span(1))
                yield _Edit(start, end, text if is_plain else json.dumps(text, ensure_ascii=False))


def _value(written: str) -> str:
    """A YAML string, or nothing if it has escapes or a comment."""
    match = re.fullmatch(r""""([^"\\]*)"|'([^']*)'|([^"'#][^#]*)""", written)
    return "".join(match.groups("")) if match else ""
