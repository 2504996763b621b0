"""What a browser needs of a recording: its facts, a copy that plays, a waveform and a poster."""

from aulari.server.media.playable import make_playable
from aulari.server.media.poster import poster
from aulari.server.media.probe import Facts, probe
from aulari.server.media.waveform import PEAKS_PER_SECOND, waveform

__all__ = ["PEAKS_PER_SECOND", "Facts", "make_playable", "poster", "probe", "waveform"]
