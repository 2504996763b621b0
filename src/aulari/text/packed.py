"""The lines of a large file in the room that the file itself takes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import overload

import numpy as np

from aulari.runtime.arrays import Int64Array
from aulari.text.files import LINES_IN_A_BATCH, split_lines


class PackedLines(Sequence[str]):
    """Lines that become strings only when they are asked for."""

    def __init__(self, data: bytes) -> None:
        """`data` is UTF-8, with LF between its lines."""
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
        unended = [len(data)] if data and not data.endswith(b"\n") else []
        self._data = data
        self._starts = np.concatenate([[0], ends, np.array(unended, np.int64)])

    @classmethod
    def joined(cls, texts: Iterable[Iterable[str]]) -> "PackedLines":
        """The lines, none with a line end in it, of one text after another."""
        return cls(b"".join("".join(line + "\n" for line in text).encode() for text in texts))

    def head(self, count: int) -> "PackedLines":
        return PackedLines(self._data[: self._starts[count]])

    @property
    def sizes(self) -> Int64Array:
        """The bytes of each line."""
        return np.diff(self._starts)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[str]:
        starts = range(0, len(self), LINES_IN_A_BATCH)
        return chain.from_iterable(self[start : start + LINES_IN_A_BATCH] for start in starts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            return self[rows : rows + 1][0]
        if rows.step != 1:
            return [self[row] for row in rows]
        return split_lines(self._data[self._starts[rows.start] : self._starts[rows.stop]].decode())
