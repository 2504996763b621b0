"""Jobs that another process can import."""

from aulari.experiments.sharing import BusyError


def wait_once(lock):
    if not lock.exists():
        lock.touch()
        raise BusyError(lock)
    lock.with_name("done").touch()
