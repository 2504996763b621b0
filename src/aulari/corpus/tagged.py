"""Text that may come tagged, as CoNLL-U or as `word|lemma|tag`: its plain lines and its words."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from aulari.corpus.treebanks import is_conllu, parse_conllu
from aulari.corpus.words import Sentence, Word, plain_lines
from aulari.text.files import read_lines
from aulari.text.tokens import split_on_spaces

_BAR = "|"


class Text(NamedTuple):
    lines: list[str]
    """With no lemmas or tags in them."""
    tagged: list[Sentence]
    """The words of those lines that came tagged."""


def read_side(path: str | Path, *, tokenized: bool = False) -> Text:
    """The text of a file in one language. Tagged text stays in tokens only if `tokenized`."""
    lines = read_lines(path)
    if not is_conllu(path, lines):
        return without_factors(lines, tokenized=tokenized)
    sentences = parse_conllu(path, lines)
    return Text(plain_lines(sentences, tokenized=tokenized), sentences)


def without_factors(lines: list[str], *, tokenized: bool) -> Text:
    """Takes the lemmas and tags out of lines of `word|lemma|tag`, and leaves other lines alone."""
    rows = [row for row, line in enumerate(lines) if _BAR in line]
    if not rows:
        return Text(lines, [])
    tokens = {row: split_on_spaces(lines[row]) for row in rows}
    counts = Counter(token for line in tokens.values() for token in line if _has_factors(token))
    if not _is_tagged(lines, counts):
        tokens = {row: line for row, line in tokens.items() if _is_surely_tagged(line)}
        counts = Counter(token for line in tokens.values() for token in line)
    if not counts:
        return Text(lines, [])
    bars = Counter(token.count(_BAR) for token in counts).most_common(1)[0][0]
    lacks_lemmas = bars == 1 and not _has_lemmas(counts)

    @cache
    def word(token: str) -> Word:
        form, lemma, tag = _factors(token)
        return Word(form, "", lemma) if lacks_lemmas else Word(form, lemma, tag)

    sentences: list[Sentence] = [list(map(word, line)) for line in tokens.values()]
    plain = list(lines)
    for row, line in zip(tokens, plain_lines(sentences, tokenized=tokenized), strict=True):
        plain[row] = line
    return Text(plain, sentences)


def _has_factors(token: str) -> bool:
    """The bar itself may be tagged, but the `|` of `ls | wc` and a table's `|a|` are not."""
    if token.startswith(_BAR):
        return token.startswith(_BAR * 2) and not token.endswith(_BAR)
    return _BAR in token.rstrip(_BAR)


def _is_tagged(lines: list[str], counts: Counter[str]) -> bool:
    """Whether most words have factors. A list of single words such as `a|b|c` needs lemmas too."""
    lengths = [length for line in lines if (length := len(split_on_spaces(line)))]
    total = counts.total()
    return 2 * total > sum(lengths) and (total >= 2 * len(lengths) or _has_lemmas(counts))


def _is_surely_tagged(tokens: list[str]) -> bool:
    """Whether a line is tagged even though most of its file is not."""
    is_whole = all(token.count(_BAR) >= 2 and _has_factors(token) for token in tokens)
    return is_whole and len(tokens) > 1 and _has_lemmas(Counter(tokens))


def _has_lemmas(counts: Counter[str]) -> bool:
    """Whether the second factor mostly starts as the word does."""
    alike = 0
    for token, count in counts.items():
        form, lemma, _ = _factors(token)
        alike += count * (form.lower().startswith(lemma[:2].lower()) and bool(lemma))
    return 2 * alike >= counts.total()


def _factors(token: str) -> tuple[str, str, str]:
    """The word, its lemma and its tag. Further factors are dropped."""
    if not _has_factors(token):
        return token, "", ""
    fields = token.split(_BAR)
    half = len(fields) // 2
    if half > 1 and len(fields) % 2 and fields[:half] == fields[half:-1]:  # `a|b|a|b|X`, `||||X`
        return _BAR.join(fields[:half]), "", fields[-1]
    if not fields[0]:
        return _BAR, "", fields[-1]
    form, lemma, tag = (*fields, "")[:3]
    return form, "" if lemma == "_" else lemma, "" if tag == "_" else tag
