"""Plain text, a cue on each line. It has no times, so it is not read back."""

from collections.abc import Iterable, Iterator

from aulari.subtitles.cues import Cue, Subtitles
from aulari.subtitles.formats.looks import looks_of


def write(subtitles: Subtitles) -> str:
    return "".join(text.replace("\n", " ") + "\n" for text in with_speakers(subtitles.cues))


def with_speakers(cues: Iterable[Cue]) -> Iterator[str]:
    """The text of each cue, with a name wherever someone else starts to speak."""
    speaker = ""
    for cue in cues:
        parts = []
        for text, look in looks_of(cue.markup):
            if look.speaker not in ("", speaker) and (said := text.lstrip()):
                speaker = look.speaker
                text = f"{text.removesuffix(said)}{speaker}: {said}"
            parts.append(text)
        yield "".join(parts)
