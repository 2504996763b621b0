"""Work for a lane's child process, which must be able to import it."""

import os
import time

from aulari import InputError
from aulari.runtime import progress


def process_id(machine):
    progress.warn("A warning.")
    return os.getpid()


def stall_halfway(machine):
    with progress.task("Working", 2) as advance:
        advance(1)
        time.sleep(600)


def refuse(machine):
    raise InputError("Bad input.")


def die(machine):
    os._exit(9)
