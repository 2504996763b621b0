"""The `aulari` command: each module parses one command's arguments, calls one function and prints.

A command imports what it needs only when it runs, so that `--help` is immediate.
"""

import atexit
import gc
import os
import sys
from importlib import import_module

import click

from aulari.runtime.errors import InputError

_MODULES = {
    "demo": "demo",
    "train": "train",
    "adapt": "adapt",
    "translate": "translate",
    "subtitle": "subtitle",
    "check": "check",
    "dub": "dub",
    "serve": "serve",
    "worker": "serve",
    "user": "user",
    "ingest": "ingest",
    "backup": "backup",
    "restore": "backup",
    "score": "score",
    "compare": "compare",
    "effort": "effort",
    "experiment": "experiment",
    "info": "info",
    "align": "align",
    "lm": "lm",
    "corpus": "corpus",
    "import": "formats",
    "export": "formats",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"aulari.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="aulari")
def aulari() -> None:
    """Train machine translators and subtitle lectures, on your own machines."""


def main() -> None:
    run(aulari, "aulari")


def run(command: click.Command, program: str) -> None:
    """Runs `command` as this process, with a message in place of a traceback."""
    # Aulari runs its own threads; OpenBLAS' idle ones would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make most of the objects and none of the garbage: do not search them over and over.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        command(prog_name=program)
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
    except MemoryError:
        _fail("There is not enough memory. Use fewer --threads, less text, or a larger machine.")


def _fail(message: str) -> None:
    click.echo(message, err=True)
    sys.exit(2)
