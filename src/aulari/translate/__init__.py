"""The `Translator` that users hold, with all that is the same for every engine."""

from aulari.translate.assembly import Translation
from aulari.translate.choosing import Model, Models, load
from aulari.translate.lines import score_lines, translate_lines
from aulari.translate.translator import Translator

__all__ = ["Model", "Models", "Translation", "Translator", "load", "score_lines", "translate_lines"]
