"""The corpora of corrections that `--memory` names, for each pair of languages of a run."""

import json
from collections.abc import Sequence
from pathlib import Path

from aulari.corpus.errors import LanguageLacking
from aulari.corpus.files import ParallelText, read_corpus
from aulari.lecture.outputs import hash_of_text
from aulari.runtime.errors import InputError
from aulari.runtime.languages import same_language
from aulari.runtime.progress import warn

Name = str | Path
Pair = tuple[str, str]


class Memories:
    """A corpus serves the pairs of languages that it holds. It is read once for each."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._names = list(dict.fromkeys(names))
        self._read: dict[Name, dict[Pair, ParallelText | InputError]] = {name: {} for name in names}
        self._hashes: dict[Pair, str] = {}
        self._checked: set[str] = set()

    def check(self, source: str, targets: Sequence[str], *, is_only_source: bool) -> None:
        """Names each target that has no corrections. Stops at a corpus that can be of no use."""
        if not self._names or source in self._checked:
            return
        lacks = {tag: [self._pairs(name, source, tag) for name in self._names] for tag in targets}
        for found in zip(*lacks.values(), strict=True):
            if is_only_source and all(isinstance(each, InputError) for each in found):
                raise InputError(f"Cannot use --memory. {found[0]}")
        self._checked.add(source)
        if not targets:
            warn(f"Nothing is translated from {source}, so --memory is not used.")
        for target in targets:
            if not self.hash(source, target):
                warn(f"--memory has nothing from {source} to {target}, which goes without it.")

    def corrections(
        self, source: str, target: str, after: ParallelText | None = None
    ) -> ParallelText:
        """Those of a later corpus come later, and so prevail."""
        joined = ParallelText(*map(list, after or ((), ())))
        for name in self._names:
            if isinstance(found := self._pairs(name, source, target), ParallelText):
                joined.source.extend(found.source)
                joined.target.extend(found.target)
        return joined

    def hash(self, source: str, target: str) -> str:
        """Empty if there are no corrections."""
        if (source, target) not in self._hashes:
            found = self.corrections(source, target)
            self._hashes[source, target] = hash_of_text(json.dumps(found)) if found.source else ""
        return self._hashes[source, target]

    def _pairs(self, name: Name, source: str, target: str) -> ParallelText | InputError:
        """The error is returned only if the corpus lacks a language."""
        read, pair = self._read[name], (source, target)
        if pair not in read:
            try:
                found = read_corpus(name, source, target)
            except LanguageLacking as error:
                read[pair] = error
            else:
                for other in (other for other in read if read[other] == found):
                    _refuse_for_both(name, pair, other)
                read[pair] = found
        return read[pair]


def check_apart(memory: str, source: str, output: str, force: bool) -> None:
    """Stops a translation that would use up the memory, or be written over it."""
    if memory == source == "-":
        raise InputError("The text and --memory cannot both be standard input. Name one.")
    own, path = Path(memory).resolve(), Path(output).resolve()
    is_a_side = path.parent == own.parent and path.name.startswith(f"{own.name}.")
    if path.is_file() and (path == own or (is_a_side and not own.is_file())) and not force:
        raise InputError(
            f"{output} is a file of --memory. Choose another name, or replace it with --force."
        )


def _refuse_for_both(name: Name, pair: Pair, other: Pair) -> None:
    """A table that names no languages passes for any."""
    if not all(map(same_language, pair, other)):
        raise InputError(
            f"{name} does not say whether it is from {other[0]} to {other[1]} or from {pair[0]} "
            f"to {pair[1]}. Put a header row on top that names the language of each column."
        )
