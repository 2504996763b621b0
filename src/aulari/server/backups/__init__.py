"""A whole server in one file, which restores into either kind of database."""

from aulari.server.backups.archive import Manifest
from aulari.server.backups.restoring import restore
from aulari.server.backups.writing import back_up

__all__ = ["Manifest", "back_up", "restore"]
