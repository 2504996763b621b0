"""What the models see of a token. Whatever depends on one word alone is computed once."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from aulari.tagging.crf import Features, features

_EDGE = " "
_REMEMBERED = 1 << 17


class _Roles(NamedTuple):
    """A word's features for itself, and for the tokens at each distance from it."""

    own: Features
    as_previous: Features
    as_next: Features
    as_second_previous: Features
    as_second_next: Features


def for_tags(forms: Sequence[str]) -> list[Features]:
    items = _in_context(list(map(_tag_roles, [_EDGE, _EDGE, *forms, _EDGE, _EDGE])))
    if forms:
        items[0] += features(f"first={_shape(forms[0])}")
    return items


def for_chunks(forms: Sequence[str], tags: Sequence[str]) -> list[Features]:
    forms, tags = ([_EDGE, _EDGE, *row, _EDGE, _EDGE] for row in (forms, tags))
    items = _in_context(list(map(_chunk_roles, forms, tags)))
    for i, item in enumerate(items):
        item += _tag_ngrams(*tags[i : i + 4])
    return items


def for_form(word: str, tag: str) -> Features:
    """For choosing a lemma or a case, which a word's ending decides."""
    endings = [word[-n:] for n in range(1, min(len(word), 8) + 1)]
    return features(
        f"t={tag}",
        f"n={tag} {min(len(word), 10)}",
        f"b={word[:2]}",
        *(f"e={ending}" for ending in endings),
        *(f"te={tag} {ending}" for ending in endings[:6]),
    )


def _in_context(roles: list[_Roles]) -> list[Features]:
    return [
        [*c.own, *a.as_second_previous, *b.as_previous, *d.as_next, *e.as_second_next]
        for a, b, c, d, e in zip(roles, roles[1:], roles[2:], roles[3:], roles[4:], strict=False)
    ]


@lru_cache(_REMEMBERED)
def _tag_roles(form: str) -> _Roles:
    word, shape = form.lower(), _shape(form)
    own = features(
        f"w={word}",
        f"s={shape}",
        *(f"e={word[-n:]}" for n in range(1, min(len(word), 5) + 1)),
        *(f"b={word[:n]}" for n in range(2, min(len(word), 6) + 1)),
    )
    previous, following = (
        features(f"{at}w={word}", f"{at}e={word[-2:]}", f"{at}s={shape}") for at in "-+"
    )
    return _Roles(own, previous, following, features(f"--w={word}"), features(f"++w={word}"))


@lru_cache(_REMEMBERED)
def _chunk_roles(form: str, tag: str) -> _Roles:
    word = form.lower()
    own, previous, following = (
        features(f"{at}w={word}", f"{at}t={tag}", f"{at}e={tag} {word[-2:]}") for at in "0-+"
    )
    return _Roles(own, previous, following, [], features(f"++t={tag}"))


@lru_cache(_REMEMBERED)
def _tag_ngrams(a: str, b: str, c: str, d: str) -> Features:
    """`c` is the token's own tag."""
    return features(f"bc={b} {c}", f"cd={c} {d}", f"abc={a} {b} {c}", f"bcd={b} {c} {d}")


def _shape(form: str) -> str:
    """`Aa` for `Bilbo`, and `0.0` for `1,5`."""
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in form
    )
    return "".join(kind for kind, _ in groupby(kinds))[:4]
