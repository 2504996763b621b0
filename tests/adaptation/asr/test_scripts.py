import pytest

from aulari import InputError
from aulari.adaptation.asr.scripts import check_agreement, scripts_in, with_reviewed_files
from aulari.lecture.outputs import Making, Outputs
from aulari.subtitles import Cue, Subtitles

TEXT = "Good morning, and welcome to the course. Today we will talk about the phases of the Moon."
SPANISH = "Buenos días, y bienvenidos al curso. Hoy vamos a hablar de las fases de la Luna."


def subtitles(text=TEXT):
    return Subtitles([Cue(1, 7, text)])


@pytest.fixture
def media(tmp_path):
    (tmp_path / "talk.mp4").touch()
    return tmp_path / "talk.mp4"


def english_scripts(media):
    return list(scripts_in(with_reviewed_files([media])[media], "en"))


@pytest.mark.parametrize(
    "name", ["talk.srt", "Talk.EN.vtt", "talk.en-GB.ttml", "talk.English.json", "talk.eng.txt"]
)
def test_any_name_and_format_is_found_among_translations(media, name):
    subtitles().save(media.with_name(name))
    subtitles(SPANISH).save(media.with_name("talk.es.srt"))
    subtitles(SPANISH).save(media.with_name("talk.vtt"))
    assert [script.text() for script in english_scripts(media)] == [TEXT]


def test_what_is_only_there_to_be_read_is_left_out(media):
    cues = [Cue(0, 1, "[music]"), Cue(1, 3, "ANA: <i>Good</i> morning,"), Cue(3, 5, "everyone.")]
    Subtitles(cues).save(media.with_suffix(".en.vtt"))
    assert english_scripts(media)[0].text() == "Good morning, everyone."


def test_aularis_own_subtitles_count_once_they_are_corrected(media):
    with pytest.raises(InputError, match=r"talk.mp4 has no reviewed subtitles.*like talk.srt"):
        with_reviewed_files([media])
    outputs = Outputs(media, media.parent, "talk", "vtt")
    outputs.language, path = "en", outputs.path("en")
    outputs.write(subtitles(TEXT.replace("phases", "faces")), path, Making("heard"), force=False)
    with pytest.raises(InputError, match=r"talk.en.vtt is as Aulari wrote it"):
        with_reviewed_files([media])
    subtitles().save(path, force=True)
    assert english_scripts(media)[0].text() == TEXT


def test_a_recording_without_subtitles_is_named_and_the_rest_go_on(media, caplog):
    subtitles().save(media.with_suffix(".srt"))
    media.with_name("other.mp3").touch()
    assert list(with_reviewed_files([media.parent])) == [media]
    assert "other.mp3 has no reviewed subtitles" in caplog.text


def test_two_versions_are_refused_unless_their_words_agree(media):
    subtitles().save(media.with_suffix(".en.srt"))
    subtitles().save(media.with_suffix(".en.vtt"))
    check_agreement(english_scripts(media))
    subtitles(TEXT.replace("phases", "faces")).save(media.with_suffix(".en.vtt"), force=True)
    with pytest.raises(InputError, match=r"talk.en.\w+ and talk.en.\w+ differ in their words"):
        check_agreement(english_scripts(media))
