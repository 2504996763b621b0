from pathlib import Path

import pytest

from aulari import InputError
from aulari.dubbing.language import spoken_language


@pytest.mark.parametrize(
    ("name", "stated", "wanted", "language"),
    [
        ("talk.EN.vtt", None, None, "en"),
        ("talk.es.en-gb.vtt", None, None, "en-GB"),
        ("talk.spa.forced.srt.gz", None, None, "es"),
        ("eu.vtt", None, None, "eu"),
        ("it.new.vtt", None, None, None),
        ("talk.vtt", "ca", None, "ca"),
        ("talk.und.vtt", "und", "eus", "eu"),
        ("talk.en.vtt", "es", "en", "en"),
    ],
)
def test_the_language_comes_from_the_file_its_name_or_the_caller(name, stated, wanted, language):
    assert spoken_language(Path(name), stated, wanted) == language


def test_languages_that_disagree_are_refused():
    with pytest.raises(InputError, match="does not translate"):
        spoken_language(Path("talk.es.vtt"), None, "en")
    with pytest.raises(InputError, match="Choose one with --to"):
        spoken_language(Path("talk.en.vtt"), "es", None)
