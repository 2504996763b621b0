"""A stretch of a paragraph as one text for the translator, and its translation as parts again.

A style becomes a pair of tags, which the translator carries over with the words between them.
A word that must not change is shown as a name such as `x_1`, which engines take for a noun and
copy. As a tag it would leave a hole in its sentence.
"""

from itertools import count, groupby, pairwise

import regex

from aulari.documents.grouping import groups, tidied
from aulari.documents.parts import Part, Role, new_text, partners, visible

_MARKER = regex.compile(r"(</?[shn]\d+/?>|[xX]_\d+)")
# A page's layout may part two elements that have no space between them: NameValue.
_BETWEEN_LABELS = regex.compile(r"(?<=[\p{Ll}\d](?:</s\d+>)+)(?=(?:<s\d+>)+\p{Lu})")


class Passage:
    """Made of parts that hold no break, and whose styles are well nested."""

    def __init__(self, parts: list[Part]) -> None:
        start, end = _without_edges(parts)
        inner = tidied(parts[start:end])
        self._parts = [*parts[:start], *inner, *parts[end:]]
        self._meanings: dict[str, list[Part]] = {}
        self._may_be_empty: set[str] = set()
        self.has_words = False
        left, self.text, right = _margins(self._encode(inner))
        self.text = " ".join(self.text.split())
        self._before = [*parts[:start], new_text(left)]
        self._after = [new_text(right), *parts[end:]]

    def read(self, translation: str) -> list[Part] | None:
        """The parts of a translation of `text`, unless it lost or tangled any of them."""
        pieces = self._without_repeats(_MARKER.split(" ".join(translation.split())))
        if not pieces or self._meanings.keys() - set(pieces):
            return None
        empty = {one for one, other in pairwise(filter(str.strip, pieces)) if other == _end(one)}
        if empty - self._may_be_empty:
            return None
        # A range must not end before it begins, so hidden parts keep their order.
        hidden = [marker for marker in self._meanings if marker.startswith("<h")]
        known = [piece for piece in pieces if piece.startswith("<h") and piece in self._meanings]
        in_order = dict(zip(known, hidden, strict=True))
        parts = [
            part
            for piece in pieces
            for part in self._meanings.get(in_order.get(piece, piece), [new_text(piece)])
        ]
        if len(partners(parts)) != sum(part.role is Role.OPEN for part in parts):
            return None
        return [*self._before, *parts, *self._after]

    def pieces(self) -> list[list[Part]]:
        """The parts in their order, cut wherever text meets anything else."""
        return [list(run) for _, run in groupby(self._parts, lambda part: part.role is Role.TEXT)]

    def _encode(self, parts: list[Part]) -> str:
        taken = {found.lower() for found in _MARKER.findall(visible(parts))}
        names = (name for n in count(1) if (name := f"x_{n}") not in taken)
        numbers, unclosed, shown = count(1), [], []
        in_word = False
        for role, group in groups(parts):
            if role is Role.TEXT:
                shown.append(visible(group))
                in_word = shown[-1][-1].isalnum()
                self.has_words |= any(map(str.isalpha, shown[-1]))
                continue
            if role is Role.WORD:
                marker = next(names)
            elif role is Role.OPEN:
                unclosed.append(marker := f"<s{next(numbers)}>")
                if in_word:  # The whole word may go to the style before this one.
                    self._may_be_empty.add(marker)
            elif role is Role.CLOSE:
                marker = _end(unclosed.pop())
            else:
                marker = f"<{'h' if role is Role.HIDDEN else 'n'}{next(numbers)}/>"
            self._meanings[marker] = group
            shown.append(marker)
        return _BETWEEN_LABELS.sub(" ", "".join(shown))

    def _without_repeats(self, pieces: list[str]) -> list[str]:
        """An engine may say a name twice, or give it a capital."""
        seen, kept = set(), []
        for piece in filter(None, pieces):
            if piece.lower() not in self._meanings:
                kept.append(piece)
            elif piece.lower() not in seen:
                seen.add(piece.lower())
                kept.append(piece.lower())
        return kept


def _end(tag: str) -> str:
    return "</" + tag[1:]


def _margins(text: str) -> tuple[str, str, str]:
    return text[: len(text) - len(text.lstrip())], text.strip(), text[len(text.rstrip()) :]


def _without_edges(parts: list[Part]) -> tuple[int, int]:
    """Leaves out what takes no part in a sentence at either end, and styles that cover it all."""

    def is_idle(part: Part) -> bool:
        is_space = part.role is Role.TEXT and not part.text.strip()
        return is_space or part.role in (Role.HIDDEN, Role.NOTE)

    ends = partners(parts)
    start, end = 0, len(parts)
    while start < end:
        if is_idle(parts[start]):
            start += 1
        elif is_idle(parts[end - 1]):
            end -= 1
        elif ends.get(start) == end - 1:
            start, end = start + 1, end - 1
        else:
            break
    return start, end
