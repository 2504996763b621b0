"""Reading and writing text files: any common encoding and line end in, UTF-8 and LF out.

`-` is standard input or output, and a name that ends in `.gz`, `.xz` or `.bz2` is compressed.
"""

import bz2
import codecs
import gzip
import io
import json
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, cast

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.store import atomic

MAX_BYTES = 2 << 30
MAX_LINES = 50_000_000
# Text unpacks to about four times its size. Far more than that, in bulk, is a compression bomb.
MAX_EXPANSION = 500
BYTES_OF_ANY_EXPANSION = 128 << 20

LINES_IN_A_BATCH = 4000
BYTES_IN_A_PIECE = 1 << 18
_BYTES_IN_A_READ = 1 << 20

_COMPRESSIONS: dict[str, Callable[[Any, str], io.BufferedIOBase]] = {
    # With no name and no time in its header, the same text gives the same bytes.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, compresslevel=6, fileobj=file, mtime=0),
    ".xz": lzma.LZMAFile,
    ".bz2": lambda file, mode: bz2.BZ2File(file, cast(Any, mode)),
}


def read_text(path: str | Path) -> str:
    """All the text of a file, without a byte order mark and with its line ends as `\\n`."""
    return read_utf8(path).decode()


def read_utf8(path: str | Path) -> bytes:
    """As `read_text`, in UTF-8. One emoji would make a string four times as large."""
    return in_utf8(read_bytes(path), path, "utf-8" if _is_standard(path) else None)


def in_utf8(data: bytes, path: str | Path, encoding: str | None) -> bytes:
    """The bytes of `path` as `read_utf8` gives them. With no `encoding`, it is detected."""
    data = _recode(data, encoding or _encoding_of(data, path), path)
    if len(data) > MAX_LINES and max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"{display_name(path)} has over {MAX_LINES:,} lines. Split it into parts.")
    return _unify_line_ends(_without_mark(data))


def read_bytes(path: str | Path) -> bytes:
    """All of a file, unpacked."""
    data = io.BytesIO()
    data.writelines(stream_bytes(path))
    return data.getvalue()


def stream_bytes(path: str | Path) -> Iterator[bytes]:
    """As `read_bytes`, a piece at a time."""
    with _open_bytes(path) as (file, limit):
        left = limit
        while piece := file.read(BYTES_IN_A_PIECE):
            if (left := left - len(piece)) < 0:
                raise _too_large(path, limit)
            yield piece


def stated_encoding(start: bytes, declared: str) -> str | None:
    """That which a file's first bytes show or, as XML and PO do, declare.

    The bytes come first, since an editor that saves as Unicode leaves the old declaration.
    """
    if (marked := json.detect_encoding(start)) != "utf-8":  # By its byte order mark or its zeros.
        return marked
    with suppress(UnicodeError):
        if not codecs.getincrementaldecoder("utf-8")().decode(start).isascii():
            return "utf-8"
    with suppress(LookupError, ValueError):
        if "<?".encode(declared) == b"<?" and not declared.lower().startswith(("utf", "ascii")):
            return declared
    return None


def read_lines(path: str | Path) -> list[str]:
    return split_lines(read_text(path))


def split_lines(text: str) -> list[str]:
    """Lines without their ends. A stray CR inside a line becomes a space."""
    # `str.splitlines` would also cut at a form feed, U+0085 and U+2028.
    lines = text.replace("\r", " ").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def stream_lines(path: str | Path) -> Iterator[list[str]]:
    """The lines of a file in batches. From a pipe, a batch is the lines that have arrived."""
    if _is_standard(path) or (_is_pipe(path) and not _compression(path)):
        return _lines_as_they_arrive(path)
    lines = read_lines(path)
    return (lines[i : i + LINES_IN_A_BATCH] for i in range(0, len(lines), LINES_IN_A_BATCH))


@contextmanager
def open_output(path: str | Path) -> Iterator[TextIO]:
    """A file to write UTF-8 text to, which appears whole or not at all."""
    if _is_standard(path):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        atomic.new_file(Path(path)) as draft,
        draft.open("wb") as file,
        io.TextIOWrapper(cast(Any, _packed(file, path, "wb")), "utf-8", newline="\n") as text,
    ):
        yield text


def plain_name(path: str | Path) -> str:
    """The name of a file without its compression suffix: `data/a.TSV.gz` gives `a.TSV`."""
    return Path(path).stem if _compression(path) else Path(path).name


def plain_suffix(path: str | Path) -> str:
    """The extension in lower case, ignoring compression: `data/a.TSV.gz` gives `.tsv`."""
    return Path(plain_name(path)).suffix.lower()


def display_name(path: str | Path) -> str:
    """What a message calls the input `path`."""
    return "Standard input" if _is_standard(path) else str(path)


def _is_standard(path: str | Path) -> bool:
    return str(path) == "-"


def _is_pipe(path: str | Path) -> bool:
    with _reading(path):
        return Path(path).is_fifo()


def _compression(path: str | Path) -> str | None:
    suffix = Path(path).suffix.lower()
    return suffix if suffix in _COMPRESSIONS else None


