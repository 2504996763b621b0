"""Child processes that end with their parent, however that ends."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

CONTEXT = multiprocessing.get_context("spawn")


def start_child(work: Callable[..., None], *arguments: Any) -> BaseProcess:
    child = CONTEXT.Process(target=_as_child, args=(work, *arguments))
    child.start()
    return child


def _as_child(work: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all of them; the parent decides.
    Thread(target=_follow_parent, daemon=True).start()
    work(*arguments)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
