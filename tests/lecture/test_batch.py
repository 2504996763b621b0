import errno
import os
import wave
from pathlib import Path
from types import SimpleNamespace

import pytest

import aulari
from aulari import InputError, speech
from aulari.lecture import Batch, Settings, outputs
from aulari.subtitles import WRITERS, Word, read_subtitles

ENGLISH = "Today we are going to see why the Moon has phases, and how long each of them lasts."
SPANISH = "Hoy vamos a ver por qué la Luna tiene fases, y cuánto dura cada una de ellas."


@pytest.fixture(autouse=True)
def heard(monkeypatch, tmp_path):
    """Puts a recogniser that always hears the same in Whisper's place, and lists its work."""
    work = SimpleNamespace(steps=[], terms=[], errors={})

    class Scripted(speech.Recogniser):
        def detect_language(self, recording):
            work.steps.append("detect")
            return "en"

        def transcribe(self, recording, language, terms, into_english):
            work.steps.append("transcribe")
            work.terms.append(terms)
            if error := work.errors.get(recording.path.name):
                raise error
            return [Word("The", 1, 1.5), Word("mood.", 1.5, 2.7)]

        def time_text(self, recording, language, text):
            work.steps.append("time")
            if not text.startswith("The"):
                raise speech.WrongTextError("Too little matches.")
            return [Word(word, 1 + n, 2 + n) for n, word in enumerate(text.split())]

    monkeypatch.setattr(speech, "Recogniser", Scripted)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.chdir(tmp_path)
    record("talk.wav")
    return work


def record(name, seconds=4):
    Path(name).parent.mkdir(exist_ok=True)
    with wave.open(name, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000 * seconds))


def run(*arguments, media=("talk.wav",), folder=None, format="vtt", force=False, **options):
    batch = Batch(media, Settings(*arguments, **options), folder=folder, format=format, force=force)
    return [path.as_posix() for path in batch.run()], batch.outcomes


def written(*arguments, **options):
    return run(*arguments, **options)[0]


def edit(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new))


def srt(name, text):
    Path(name).write_text(f"1\n00:00:01,000 --> 00:00:07,000\n{text}\n")


def text_of(name):
    return " ".join(" ".join(cue.text for cue in read_subtitles(name).cues).split())


def test_python_gets_subtitles_by_language_and_no_files(phrase_book):
    books = [phrase_book(), phrase_book(source="ca", target="eu")]
    subtitles = aulari.subtitle("talk.wav", translators=books)
    texts = {language: one.cues[0].text for language, one in subtitles.items()}
    assert texts == {"en": "The mood.", "es": "THE MOOD."}
    assert [path.name for path in Path().iterdir()] == ["talk.wav"]


def test_names_keep_the_whole_stem(phrase_book):
    record("in/a.en.wav")
    paths = written("ENG", [phrase_book()], ["spa"], media=["in/a.en.wav"], format="srt")
    assert paths == ["in/a.en.en.srt", "in/a.en.es.srt"]
    assert written(folder="out/new") == ["out/new/talk.en.vtt"]


@pytest.mark.parametrize("format", WRITERS)
def test_a_second_run_opens_no_recording_and_gives_the_same_figures(
    phrase_book, heard, format, monkeypatch
):
    book = phrase_book()
    paths, [first] = run(None, [book], format=format)
    monkeypatch.setattr(speech, "Recording", None)
    again, [second] = run(None, [book], format=format)
    assert (len(paths), again, first.status, second.status) == (2, [], "done", "up to date")
    assert (second.language, second.seconds, second.faults) == ("en", 4, first.faults)
    assert (heard.steps, book.asked) == (["detect", "transcribe"], ["The mood."])


@pytest.mark.parametrize("format", WRITERS)
def test_a_corrected_transcript_renews_only_untouched_translations(
    phrase_book, heard, caplog, format
):
    books = [phrase_book(), phrase_book(target="eu")]
    written("en", books, format=format)
    edit(f"talk.en.{format}", "mood", "Moon")
    edit(f"talk.eu.{format}", "MOOD", "Ilargia")
    assert written("en", books, format=format) == [f"talk.es.{format}"]
    assert "THE MOON." in Path(f"talk.es.{format}").read_text()
    assert "Ilargia." in Path(f"talk.eu.{format}").read_text()
    assert f"Keeping talk.eu.{format}, which has been edited" in caplog.text
    assert written("en", books, format=format) == []
    assert heard.steps.count("transcribe") == 1


