"""Translating a file according to its kind."""

from pathlib import Path
from typing import NamedTuple, cast

from aulari import documents
from aulari.lecture.translation import translate_subtitle_file
from aulari.runtime.errors import InputError
from aulari.subtitles import Norm, find_norm
from aulari.subtitles.review import Review
from aulari.text.files import display_name
from aulari.text.kinds import is_subtitle_file
from aulari.translate import Translator, score_lines, translate_lines
from aulari.translate.confidence import estimate, read_calibration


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
    confidence: bool = False,
) -> Review | None:
    """Plain text gives a line for each line, and subtitles or a document the same kind of file.

    With the file `given`, its lines are scored as translations of those of `source`. With
    `confidence` each line starts with its expected TER, and for subtitles a review is returned.
    """
    documents.refuse_other_documents(source, "translate")
    documents.refuse_other_documents(output, "write")
    for path in filter(None, (source, given)):
        is_both = Path(path).is_file() and Path(output).is_file() and Path(path).samefile(output)
        if is_both and not force:
            raise InputError(
                f"{output} is the input too. Choose another name, or replace it with --force."
            )
    if confidence:
        if given or nbest or documents.kind_of(source):
            raise InputError(
                "--confidence works on plain text and subtitles, and without --nbest or --score."
            )
        read_calibration(translator)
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
        return translate_subtitle_file(
            source,
            output,
            translator,
            norm=find_norm(norm),
            keep_times=keep_times,
            force=force,
            confidence=confidence,
        )
    elif is_subtitle_file(output):
        raise InputError(f"{output} would be subtitles, so the input must be a subtitle file.")
    else:
        writer = cast(Translator, _WithConfidence(translator)) if confidence else translator
        translate_lines(source, output, writer, nbest)
    return None


class _WithConfidence(NamedTuple):
    """Stands in for a translator of lines. The figure comes first, as a line may hold tabs."""

    translator: Translator

    def translate(self, lines: list[str]) -> list[str]:
        return [f"{one.expected_ter:.1f}\t{one.text}" for one in estimate(self.translator, lines)]
