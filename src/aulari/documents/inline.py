"""The text of one Markdown paragraph, heading or cell, as parts and back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import regex
from markdown_it.token import Token

from aulari.documents.parts import LINK, Part, Rewrite, Role, new_text, partners, visible
from aulari.documents.syntax import parser
from aulari.documents.tags import Tag, TagReader, scan
from aulari.runtime import progress

_EMPHASIS = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "del"}
_TAG_NAME = regex.compile(r"(?s)^</?(\w*).*")
_SPECIAL = regex.compile(r"[\\`*_<&$~\[\]{}@:!]")
_ENTITIES = {"[": "&#91;", "]": "&#93;", "\xa0": "&nbsp;"}  # `\[` would begin a formula.
_BLOCK_START = regex.compile(
    r"^(\d{1,9})([.)])(?=\s|$)"
    r"|^()(#(?=#*(?:\s|$))|[-+*:~](?=\s|$)|[>|]|([-=_*~`:!?+])(?=\5\5)|[-=](?=[-=]*$))"
    r"|^()(\[)(?=[^\]]*\]:)",
    regex.MULTILINE,
)
_ENDS_SENTENCE = regex.compile(r"(?r)(?:\p{Ll}{4}|[\p{Pe}`>])[.!?:][*_\p{Pe}\p{Pf}\"]*").match
_BEGINS_FIELD = regex.compile(r"\*\*[^*]+(?::\*\*|\*\*:)").match


@dataclass(frozen=True, eq=False)
class _LinkEnd(Part):
    label: str = ""


def rewrite_inline(
    content: str, env: dict[str, Any], rewrite: Rewrite, *, begins_line: bool = False
) -> str:
    """`content` with new text, written so that it holds the same markup and no more."""
    tokens = _parse(content, env)
    parts = TagReader(rewrite).parts(list(_items(tokens, content, env, rewrite)))
    rewritten = rewrite(parts)
    if rewritten == parts:
        return "".join(part.source for part in parts)
    rewritten = [part for part in _with_labels(rewritten) if part.source or part.text]
    spellings = _spellings(tokens)
    # Emphasis that touches other words may not count, and some can be written only as HTML.
    for form in iter, _with_spaces, _with_tags:
        for is_escaped in False, True:
            text = _written(list(form(rewritten)), spellings, is_escaped, begins_line)
            if _markup(_parse(text, env)) == _markup(tokens):
                return text
    progress.warn(f"Left untranslated, as its markup would change: {visible(parts)[:60]}…")
    return content


def _parse(content: str, env: dict[str, Any]) -> list[Token]:
    return parser().inline.parse(content, parser(), env, [])


def _markup(tokens: list[Token]) -> Counter[str]:
    kinds = (
        _TAG_NAME.sub(r"\1", token.content)
        if token.type == "html_inline"
        else token.tag or token.type
        for token in tokens
        if token.type not in ("text", "text_special", "softbreak")
    )
    return Counter("s" if kind == "del" else kind for kind in kinds)


def _items(
    tokens: list[Token], content: str, env: dict[str, Any], rewrite: Rewrite
) -> Iterator[Tag | Part]:
    lines = content.split("\n")
    line = 0
    ends = {token.content.lower() for token in tokens if token.type == "html_inline"}
    for at, token in enumerate(tokens):
        source = token.meta.get("source", token.markup or token.content)
        if token.type == "softbreak":
            line = min(line, len(lines) - 2)
            is_kept = _is_meant(lines[line].rstrip(), lines[line + 1].lstrip())
            yield Part(Role.BREAK if is_kept else Role.TEXT, source, "\n")
        elif token.type == "hardbreak":
            yield Part(Role.BREAK, source)
        elif token.type == "html_inline":
            yield _tag(source, ends)
        elif token.type == "image":
            yield Part(Role.WORD, _image(token, env, rewrite))
        elif token.markup != "autolink" and not (at and _opens_autolink(tokens[at - 1])):
            yield _part(token, source)
        elif token.type == "link_close":
            yield Part(Role.WORD, source)
        line += source[token.meta.get("label_end", 0) * (token.nesting < 0) :].count("\n")


def _opens_autolink(token: Token) -> bool:
    return token.type == "link_open" and token.markup == "autolink"


def _part(token: Token, source: str) -> Part:
    if token.type in ("text", "text_special"):
        return Part(Role.TEXT, source, token.content)
    if token.type == "link_open":
        return Part(Role.OPEN, "[", style=LINK)
    if token.type == "link_close":
        end = token.meta["label_end"]
        return _LinkEnd(Role.CLOSE, source[end:], style=LINK, label=source[1:end])
    if token.nesting:
        return Part(Role.OPEN if token.nesting > 0 else Role.CLOSE, source, style=token.markup)
    return Part(token.meta.get("role", Role.WORD), source, token.content)


def _is_meant(line: str, following: str) -> bool:
    """Whether a line ends where its writer chose, and not only because it is full."""
    is_new_sentence = _ENDS_SENTENCE(line) and not following[:1].islower()
    return bool(is_new_sentence or _BEGINS_FIELD(following))


def _tag(source: str, tags: set[str]) -> Tag | Part:
    """A name in angle brackets that nothing closes, such as <file>, is a word."""
    found = next((item for item in scan(source) if item.source), Part(Role.HIDDEN, source))
    if isinstance(found, Part):
        return Part(Role.HIDDEN, source)
    is_lone = not (found.is_end or found.is_empty or f"</{found.name}>" in tags)
    return Part(Role.WORD, source) if is_lone else found


def _image(token: Token, env: dict[str, Any], rewrite: Rewrite) -> str:
    ending = token.meta["source"][token.meta["label_end"] :]
    description = rewrite_inline(token.content, env, rewrite)
    if description == token.content or description.count("[") != description.count("]"):
        return str(token.meta["source"])
    return f"![{description}{_labelled(ending, token.content)}"


def _with_labels(parts: list[Part]) -> Iterator[Part]:
    starts = {end: start for start, end in partners(parts).items()}
    for at, part in enumerate(parts):
        if isinstance(part, _LinkEnd):
            inside = parts[starts.get(at, at) + 1 : at]
            if "".join(each.source or each.text for each in inside) != part.label:
                part = replace(part, source=_labelled(part.source, part.label))
        yield part


def _labelled(ending: str, label: str) -> str:
    """A reference that is named by its own text needs that name once the text changes."""
    return f"][{' '.join(label.split())}]" if ending in ("]", "][]") else ending


def _spellings(tokens: list[Token]) -> dict[str, str]:
    """The signs that the writer always escaped, perhaps for another dialect's sake."""
    plain = "".join(token.content for token in tokens if token.type == "text")
    return {
        token.content: token.meta["source"]
        for token in tokens
        if token.type == "text_special" and token.content not in plain
        if len(token.content) == 1 and not token.content.isalnum() and token.content != "\\"
    }


