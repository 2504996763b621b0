"""`aulari backup` and `aulari restore`: a whole server in one file."""

from __future__ import annotations

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aulari.cli import options
from aulari.runtime.progress import remark

if TYPE_CHECKING:
    from aulari.server.backups import Manifest


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@options.force
@options.site
@options.common()
def backup_command(file: Path, force: bool, data: str, database: str | None) -> None:
    """Write the server's database and its lectures' files to FILE.

    The server may go on running. FILE holds unpublished work and the hashes of passwords, so only
    its owner can read it. Models are not in it.
    """
    from aulari.server.backups import back_up
    from aulari.server.site import open_site

    site = open_site(data, database, create=False)
    with closing(site.database):
        _report("Backed up", back_up(site, file, force))


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@options.site
@options.common()
def restore_command(file: Path, data: str, database: str | None) -> None:
    """Make a server from the backup FILE.

    The data folder and the database must be new or empty. The database may be of another kind than
    the one that was backed up.
    """
    from aulari.server.backups import restore

    _report("Restored", restore(file, data, database))


def _report(done: str, manifest: Manifest) -> None:
    """What is missing is said even with --quiet."""
    for message in manifest.missing.values():
        click.echo(message, err=True)
    counts = {"lecture": manifest.lectures, "account": manifest.tables["users"].rows}
    amounts = (f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    remark(f"{done} {' and '.join(amounts)}.")
    sys.exit(int(bool(manifest.missing)))
