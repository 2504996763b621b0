"""Progress and remarks on standard error: bars on a terminal, plain lines elsewhere.

A Python program sees no progress unless it calls `show()`. Remarks go to the `aulari` logger.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from datetime import timedelta

Advance = Callable[[float], None]
"""Adds to the amount of a task that is done."""

Said = list[tuple[int, str]]
"""Remarks and warnings, each with its level."""

SECONDS_BETWEEN_LINES = 10.0
SECONDS_OF_PACE = 3600.0
"""The time left goes by this much of the past, since an archive may advance minutes apart."""

_logger = logging.getLogger("aulari")
_part: ContextVar[tuple[Advance, float] | None] = ContextVar("part", default=None)
_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)


def remark(message: str) -> None:
    """Says what is going on."""
    _logger.info(message)


def warn(message: str) -> None:
    """Says that a result is not all that was asked for. Python programs see this too."""
    _logger.warning(message)


def task(
    description: str, total: float | None = None, *, beside_output: bool = False
) -> AbstractContextManager[Advance]:
    """Shows a piece of work for as long as the `with` block lasts, with the time left.

    Work that writes to standard output meanwhile is not shown if that is the terminal too.
    """
    if (part := _part.get()) and total == part[1]:
        return nullcontext(part[0])
    if (listener := _listener.get()) and total:
        return nullcontext(_shares_of(total, listener))
    return (_Silence() if beside_output and sys.stdout.isatty() else _display).task(
        description, total
    )


@contextmanager
def counted_in(advance: Advance, amount: float) -> Iterator[None]:
    """Makes the block `amount` of a larger task. Its own tasks of that total advance that one."""
    left = amount

    def advance_part(step: float) -> None:
        nonlocal left
        step = min(step, left)
        left -= step
        advance(step)

    outer = _part.get()
    _part.set((advance_part, amount))
    try:
        yield
    finally:
        _part.set(outer)
    advance(left)


@contextmanager
def reported_to(listener: Callable[[float], None]) -> Iterator[None]:
    """The block's tasks are not shown: `listener` hears what share of the latest is done."""
    outer = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(outer)


def _shares_of(total: float, listener: Callable[[float], None]) -> Advance:
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        listener(min(done / total, 1.0))

    advance(0)
    return advance


def out_of_the_way() -> AbstractContextManager[None]:
    """Takes the bars off the terminal while the block writes to standard output."""
    return _display.hidden()


@contextmanager
def held_back() -> Iterator[Said]:
    """Collects what the block says, for another process to `repeat`."""
    holder = _Holder()
    before = _logger.handlers, _logger.level, _logger.propagate
    _logger.handlers, _logger.propagate = [holder], False
    _logger.setLevel(logging.INFO)
    try:
        yield holder.said
    finally:
        _logger.handlers, level, _logger.propagate = before
        _logger.setLevel(level)


def repeat(said: Said) -> None:
    for level, message in said:
        _logger.log(level, message)


def is_shown() -> bool:
    return isinstance(_display, _Lines | _Bars)


def show(visible: bool = True) -> None:
    """Turns progress and remarks on, or off altogether."""
    global _display
    kind = _Bars if sys.stderr.isatty() else _Lines
    _display = kind() if visible else _Silence()
    _logger.handlers[:] = [_display]
    _logger.setLevel(logging.INFO)
    _logger.propagate = False


class _Silence(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        pass

    def task(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda amount: None)

    def hidden(self) -> AbstractContextManager[None]:
        return nullcontext()


class _Holder(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.said: Said = []

    def emit(self, record: logging.LogRecord) -> None:
        self.said.append((record.levelno, record.getMessage()))


class _Lines(_Silence):
    def __init__(self) -> None:
        super().__init__()
        self._announced: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        if description not in self._announced:
            self._announced.add(description)
            remark(description)
        started = last_line = time.monotonic()
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, last_line
            done += amount
            now = time.monotonic()
            if now - last_line < SECONDS_BETWEEN_LINES or not done:
                return
            last_line = now
            if total:
                left = timedelta(seconds=round((now - started) * max(total - done, 0) / done))
                remark(f"{description}: {done / total:.0%}, {left} left")
            else:
                remark(f"{description}: {done:,.0f}")

        yield advance


class _Bars(_Silence):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        super().__init__()
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, markup=False, highlight=False, emoji=False),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=SECONDS_OF_PACE,
        )

    def emit(self, record: logging.LogRecord) -> None:
        self._bars.console.print(record.getMessage(), soft_wrap=True)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        self._bars.stop()
        try:
            yield
        finally:
            if self._bars.tasks:
                self._bars.start()

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        self._bars.start()
        bar = self._bars.add_task(description, total=total)
        self._bars.advance(bar, 0)  # The time left needs two readings.
        try:
            yield lambda amount: self._bars.advance(bar, amount)
        finally:
            self._bars.remove_task(bar)
            if not self._bars.tasks:
                self._bars.stop()


_display: _Silence = _Silence()
