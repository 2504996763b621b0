import json
from dataclasses import replace

import pytest

from aulari import InputError
from aulari.subtitles import Cue, Subtitles, Word, read_subtitles

WORDS = (Word("R&amp;D", 1, 1.5, confidence=0.9), Word("研", 1.5, 2), Word("究", joint=""))
SAMPLE = Subtitles([Cue(1, 2.5, "<v Ana>R&amp;D\n研究</v>", words=WORDS)], "es")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "talk.json").write_text(text, encoding="utf-8")
        return read_subtitles(tmp_path / "talk.json")

    return read


def test_words_and_the_speaker_are_written_and_read_back(read):
    words = [
        {"text": "R&D", "start": 1, "end": 1.5, "confidence": 0.9},
        {"text": "研", "start": 1.5, "end": 2, "confidence": None},
        {"text": "究", "start": None, "end": None, "confidence": None},
    ]
    cue = {"start": 1, "end": 2.5, "text": "R&D\n研究", "speaker": "Ana", "words": words}
    assert json.loads(SAMPLE.render("json")) == {"version": 1, "language": "es", "cues": [cue]}
    assert read(SAMPLE.render("json")) == SAMPLE


def test_words_that_no_longer_spell_the_text_are_dropped(read):
    (cue,) = read(SAMPLE.render("json").replace("R&D\\n", "I+D ")).cues
    assert (cue.markup, cue.words) == ("<v Ana>I+D 研究</v>", ())
    assert "words" not in Subtitles([replace(cue, words=WORDS)]).render("json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"cues":\n[', "line 2: this is not valid JSON"),
        ('{"segments": []}', 'a list of "cues"'),
        ("[" * 100_000, 'a list of "cues"'),
        ('{"version": 2, "cues": []}', "Upgrade Aulari"),
        ('{"cues": [{"start": 1, "text": "a"}]}', 'cue 1: it needs "start", "end"'),
        ('{"cues": [{"start": NaN, "end": 2, "text": "a"}]}', 'cue 1: "start" must be a number'),
        ('{"cues": [{"start": 1, "end": 2, "text": "a", "words": [1]}]}', 'cue 1: "words"'),
        ('{"cues": [{"start": 1, "end": 2, "text": "a", "markup": "<i>b"}]}', "different things"),
    ],
    ids=range(8),
)
def test_bad_files_are_refused_with_their_cause(read, text, message):
    with pytest.raises(InputError, match=f"talk.json.*{message}"):
        read(text)
