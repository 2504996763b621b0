"""Reading an experiment's file, with what the command line changes in it."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from aulari.compare.comparison import DEFAULT_METRICS, MAX_SYSTEMS
from aulari.evaluate.measures import metric_names
from aulari.experiments.design import CASED, UNCASED, Experiment, System, check_names
from aulari.experiments.fields import Fields, plain_key, suggestion
from aulari.experiments.recipes import Change, recipes_of
from aulari.runtime.errors import InputError
from aulari.runtime.settings import flatten
from aulari.systems.recipe import NeuralRecipe, Recipe
from aulari.systems.training import language_pair
from aulari.text.files import plain_name, read_text

MAX_SEEDS = 100

_KEYS = (
    *("from", "to", "train", "dev", "mono", "mono_share", "test", "tokenized"),
    *("settings", "systems", "minutes", "seeds", "measures", "case", "baseline"),
)
_SYSTEM_KEYS = "name", "system", "like", "settings", "minutes", "mono"
_CASINGS = {"with": (CASED,), "without": (UNCASED,), "both": (UNCASED, CASED)}
_NOT_OF_A_NAME = ".tsv", ".csv", ".tab", ".txt", ".conllu"


class _Entry(NamedTuple):
    """A system as the file describes it."""

    base: str = "phrase"
    changes: tuple[Change, ...] = ()
    minutes: float | None = None
    mono: bool | None = None


def read_experiment(
    path: str | Path,
    given: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    only: Sequence[str] = (),
) -> Experiment:
    """`given` has keys of the file, and replaces them. Its paths are not relative to the file.

    `settings` go over all of the file's. `NAME:KEY` is a setting of one system.
    """
    text, folder = read_text(path), Path(path).parent
    asked = Fields(given or {}, _KEYS)
    with _blaming(path):
        try:
            written = Fields(tomllib.loads(text), _KEYS)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{error}. Correct it to valid TOML.") from None
        except RecursionError:
            raise InputError("Its lists or tables are nested too deeply. Flatten them.") from None

        def pick(key: str) -> Fields:
            return written if asked[key] is None else asked

        def home(key: str) -> Path:
            return folder if asked[key] is None else Path()

        def paths(key: str) -> list[Path]:
            return [_located(name, home(key)) for name in pick(key).texts(key)]

        source, target = (pick(key).one(key, str) for key in ("from", "to"))
        if not (source and target):
            raise InputError("The languages are missing. Add from and to, or give --from and --to.")
        dev, mono = pick("dev").one("dev", str), paths("mono")
        # Whoever brings monolingual text of their own needs no share of the corpus for it.
        share = _share((asked if asked["mono"] else pick("mono_share"))["mono_share"])
        entries = _entries(written, folder)
        baseline = written.one("baseline", str)
        _check_known([*only, *filter(None, [baseline])], entries)
        systems = [
            System(
                name,
                recipe,
                minutes=asked.minutes() or entries[name].minutes or written.minutes(),
                uses_mono=not isinstance(recipe, NeuralRecipe)
                if entries[name].mono is None
                else bool(entries[name].mono),
                is_chosen=name in only or not only,
            )
            for name, recipe in _recipes(entries, written, settings or {}, folder).items()
        ]
        experiment = Experiment(
            language_pair(source, target),
            paths("train"),
            _located(dev, home("dev")) if dev else None,
            mono,
            share,
            _tests(pick("test"), home("test")),
            bool(pick("tokenized").one("tokenized", bool)),
            systems,
            _seeds(pick("seeds")["seeds"]),
            metric_names(written.texts("measures") or DEFAULT_METRICS),
            _casings(written.one("case", str) or "with"),
            baseline,
        )
        if not experiment.train:
            raise InputError('There is no corpus. Give --train CORPUS, or add train = "CORPUS".')
        for system in systems:
            if entries[system.name].mono:
                _check_mono(system, experiment)
    return experiment


@contextmanager
def _blaming(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _located(name: str, folder: Path) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111


def _entries(written: Fields, folder: Path) -> dict[str, _Entry]:
    tables = written["systems"]
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise InputError('It lists no systems. Start each with [[systems]] and name = "NAME".')
    if len(tables) > MAX_SYSTEMS:
        raise InputError(f"It lists {len(tables):,} systems. Up to {MAX_SYSTEMS} can be compared.")
    entries: dict[str, _Entry] = {}
    for number, table in enumerate(tables, 1):
        with _blaming(f"system {table.get('name') or number}"):
            fields = Fields(table, _SYSTEM_KEYS)
            name, like, base = (fields.one(key, str) for key in ("name", "like", "system"))
            if not name:
                raise InputError('It has no name. Add name = "NAME".')
            if like is not None and like not in entries:
                hint = suggestion(like, entries) if entries else "Leave it out."
                raise InputError(f"like names {like!r}, which is not an earlier system. {hint}")
            model = entries[like] if like else _Entry()
            if base and base.lower().endswith(".toml"):
                base = str(_located(base, folder))
            entry = _Entry(
                base or model.base,
                (*model.changes, *_changes(fields, folder)),
                fields.minutes() or model.minutes,
                model.mono if fields.one("mono", bool) is None else fields["mono"],
            )
        check_names([*entries, name], "system")
        entries[name] = entry
    return entries


def _changes(fields: Fields, folder: Path) -> list[Change]:
    settings = flatten(fields.one("settings", dict) or {})
    return [Change(plain_key(key), value, folder) for key, value in settings]


def _recipes(
    entries: Mapping[str, _Entry], written: Fields, settings: Mapping[str, Any], folder: Path
) -> dict[str, Recipe]:
    last = []
    for given, value in settings.items():
        name, _, key = given.rpartition(":")
        _check_known([name] if name else [], entries)
        last.append(Change(plain_key(key), value, Path(), name or None))
    own = [
        change._replace(system=name) for name, entry in entries.items() for change in entry.changes
    ]
    bases = {name: entry.base for name, entry in entries.items()}
    return recipes_of(bases, [*_changes(written, folder), *own, *last])


def _check_known(names: Sequence[str], entries: Mapping[str, _Entry]) -> None:
    for name in names:
        if name not in entries:
            raise InputError(f"It has no system named {name!r}. {suggestion(name, entries)}")


def _check_mono(system: System, experiment: Experiment) -> None:
    if system.is_chosen and not (experiment.mono or experiment.mono_share):
        raise InputError(
            f"system {system.name}: It needs monolingual text, and there is none. Give --mono "
            "FILE, or --mono-share 0.5 to use half of the training text so."
        )


def _tests(fields: Fields, folder: Path) -> dict[str, Path]:
    """From a table of names and corpora, or from corpora that may start with `NAME=`."""
    if isinstance(table := fields["test"], dict):
        pairs = list(flatten(table))
        for name, corpus in pairs:
            if not (isinstance(corpus, str) and corpus):
                raise InputError(
                    f"The test {name} must be a corpus in quotation marks, not {corpus!r}. "
                    "The file's own keys go above its first table."
                )
    else:
        pairs = list(map(_named_test, fields.texts("test")))
    check_names((name for name, _ in pairs), "test")
    return {name: _located(corpus, folder) for name, corpus in pairs}


def _named_test(written: str) -> tuple[str, str]:
    name, equals, corpus = written.partition("=")
    if equals and Path(name).name == name:
        return name, corpus
    plain = Path(plain_name(written.removesuffix(".")))
    return plain.stem if plain.suffix.lower() in _NOT_OF_A_NAME else plain.name, written


def _share(value: object) -> float:
    if value is None:
        return 0.0
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1:
        raise InputError(f"mono_share must be a number below 1, as 0.5 for half, not {value!r}.")
    return float(value)


def _seeds(value: Any) -> list[int]:
    """A number of seeds, or the seeds themselves."""
    if value is None:
        return [1]
    seeds = list(range(1, value + 1)) if type(value) is int and value <= MAX_SEEDS else value
    are_numbers = isinstance(seeds, list) and all(type(s) is int and s >= 0 for s in seeds)
    if not (are_numbers and 0 < len(set(seeds)) == len(seeds) <= MAX_SEEDS):
        raise InputError(
            f"seeds must be how many, from 1 to {MAX_SEEDS}, or a list of different whole numbers "
            f"such as [1, 2, 3], not {value!r}."
        )
    return list(seeds)


def _casings(case: str) -> tuple[str, ...]:
    if case.lower() not in _CASINGS:
        raise InputError(f"case must be one of {', '.join(_CASINGS)}, not {case!r}.")
    return _CASINGS[case.lower()]
