import io
import sys
from pathlib import Path

import pytest

from aulari import InputError
from aulari.lecture.recordings import find_recordings


@pytest.fixture(autouse=True)
def archive(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    names = "a/intro.mp4 a/intro.es.vtt a/._intro.mp4 b/intro.MP4 b/c/lección_1.Opus .bin/old.mp4"
    for name in names.split():
        path = Path("all", name.replace("n_1", "n 1"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def found(*given, output="out"):
    entries = find_recordings(given, output)
    return {entry.media.as_posix(): entry.error or entry.folder.as_posix() for entry in entries}


def test_a_folder_is_searched_and_mirrored():
    assert found("all") == {
        "all/a/intro.mp4": "out/a",
        "all/b/intro.MP4": "out/b",
        "all/b/c/lección 1.Opus": "out/b/c",
    }
    assert found("all/a", "all/b") == found("all", "all/a/intro.mp4") == found("all")
    assert found("all/a", output=None) == {"all/a/intro.mp4": "all/a"}


def test_named_files_go_straight_into_the_output_unless_they_would_collide():
    assert found("all/a/intro.mp4", "all/b/intro.MP4", "all/b/c/lección 1.Opus") == {
        "all/a/intro.mp4": "out/a",
        "all/b/intro.MP4": "out/b",
        "all/b/c/lección 1.Opus": "out",
    }


def test_links_are_followed_outwards_but_never_round():
    Path("all/a/more").symlink_to("../b")
    Path("all/a/again").symlink_to(".")
    Path("all/a/up").symlink_to("..")
    Path("all/b/c/back").symlink_to("..")
    assert list(found("all/a")) == [
        "all/a/intro.mp4",
        "all/a/more/intro.MP4",
        "all/a/more/c/lección 1.Opus",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line", ["b/c/lección 1.Opus", ' "b\\c\\lección 1.Opus" ', "'all/b/c/lección 1.Opus'", "b/c"]
)
def test_a_list_may_be_typed_in_any_way(line, encoding):
    text = f"#EXTM3U\r\n# La primera lección\r\n\r\n{line}\r\ngone.mp4"
    Path("all/list.M3U").write_bytes(text.encode(encoding))
    assert list(found("all/list.M3U")) == ["all/b/c/lección 1.Opus", "all/gone.mp4"]


def test_standard_input_is_a_list(monkeypatch):
    lesson = Path("all/b/c/lección 1.Opus").absolute()
    lines = f"./all/a/intro.mp4\n{lesson.as_uri()}\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert list(found("-")) == ["all/a/intro.mp4", lesson.as_posix()]


def test_a_text_that_is_no_list_is_one_fault_and_an_empty_folder_is_an_error():
    Path("notes.txt").write_text("Good morning.\n" + "We begin. " * 100)
    assert "no line names one that exists" in found("notes.txt")["notes.txt"]
    Path("empty").mkdir()
    with pytest.raises(InputError, match="no audio or video in empty"):
        found("empty")
