"""Taking a corpus out of one of OPUS' zip files. No name in it becomes the name of a file."""

import shutil
import zipfile
import zlib
from pathlib import Path

from aulari.curation.outputs import together
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_file
from aulari.text.files import BYTES_OF_ANY_EXPANSION, MAX_EXPANSION

NOTES = "README", "LICENSE"
_BYTES_IN_A_READ = 1 << 20


class DamagedArchive(InputError):
    pass


def unpack(archive: Path, url: str, sides: dict[str, Path], notes: dict[str, Path]) -> int:
    """Writes each language's side, and those of `NOTES` that there are. Returns the pairs."""
    try:
        with zipfile.ZipFile(archive) as packed:
            members = {file: _side(packed, url, code) for code, file in sides.items()}
            for member in packed.infolist():
                name = member.filename.rpartition("/")[2].upper().replace("LICENCE", "LICENSE")
                kind = name.removesuffix(".TXT").removesuffix(".MD")
                if kind in notes:
                    members.setdefault(notes[kind], member)
            _check_room(archive, url, sum(member.file_size for member in members.values()))
            with together(list(members)) as drafts:
                copies = zip(members.values(), drafts, strict=True)
                one, other, *_ = [_copy(packed, member, draft) for member, draft in copies]
                if one != other or not one:
                    raise DamagedArchive(
                        f"The two sides in {url} have {one:,} and {other:,} lines. They must "
                        "match line by line, so choose another corpus."
                    )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise DamagedArchive(
            f"{url} is damaged, or is no zip file ({error}). Try again later."
        ) from None
    return one


def _side(packed: zipfile.ZipFile, url: str, code: str) -> zipfile.ZipInfo:
    found = [member for member in packed.infolist() if member.filename.endswith(f".{code}")]
    if len(found) != 1:
        raise DamagedArchive(
            f"{url} holds {len(found)} files whose names end in .{code}, and not one. "
            "Choose another corpus."
        )
    return found[0]


def _check_room(archive: Path, url: str, size: int) -> None:
    """`zipfile` never gives more than the size that a member declares."""
    if size > max(archive.stat().st_size * MAX_EXPANSION, BYTES_OF_ANY_EXPANSION):
        raise DamagedArchive(
            f"{url} unpacks to over {MAX_EXPANSION} times its size, which ordinary text does not. "
            "Choose another corpus."
        )
    if size > shutil.disk_usage(archive.parent).free:
        raise InputError(
            f"The corpus needs {size / 1e6:,.0f} MB, which {archive.parent} does not have. Make "
            "room, and run the same command."
        )


def _copy(packed: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> int:
    """Returns the number of lines."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # `zipfile` unpacks the others with no bound on memory.
        raise zipfile.BadZipFile("it is packed by another method than Deflate")
    lines, last = 0, b"\n"
    with new_file(path) as draft, packed.open(member) as source, draft.open("wb") as file:
        while piece := source.read(_BYTES_IN_A_READ):
            file.write(piece)
            lines, last = lines + piece.count(b"\n"), piece
    return lines + (not last.endswith(b"\n"))
