"""One file of a campaign, text or subtitles, and bringing it in step with its reference."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aulari.evaluate.campaign import MAX_SEGMENT_BYTES, too_long, unequal_lengths
from aulari.evaluate.measures import Settings
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.files import display_name, read_utf8
from aulari.text.kinds import is_subtitle_file
from aulari.text.packed import PackedLines

_CUE_TIMES = r"\s*[\d:]+:\d\d[.,]\d+ --> [\d:]+:\d\d[.,]\d+"
_LINES_BEFORE_A_FIRST_CUE = 20


class Document(NamedTuple):
    name: str
    segments: Sequence[str]
    times: list[tuple[float, float]] | None = None
    """When each segment starts and ends, if they are cues."""
    is_decomposed: bool = False
    """Whether it writes accents apart from their letters."""

    @property
    def filled(self) -> int:
        """The number of segments, without the blank ones at the end."""
        count = len(self.segments)
        while count and not self.segments[count - 1].strip():
            count -= 1
        return count

    def head(self, count: int) -> Sequence[str]:
        segments = self.segments
        return segments.head(count) if isinstance(segments, PackedLines) else segments[:count]


def read_document(path: str | Path) -> Document:
    name = display_name(path)
    if is_subtitle_file(path):
        from aulari.subtitles import read_subtitles

        cues = [cue for cue in read_subtitles(path).cues if cue.text.strip()]
        cues.sort(key=lambda cue: cue.start)
        texts = [" ".join(cue.text.split()) for cue in cues]
        times = [(cue.start, cue.end) for cue in cues]
        return Document(name, texts, times, _is_decomposed(" ".join(texts).encode()))
    data = read_utf8(path)
    lines = PackedLines(data)
    if lines.sizes.max(initial=0) > MAX_SEGMENT_BYTES:
        raise too_long(f"{name}, line {lines.sizes.argmax() + 1:,}")
    for number, line in enumerate(lines[:_LINES_BEFORE_A_FIRST_CUE], 1):
        if "-->" in line and re.match(_CUE_TIMES, line):
            raise InputError(
                f"{name}, line {number}: these are a cue's times, which would be scored as text. "
                "Give subtitles as a file with their extension, such as .srt or .vtt."
            )
    return Document(name, lines, is_decomposed=_is_decomposed(data))


def _is_decomposed(data: bytes) -> bool:
    return b"\xcc" in data and bool(re.search(rb"[a-zA-Z]\xcc[\x80-\x83\x88\xa7]", data))


def warn_of_mixed_accents(documents: list[Document]) -> None:
    """The text is left as it is, or the scores would not be those that others get from it."""
    names = {document.is_decomposed: document.name for document in documents}
    if len(names) > 1:
        progress.warn(
            f"{names[True]} has accents as characters of their own (Unicode NFD) and "
            f"{names[False]} does not. As in sacreBLEU, the two forms do not match. "
            "To have them match, save both as NFC."
        )


def without_blank_ends(documents: list[Document]) -> list[Document]:
    """Drops the blank lines that some files have after the end of the others."""
    plain = [document for document in documents if document.times is None]
    if len({len(document.segments) for document in plain}) < 2:
        return documents
    filled = max(document.filled for document in plain)
    size = min(len(document.segments) for document in plain if len(document.segments) >= filled)
    return [
        document._replace(segments=document.head(size))
        if document.times is None and len(document.segments) > size
        else document
        for document in documents
    ]


def in_step(
    document: Document, reference: Document, settings: Settings, always: bool
) -> Sequence[str] | None:
    """The text of `document` cut as `reference` is, or None if it is cut so already."""
    is_as_long = len(document.segments) == len(reference.segments)
    if is_as_long and document.times == reference.times and not always:
        return None
    from aulari.evaluate.resegment import is_whole_of, resegment

    are_lines = document.times is None and reference.times is None
    if (are_lines and not always and not settings.transcript) and not any(
        piece.filled == 1 and is_whole_of(piece.segments[0], other.segments)
        for piece, other in [(document, reference), (reference, document)]
    ):
        hint = " If they hold the same text, cut differently, use --resegment."
        raise _unequal(document, reference, hint)
    names = document.name, reference.name
    return resegment(document.segments, reference.segments, settings, names)


def source_in_step(source: Document, reference: Document) -> Sequence[str]:
    """The source is in another language, so only its times can tell how it is cut."""
    if source.times is None or reference.times is None or source.times == reference.times:
        if len(source.segments) != len(reference.segments):
            raise _unequal(source, reference)
        return source.segments
    starts = [start for start, _ in reference.times]
    shares: list[list[str]] = [[] for _ in starts]
    for text, (start, end) in zip(source.segments, source.times, strict=True):
        shares[max(bisect_right(starts, (start + end) / 2) - 1, 0)].append(text)
    return list(map(" ".join, shares))


def _unequal(one: Document, other: Document, hint: str = "") -> InputError:
    return unequal_lengths(one.name, len(one.segments), other.name, len(other.segments), hint)
