"""What is kept of a translation from one revision to the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from aulari.subtitles import Cue


class Basis(NamedTuple):
    """One sentence of the transcript as it was last translated. `Basis(*row)` reads it back."""

    key: int
    start: float
    end: float
    source: str
    translation: str
    """The machine's, as plain text. Empty if it made none."""
    expected_ter: float | None
    layer: str | None = None
    """The place on the screen, if it is shown beside the main run of cues, as a sign is."""
    is_stale: bool = False
    """Whether its cues were flagged, so that they and `translation` are of an earlier source."""


@dataclass(frozen=True)
class Shown:
    """A cue of the translation."""

    id: str
    """Empty if `revise` has just made it."""
    cue: Cue
    holds: tuple[tuple[int, int], ...] = ()
    """(sentence key, number of the machine's words), in order. With none, it goes by its time.

    Where flagged sentences became several, the first has all the words and the others have 0.
    """
    is_edited: bool = False
    """Whether a person wrote, changed or imported it. Then it is never changed or removed."""
    is_corrected: bool = False
    """Whether a person changed it, and it is not flagged as outdated."""


class Revision(NamedTuple):
    cues: list[Shown]
    """The whole translation, in order."""
    basis: list[Basis]
    outdated: dict[str, str]
    """For each cue that was kept though its source changed, the new source's translation."""


def expected_ter(cue: Shown, basis_by_key: Mapping[int, Basis]) -> float | None:
    """The highest of the sentences that `cue` holds."""
    held = (basis_by_key[key].expected_ter for key, _ in cue.holds if key in basis_by_key)
    return max((ter for ter in held if ter is not None), default=None)
