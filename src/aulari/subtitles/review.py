"""What the review of translated subtitles is expected to take."""

from typing import NamedTuple


class Doubt(NamedTuple):
    """A translated sentence, and the seconds in which it is spoken."""

    expected_ter: float
    start: float
    end: float
    source: str
    translation: str


class Review(NamedTuple):
    expected_ter: float
    """Of all the sentences together."""
    minutes: float
    """That a person will need to correct them."""
    sentences: list[Doubt]
    """The most doubtful first."""
