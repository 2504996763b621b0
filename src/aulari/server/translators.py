"""The server's models, and over them a translator for each course with what that course knows."""

from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import select

from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.records.corrections import Pair, memory_of
from aulari.server.records.courses import offered
from aulari.server.records.glossaries import load_glossary
from aulari.server.site import Setup, Site
from aulari.server.storage.tables import courses

if TYPE_CHECKING:
    from aulari.translate import Models, Translator

MOST_HELD = 64
"""Translators of courses. They share the models, so each takes only the room of its memory."""


class _Taught(NamedTuple):
    translator: "Translator"
    knowledge_revision: int = -1
    glossary_revision: int = 0


class Translators:
    """Safe to share between threads. The models are opened when they are first needed."""

    def __init__(
        self, site: Site, setup: Setup, device: str = "auto", threads: int | None = None
    ) -> None:
        self._site, self.setup = site, setup
        self._device, self._threads = device, threads
        self._opened: Models | None = None
        self._given: set[Pair] | None = None
        self._plain: dict[Pair, Translator] = {}
        self._taught: OrderedDict[tuple[int, str, str], _Taught] = OrderedDict()
        self._lock = Lock()
        self._pair_locks: defaultdict[Pair, Lock] = defaultdict(Lock)
        """So that a download or a large memory holds up no other pair."""

    def own_pairs(self) -> list[Pair]:
        """Those that the models given with `-m` translate without being told."""
        sources = dict.fromkeys(self._models.sources)
        pairs = ((one, other) for one in sources for other in self._models.targets(one))
        return [(base_language(one), base_language(other)) for one, other in pairs]

    def given_pairs(self) -> set[Pair]:
        """All those of the server's languages that need no public model."""
        if self._given is None:
            models, given = self._models, set()
            for source, target in permutations(self.setup.languages, 2):
                with suppress(InputError):
                    models.choose(source, target)
                    given.add((source, target))
            self._given = given
        return self._given

    def get(self, source: str, target: str, course_id: int | None = None) -> "Translator":
        """With the course's glossary and corrections as they are now, and with no other's."""
        pair = self.pair(source, target)
        with self._lock:
            pair_lock = self._pair_locks[pair]
        with pair_lock:
            if pair not in self._plain:
                self._plain[pair] = self._models.choose(*pair, or_public=True)
            if course_id is None:
                return self._plain[pair]
            key = course_id, *pair
            with self._lock:
                known = self._taught.pop(key, None)
            known = known or _Taught(self._plain[pair].with_memory())
            known = self._brought_up_to_date(known, course_id, pair)
            with self._lock:
                self._taught[key] = known
                if len(self._taught) > MOST_HELD:
                    self._taught.popitem(last=False)
            return known.translator

    def pair(self, source: str, target: str) -> Pair:
        """Stops at a language that the server was not given, so no caller picks a model."""
        codes: Sequence[str] = offered([source, target], self.setup.languages)
        if len(codes) < 2:
            raise InputError(f"The source and the target are both {codes[0]}. Choose another.")
        return codes[0], codes[1]

    @property
    def _models(self) -> "Models":
        from aulari.translate import Models

        with self._lock:
            if self._opened is None:
                self._opened = Models(self.setup.models, device=self._device, threads=self._threads)
            return self._opened

    def _brought_up_to_date(self, known: _Taught, course_id: int, pair: Pair) -> _Taught:
        latest = select(courses.c.knowledge_revision).where(courses.c.id == course_id)
        with self._site.database.read() as connection:
            if (revision := connection.scalar(latest) or 0) == known.knowledge_revision:
                return known
            terms = load_glossary(connection, course_id)
            wanted = memory_of(connection, course_id, *pair)
        translator = known.translator
        if terms.revision != known.glossary_revision:
            translator = translator.with_glossary(terms.as_glossary(pair))
        held = dict(zip(*translator.corrections, strict=True))
        for text in held.keys() - wanted.keys():
            translator.forget(text)
        for text, correction in wanted.items():
            if held.get(text) != correction:
                translator.learn(text, correction)
        return _Taught(translator, revision, terms.revision)
