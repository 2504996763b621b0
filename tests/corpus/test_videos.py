import pytest

from aulari.runtime.errors import InputError
from aulari.subtitles import Cue, Subtitles

PAIRS = [("Open the file.", "Abre el archivo."), ("Now save it.", "Ahora guárdalo.")]


@pytest.fixture
def video(tmp_path):
    def write(*names):
        for name, texts in zip(names, zip(*PAIRS, strict=True), strict=False):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            Subtitles([Cue(1, 3, texts[0]), Cue(3, 5, texts[1])]).save(tmp_path / name)

    return write


@pytest.mark.parametrize(
    "names",
    [
        "talk.en.srt talk.es.vtt",
        "talk.EN-us.SRT talk.spa.ttml.gz",
        "talk.en.cc.srt Talk.Spanish.ass",
        "talk_en.srt talk_es.srt",
        "talk/en.vtt talk/es.vtt",
        "talk/en/1.vtt talk/es/1.vtt",
    ],
)
def test_a_prefix_finds_the_two_subtitle_files(pairs_in, video, names):
    video(*names.split())
    video("talk2.en.srt", "talk2.es.srt")
    assert pairs_in("talk") == PAIRS


def test_text_files_come_first_but_transcripts_do_not(pairs_in, video, tmp_path):
    video("talk.en.srt", "talk.es.srt")
    for name in "talk.en.txt", "talk.es.txt":
        (tmp_path / name).write_text(name)
    assert pairs_in("talk") == PAIRS
    for name in "talk.en", "talk.es":
        (tmp_path / f"{name}.txt").rename(tmp_path / name)
    assert pairs_in("talk") == [("talk.en.txt", "talk.es.txt")]


def test_a_folder_gives_every_video_and_names_those_left_out(pairs_in, video, tmp_path, caplog):
    video("course/1.en.srt", "course/1.es.srt")
    video("course/more/2.en.vtt", "course/more/2.es.vtt")
    video("course/3.en.srt")
    video("course/4.en.srt")
    (tmp_path / "course/4.es.srt").write_text("No times.")
    assert pairs_in("course") == PAIRS * 2
    assert "no subtitles in the other language: course/3.en.srt" in caplog.text
    assert "A video is left out. course/4.es.srt" in caplog.text
    assert "course: 4 pairs, with 100% of the en words" in caplog.text


def test_a_copy_is_no_translation(pairs_in, video):
    video("talk.en.srt")
    video("talk.es.srt")
    with pytest.raises(InputError, match=r"No sentence of talk\.en\.srt is translated"):
        pairs_in("talk")
