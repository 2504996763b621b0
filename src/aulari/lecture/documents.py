"""Translating a file according to its kind."""

from pathlib import Path

from aulari.lecture.translation import translate_subtitle_file
from aulari.runtime.errors import InputError
from aulari.text.kinds import is_subtitle_file
from aulari.translate import Translator, translate_lines


def translate_file(
    source: str | Path,
    output: str | Path,
    translator: Translator,
    *,
    nbest: int | None = None,
    force: bool = False,
) -> None:
    if (
        Path(source).is_file()
        and Path(output).is_file()
        and Path(source).samefile(output)
        and not force
    ):
        raise InputError(
            f"{output} is the input too. Choose another name, or replace it with --force."
        )
    if is_subtitle_file(source):
        if nbest:
            raise InputError(f"--nbest works on plain text, and {source} is a subtitle file.")
        translate_subtitle_file(source, output, translator, force=force)
    elif is_subtitle_file(output):
        raise InputError(f"{output} would be subtitles, so the input must be a .srt or .vtt file.")
    else:
        translate_lines(source, output, translator, nbest)
