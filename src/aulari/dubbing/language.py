"""The language that subtitles are to be spoken in."""

from pathlib import Path

from aulari.runtime.errors import InputError
from aulari.runtime.languages import language_tag, same_language
from aulari.subtitles.formats.languages import language_in_name


def spoken_language(path: Path | None, stated: str | None, wanted: str | None) -> str | None:
    """What the subtitles state, their file's name and `--to` agree on, if any of them tells."""
    name = path or "The subtitles' text"
    named = language_in_name(path) if path else None
    claims = [language_tag(code) for code in (stated, named) if code and code != "und"]
    if wanted and claims and not any(same_language(wanted, claim) for claim in claims):
        raise InputError(
            f"{name} is marked as {claims[0]}, not {wanted}, and dubbing does not translate. "
            "Use `aulari translate` first or, if the mark is wrong, rename the file to end in "
            f".{wanted}{path.suffix if path else '.vtt'}."
        )
    if wanted:
        return language_tag(wanted)
    if claims and not same_language(claims[0], claims[-1]):
        raise InputError(
            f"{name} says that it is in {claims[0]}, and its name says {claims[-1]}. "
            "Choose one with --to."
        )
    return claims[0] if claims else None
