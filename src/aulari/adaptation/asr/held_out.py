"""Setting speech aside, and measuring a recogniser on it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from aulari.adaptation.asr.language import quiet_listener, text_of
from aulari.adaptation.asr.lessons import Excerpt, Hearing
from aulari.adaptation.asr.scripts import Recordings
from aulari.adaptation.measuring import Measured, outcome
from aulari.adaptation.outcome import Outcome
from aulari.evaluate import score
from aulari.evaluate.tokens import as_spoken
from aulari.runtime.errors import InputError
from aulari.runtime.progress import remark, task
from aulari.speech import Recogniser, Recording
from aulari.speech.timing import written_words
from aulari.speech.windows import Window, find_speech, pack
from aulari.speech.words import is_spaced

WINDOWS_AN_HOUR = 135
"""Of speech without its long pauses."""
ONE_IN = 8
"""So many windows, and as much of the time for hearing, are held out."""
FEWEST = 2
MOST = 60
MOST_GIVEN = 2 * WINDOWS_AN_HOUR
ERRORS_BY_CHANCE = 2.5
"""A few windows agree too easily, so mending fewer errors than this is never called a gain."""


def split(
    hearing: Hearing, recordings: Recordings, dev: Recordings, seconds: float, hours: float
) -> tuple[list[Excerpt], list[Excerpt]]:
    """What to learn and what to measure on, as far as they can be heard in these `seconds`.

    Without `dev` the end is held out: of many recordings, that is lectures that were not learnt.
    """
    held_out = hearing.excerpts(dev, seconds / ONE_IN, MOST_GIVEN) if dev else []
    most = max(round(hours * WINDOWS_AN_HOUR), FEWEST)
    learnt = hearing.excerpts(recordings, seconds - hearing.seconds, most)
    if not dev:
        count = min(max(len(learnt) // ONE_IN, FEWEST), MOST, len(learnt) // 2)
        if not count:
            hearing.forget()
            way_out = "more --minutes" if hearing.is_cut else "a minute of speech at the least"
            raise InputError(
                f"Only {learnt[0].passage.seconds:.0f} seconds of speech were matched with their "
                f"text, too few both to learn from and to measure on. Give {way_out}."
            )
        learnt, held_out = learnt[:-count], learnt[-count:]
    remark(f"Learning from {_length(learnt)} of speech, and holding out {_length(held_out)}.")
    return learnt, held_out


def hear_again(recogniser: Recogniser, held_out: Sequence[Excerpt], language: str) -> list[str]:
    """What `recogniser` writes for each, with all the checks of subtitling."""
    heard = []
    with task("Measuring", len(held_out)) as advance:
        for media, own in groupby(held_out, key=lambda one: one.media):
            listener = quiet_listener(recogniser, Recording(media), language)
            windows = _windows(media, {one.passage.window for one in own})
            for _, parts in listener.hear_all(map(listener.whisper.encode, windows)):
                heard.append(text_of(parts))
                advance(1)
    return heard


def compare(held_out: Sequence[Excerpt], heard: Sequence[str], language: str) -> Outcome:
    """What was heard at first, and is `heard` now. A language without spaces counts characters."""
    name, unit = ("wer", "words") if is_spaced(language) else ("cer", "characters")
    said = [_as_scored(one.passage.text, language) for one in held_out]
    lengths = np.array([len(text.split()) for text in said])

    def measure(texts: Iterable[str]) -> Measured:
        scores = score([_as_scored(text, language) for text in texts], said, metrics="wer")
        shares = np.array(scores.sentences("wer")) * lengths / lengths.sum()
        return Measured({name: round(scores.wer, 2)}, shares)

    amount = f"{lengths.sum():,} {unit} in {_length(held_out)} of speech"
    found = outcome(amount, measure(one.passage.heard for one in held_out), measure(heard))
    least = round(100 * ERRORS_BY_CHANCE / int(lengths.sum()), 2)
    return found._replace(chance=max(found.chance, least))


def _windows(media: Path, numbers: set[int]) -> Iterator[Window]:
    windows = pack(find_speech(Recording(media).samples()))
    for number, window in zip(range(max(numbers) + 1), windows, strict=False):
        if number in numbers:
            yield window


def _as_scored(text: str, language: str) -> str:
    return as_spoken(" ".join(word.text for word in written_words(text, language)))


def _length(excerpts: Sequence[Excerpt]) -> str:
    seconds = sum(one.passage.seconds for one in excerpts)
    return f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
