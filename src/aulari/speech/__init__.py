"""Speech recognition: a recording in, timed words out, with Whisper on CTranslate2."""

from aulari.speech.audio import Recording
from aulari.speech.models import DEFAULT_MODEL, RecogniserError
from aulari.speech.recogniser import Recogniser
from aulari.speech.terms import Terms
from aulari.speech.timing import WrongTextError

__all__ = ["DEFAULT_MODEL", "Recogniser", "RecogniserError", "Recording", "Terms", "WrongTextError"]
