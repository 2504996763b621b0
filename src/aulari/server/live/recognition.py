"""Transcribing for callers who wait: one recording at a time, in a child process."""

import logging
from functools import partial
from pathlib import Path
from threading import Event

from anyio import CapacityLimiter, sleep, to_thread

from aulari.server.errors import Refusal, Unavailable
from aulari.server.live.places import Places
from aulari.server.site import Setup
from aulari.server.work.lane import Died, Lane
from aulari.server.work.machine import Machine
from aulari.speech import RecogniserError, Terms
from aulari.subtitles import Subtitles

MOST_WAITING, MOST_OF_AN_ACCOUNT = 16, 4
SECONDS_BETWEEN_LOOKS = 60

_logger = logging.getLogger("aulari")


class Recognition:
    def __init__(self, lane: Lane, setup: Setup) -> None:
        self._lane, self._setup = lane, setup
        self._turn = CapacityLimiter(1)
        self.places = Places(MOST_WAITING, MOST_OF_AN_ACCOUNT, seconds_to_retry=30)
        """Take one before the upload, so that they bound the disk's use too."""

    async def transcribe(self, file: Path, language: str | None, terms: Terms) -> Subtitles:
        """Cancelling it stops the child."""
        is_over = Event()
        asked = _hear, file, language, terms
        work = partial(self._lane.call, self._setup, lambda done: not is_over.is_set(), *asked)
        try:
            answer = await to_thread.run_sync(work, limiter=self._turn, abandon_on_cancel=True)
        except Died:
            message = "The recogniser was stopped, perhaps for lack of memory. Try again."
            raise Unavailable("died", message) from None
        finally:
            is_over.set()
        heard: Subtitles | str = answer.result
        if isinstance(heard, str):
            raise _without_paths(heard, language)
        return heard

    async def tend(self) -> None:
        """Ends the child whenever it has long been idle, and when this is cancelled."""
        try:
            while True:
                await sleep(SECONDS_BETWEEN_LOOKS)
                await to_thread.run_sync(self._lane.rest_if_idle)
        finally:
            self._lane.stop()


def _hear(machine: Machine, file: Path, language: str | None, terms: Terms) -> Subtitles | str:
    """In the child. A string is a fault of the recogniser, and not of the recording."""
    try:
        return machine.hear(file, language, lambda _: terms).subtitles
    except RecogniserError as error:
        return str(error)


def _without_paths(fault: str, language: str | None) -> Refusal:
    if "does not know the language" in fault:
        return Refusal(
            "language", f"This server's recogniser does not know {language}. Check `language`."
        )
    _logger.warning("A transcription failed: %s", fault)
    return Unavailable("model", "The recogniser cannot be loaded. The server's log says why.")