@pytest.mark.parametrize("format", WRITERS)
def test_a_further_language_leaves_the_other_files_alone(phrase_book, heard, format):
    written("en", [phrase_book()], format=format)
    books = [phrase_book(), phrase_book(target="eu")]
    assert written("en", books, format=format) == [f"talk.eu.{format}"]
    assert heard.steps.count("transcribe") == 1


def test_a_correction_in_another_format_is_translated_and_no_transcript_replaced(
    phrase_book, caplog
):
    written("en", format="srt")
    written("en")
    edit("talk.en.srt", "mood", "Moon")
    assert written("en", [phrase_book()]) == ["talk.es.vtt"]
    assert (text_of("talk.en.vtt"), text_of("talk.es.vtt")) == ("The mood.", "THE MOON.")
    assert "talk.en.vtt lacks the corrections in talk.en.srt" in caplog.text


@pytest.mark.parametrize(
    "name", ["talk.EN.srt", "talk.eng.SRT", "Talk.en-GB.srt", "talk.English.srt", "talk.srt"]
)
@pytest.mark.parametrize("folder", [".", "out"])
def test_subtitles_beside_the_video_are_used_as_people_name_them(phrase_book, heard, name, folder):
    srt(name, ENGLISH)
    before = Path(name).read_bytes()
    written(None, [phrase_book()], folder=folder)
    assert text_of(f"{folder}/talk.es.vtt") == ENGLISH.upper()
    assert (Path(name).read_bytes(), heard.steps) == (before, ["detect"])


@pytest.mark.parametrize("name", ["talk.es.srt", "talk.srt", "talk.part2.srt"])
def test_somebodys_translation_is_not_taken_for_the_transcript(name):
    srt(name, SPANISH)
    written()
    assert text_of("talk.en.vtt") == "The mood."


def test_a_translation_is_not_the_transcript_of_the_dubbed_video(phrase_book):
    record("talk.es.wav")
    srt("talk.es.srt", SPANISH)
    written("es", media=["talk.es.wav"])
    assert text_of("talk.es.es.vtt") == "The mood."


def test_an_edited_translation_is_not_taken_for_a_transcript(phrase_book):
    written("en", [phrase_book()])
    edit("talk.es.vtt", "MOOD", "Luna")
    with pytest.raises(InputError, match="is a translation from en"):
        written("es")
    written("es", folder="out")
    assert text_of("out/talk.es.vtt") == "The mood."


def test_aularis_own_files_beside_the_video_count_elsewhere_only_once_corrected(heard):
    written("en")
    written("en", folder="out")
    assert heard.steps == ["transcribe", "transcribe"]
    edit("talk.en.vtt", "mood", "Moon")
    assert written("en", folder="new") == ["new/talk.en.vtt"]
    assert text_of("new/talk.en.vtt") == "The Moon."


def test_corrections_that_cannot_be_read_are_not_passed_over_but_other_json_is(heard):
    Path("talk.json").write_text('{"title": "A talk"}')
    assert written("en") == ["talk.en.vtt"]
    Path("talk.en.srt").write_text("1\n00:00:01,000 --> 00:xx\nMine.\n")
    with pytest.raises(InputError, match=r"talk\.en\.srt, line 2"):
        written("en")


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 2}', '{"version": 1, "written": 3}'])
def test_with_a_damaged_record_nothing_is_replaced(phrase_book, damage):
    written("en", [phrase_book()])
    edit("talk.en.vtt", "mood", "Moon")
    Path(".talk.aulari.json").write_text(damage)
    assert written("en", [phrase_book()]) == []