def _written(
    parts: list[Part], spellings: dict[str, str], is_escaped: bool, begins_line: bool
) -> str:
    def spelled(character: str) -> str:
        if is_escaped and _SPECIAL.match(character):
            return _ENTITIES.get(character, "\\" + character)
        return spellings.get(character, character)

    pieces = ["".join(map(spelled, p.text)) if p.source is None else p.source for p in parts]
    for at, part in enumerate(parts):
        if begins_line and part.source is None:
            pieces[at] = _BLOCK_START.sub(_escaped_start, pieces[at].lstrip(" "))
        if pieces[at]:
            begins_line = pieces[at].rstrip(" \t").endswith("\n")
    return "".join(pieces)


def _escaped_start(match: regex.Match[str]) -> str:
    return match[0][:-1] + _ENTITIES.get(match[0][-1], "\\" + match[0][-1])


def _with_spaces(parts: list[Part]) -> Iterator[Part]:
    yield parts[0]
    for before, part in pairwise(parts):
        ends = before.role is Role.CLOSE and before.style in _EMPHASIS
        begins = part.role is Role.OPEN and part.style in _EMPHASIS
        if (ends and (begins or part.text[:1].isalnum())) or (
            begins and before.text[-1:].isalnum()
        ):
            yield new_text(" ")
        yield part


def _with_tags(parts: list[Part]) -> Iterator[Part]:
    for part in parts:
        if name := _EMPHASIS.get(str(part.style)):
            yield replace(part, source=f"<{name}>" if part.role is Role.OPEN else f"</{name}>")
        else:
            yield part
