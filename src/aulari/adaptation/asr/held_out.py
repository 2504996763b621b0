"""Setting speech aside, and measuring a recogniser on it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from aulari.adaptation.asr.language import quiet_listener, text_of
from aulari.adaptation.asr.lessons import Excerpt, Hearing
from aulari.adaptation.asr.scripts import Recordings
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


def set_aside(held_out: Sequence[Excerpt], language: str) -> str:
    """In words for the user."""
    count = sum(len(as_spoken(_spaced(one.passage.text, language)).split()) for one in held_out)
    unit = "words" if is_spaced(language) else "characters"
    return f"{count:,} {unit} in {_length(held_out)} of speech"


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


def word_errors(
    heard: Sequence[str], held_out: Sequence[Excerpt], language: str
) -> dict[str, float]:
    """Without regard to case and punctuation. A language without spaces counts characters."""
    said = [one.passage.text for one in held_out]
    texts = ([_spaced(text, language) for text in side] for side in (heard, said))
    rate = score(*texts, metrics="wer", transcript=True, threads=1).wer
    return {"wer" if is_spaced(language) else "cer": round(rate, 2)}


def _windows(media: Path, numbers: set[int]) -> Iterator[Window]:
    windows = pack(find_speech(Recording(media).samples()))
    for number, window in zip(range(max(numbers) + 1), windows, strict=False):
        if number in numbers:
            yield window


def _spaced(text: str, language: str) -> str:
    return " ".join(word.text for word in written_words(text, language))


def _length(excerpts: Sequence[Excerpt]) -> str:
    seconds = sum(one.passage.seconds for one in excerpts)
    return f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