@pytest.mark.parametrize("writes", range(7))
@pytest.mark.parametrize("is_renewal", [False, True])
def test_wherever_a_run_is_killed_aulari_still_knows_its_own(
    phrase_book, monkeypatch, writes, is_renewal
):
    books = [phrase_book(), phrase_book(target="eu")]
    if is_renewal:
        written("en", books)
        edit("talk.en.vtt", "The", "A")
    left, open_output = iter(range(writes)), outputs.open_output

    def until_killed(path):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return open_output(path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(outputs, "open_output", until_killed)
        written("en", books)
    written("en", books)
    assert text_of("talk.es.vtt") == ("A MOOD." if is_renewal else "THE MOOD.")
    edit("talk.en.vtt", "mood", "Moon")
    assert written("en", books) == ["talk.es.vtt", "talk.eu.vtt"]


def test_what_somebody_saves_during_a_run_is_kept_and_noticed(phrase_book):
    class Slow(phrase_book):
        def translate_aligned(self, texts):
            srt("talk.es.srt", "Mío.")
            return super().translate_aligned(texts)

    class Slower(phrase_book):
        def translate_aligned(self, texts):
            edit("talk.en.srt", "mood", "Moon")
            return super().translate_aligned(texts)

    paths = written("en", [Slow(), Slower(target="eu")], format="srt")
    assert (paths, text_of("talk.es.srt")) == (["talk.en.srt", "talk.eu.srt"], "Mío.")
    assert written("en", [phrase_book(), phrase_book(target="eu")], format="srt") == ["talk.eu.srt"]


def test_force_makes_everything_again_and_keeps_each_correction(phrase_book):
    written("en", [phrase_book()])
    for correction in ("Moon", "Sun"):
        edit("talk.en.vtt", "mood", correction)
        assert written("en", [phrase_book()], force=True) == ["talk.en.vtt", "talk.es.vtt"]
    assert text_of("talk.en.vtt") == "The mood."
    copies = {path.name: path.read_text().split()[-1] for path in Path().glob("*.bak")}
    assert copies == {"talk.en.vtt.1.bak": "Moon.", "talk.en.vtt.2.bak": "Sun."}


def test_force_still_goes_by_a_correction_that_it_does_not_replace(heard):
    srt("talk.en.srt", "Mine.")
    written("en", folder="out", force=True)
    assert (text_of("out/talk.en.vtt"), heard.steps) == ("Mine.", [])


def test_another_norm_replaces_nothing_but_says_how_to(phrase_book, caplog):
    written("en", [phrase_book()])
    assert written("en", [phrase_book()], norm="bbc") == []
    assert "talk.es.vtt was made with other options" in caplog.text


def test_a_glossary_reaches_the_recogniser_and_each_version_the_translator(trained, heard):
    for term in ("talante", "genio"):
        Path("terms.csv").write_text(f"en,es\nmood,{term}\n")
        written("en", [trained], glossary="terms.csv")
        assert term in text_of("talk.es.vtt").lower()
        Path("talk.es.vtt").unlink()
    assert [list(terms.glossary) for terms in heard.terms] == [["mood"]]


def test_slides_are_those_given_or_else_those_beside_the_video(heard, caplog):
    from pptx import Presentation

    caplog.set_level("INFO", "aulari")
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Syzygy"
    deck.save("talk.PPTX")
    Path("talk.pdf").write_text("%PDF-1.7 and no more")
    Path("notes.txt").write_text("Perigee")
    written("en")
    written("en", slides="notes.txt", force=True)
    assert [terms.slides.strip() for terms in heard.terms] == ["Syzygy", "Perigee"]
    assert "Going on without the slides talk.pdf" in caplog.text


def test_a_text_beside_the_video_is_timed_once_and_again_when_edited(phrase_book, heard, caplog):
    Path("talk.en.txt").write_text("The Moon.")
    assert written("en") == ["talk.en.vtt"]
    assert "Using the text of talk.en.txt in place of recognition" in caplog.text
    assert written("en", [phrase_book()]) == ["talk.es.vtt"]
    edit("talk.en.txt", "Moon", "Sun")
    assert written("en", [phrase_book()]) == ["talk.es.vtt"]
    assert (text_of("talk.es.vtt"), heard.steps) == ("THE SUN.", ["time", "time"])


def test_notes_beside_the_video_are_tried_once_and_a_plain_text_never(phrase_book, heard):
    Path("talk.txt").write_text("The reference.")
    Path("talk.en.txt").write_text("Buy chalk.")
    written("en")
    written("en", [phrase_book()])
    assert (text_of("talk.en.vtt"), heard.steps) == ("The mood.", ["time", "transcribe"])


def test_a_given_transcript_replaces_recognition_but_no_correction(phrase_book, heard):
    written("en")
    Path("said.txt").write_text("The Moon.")
    assert (
        aulari.subtitle("talk.wav", "en", transcript="said.txt")["en"].cues[0].text == "The Moon."
    )
    assert written("en", transcript="said.txt") == []
    assert written("en", transcript="said.txt", force=True) == ["talk.en.vtt"]
    edit("talk.en.vtt", "Moon", "Sun")
    written("en", [phrase_book()], transcript="said.txt")
    assert text_of("talk.es.vtt") == "THE SUN."
    edit("said.txt", "Moon", "Earth")
    with pytest.raises(InputError, match=r"talk\.en\.vtt holds somebody's work"):
        written("en", transcript="said.txt")
    Path("said.txt").write_text("Buy chalk.")
    with pytest.raises(InputError, match=r"Cannot use said\.txt as the transcript"):
        written("en", transcript="said.txt", folder="out")


def test_recordings_with_one_stem_each_keep_their_own_subtitles(heard):
    assert written("en") == ["talk.en.vtt"]
    record("talk.mp4", seconds=5)
    record("in/x.mp4"), record("in/x.webm", seconds=5)
    assert written("en", media=["."]) == ["talk.mp4.en.vtt", "in/x.en.vtt", "in/x.webm.en.vtt"]
    assert written("en", media=["in/x.webm", "talk.mp4", "talk.wav", "in/x.mp4"]) == []


def test_the_subtitles_of_another_recording_are_not_taken_over(caplog):
    record("other/talk.wav", seconds=5)
    written("en", folder="out")
    with pytest.raises(InputError, match=r"are the subtitles of talk\.wav"):
        written("en", media=["other/talk.wav"], folder="out")
    record("talk.wav", seconds=6)
    assert written("en", folder="out") == []
    assert "talk.wav has changed since its subtitles" in caplog.text


def test_wrong_calls_stop_before_any_work(phrase_book, heard):
    record("other.wav")
    Path("terms.csv").write_text("mood,talante\n")
    books = [phrase_book(), phrase_book()]
    for message, options in {
        "Several models translate": {"source": "en", "targets": "es", "translators": books},
        "no folder of that name": {"translators": ["en-es"]},
        "Cannot write subtitles in": {"folder": "talk.wav/out"},
        "There is no norm": {"norm": "itv"},
        "gone.pdf": {"slides": ["gone.pdf"]},
        "gone.csv": {"glossary": "gone.csv"},
        "does not say which of es and eu": {"glossary": "terms.csv", "targets": "es,eu"},
        "is for one recording": {"transcript": "said.txt"},
    }.items():
        with pytest.raises(InputError, match=message):
            written(media=["talk.wav", "other.wav"], **options)
    assert heard.steps == []


def test_bad_recordings_do_not_stop_a_batch(heard):
    record("odd.wav")
    heard.errors["odd.wav"] = ZeroDivisionError("oops")
    paths, outcomes = run("en", media=["gone.wav", "odd.wav", "talk.wav", "./talk.wav"])
    assert [one.status for one in outcomes] == ["failed", "failed", "done"]
    assert "gone.wav does not exist" in outcomes[0].error
    assert (paths, outcomes[1].error) == (["talk.en.vtt"], "ZeroDivisionError: oops")


def test_a_fault_that_would_hit_every_file_stops_at_once(heard, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    record("a.wav")
    heard.errors["a.wav"] = speech.RecogniserError("There is no recogniser.")
    with pytest.raises(InputError, match="no recogniser"):
        written("en", media=["."])
    heard.errors.clear()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        written("en", media=["."])
    assert heard.steps == ["transcribe", "transcribe"]
