"""Whether an upload is a recording, and of what kind. Only its content tells."""

from pathlib import Path
from typing import NamedTuple

from aulari.runtime.errors import InputError
from aulari.server.media.browsers import playable_as
from aulari.server.media.pictures import picture_of
from aulari.speech.audio import Recording, duration_of, open_media


class Facts(NamedTuple):
    seconds: float | None
    """None if the file does not state it."""
    has_video: bool
    """Cover art is no video."""
    playable_as: str | None
    """The MIME type, if Chrome, Firefox and Safari all play and seek the file as it is."""


def probe(path: Path) -> Facts:
    """Raises `InputError` for what is no recording with sound, or is past a limit."""
    if next(Recording(path).samples(), None) is None:
        raise InputError(f"The sound track of {path} is empty. Give a recording with sound.")
    with open_media(path) as container:
        has_video = picture_of(container, path) is not None
        return Facts(duration_of(container), has_video, playable_as(container, path))
