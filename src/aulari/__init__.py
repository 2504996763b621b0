"""Train machine translators and subtitle lectures, on your own machines.

The names below are imported on first use, so that `import aulari` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aulari.adaptation.adapting import adapt
    from aulari.adaptation.recogniser import adapt_recogniser
    from aulari.dubbing import dub
    from aulari.evaluate import score
    from aulari.lecture import subtitle
    from aulari.lecture.documents import translate_file
    from aulari.runtime.errors import InputError
    from aulari.systems import train
    from aulari.translate import Translator, load

__all__ = [
    "InputError",
    "Translator",
    "adapt",
    "adapt_recogniser",
    "dub",
    "load",
    "score",
    "subtitle",
    "train",
    "translate_file",
]

_HOMES = {
    "InputError": "runtime.errors",
    "Translator": "translate",
    "adapt": "adaptation.adapting",
    "adapt_recogniser": "adaptation.recogniser",
    "dub": "dubbing",
    "load": "translate",
    "score": "evaluate",
    "subtitle": "lecture",
    "train": "systems",
    "translate_file": "lecture.documents",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aulari' has no attribute {name!r}")
    return getattr(import_module(f"aulari.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
