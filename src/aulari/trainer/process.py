"""What training asks of the operating system."""

import ctypes
import mmap
import platform
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_KEPT_BYTES = 1 << 30


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and faults its pages in for the next.

    This has it keep them in its heap, and asks for large pages there. Room that no tensor comes to
    use takes no memory.
    """
    if not (libc := _glibc()):
        return
    libc.mallopt(_TRIM_THRESHOLD, 2 * _KEPT_BYTES - 1)
    libc.mallopt(_MMAP_THRESHOLD, 2 * _KEPT_BYTES - 1)
    libc.malloc.restype = ctypes.c_void_p
    if room := libc.malloc(ctypes.c_size_t(_KEPT_BYTES)):
        start = ctypes.c_void_p(room - room % mmap.PAGESIZE)
        libc.madvise(start, ctypes.c_size_t(_KEPT_BYTES), mmap.MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(room))


def release_gaps() -> None:
    """Hands back the free pages amid the heap. Over thousands of steps they would add up."""
    if libc := _glibc():
        libc.malloc_trim(ctypes.c_size_t(_KEPT_BYTES))


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """PyTorch's number of threads is the whole process', so it is put back afterwards."""
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """A list that a first Ctrl-C or `kill` goes into, so that a step can end. A second one acts."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    usual = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM) if is_main}

    def hold(number: int, frame: object) -> None:
        caught.append(number)
        signal.signal(number, usual[signal.Signals(number)])

    for number in usual:
        signal.signal(number, hold)
    try:
        yield caught
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
