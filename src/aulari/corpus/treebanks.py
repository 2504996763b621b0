"""Reading CoNLL-U, the format of Universal Dependencies, in its versions 1 and 2."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from sys import intern
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_dict_value, parse_id_value, parse_int_value

from aulari.corpus.words import Sentence, Word
from aulari.runtime.errors import InputError
from aulari.text.files import display_name, plain_suffix

SUFFIX = ".conllu"
_COLUMNS = 10
_IS_FIRST_WORD = re.compile(r"(?:1|1-\d+|0\.1)(?:\t[^\t]*){9}\s*").fullmatch
_NAMES_A_SENTENCE = re.compile(r"#\s*(?:text|sent_id)\b").match

# `conllu.parse` takes ten times as long as its parsers of fields, and cannot name a faulty line.
_id, _integer = lru_cache(4096)(parse_id_value), lru_cache(4096)(parse_int_value)
_pairs = lru_cache(4096)(parse_dict_value)


class _Row(NamedTuple):
    first: int
    last: int  # Greater than `first` for a token of several words.
    word: Word  # Its head is still an id.
    line: int


def is_conllu(path: str | Path, lines: Sequence[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return plain_suffix(path) == SUFFIX or _IS_FIRST_WORD(first) is not None


def parse_conllu(path: str | Path, lines: Sequence[str]) -> list[Sentence]:
    """The sentences in the lines of the file `path`. Empty nodes are left out."""
    sentences: list[Sentence] = []
    for is_filled, group in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        block = list(group) if is_filled else []
        rows = [_row(path, number, line) for number, line in block if not line.startswith("#")]
        if rows or any(_NAMES_A_SENTENCE(line) for _, line in block):
            sentences.append(_sentence(path, [row for row in rows if row]))
    return sentences


def _fault(path: str | Path, line: int, cause: str) -> InputError:
    return InputError(f"{display_name(path)}, line {line:,}: {cause}")


def _row(path: str | Path, number: int, line: str) -> _Row | None:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < _COLUMNS or any(cells[_COLUMNS:]):
        cause = f"CoNLL-U has {_COLUMNS} columns between tabs, and this line has {len(cells)}."
        raise _fault(path, number, f"{cause} Mend it, or check that the file is CoNLL-U.")
    place, form, lemma, universal, own, features, head, relation, _, notes = cells[:_COLUMNS]
    try:
        found, head_id = _id(place), _integer(head)
    except (ParseException, ValueError):
        found = None
    if not found:
        cause = f"the word's number is {place[:20]!r} and its head's is {head[:20]!r}."
        raise _fault(path, number, f"{cause} Both must be numbers, or the head `_`.")
    if not form:
        raise _fault(path, number, "the word is missing from the second column. Fill it in.")
    first, kind, last = (found, "-", found) if isinstance(found, int) else found
    if kind == ".":
        return None
    word = Word(
        intern(form),
        intern(_given(lemma)),
        intern(_given(universal) or _given(own)),
        (_pairs(features) or {}).get("Case") or "",
        head_id or 0,
        intern(_given(relation)),
        ((_pairs(notes) or {}).get("SpaceAfter") or "").lower() != "no",
    )
    return _Row(first, last, word, number)


def _given(cell: str) -> str:
    return "" if cell == "_" else cell


def _sentence(path: str | Path, rows: list[_Row]) -> Sentence:
    """One word for each token as it is written."""
    count = sum(row.first == row.last for row in rows)
    tokens: list[tuple[_Row, list[Word]]] = []
    positions = [-1]  # [word id]: its token
    for row in rows:
        if row.first != len(positions):
            cause = f"word {len(positions)} should come here, not {row.first}."
            raise _fault(path, row.line, f"{cause} Put an empty line between sentences only.")
        if row.last > count or not 0 <= row.word.head <= count:
            cause = f"it names a word that is not among the {count} of its sentence."
            raise _fault(path, row.line, f"{cause} Check that the sentence is whole.")
        if not tokens or row.first > tokens[-1][0].last:
            tokens.append((row, []))
        if row.first == row.last:
            tokens[-1][1].append(row.word)
            positions.append(len(tokens) - 1)
    return [_token(row, words, positions) for row, words in tokens]


def _token(row: _Row, words: list[Word], positions: list[int]) -> Word:
    """`del` is tagged `ADP+DET`, and is otherwise like its first word whose head lies outside."""
    if len(words) == 1:
        return words[0]._replace(head=positions[words[0].head])
    chief = next((word for word in words if not row.first <= word.head <= row.last), words[0])
    return chief._replace(
        form=row.word.form,
        tag="+".join(dict.fromkeys(word.tag for word in words if word.tag)),
        head=positions[chief.head],
        space_after=row.word.space_after and words[-1].space_after,
    )
