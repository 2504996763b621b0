"""Translating a file according to its kind."""

from pathlib import Path

from aulari import documents
from aulari.lecture.translation import translate_subtitle_file
from aulari.runtime.errors import InputError
from aulari.subtitles import Norm, find_norm
from aulari.text.files import display_name
from aulari.text.kinds import is_subtitle_file
from aulari.translate import Translator, score_lines, translate_lines


def translate_file(
    source: str | Path,
    output: str | Path,
    translator: Translator,
    *,
    nbest: int | None = None,
    given: str | Path | None = None,
    norm: str | Path | Norm = "ted",
    keep_times: bool = False,
    force: bool = False,
) -> None:
    """Plain text gives a line for each line, and subtitles or a document the same kind of file.

    With the file `given`, its lines are scored as translations of those of `source`.
    """
    documents.refuse_other_documents(source, "translate")
    documents.refuse_other_documents(output, "write")
    for path in filter(None, (source, given)):
        is_both = Path(path).is_file() and Path(output).is_file() and Path(path).samefile(output)
        if is_both and not force:
            raise InputError(
                f"{output} is the input too. Choose another name, or replace it with --force."
            )
    if given:
        paths = source, given, output
        if nbest or any(is_subtitle_file(path) or documents.kind_of(path) for path in paths):
            raise InputError("--score works on plain text, and without --nbest.")
        score_lines(source, given, output, translator)
    elif kind := documents.kind_of(source):
        if nbest:
            raise InputError(f"--nbest works on plain text, and {source} is {kind}.")
        languages = translator.source, translator.target
        documents.translate_document(source, output, translator.translate, languages, force=force)
    elif kind := documents.kind_of(output):
        raise InputError(
            f"{output} would be {kind}, but {display_name(source)} is not named as such a file. "
            "Give INPUT and OUTPUT the same extension."
        )
    elif is_subtitle_file(source):
        if nbest:
            raise InputError(f"--nbest works on plain text, and {source} is a subtitle file.")
        translate_subtitle_file(
            source, output, translator, norm=find_norm(norm), keep_times=keep_times, force=force
        )
    elif is_subtitle_file(output):
        raise InputError(f"{output} would be subtitles, so the input must be a subtitle file.")
    else:
        translate_lines(source, output, translator, nbest)
