import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from aulari.speech import Terms
from aulari.speech.audio import RATE
from aulari.speech.listener import Listener
from aulari.speech.terms import Lexicon
from aulari.speech.whisper import Encoded, Piece
from aulari.speech.windows import Stretch, Window

SAID = "This much, at least, was really said by the lecturer at the end of the day."


def pieces(text, end, start=0, chance=0.5):
    parts = re.findall(r" ?\w+| ?\W", f" {text}")
    times = np.linspace(start, end, len(parts) + 1)
    return [
        Piece(p, [hash(p)], times[n], times[n + 1], np.log(chance)) for n, p in enumerate(parts)
    ]


def words_by(script):
    """The words of 20 s of voice, from a Whisper that hears `script(window, beam)`."""

    class Scripted(Listener):
        def decode(self, batch, beam):
            return [script(encoded.window, beam) for encoded in batch]

    whisper = SimpleNamespace(encode=lambda window: Encoded(window, None))
    window = Window([Stretch(0, 0, 20, np.zeros(20 * RATE, np.float32))])
    listener = Scripted(whisper, None, "en", Path("talk.mp4"), Lexicon(Terms(), list))
    [parts] = listener.hear([whisper.encode(window)])
    return [word for heard in parts for word in heard.words]


def heard_by(script):
    return " ".join(word.text for word in words_by(script))


def halves(window):
    """At a speaker's pace."""
    return pieces(" ".join(f"w{n}" for n in range(round(window.seconds * 2))), window.seconds)


@pytest.mark.parametrize(
    "failure",
    [
        pieces("and so on " * 10, 20),
        pieces("It breaks off", 3),
        pieces(SAID, 19.8) + pieces("Subtitles by the community.", 20, 19.8),
        pieces(SAID, 16) + pieces("Subscribe to the channel!", 20, 16, 0.05),
        pieces("After", 3)
        + pieces("a stretch that it skipped, Whisper goes on to the end.", 20, 3),
    ],
)
def test_loops_breaks_credits_and_skips_are_decoded_again(failure):
    heard = heard_by(lambda window, beam: failure if beam == 1 else halves(window)).split()
    assert (heard.count("w0"), len(heard)) == (2, 40)


def test_a_loop_that_will_not_go_is_cut_and_reported(caplog):
    heard = heard_by(lambda window, beam: pieces("Well" + " so on" * 111, window.seconds))
    assert heard.split() == ["Well", "so", "on"] * 4
    assert "repeats itself between 00:00:00.000 and" in caplog.text


def test_credits_that_will_not_go_are_cut_and_reported(caplog):
    def script(window, beam):
        end = window.seconds
        return pieces("Yes.", end - 0.1) + pieces("Thanks for watching!", end, end - 0.1)

    assert heard_by(script) == "Yes. Yes. Yes. Yes."
    assert "invents words between" in caplog.text


def test_a_lecturer_who_clearly_thanks_the_audience_is_believed(caplog):
    said = pieces(SAID, 18) + pieces("Thanks for watching!", 20, 18, 0.9)
    assert heard_by(lambda window, beam: said) == f"{SAID} Thanks for watching!"


def test_marks_join_their_words_and_do_not_count_for_their_confidence():
    words = words_by(lambda window, beam: pieces("¿Well-known? It's 3.5 < x.", 20))[:5]
    assert [word.text for word in words] == ["¿Well-known?", "It's", "3.5", "<", "x."]
    assert (words[0].confidence, words[-1].confidence) == pytest.approx((0.5 * 0.5, 0.5))
