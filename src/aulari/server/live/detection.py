"""The language of a text, with a leaning to the server's own."""

from collections.abc import Sequence
from threading import Lock
from typing import Any, NamedTuple

ENOUGH_CHARACTERS = 2000
SURE = 0.8
"""The probability from which a language that the server lacks is named, and not the next best."""
GUESS = 0.1
"""Below this, as for one short word, the probabilities say next to nothing."""


class Detected(NamedTuple):
    confidence: float
    """From 0 to 100."""
    language: str


class Detector:
    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = languages
        self._identifier: Any = None
        self._loading = Lock()

    def detect(self, text: str, target: str | None = None) -> Detected:
        """A mere guess never falls on `target`, which would leave the text untranslated."""
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        with self._loading:
            if not self._identifier:
                self._identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
        chances: dict[str, float] = dict(self._identifier.rank(text[:ENOUGH_CHARACTERS]))
        best = next(iter(chances))
        if chances[best] < SURE or best == "zxx":  # The code for text that is in no language.
            chances = {language: chances.get(language, 0.0) for language in self._languages}
            best = max(
                chances, key=lambda one: (one != target or chances[one] >= GUESS, chances[one])
            )
        return Detected(round(100 * chances[best], 1), best)
