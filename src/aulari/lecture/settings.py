"""What a user chooses about subtitles, for the command and for `aulari.subtitle` alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aulari.runtime.languages import language_tag, listed_codes
from aulari.subtitles import TED, Norm

if TYPE_CHECKING:
    from aulari.translate import Model


@dataclass(frozen=True)
class Settings:
    source: str | None = None
    """The spoken language. It is detected if not given."""
    translators: Sequence[Model] = ()
    """Loaded ones, or names as for `aulari.load`."""
    targets: Sequence[str] = ()
    """By default the translators'. A public model serves one that none of them gives."""
    asr: str | Path | None = None
    """A Whisper size, a Hugging Face name or a folder."""
    slides: Sequence[str | Path] = ()
    glossary: str | Path | None = None
    memory: Sequence[str | Path] = ()
    """Corpora of corrections. Each serves the languages that it holds."""
    confidence: bool = False
    """Whether a model that is not calibrated is an error. A batch then also writes reports."""
    transcript: str | Path | None = None
    """A file with what is said: subtitles, or text that is timed against the sound."""
    norm: str | Path | Norm = TED
    keep_times: bool = False
    device: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        codes = listed_codes(_several(self.targets))
        tidied = {
            "source": language_tag(self.source) if self.source else None,
            "translators": _several(self.translators),
            "targets": tuple(dict.fromkeys(map(language_tag, codes))),
            "slides": _several(self.slides),
            "memory": _several(self.memory),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)


def _several(given: Any) -> tuple[Any, ...]:
    """One thing may be given without a list around it."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(given)
    return () if given is None else (given,)
