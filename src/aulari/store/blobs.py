"""The files of a model folder that a library reads whole, such as weights or a tokeniser."""

import mmap
import zlib
from collections.abc import Mapping
from pathlib import Path

from aulari.runtime.errors import InputError


class Blob:
    """Bytes, mapped until they are needed. They are checked then: a library may crash on damage."""

    def __init__(
        self,
        data: bytes | mmap.mmap,
        seal: Mapping[str, int] | None = None,
        path: Path | None = None,
    ) -> None:
        self._data, self._path = data, path
        self.seal = dict(seal or {"bytes": len(data), "crc32": zlib.crc32(data)})
        """What the manifest holds about it."""

    @classmethod
    def open(cls, path: Path, seal: Mapping[str, int]) -> "Blob":
        if not path.is_file() or path.stat().st_size != seal["bytes"]:
            raise _damaged(path)
        with path.open("rb") as file:
            return cls(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), seal, path)

    def read(self) -> bytes:
        if zlib.crc32(self._data) != self.seal.get("crc32"):
            raise _damaged(self._path)
        return bytes(self._data)


def _damaged(path: Path | None) -> InputError:
    return InputError(f"{path} is missing or damaged. Copy or train the model again.")
