"""Which parts of a sentence move as one when it is translated."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

import regex

from aulari.documents import literals
from aulari.documents.parts import Part, Role, has_words, new_text, partners, visible

Group = tuple[Role, list[Part]]

# The translator would take these for markup, if a text held them.
_LIKE_MARKUP = r"</?[a-zA-Z\d][^<>]{0,200}> | \{\\[^{}]*\}"
_NOT_PROSE = literals.any_of(literals.LITERAL.pattern, _LIKE_MARKUP)
# Letters of a script without spaces are not part of the word that they touch.
_LETTER = r"[\w--\p{Han}--\p{Hiragana}--\p{Katakana}--\p{Thai}--\p{Hangul}]"
_FIRST_WORD = regex.compile(rf"(?V1){_LETTER}+").match
_LAST_WORD = regex.compile(rf"(?V1r){_LETTER}+").match
_IS_PUNCTUATION = regex.compile(r"[\p{Term}\p{QMark}\p{Pd}\p{Ps}\p{Pe}¿¡…\s]+").fullmatch


def tidied(parts: list[Part]) -> list[Part]:
    """With texts joined, literals set apart, and no space just inside a style's ends."""
    tidy: list[Part] = []
    for is_text, run in groupby(_spaces_outside(parts), lambda part: part.role is Role.TEXT):
        if is_text:
            pieces = literals.cut(visible(run), _NOT_PROSE)
            tidy += [Part(Role.WORD if kept else Role.TEXT, text=text) for text, kept in pieces]
        else:
            tidy += run
    return tidy


def groups(parts: list[Part]) -> list[Group]:
    """What must not change takes in the few letters that touch it, and hangs on a longer word."""
    found = list(_with_wordless_styles(parts))
    glued: list[Group] = []
    for at, (role, group) in enumerate(found):
        if role not in (Role.WORD, Role.NOTE):
            glued += [(role, group)] * (role is not Role.TEXT or bool(visible(group)))
            continue
        left, right = _text_of(glued[-1:]), _text_of(found[at + 1 : at + 2])
        before = match[0] if (match := _LAST_WORD(left)) else ""
        after = match[0] if (match := _FIRST_WORD(right)) else ""
        if _is_one_word(before, role, after):
            if before:
                glued[-1:] = [(Role.TEXT, [new_text(left.removesuffix(before))])] * (left != before)
            if after:
                found[at + 1] = Role.TEXT, [new_text(right.removeprefix(after))]
            _add_word(glued, [new_text(before), *group, new_text(after)])
        else:
            glued.append((Role.NOTE, group))
            glued += [(Role.TEXT, [new_text(" ")])] * bool(before and after)
    return glued


def _text_of(found: list[Group]) -> str:
    return visible(found[0][1]) if found and found[0][0] is Role.TEXT else ""


def _is_one_word(before: str, role: Role, after: str) -> bool:
    """As in H₂O, `list`s and 2$x$, but not an icon and its caption, or a word and its citation."""
    if role is Role.NOTE:
        return 0 < len(after) <= 3 and len(before) <= 3
    return (len(before) < 2 or before.isdecimal()) and len(after) <= 2 and not after[:1].isupper()


def _spaces_outside(parts: list[Part]) -> Iterable[Part]:
    moved: list[Part] = []
    held: list[Part] = []  # Styles that have begun, and spaces, since the last visible part.
    for part in parts:
        if part.role is Role.OPEN:
            held.append(part)
            continue
        text = part.text if part.role is Role.TEXT else ""
        held += [new_text(text[: len(text) - len(text.lstrip())])] * text[:1].isspace()
        if part.role is Role.TEXT and not text.strip():
            continue
        spaces = [each for each in held if each.role is Role.TEXT]
        opened = [each for each in held if each.role is Role.OPEN]
        if part.role is Role.CLOSE:
            moved += [*opened, part]
            held = spaces
        else:
            moved += [*spaces, *opened, new_text(text.strip()) if text else part]
            held = [new_text(text[len(text.rstrip()) :])] * text[-1:].isspace()
    return moved + held


def _with_wordless_styles(parts: list[Part]) -> Iterator[Group]:
    """A style with no words in it, such as a link around code, is one thing with its content."""
    ends = partners(parts)
    worded = list(accumulate((has_words([part]) for part in parts), initial=0))
    at = 0
    while at < len(parts):
        end = ends.get(at, at)
        role = None
        if at < end and worded[at] == worded[end]:
            role = _role_of(parts[at : end + 1], before=parts[at - 1].text[-1:] if at else "")
        yield (role, parts[at : end + 1]) if role else (parts[at].role, [parts[at]])
        at = end + 1 if role else at + 1


def _role_of(style: list[Part], before: str) -> Role | None:
    """None for punctuation, which the translator must see."""
    roles = {part.role for part in style}
    if Role.WORD in roles:
        return Role.WORD
    if Role.NOTE in roles:
        return Role.NOTE
    if any(map(str.isalnum, visible(style))):
        return Role.NOTE if before.isalpha() or before in (".", ",") else Role.WORD
    if not visible(style):
        return Role.HIDDEN
    return None if _IS_PUNCTUATION(visible(style)) else Role.NOTE


def _add_word(glued: list[Group], word: list[Part]) -> None:
    marks = len(glued)
    while marks and glued[marks - 1][0] in (Role.NOTE, Role.HIDDEN):
        marks -= 1
    if marks and glued[marks - 1][0] is Role.WORD:
        glued[marks - 1][1].extend([*(part for _, group in glued[marks:] for part in group), *word])
        del glued[marks:]
    else:
        glued.append((Role.WORD, word))
