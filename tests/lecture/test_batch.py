import wave
from pathlib import Path

import pytest

import aulari
from aulari import InputError, speech
from aulari.lecture import Skipped, subtitle_files
from aulari.subtitles import Word


@pytest.fixture(autouse=True)
def heard(monkeypatch, tmp_path):
    """Puts a recogniser that always hears the same in Whisper's place, and lists its work."""
    work = []

    class Scripted(speech.Recogniser):
        def detect_language(self, recording):
            work.append("detect")
            return "en"

        def transcribe(self, recording, language):
            work.append("transcribe")
            return [Word("The", 1, 1.5), Word("mood.", 1.5, 2.7)]

    monkeypatch.setattr(speech, "Recogniser", Scripted)
    monkeypatch.chdir(tmp_path)
    record("talk.wav")
    return work


def record(name, samples=1600):
    Path(name).parent.mkdir(exist_ok=True)
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(2 * samples))


def written(*arguments, media=("talk.wav",), **options):
    return [path.as_posix() for path in subtitle_files(media, *arguments, **options)]


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def test_python_gets_subtitles_by_language_and_no_files(phrase_book):
    books = [phrase_book(), phrase_book(source="ca", target="eu")]
    subtitles = aulari.subtitle("talk.wav", translators=books)
    texts = {language: one.cues[0].text for language, one in subtitles.items()}
    assert texts == {"en": "The mood.", "es": "THE MOOD."}
    assert [path.name for path in Path().iterdir()] == ["talk.wav"]


def test_names_keep_the_whole_stem(phrase_book):
    record("in/a.en.wav")
    assert written("ENG", ["spa"], [phrase_book()], media=["in/a.en.wav"], format="srt") == [
        "in/a.en.en.srt",
        "in/a.en.es.srt",
    ]
    assert written(folder="out/new") == ["out/new/talk.en.vtt"]


@pytest.mark.parametrize("format", ["vtt", "srt", "ttml"])
def test_a_second_run_does_nothing(phrase_book, heard, format):
    book = phrase_book()
    assert len(written(None, [], [book], format=format)) == 2
    assert written(None, [], [book], format=format) == []
    assert (heard, book.asked) == (["detect", "transcribe"], ["The mood."])


def test_a_corrected_transcript_renews_only_untouched_translations(phrase_book, heard, caplog):
    books = [phrase_book(), phrase_book(target="eu")]
    written("en", [], books)
    edit("talk.en.vtt", "mood", "Moon")
    edit("talk.eu.vtt", "THE MOOD", "Ilargia")
    assert written("en", [], books) == ["talk.es.vtt"]
    assert "THE MOON." in Path("talk.es.vtt").read_text()
    assert "Ilargia." in Path("talk.eu.vtt").read_text()
    assert "Keeping talk.eu.vtt, which has been edited" in caplog.text
    assert written("en", [], books) == []
    assert heard == ["transcribe"]


def test_a_correction_in_another_format_is_preferred(phrase_book):
    written("en", format="srt")
    written("en")
    edit("talk.en.srt", "mood", "Moon")
    assert written("en", [], [phrase_book()]) == ["talk.es.vtt"]
    assert "THE MOON." in Path("talk.es.vtt").read_text()


def test_files_that_aulari_did_not_write_are_used_and_never_replaced(phrase_book, heard):
    Path("talk.en.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nMine.\n")
    Path("talk.eu.vtt").write_text("WEBVTT\n")
    books = [phrase_book(), phrase_book(target="eu")]
    assert written("en-GB", [], books) == ["talk.en-GB.vtt", "talk.es.vtt"]
    assert "MINE." in Path("talk.es.vtt").read_text()
    assert (Path("talk.eu.vtt").read_text(), heard) == ("WEBVTT\n", [])


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 2}'])
def test_with_a_damaged_record_nothing_is_replaced(phrase_book, damage):
    written("en", [], [phrase_book()])
    edit("talk.en.vtt", "mood", "Moon")
    Path(".talk.aulari.json").write_text(damage)
    assert written("en", [], [phrase_book()]) == []


def test_force_makes_everything_again(phrase_book):
    written("en", [], [phrase_book()])
    edit("talk.en.vtt", "mood", "Moon")
    assert written("en", [], [phrase_book()], force=True) == ["talk.en.vtt", "talk.es.vtt"]
    assert "mood" in Path("talk.en.vtt").read_text()


def test_corrections_that_cannot_be_read_back_are_not_ignored(phrase_book):
    written("en", format="txt")
    edit("talk.en.txt", "mood", "Moon")
    with pytest.raises(InputError, match=r"talk\.en\.txt may hold corrections"):
        written("en", [], [phrase_book()], format="txt")


def test_a_translation_is_not_taken_for_a_transcript(phrase_book):
    written("en", [], [phrase_book()])
    with pytest.raises(InputError, match="is a translation from en"):
        written("es")


def test_another_recording_of_the_same_name_is_pointed_out(caplog):
    record("other/talk.wav", samples=3200)
    written("en", folder="out")
    written("en", media=["other/talk.wav"], folder="out")
    assert "is not the file that its subtitles" in caplog.text


def test_wrong_calls_stop_before_any_work(phrase_book, heard):
    record("other/talk.wav")
    with pytest.raises(InputError, match="Several models translate from en to es"):
        written("en", ["es"], [phrase_book(), phrase_book()])
    with pytest.raises(InputError, match="no folder of that name"):
        written(None, [], ["en-es"])
    with pytest.raises(InputError, match="would both be"):
        written(media=["talk.wav", "other/talk.wav"], folder="out")
    with pytest.raises(InputError, match="Cannot write subtitles in"):
        written(folder="talk.wav/out")
    assert heard == []


def test_a_bad_recording_does_not_stop_a_batch():
    skipped, path = subtitle_files(["gone.wav", "talk.wav", "./talk.wav"])
    assert isinstance(skipped, Skipped) and "gone.wav does not exist" in str(skipped.error)
    assert path == Path("talk.en.vtt")
