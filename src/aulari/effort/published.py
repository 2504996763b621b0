"""The coefficients of the 2017 study of lecture subtitles, all for the logarithmic model."""

from aulari.effort.curves import Curve, check_range
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language

FROM_SCRATCH: dict[str, float] = {"wer": 10.0, "ter": 30.0}
"""The RTF of transcribing, and of translating, with no draft to start from."""

POOLED = "all"
"""The group that holds all the others."""

_BETAS = {
    "wer": {POOLED: 1.34, "es": 1.17, "en": 1.76, "it": 1.20, "nl": 1.75, "fr": 2.17},
    "ter": {
        POOLED: 2.90,
        "es→en": 2.71,
        "en→es": 2.67,
        "it→en": 3.15,
        "en→it": 2.76,
        "nl→en": 2.89,
        "fr→en": 5.67,
    },
}


def published_rtf(
    measure: str, error: float, source: str | None = None, target: str | None = None
) -> float:
    """The RTF of reviewing a text whose `wer` or `ter` is `error` percent."""
    return published_curve(measure, source, target)[1].rtf(error)


def published_curve(measure: str, source: str | None, target: str | None) -> tuple[str, Curve]:
    """The group (`es`, `es→en`, or else the pooled one) and its curve.

    A transcript is in the spoken language, so for `wer` only `source` counts.
    """
    check_measure(measure)
    if target is not None and source is None:
        raise InputError("--to needs --from. Give both languages, or neither.")
    languages = [base_language(code) for code in (source, target) if code is not None]
    group = "→".join(languages[:1] if measure == "wer" else languages)
    if group not in _BETAS[measure]:
        group = POOLED
    return group, Curve("log", _BETAS[measure][group])


def from_scratch_rtf(measure: str, own: float | None) -> float:
    """The user's own figure if there is one, else the study's."""
    if own is None:
        return FROM_SCRATCH[measure]
    check_range("The RTF from scratch", own, least=0.01)
    return own


def check_measure(measure: str) -> None:
    if measure not in FROM_SCRATCH:
        raise InputError(f"{measure!r} is not a measure of errors. Use wer or ter.")
