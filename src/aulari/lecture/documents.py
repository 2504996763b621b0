"""Translating a file according to its kind."""

from pathlib import Path

from aulari.lecture.translation import translate_subtitle_file
from aulari.runtime.errors import InputError
from aulari.text.kinds import is_subtitle_file
from aulari.translate import Translator, score_lines, translate_lines


def translate_file(
    source: str | Path,
    output: str | Path,
    translator: Translator,
    *,
    nbest: int | None = None,
    given: str | Path | None = None,
    force: bool = False,
) -> None:
    """With the file `given`, its lines are scored as translations of those of `source`."""
    for path in filter(None, (source, given)):
        is_both = Path(path).is_file() and Path(output).is_file() and Path(path).samefile(output)
        if is_both and not force:
            raise InputError(
                f"{output} is the input too. Choose another name, or replace it with --force."
            )
    if given:
        if nbest or any(map(is_subtitle_file, (source, given, output))):
            raise InputError("--score works on plain text, and without --nbest.")
        score_lines(source, given, output, translator)
    elif is_subtitle_file(source):
        if nbest:
            raise InputError(f"--nbest works on plain text, and {source} is a subtitle file.")
        translate_subtitle_file(source, output, translator, force=force)
    elif is_subtitle_file(output):
        raise InputError(f"{output} would be subtitles, so the input must be a .srt or .vtt file.")
    else:
        translate_lines(source, output, translator, nbest)
