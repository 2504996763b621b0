"""What errors cost in review time: RTF = β·f(E), with a published β or one fitted to timings.

RTF, the real-time factor, is the time of a review over the length of the recording. E is the word
error rate of a transcript (`wer`) or the edit rate of a translation (`ter`), in percent.
"""

from aulari.effort.plot import save_plot
from aulari.effort.prediction import Prediction, predict
from aulari.effort.published import FROM_SCRATCH, published_rtf
from aulari.effort.regression import Fit, choose_fit, fit
from aulari.effort.timings import Timings, read_timings

__all__ = [
    "FROM_SCRATCH",
    "Fit",
    "Prediction",
    "Timings",
    "choose_fit",
    "fit",
    "predict",
    "published_rtf",
    "read_timings",
    "save_plot",
]
