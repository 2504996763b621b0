"""Choosing among the public OPUS-MT models for a pair of languages."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from aulari.pretrained.card import Direction, LanguageError
from aulari.pretrained.codes import language_of
from aulari.pretrained.model import CACHE, PretrainedModel
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_file
from aulari.store.hub import HubError, exists

PIVOT = "en"

_OWNER = "Helsinki-NLP"
_SERIES = ("opus-mt", "opus-mt-tc-big", "opus-mt-tc-base", "opus-tatoeba")
"""The first has the most pairs, and is the smallest and fastest."""
_CODES = {"fil": "tl"}
_GROUPS = {
    "itc": "ca es fr gl it oc pt ro",
    "gmq": "da fo is nn no sv",
    "gmw": "af de fy lb nl",
    "zle": "be ru uk",
    "zlw": "cs pl sk",
    "zls": "bg bs hr mk sl sr",
    "bat": "lt lv",
    "cel": "br cy ga gd",
    "dra": "kn ml ta te",
    "inc": "bn gu hi mr pa ur",
}
"""Families of languages, by their ISO 639-5 codes, that have models of their own."""

Leg = tuple[PretrainedModel, Direction]


def opus_mt_route(source: str, target: str) -> list[Leg]:
    """The model for a pair, or else two that go through English. The choice is remembered."""
    stops = language_of(source), language_of(target)
    if stops[0] == stops[1]:
        raise InputError(f"{source} and {target} are one language. Give two to --from and --to.")
    record = CACHE.place("-".join(stops) + ".route")
    if route := _remembered(record, source, target):
        return route
    try:
        route = _find(source, target, lambda name: _is_here(name) or exists(name))
    except HubError as error:
        if route := _find(source, target, _is_here):
            return route
        raise InputError(
            f"No model for {source} to {target} is on this machine. {error} Connect to the network "
            "once, copy a model from another machine and give its folder with -m, or make one "
            "with `aulari train`."
        ) from error
    if not route:
        raise InputError(
            f"OPUS-MT has no model from {source} to {target}, directly or through English. "
            "Name a model of many languages, such as -m facebook/m2m100_418M, or make one with "
            f"`aulari train CORPUS --from {source} --to {target} -o MODEL`."
        )
    with suppress(InputError), new_file(record) as draft:  # The cache may be read-only.
        draft.write_text("\n".join(model.name for model, _ in route), encoding="utf-8")
    return route


def _remembered(record: Path, source: str, target: str) -> list[Leg]:
    names = record.read_text("utf-8", "replace").split() if record.is_file() else []
    stops = [source, *[PIVOT] * (len(names) > 1), target]
    legs = [
        _first_able([name] if _is_here(name) else [], *pair)
        for name, pair in zip(names, pairwise(stops), strict=False)
    ]
    return [leg for leg in legs if leg] if all(legs) else []


def _find(source: str, target: str, is_there: Callable[[str], bool]) -> list[Leg]:
    if direct := _first_able(filter(is_there, _names(source, target)), source, target):
        return [direct]
    pairs = (source, PIVOT), (PIVOT, target)
    if PIVOT in (language_of(source), language_of(target)):
        return []
    if not all(any(map(is_there, _names(*pair))) for pair in pairs):
        return []  # Before either is downloaded.
    first, second = (_first_able(filter(is_there, _names(*pair)), *pair) for pair in pairs)
    return [first, second] if first and second else []


def _first_able(names: Iterable[str], source: str, target: str) -> Leg | None:
    """A group's model may turn out to lack one of the group's languages."""
    for name in names:
        model = PretrainedModel.from_hub(name)
        with suppress(LanguageError):
            return model, model.direction(source, target)
    return None


def _names(source: str, target: str) -> Iterator[str]:
    """What a model for the pair may be called: its own first, then those of its families."""
    source, target = (_CODES.get(code, code) for code in map(language_of, (source, target)))
    for series in _SERIES:
        yield f"{_OWNER}/{series}-{source}-{target}"
    sources, targets = _group(source), _group(target)
    for series, pairs in (
        ("opus-mt-tc-big", [(sources, target), (source, targets), (sources, targets)]),
        ("opus-mt", [(sources, target), (source, targets)]),
    ):
        yield from (f"{_OWNER}/{series}-{a}-{b}" for a, b in pairs if a and b)


def _group(language: str) -> str | None:
    return next((group for group in _GROUPS if language in _GROUPS[group].split()), None)


def _is_here(name: str) -> bool:
    return CACHE.place(name).is_dir()
