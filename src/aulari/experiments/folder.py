"""An experiment's folder: where everything goes, and what of it is up to date."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from aulari.corpus.files import ParallelText
from aulari.experiments.design import CASED, UNCASED
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint
from aulari.store.folder import MANIFEST, check_output
from aulari.store.stages import Cost
from aulari.text.files import open_output, read_lines

STAMP = "experiment"
"""The key under `training`, in a model's manifest, for what it was made from and what it cost."""
REPORT_SUFFIXES = "html", "md", "json"

_WORK = ".experiment"
_OUTPUTS = "models", "tests", "translations", "reports"
_DRAFTS = [f".*.{'[0-9a-f]' * 8}.{suffix}" for suffix in ("part", "old")]


class Trained(NamedTuple):
    cost: Cost
    bytes: int


class Translated(NamedTuple):
    lines: list[str]
    cost: Cost


class Folder(NamedTuple):
    """A `label` is a system's name, with `@SEED` for any seed but the first."""

    root: Path

    @property
    def stages(self) -> Path:
        return self.root / _WORK / "stages"

    def model(self, label: str) -> Path:
        return self.root / "models" / label

    def translation(self, test: str, label: str) -> Path:
        return self.root / "translations" / test / f"{label}.txt"

    def report(self, test: str, casing: str, suffix: str) -> Path:
        return self.root / "reports" / f"{test}.{casing}.{suffix}"

    def check(self, labels: list[str]) -> None:
        """Stops if anything would be replaced that no experiment wrote."""
        if self.root.is_file():
            raise InputError(f"{self.root} is a file. Give -o the name of a folder.")
        for path in () if (self.root / _WORK).is_dir() else map(self.root.joinpath, _OUTPUTS):
            if path.is_file() or any(path.glob("*")):
                raise InputError(f"{path} exists and is not an experiment's. Give -o a new folder.")
        for label in labels:
            check_output(self.model(label), force=True)
            if (self.model(label) / MANIFEST).is_file() and not self._stamp(label):
                raise InputError(
                    f"{self.model(label)} is a model that no experiment trained. Move it away."
                )

    @contextmanager
    def taken(self) -> Iterator[None]:
        """For one run at a time, which first clears what `kill -9` left half written."""
        self.stages.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / _WORK / "lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another experiment is running in {self.root}. Wait, or choose another folder."
            ) from None
        try:
            for part, draft in product((_WORK, *_OUTPUTS), _DRAFTS):
                for path in list((self.root / part).rglob(draft)):
                    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def trained(self, label: str, key: str) -> Trained | None:
        """None unless the model was made from what `key` stands for."""
        stamp = self._stamp(label)
        if stamp.get("key") != key:
            return None
        size = sum(path.stat().st_size for path in self.model(label).iterdir())
        return Trained(Cost(stamp["seconds"], stamp["cpu_seconds"]), size)

    def translated(self, test: str, label: str, source: list[str]) -> Translated | None:
        """None unless the file is what the present model made of `source`."""
        path, record = self.translation(test, label), _read_json(self._record(test, label))
        if not (record and path.is_file()):
            return None
        lines = read_lines(path)
        if record["key"] != fingerprint(self._stamp(label), source, lines):
            return None
        return Translated(lines, Cost(*record["cost"]))

    def write_translation(self, test: str, label: str, source: list[str], made: Translated) -> None:
        path = self.translation(test, label)
        _write_lines(path, made.lines)
        key = fingerprint(self._stamp(label), source, read_lines(path))
        with open_output(self._record(test, label)) as file:
            json.dump({"key": key, "cost": made.cost}, file)

    def write_test(self, name: str, languages: tuple[str, str], test: ParallelText) -> None:
        for language, lines in zip(languages, test, strict=True):
            _write_lines(self.root / "tests" / f"{name}.{language}", lines)

    def remove_reports(self) -> None:
        for casing in CASED, UNCASED:
            for suffix in REPORT_SUFFIXES:
                for path in list((self.root / "reports").glob(f"*.{casing}.{suffix}")):
                    path.unlink()

    def clear_stages(self) -> None:
        shutil.rmtree(self.stages, ignore_errors=True)

    def _record(self, test: str, label: str) -> Path:
        return self.root / _WORK / "translations" / test / f"{label}.json"

    def _stamp(self, label: str) -> dict[str, Any]:
        return dict(_read_json(self.model(label) / MANIFEST).get("training", {}).get(STAMP, {}))


def _write_lines(path: Path, lines: list[str]) -> None:
    with open_output(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
