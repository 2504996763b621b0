"""The text of a cue with its styles.

Markup is written as in WebVTT: tags such as `<i>` and `<v Ana>` around text in which `&`, `<` and
`>` are escaped, so that a lecture on HTML can say `<b>` without turning bold.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

VOICE = "v"
MAX_NESTING = 16
WORD_JOINER = "\u2060"
"""Invisible. In a format with no escapes, it keeps text such as `<b>` from being a tag."""
UNPRINTABLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]"
)
"""Terminal colours, control characters, and the byte-order marks inside files that were joined."""

# Only known tags in their usual shapes, so that `a<b and c>d` is text.
TAG = re.compile(
    r"""
      </\s?(?P<closing>[bisucv]|font|lang|ruby|rt)(?:\.[\w.-]+)?\s?>
    | <(?P<opening>
          (?:[bisuc]|ruby|rt|font|v)(?:\.[\w.-]+)?
        | font[ \t]+\w+\s?=[^<>\n]*
        | lang(?:\.[\w.-]+)?[ \t]+[\w-]+
        | (?<!\w<)v(?:\.[\w.-]+)?[ \t][^<>\n]*
      )>
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NAME = re.compile(r"([a-z]+)(.*)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
# A no-break space holds `5 km` or `Oui ?` together. Elsewhere it was usually pasted by accident.
_SPACES = re.compile(r"((?:[^\S\xa0\u202f]|(?<![\d«])[\xa0\u202f](?![\d?!:;»%]))+)")


class Tag(NamedTuple):
    """`<c.yellow>` is `Tag("c", ".yellow")`, and `<v Ana>` is `Tag("v", " Ana")`."""

    name: str
    detail: str = ""


class Run(NamedTuple):
    """Text, not escaped, inside the same tags, outermost first."""

    text: str
    tags: tuple[Tag, ...] = ()


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def unescape(text: str) -> str:
    """Only entities that end in `;` count, so that the `&copy=1` of an address stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def plain(markup: str) -> str:
    """What a viewer reads."""
    return markup if _is_plain(markup) else unescape(TAG.sub("", markup))


def one_line(text: str) -> str:
    """With single spaces, and nothing unprintable."""
    return " ".join(UNPRINTABLE.sub("", text).split())


def parse(markup: str, decode: Callable[[str], str] = unescape) -> list[Run]:
    """The runs of `markup`. A tag left open lasts to the end; a stray closing tag is ignored."""
    runs = []
    tags: tuple[Tag, ...] = ()
    position = 0
    for match in TAG.finditer(markup):
        runs.append(Run(decode(markup[position : match.start()]), tags))
        position = match.end()
        if match["closing"]:
            tags = _closed(tags, match["closing"].lower())
        else:
            _, name, detail, _ = _NAME.split(" ".join(match["opening"].split()))
            tags = _opened(tags, Tag(name.lower(), detail))
    runs.append(Run(decode(markup[position:]), tags))
    return [run for run in runs if run.text]


def render(runs: Iterable[Run], encode: Callable[[str], str] = escape) -> str:
    """The markup of `runs`, with every tag closed."""
    parts = []
    current: tuple[Tag, ...] = ()
    for text, tags in _merged([*runs, Run("")]):
        kept = len(_shared(current, tags))
        parts += [f"</{tag.name}>" for tag in reversed(current[kept:])]
        parts += [f"<{tag.name}{tag.detail}>" for tag in tags[kept:]]
        parts.append(encode(text))
        current = tags
    return "".join(parts)


def retag(markup: str, change: Callable[[tuple[Tag, ...]], Iterable[Tag]]) -> str:
    """`markup` with `change` applied to the tags of each run."""
    return render(Run(run.text, tuple(change(run.tags))) for run in parse(markup))


def split_words(markup: str) -> Iterator[tuple[str, str]]:
    """Each word as markup that stands alone, after its joint: a line break or a space."""
    return ((joint, render(word)) for joint, word in _words(parse(markup)))


def join_words(words: Iterable[tuple[str, str]]) -> str:
    """The inverse of `split_words`: a style that two neighbours share runs across their joint."""
    return _joined((joint, parse(word)) for joint, word in words)


def tidy(runs: Iterable[Run]) -> str:
    """The markup of `runs`, with single spaces and no empty line."""
    return _joined((joint, _voiced_throughout(word)) for joint, word in _words(_merged(runs)))


def _is_plain(markup: str) -> bool:
    return "<" not in markup and "&" not in markup


def _merged(runs: Iterable[Run]) -> Iterator[Run]:
    for tags, same in groupby(runs, key=attrgetter("tags")):
        yield Run("".join(run.text for run in same), tags)


def _words(runs: Iterable[Run]) -> Iterator[tuple[str, list[Run]]]:
    joint = "\n"
    word: list[Run] = []
    for run in [*runs, Run(" ")]:
        for index, piece in enumerate(_SPACES.split(run.text)):
            if index % 2 == 0:
                word += [Run(piece, run.tags)] if piece else []
                continue
            if any(part.text.strip() for part in word):
                yield joint, word
                joint = " "
            joint = "\n" if "\n" in piece else joint
            word = []


def _voiced_throughout(word: list[Run]) -> list[Run]:
    """After a letter, `<v` is text, so a voice that starts inside a word takes all of it."""
    voices = [tag for run in word for tag in run.tags if tag.name == VOICE]
    return (
        [
            run
            if any(tag.name == VOICE for tag in run.tags)
            else Run(run.text, (voices[0], *run.tags))
            for run in word
        ]
        if voices
        else word
    )


def _joined(words: Iterable[tuple[str, list[Run]]]) -> str:
    runs: list[Run] = []
    for joint, following in words:
        if runs and following and joint:
            runs.append(Run(joint, _shared(runs[-1].tags, following[0].tags)))
        runs += following
    return render(runs)


def _opened(tags: tuple[Tag, ...], tag: Tag) -> tuple[Tag, ...]:
    if tag.name == VOICE:
        return (tag, *_closed(tags, VOICE))
    return (*tags, tag) if len(tags) < MAX_NESTING else tags


def _closed(tags: tuple[Tag, ...], name: str) -> tuple[Tag, ...]:
    for index in reversed(range(len(tags))):
        if tags[index].name == name:
            return tags[:index] + tags[index + 1 :]
    return tags


def _shared(one: tuple[Tag, ...], other: tuple[Tag, ...]) -> tuple[Tag, ...]:
    """The outer tags that both have."""
    for index, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return one[:index]
    return one[: len(other)]
