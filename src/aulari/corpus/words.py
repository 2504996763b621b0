"""The words of tagged text, and the plain line that they spell."""

import html
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

_OPENS = regex.compile(r"[\p{Ps}¿¡]|\p{L}{1,2}['’]").fullmatch
_CLOSES = regex.compile(r"[.,;:!?…\p{Pe}]+|(?i:['’]\p{L}{1,2}|n['’]t)").fullmatch
_IS_ELISION = regex.compile(
    r"(?i)(?:[cdjlmnst]|qu) ['’] \w+|\w+ ['’] (?:[dmst]|ll|re|ve)"
).fullmatch
_ESCAPED_HYPHEN = "@-@"  # Moses' tokeniser writes it for one that it cuts out of a word.
# A mark that closes a quotation in one language opens it in another: „so“, “so”, ”so”, »so«.
_CLOSING_QUOTES = {
    "«": "»",
    "»": "«»",
    "“": "”",
    "”": "”",
    "„": "“”",
    "‘": "’",
    "‚": "‘’",
    '"': '"',
    "'": "'",
}


class Word(NamedTuple):
    """A word as it is written, so `del` is one. What is not known of it is empty."""

    form: str
    lemma: str = ""
    tag: str = ""
    case: str = ""
    head: int = -1
    """Its head's position in the sentence, from 0."""
    relation: str = ""
    space_after: bool = True


Sentence = Sequence[Word]


def plain_lines(sentences: Sequence[Sentence], *, tokenized: bool) -> list[str]:
    """Ordinary text, or else tokens between spaces.

    Where a text does not say which of its words touch, they are joined as is usual.
    """
    if not tokenized and all(word.space_after for words in sentences for word in words):
        links = _cut_out(Counter(word.form for words in sentences for word in words))
        return [_joined([word.form for word in words], links) for words in sentences]
    return [
        "".join(word.form + " " * (tokenized or word.space_after) for word in words).strip(" ")
        for words in sentences
    ]


def _cut_out(forms: Counter[str]) -> set[str]:
    """The signs that the tokeniser has cut out of words, since hardly any word still holds them."""
    return {_ESCAPED_HYPHEN} | {
        sign
        for sign in "-/"
        if 10 * sum(count for form, count in forms.items() if sign in form[1:-1]) < forms[sign]
    }


def _joined(forms: list[str], links: set[str]) -> str:
    pieces = []
    touches = True
    awaited: list[str] = []
    for position, form in enumerate(forms):
        opens = closes = False
        if not form.isalnum():
            sign = html.unescape(form)
            before, after = forms[position - 1 : position], forms[position + 1 : position + 2]
            is_inside = bool(before and after) and (before[0][-1] + after[0][0]).isalnum()
            if is_inside and (sign in links or _IS_ELISION(" ".join([*before, sign, *after]))):
                opens = closes = True
                form = form.replace(_ESCAPED_HYPHEN, "-")
            elif len(sign) == 1 and awaited and sign in awaited[-1]:
                closes = bool(awaited.pop())
            elif sign in _CLOSING_QUOTES:
                # With no partner, it is an apostrophe or ends an earlier line's quotation.
                closes = sign in "'”»" and not _has_partner(sign, forms, position)
                if opens := not closes:
                    awaited.append(_CLOSING_QUOTES[sign])
            else:
                opens, closes = bool(_OPENS(sign)), bool(_CLOSES(sign))
        pieces.append(form if touches or closes else f" {form}")
        touches = opens
    return "".join(pieces)


def _has_partner(sign: str, forms: list[str], position: int) -> bool:
    partners = set(_CLOSING_QUOTES[sign])
    return any(html.unescape(forms[i]) in partners for i in range(position + 1, len(forms)))
