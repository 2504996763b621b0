import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

from aulari.runtime.errors import InputError
from aulari.text import files
from aulari.text.files import open_output, plain_suffix, read_lines, read_text, stream_lines

LINES = ["¿Qué año es?", "", "L’aigua d’una col·lecció"]
TEXT = "\n".join(LINES) + "\n"
PACKERS = {".gz": gzip, ".xz": lzma, ".bz2": bz2}


@pytest.fixture
def saved(tmp_path):
    def saved(data, name="text.txt"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return saved


@pytest.fixture
def piped(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_every_encoding_and_line_end_gives_the_same_text(saved, encoding, end):
    path = saved(TEXT.replace("\n", end).encode(encoding))
    assert read_text(path) == TEXT
    assert read_lines(path) == LINES


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("line", ["é", "café", "Buenos días.", "Größe", "5 €"])
def test_a_file_of_one_short_line_is_read(saved, encoding, line):
    assert read_lines(saved(line.encode(encoding))) == [line]


def test_a_guessed_encoding_is_named(saved, monkeypatch):
    warnings = []
    monkeypatch.setattr(files.progress, "warn", warnings.append)
    read_text(saved(TEXT.encode()))
    assert not warnings
    read_text(saved(TEXT.encode("cp1252")))
    assert "text.txt is not valid UTF-8, so it is read as cp1252" in warnings[0]


def test_an_accent_after_a_megabyte_of_ascii_is_read(saved):
    assert read_lines(saved(b"plain words\n" * 100_000 + "café".encode()))[-1] == "café"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", []),
        ("\ufeff", []),
        ("\n", [""]),
        ("a\n\n", ["a", ""]),
        ("a\nb", ["a", "b"]),
        ("a\rb\r", ["a", "b"]),
        ("\ufeffa\r\nb\n", ["a", "b"]),
        ("a\rb\nc\n", ["a b", "c"]),
        ("a\u2028b\fc\x85d\ve\nf\n", ["a\u2028b\fc\x85d\ve", "f"]),
        (" cafe\u0301 \n", [" cafe\u0301 "]),
    ],
)
def test_files_and_pipes_are_cut_into_the_same_lines(saved, piped, text, lines):
    assert read_lines(saved(text.encode())) == lines
    piped(text.encode())
    assert read_lines("-") == lines
    piped(text.encode())
    assert [line for batch in stream_lines("-") for line in batch] == lines


def test_a_pipe_may_be_cut_inside_a_letter_or_a_line_end(piped, monkeypatch):
    monkeypatch.setattr(files, "_BYTES_IN_A_READ", 1)
    piped("\ufeffaño\r\na\rb\rc\né".encode())
    assert list(stream_lines("-")) == [["año"], ["a b c"], ["é"]]


@pytest.mark.parametrize("read", [read_lines, lambda path: list(stream_lines(path))])
def test_a_pipe_that_is_not_utf8_is_refused_with_its_line(piped, monkeypatch, read):
    monkeypatch.setattr(files, "_BYTES_IN_A_READ", 4)
    piped("one\ntwo\naño\n".encode("cp1252"))
    with pytest.raises(InputError, match="Standard input, line 3: the text is not valid UTF-8"):
        read("-")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_gives_the_lines_that_have_arrived_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR)
    batches = stream_lines(tmp_path / "pipe")
    os.write(writer, b"one\ntwo\nthr")
    assert next(batches) == ["one", "two"]
    os.write(writer, b"ee\nfour")
    assert next(batches) == ["three"]
    os.close(writer)
    assert list(batches) == [["four"]]


def test_a_file_is_streamed_in_large_batches(saved):
    assert [len(batch) for batch in stream_lines(saved(b"a\n" * 9000))] == [4000, 4000, 1000]


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_are_read_and_written(saved, tmp_path, suffix):
    assert read_lines(saved(PACKERS[suffix].compress(TEXT.encode()), "a" + suffix.upper())) == LINES
    with open_output(tmp_path / f"out{suffix}") as output:
        output.write(TEXT)
    assert PACKERS[suffix].decompress((tmp_path / f"out{suffix}").read_bytes()) == TEXT.encode()


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_damaged_archive_is_refused(saved, suffix):
    whole = PACKERS[suffix].compress(TEXT.encode())
    for data in (whole[:-9], whole[:12] + b"\xff" * 20 + whole[32:], TEXT.encode()):
        with pytest.raises(InputError, match=f"a{suffix} is damaged"):
            read_text(saved(data, "a" + suffix))


def test_what_is_not_a_text_file_is_refused(saved, tmp_path):
    for path, cause in [
        (tmp_path / "absent.txt", "does not exist"),
        (tmp_path, "is a folder"),
        (tmp_path / ("long" * 100), "too long"),
        (saved(bytes(range(256)) * 9, "binary"), "is not a text file"),
        (
            saved(gzip.compress(str(list(range(999))).encode(), mtime=0), "packed"),
            "end its name in .gz",
        ),
    ]:
        for read in (read_text, stream_lines):
            with pytest.raises(InputError, match=cause) as error:
                read(path)
            assert str(path) in str(error.value)


def test_a_file_without_permission_is_refused(saved, monkeypatch):
    def forbid(*arguments):
        raise PermissionError(13, "Permission denied")

    path = saved(b"a")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="no permission to read"):
        patch.setattr(Path, "open", forbid)
        read_text(path)


def test_a_compression_bomb_is_refused(saved):
    eight_gigabytes = bz2.compress(b"a" * (1 << 22)) * 2000
    with pytest.raises(InputError, match="unpacks to over 500 times its size"):
        read_text(saved(eight_gigabytes, "bomb.bz2"))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES"])
def test_a_file_past_a_limit_is_refused(saved, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 100)
    for path in (saved(b"a\n" * 101), saved(gzip.compress(b"a\n" * 101), "a.gz")):
        with pytest.raises(InputError, match="Split it"):
            read_lines(path)


def test_an_interrupted_output_leaves_the_old_file(saved, tmp_path):
    path = saved(b"old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as output:
        output.write("new")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_standard_output_is_utf8_in_any_locale_and_numpy_is_not_loaded():
    program = (
        "import sys; from aulari.text.files import *\n"
        "with open_output('-') as output: output.write(read_text('-'))\n"
        "assert 'numpy' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", program],
        input=TEXT.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        check=True,
    )
    assert done.stdout == TEXT.encode()


@pytest.mark.parametrize(
    ("name", "suffix"), [("a.TSV.GZ", ".tsv"), ("a.b.srt", ".srt"), ("a.xz", ""), ("-", "")]
)
def test_the_plain_suffix_ignores_compression(name, suffix):
    assert plain_suffix(name) == suffix
