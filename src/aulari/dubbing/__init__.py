"""A recording and its translated subtitles in, the recording with a spoken track out."""

from aulari.dubbing.dubbing import Dubbing, dub
from aulari.dubbing.fitting import Placement
from aulari.dubbing.voices import Voice

__all__ = ["Dubbing", "Placement", "Voice", "dub"]