def _packed(file: io.BufferedIOBase, path: str | Path, mode: str) -> io.BufferedIOBase:
    """`file`, seen through the compression that its name asks for."""
    suffix = _compression(path)
    return _COMPRESSIONS[suffix](file, mode) if suffix else file


@contextmanager
def _reading(path: str | Path) -> Iterator[None]:
    """Turns whatever stops `path` from being read into a message."""
    name = display_name(path)
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check its name and its folder.") from None
    except IsADirectoryError:
        raise InputError(f"{name} is a folder. Give the name of a file.") from None
    except PermissionError:
        raise InputError(f"You have no permission to read {name}. Ask its owner for it.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check its path.") from None
        raise InputError(
            f"{name} is damaged, cut short or not a {_compression(path)} file ({error}). "
            "Copy it again, or rename it if it is not compressed."
        ) from None


@contextmanager
def _open_bytes(path: str | Path) -> Iterator[tuple[io.BufferedIOBase, int]]:
    """The unpacked bytes of `path`, and how many of them it may have."""
    with _reading(path):
        if _is_standard(path):
            if sys.stdin is None:
                raise InputError("Standard input is closed. Give the name of a file.")
            yield cast(io.BufferedIOBase, sys.stdin.buffer), MAX_BYTES
            return
        with Path(path).open("rb") as file, _packed(file, path, "rb") as unpacked:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe.
            if size > MAX_BYTES:
                raise _too_large(path, MAX_BYTES)
            plausible = max(size * MAX_EXPANSION, BYTES_OF_ANY_EXPANSION) if size else MAX_BYTES
            yield unpacked, min(plausible, MAX_BYTES)


def _too_large(path: str | Path, limit: int) -> InputError:
    if limit < MAX_BYTES:
        return InputError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size, which ordinary text does not. "
            "If you trust it, unpack it first."
        )
    return InputError(
        f"{display_name(path)} holds over {MAX_BYTES / 2**30:g} GiB of text. Split it into parts."
    )


def _encoding_of(data: bytes, path: str | Path) -> str:
    # This is `chardet.detect` without its last step, a guess at the language, whose models take
    # longer to load than BLEU takes to compute. It is private, so chardet's version is pinned.
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core

    found = _run_pipeline_core(data, EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)[0]
    encoding = found.encoding
    if encoding is None:
        raise InputError(
            f"{path} is not a text file: it looks like {found.mime_type}. "
            "Save it as plain text or, if it is compressed, end its name in .gz, .xz or .bz2."
        )
    if not encoding.lower().startswith(("ascii", "utf")):
        progress.warn(
            f"{path} is not valid UTF-8, so it is read as {encoding}. "
            "If letters come out wrong, save it as UTF-8."
        )
    return encoding


def _recode(data: bytes, encoding: str, path: str | Path, lines_before: int = 0) -> bytes:
    """`data` in UTF-8, which also checks it."""
    recoded = io.BytesIO()
    pieces = (data[i : i + _BYTES_IN_A_READ] for i in range(0, len(data), _BYTES_IN_A_READ))
    try:
        recoded.writelines(map(str.encode, codecs.iterdecode(pieces, encoding)))
    except UnicodeError as error:
        undecoded = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        before = recoded.getvalue().count(b"\n") + undecoded.decode(encoding, "replace").count("\n")
        line = lines_before + before + 1
        way_out = "Convert it to UTF-8"
        if _is_standard(path):
            way_out += ", or give the name of the file, which may be in any common encoding"
        raise InputError(
            f"{display_name(path)}, line {line:,}: the text is not valid {encoding.upper()}. "
            f"{way_out}."
        ) from None
    return recoded.getvalue()


def _without_mark(data: bytes) -> bytes:
    """A careless conversion leaves more than one byte order mark."""
    return re.sub(rb"\A(?:\xef\xbb\xbf)+", b"", data) if data[:3] == codecs.BOM_UTF8 else data


def _unify_line_ends(data: bytes, *, may_be_cr: bool = True) -> bytes:
    """A lone CR ends a line only where most lines end so: a stray one must not shift pairs."""
    if b"\r" not in data:
        return data
    data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    if may_be_cr and data.count(b"\r") > data.count(b"\n"):
        return data.replace(b"\r", b"\n")
    return data


def _lines_as_they_arrive(path: str | Path) -> Iterator[list[str]]:
    lines_before = 0
    for arrived in _whole_lines(path):
        data = _recode(bytes(arrived), "utf-8", path, lines_before)
        if not lines_before:
            data = _without_mark(data)
        # Once an LF has been seen, CRs are strays, however the stream happens to be cut.
        never_an_lf = not lines_before and b"\n" not in data
        if lines := split_lines(_unify_line_ends(data, may_be_cr=never_an_lf).decode()):
            lines_before += len(lines)
            yield lines


def _whole_lines(path: str | Path) -> Iterator[bytearray]:
    """The bytes of a pipe as they arrive, cut after the last LF; at its end, the rest."""
    pending = bytearray()
    with _open_bytes(path) as (file, limit):
        while piece := file.read1(_BYTES_IN_A_READ):
            head, line_end, tail = piece.rpartition(b"\n")
            if line_end:
                yield pending + head + line_end
                pending.clear()
            pending += tail
            if len(pending) > limit:
                raise _too_large(path, limit)
    yield pending
