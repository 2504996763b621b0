"""The server's models, and over them a translator for each course with what that course knows."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from sqlalchemy import select

from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language
from aulari.server.records.corrections import memory_of
from aulari.server.records.courses import offered
from aulari.server.records.glossaries import load_glossary
from aulari.server.site import Setup, Site
from aulari.server.storage.tables import courses
from aulari.translate import Models, Translator

MOST_HELD = 64
"""Translators of courses. They share the models, so each takes only the room of its memory."""


class _Taught(NamedTuple):
    translator: Translator
    knowledge_revision: int = -1
    glossary_revision: int = 0


class Translators:
    """Safe to share between threads."""

    def __init__(
        self, site: Site, setup: Setup, device: str = "auto", threads: int | None = None
    ) -> None:
        self._site, self.setup = site, setup
        self._models = Models(setup.models, device=device, threads=threads)
        self._plain: dict[tuple[str, str], Translator] = {}
        self._taught: OrderedDict[tuple[int, str, str], _Taught] = OrderedDict()
        self._lock = Lock()

    def own_pairs(self) -> list[tuple[str, str]]:
        """Those that the models given with `-m` translate without being told."""
        sources = dict.fromkeys(self._models.sources)
        pairs = ((one, other) for one in sources for other in self._models.targets(one))
        return [(base_language(one), base_language(other)) for one, other in pairs]

    def get(self, source: str, target: str, course_id: int | None = None) -> Translator:
        """With the course's glossary and corrections as they are now, and with no other's."""
        pair = self.pair(source, target)
        with self._lock:
            if pair not in self._plain:
                self._plain[pair] = self._models.choose(*pair, or_public=True)
            if course_id is None:
                return self._plain[pair]
            key = course_id, *pair
            known = self._taught.pop(key, None) or _Taught(self._plain[pair].with_memory())
            self._taught[key] = self._brought_up_to_date(known, course_id, pair)
            if len(self._taught) > MOST_HELD:
                self._taught.popitem(last=False)
            return self._taught[key].translator

    def pair(self, source: str, target: str) -> tuple[str, str]:
        """Stops at a language that the server was not given, so no caller picks a model."""
        codes: Sequence[str] = offered([source, target], self.setup.languages)
        if len(codes) < 2:
            raise InputError(f"The source and the target are both {codes[0]}. Choose another.")
        return codes[0], codes[1]

    def _brought_up_to_date(self, known: _Taught, course_id: int, pair: tuple[str, str]) -> _Taught:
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
