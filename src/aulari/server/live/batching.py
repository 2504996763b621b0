"""One thread for a model. Whatever has come while it was busy goes to the model together."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import islice, pairwise
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from aulari.text.sentences import split_sentences

CHARACTERS_IN_A_TURN = 5000
"""Each counts once for each translation wanted. A large request holds others up for one turn."""
LONG_TEXT = 1000

Choices = list[str]
"""The translations of one text, best first."""


class Manner(NamedTuple):
    """What requests must have in common to go together."""

    course_id: int | None = None
    wanted: int = 1


class _Order:
    """A request's texts, in parts that can go in different turns."""

    def __init__(self, texts: list[str], manner: Manner, language: str) -> None:
        self.manner = manner
        self.answer: Future[list[Choices]] = Future()
        self.left: deque[str] = deque()
        self._texts, self._language = texts, language
        self._counts: list[int] = []
        self._done: list[Choices] = []

    def cut(self) -> None:
        for text in self._texts:
            parts = list(_parts(text, self._language)) if len(text) > LONG_TEXT else [text]
            self.left += parts
            self._counts.append(len(parts))

    def receive(self, translated: list[Choices]) -> None:
        self._done += translated
        if not self.left:
            done = iter(self._done)
            with suppress(InvalidStateError):  # The caller has gone.
                self.answer.set_result([_joined(list(islice(done, n))) for n in self._counts])

    def fail(self, error: Exception) -> None:
        with suppress(InvalidStateError):
            self.answer.set_exception(error)


class Batcher:
    def __init__(
        self, translate: Callable[[list[str], Manner], list[Choices]], source: str
    ) -> None:
        self._translate, self._source = translate, source
        self._arrivals: SimpleQueue[_Order | None] = SimpleQueue()
        self._waiting: list[_Order] = []
        # A daemon, since a download cannot be interrupted, and must not keep the server alive.
        Thread(target=self._serve, name="translating", daemon=True).start()

    def submit(self, texts: list[str], manner: Manner) -> Future[list[Choices]]:
        """Cancelling the future drops what is left of the texts."""
        order = _Order(texts, manner, self._source)
        self._arrivals.put(order)
        return order.answer

    def close(self) -> None:
        self._arrivals.put(None)

    def _serve(self) -> None:
        served: list[_Order] = []
        while self._admit(may_wait=not (self._waiting or served)):
            self._waiting = [one for one in self._waiting + served if not one.answer.done()]
            turn = self._next_turn() if self._waiting else {}
            self._run(turn)
            served = [order for order in turn if order.left]
        for order in self._waiting + served:
            order.answer.cancel()

    def _admit(self, may_wait: bool) -> bool:
        """False once it is closed."""
        while may_wait or not self._arrivals.empty():
            if not (order := self._arrivals.get()):
                return False
            may_wait = False
            self._waiting.append(order)
            try:
                order.cut()
            except Exception as error:
                order.fail(error)
        return True

    def _next_turn(self) -> dict[_Order, list[str]]:
        """The first order and those like it give a part each, round and round."""
        manner = self._waiting[0].manner
        alike = deque(order for order in self._waiting if order.manner == manner)
        turn: dict[_Order, list[str]] = {}
        room = CHARACTERS_IN_A_TURN
        while alike and room > 0:
            order = alike.popleft()
            share = turn.setdefault(order, [])
            if order.left:
                share.append(order.left.popleft())
                room -= len(share[-1]) * manner.wanted
                alike.append(order)
        self._waiting = [order for order in self._waiting if order not in turn]
        return turn

    def _run(self, turn: dict[_Order, list[str]]) -> None:
        """If the model fails, each order is tried alone, so only the one at fault fails."""
        if not turn:
            return
        first = next(iter(turn))
        texts = [text for share in turn.values() for text in share]
        try:
            translated = iter(self._translate(texts, first.manner))
        except Exception as error:
            if len(turn) == 1:
                first.fail(error)
            else:
                for order, share in turn.items():
                    self._run({order: share})
        else:
            for order, share in turn.items():
                order.receive(list(islice(translated, len(share))))


def _parts(text: str, language: str) -> Iterator[str]:
    """Its sentences. A line with tags stays whole, since they may span several."""
    from aulari.translate.source import HIDDEN, hide_markup

    shown = hide_markup(text)
    breaks = (found.end() for found in re.finditer(r"\n\s*", shown))
    starts = [at for at in breaks if not shown.startswith(HIDDEN, at)]  # A tag may hold a break.
    for start, end in pairwise([0, *starts, len(text)]):
        line = text[start:end]
        yield from [line] if HIDDEN in shown[start:end] else split_sentences(line, language)


def _joined(parts: list[Choices]) -> Choices:
    ranks = range(max(map(len, parts)))
    return ["".join(part[min(rank, len(part) - 1)] for part in parts) for rank in ranks]
