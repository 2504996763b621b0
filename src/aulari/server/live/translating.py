"""Translating for callers who wait. Each pair of languages has a line and a thread of its own."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from aulari.documents.pages import rewrite_page
from aulari.documents.parts import Rewrite
from aulari.documents.passes import lines_of, translated
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.server.errors import Refusal, Unavailable
from aulari.server.live.batching import Batcher, Choices, Manner
from aulari.server.live.detection import Detected, Detector
from aulari.server.live.places import Places
from aulari.server.records.corrections import Pair
from aulari.server.translators import Translators

MOST_WAITING, MOST_OF_AN_ACCOUNT = 400, 100
"""Requests for one pair."""
SECONDS_BEFORE_A_NEW_TRY = 600
"""At a model that could not be had."""

Result = TypeVar("Result")

_logger = logging.getLogger("aulari")


class _Line:
    def __init__(self, translators: Translators, pair: Pair) -> None:
        self._translators, self._pair = translators, pair
        self.has_opened, self._closed_until = False, 0.0
        self.places = Places(MOST_WAITING, MOST_OF_AN_ACCOUNT, seconds_to_retry=2)
        self.batcher = Batcher(self._translate, pair[0])
        self.page_threads = CapacityLimiter(MOST_WAITING)
        """They mostly wait for the batcher, so each request for HTML may have one."""

    @property
    def is_closed(self) -> bool:
        return time.monotonic() < self._closed_until

    def _translate(self, texts: list[str], manner: Manner) -> list[Choices]:
        """A model's own errors name the server's folders, so they go to the log alone."""
        self._open()
        try:
            translator = self._translators.get(*self._pair, manner.course_id)
            if manner.wanted == 1:
                return [[text] for text in translator.translate(texts)]
            return [[one.text for one in best] for best in translator.nbest(texts, manner.wanted)]
        except InputError as error:
            _logger.warning("A translation failed: %s", error)
            message = "The model could not translate this. The server's log says why."
            raise Unavailable("model", message) from None

    def _open(self) -> None:
        source, target = self._pair
        if not (self.has_opened or self.is_closed):
            try:
                self._translators.get(source, target)
                self.has_opened = True
            except Exception as error:
                _logger.warning("Cannot translate %s to %s: %s", source, target, error)
                self._closed_until = time.monotonic() + SECONDS_BEFORE_A_NEW_TRY
        if not self.has_opened:
            raise Refusal(
                "language",
                f"This server has no model from {source} to {target}. Its log says why.",
            )


class Translating:
    """Use it from the event loop. Nothing is loaded until it is needed."""

    def __init__(self, translators: Translators) -> None:
        self.translators = translators
        self._lines: dict[Pair, _Line] = {}
        self._detector = Detector(translators.setup.languages)
        self._threads = CapacityLimiter(2)

    async def texts(
        self, account: int, pair: Pair, texts: list[str], manner: Manner
    ) -> list[Choices]:
        line = self._line(pair)
        with line.places.taken_by(account):
            return await asyncio.wrap_future(line.batcher.submit(texts, manner))

    async def pages(
        self, account: int, pair: Pair, pages: list[str], manner: Manner
    ) -> list[Choices]:
        """HTML, which has no alternatives."""
        line = self._line(pair)

        def translate(texts: list[str]) -> list[str]:
            answer = line.batcher.submit(texts, Manner(manner.course_id))
            return [best for best, *_ in answer.result()]

        def work() -> list[Choices]:
            with progress.reported_to(lambda share: None):
                return [[page] for page in translated(partial(_rewritten, pages, pair), translate)]

        with line.places.taken_by(account):
            # Shielded, so that the place stays taken for as long as the thread is.
            running = asyncio.ensure_future(to_thread.run_sync(work, limiter=line.page_threads))
            try:
                return await asyncio.shield(running)
            finally:
                await asyncio.wait([running])

    async def detect(
        self, texts: list[str], is_html: bool = False, target: str | None = None
    ) -> Detected:
        """One language for all the texts, as in LibreTranslate."""
        lines = lines_of(partial(_rewritten, texts, None)) if is_html else texts
        return await self._aside(lambda: self._detector.detect(" ".join(lines), target))

    async def targets(self) -> dict[str, list[str]]:
        """For each language: itself, and those for which there is a model to count on.

        A public model is counted on once it has opened, or if a language has no model but those.
        """
        languages = self.translators.setup.languages
        given = await self._aside(self.translators.given_pairs)
        served = {language for pair in given for language in pair}

        def is_offered(pair: Pair) -> bool:
            if (line := self._lines.get(pair)) and (line.has_opened or line.is_closed):
                return line.has_opened
            return pair in given or not served.issuperset(pair)

        return {a: [b for b in languages if a == b or is_offered((a, b))] for a in languages}

    async def warm_up(self) -> None:
        """Has each model of `-m` translate once, without waiting for it."""
        for pair in await self._aside(self.translators.own_pairs):
            self._line(pair).batcher.submit(["Aulari is here."], Manner())

    def close(self) -> None:
        while self._lines:
            self._lines.popitem()[1].batcher.close()

    def _line(self, pair: Pair) -> _Line:
        if pair not in self._lines:
            self._lines[pair] = _Line(self.translators, pair)
        return self._lines[pair]

    async def _aside(self, work: Callable[[], Result]) -> Result:
        return await to_thread.run_sync(work, limiter=self._threads)


def _rewritten(pages: list[str], pair: Pair | None, rewrite: Rewrite) -> list[str]:
    return [rewrite_page(page, rewrite, pair) for page in pages]
