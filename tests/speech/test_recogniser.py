import re
from difflib import SequenceMatcher
from importlib.resources import files

import numpy as np
import pytest

from aulari.speech import Recogniser, RecogniserError, Recording, Terms
from aulari.speech.ability import weakness
from aulari.speech.audio import RATE

DATA = files("aulari.demo") / "data"


def excerpt(path, seconds):
    class Excerpt(Recording):
        def samples(self):
            yield np.concatenate(list(super().samples()))[: seconds * RATE]

    return Excerpt(path)


def test_converted_whisper_hears_the_lecture(whisper):
    model, recording = Recogniser(whisper, "cpu", 1), Recording(DATA / "lecture.opus")
    assert model.detect_language(recording) == "en"
    words = model.transcribe(recording, "en-GB")
    heard = re.findall(r"\w+", " ".join(word.text for word in words).lower())
    script = re.findall(r"\w+", (DATA / "lecture.en.txt").read_text(encoding="utf-8").lower())
    assert SequenceMatcher(None, heard, script, autojunk=False).ratio() > 0.93
    assert words[0].start < 1.5 and recording.seconds - 2 < words[-1].end <= recording.seconds
    assert np.median([word.confidence for word in words]) > 0.8
    assert all(0 < word.confidence <= 1 for word in words)
    with pytest.raises(RecogniserError, match="does not know the language gd"):
        model.transcribe(recording, "gd")


def test_a_doubtful_language_is_reported(whisper, shared, caplog):
    Recogniser(whisper, "cpu", 1).detect_language(Recording(shared / "speech/talka.eu.opus"))
    assert "is unclear" in caplog.text


def test_word_times_match_where_the_clips_were_joined(whisper, shared):
    words = Recogniser(whisper, "cpu", 1).transcribe(
        excerpt(shared / "speech/printing.en.opus", 51), "en"
    )
    for line in (shared / "speech/printing.en.tsv").read_text().splitlines()[1:7]:
        start, end, _ = line.split("\t")
        assert min(abs(word.start - float(start)) for word in words) < 0.3
        assert min(abs(word.end - float(end)) for word in words) < 0.3


def test_slides_mend_a_name_and_the_wrong_slides_change_nothing(whisper, shared):
    model = Recogniser(whisper, "cpu", 1)
    recording = excerpt(shared / "speech/capitan-veneno.es.opus", 24)

    def heard(slides):
        return " ".join(word.text for word in model.transcribe(recording, "es", Terms(slides)))

    plain, adapted = heard(""), heard("Dedicatoria\nTamayo y Baus, secretario perpetuo\nValdemoro")
    names = ["Tamayo", "Baus", "Valdemoro"]
    assert [name for name in names if name not in plain]
    assert [name for name in names if name not in adapted] == []
    assert heard("Fotosíntesis\nCloroplastos y tilacoides\nEl ciclo de Calvin, Valdemar") == plain


def test_a_size_is_called_poor_only_where_it_is():
    assert weakness("tiny", "es-ES") is weakness("small", "ca") is weakness("base.en", "en") is None
    assert "poor in Catalan" in weakness("base", "ca")
    assert "fine-tuned for Basque" in weakness("large-v3-turbo", "eu")
