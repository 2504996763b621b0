"""Telling a glossary's header from its entries, many of which look like codes: `IT,TI`."""

import re
from pathlib import Path

from aulari.corpus.labels import Label, label_of_code, label_of_heading
from aulari.runtime.languages import base_language
from aulari.text.files import plain_name

_COMMON = (
    "ar bg ca cs da de el en es et eu fa fi fr gl he hi hr hu it ja ko lt lv nl pl pt ro ru sk sl "
    "sv tr uk vi zh"
)
"""Languages whose codes are taken for codes in any form: `ES` and `spa` as well as `es`."""
_NAMES = "names?|nombres?|noms?|izena?k?"
_ROLES = {
    "source": re.compile(
        rf"{_NAMES}|terms?|t[ée]rminos?|termes?|terminoak?|words?|palabras?|paraula|hitza|from"
    ),
    "target": re.compile(r"translations|traducci[oó](n|nes|ns)?|itzulpena|equivalente?|meta|to"),
}
_BEFORE_A_LANGUAGE = re.compile(
    rf"({_ROLES['source'].pattern}|tradu\w+|translation)[\W_]+((in|into|en|al?) (?=\w{{4}}))?", re.I
)
"""As in `Término en inglés`."""
_NOTES = re.compile(r"(defini[tcz]i|descrip|comm?ent|meaning|significado|not[ea]s?$).*")


def label_of(heading: str) -> Label:
    """As `label_of_heading`, without the rare languages that `pos` or `OS` also stand for."""
    heading = heading.strip().lstrip("#").rstrip(":").strip()
    for role, words in _ROLES.items():
        if words.fullmatch(heading.lower()):
            return Label(role=role)
    label = label_of_heading(heading)
    if not any(label) and (prefix := _BEFORE_A_LANGUAGE.match(heading)):
        label = label_of_heading(heading[prefix.end() :])
    if label.language is None or label.role or _is_common(label):
        return label
    is_rare = len(base_language(label.language)) > 2
    is_acronym = len(heading) == 3 or heading.isupper()
    return Label() if is_rare or is_acronym else label


def is_header(cells: list[str]) -> bool:
    """Whether two cells name different sides or languages. `Basque,euskera` is an entry."""
    labels = {label for label in map(label_of, cells) if any(label) and not label.holds_codes}
    return len(labels) > 1 and any(label.role or _is_common(label) for label in labels)


def heads_one_column(cells: list[str]) -> bool:
    """Whether a first row is such as `Names`, or `Term,Definition`."""
    label, others = label_of(cells[0]), filter(None, cells[1:])
    is_code = _is_common(label) and cells[0].islower() and len(cells[0]) == 2
    is_term = label.role == "source" and (cells[0] != "Word" or any(cells[1:]))
    return (is_term or is_code) and all(_NOTES.match(x.lower()) for x in others)


def heads_names(heading: str) -> bool:
    return bool(re.fullmatch(_NAMES, heading.lower()))


def languages_in_name(path: str | Path) -> list[str | None]:
    """The two of `terms.en-es.csv`, else None twice."""
    words = re.split(r"[\W_]", plain_name(path))[:-1]
    labels = [label_of_code(word) if len(word) == 2 else Label() for word in words]
    places = [at for at, label in enumerate(labels) if _is_common(label)]
    if len(places) == 2 and places[1] - places[0] == 1 and labels[places[0]] != labels[places[1]]:
        return [labels[at].language for at in places]
    return [None, None]


def _is_common(label: Label) -> bool:
    return label.language is not None and base_language(label.language) in _COMMON.split()
