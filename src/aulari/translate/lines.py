"""Translating a text file or a pipe, line by line."""

from collections.abc import Iterator
from pathlib import Path

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.threads import blocks
from aulari.text.files import LINES_IN_A_BATCH, display_name, open_output, read_lines, stream_lines
from aulari.translate.assembly import Translation
from aulari.translate.translator import Translator

_HYPOTHESES_AT_ONCE = 20_000


def translate_lines(
    source: str | Path, output: str | Path, translator: Translator, nbest: int | None = None
) -> None:
    """Writes one line for each line, or n-best lists. What a pipe has sent is answered at once."""
    batches = stream_lines(source)
    total = None
    if Path(source).is_file():
        whole = list(batches)
        batches, total = iter(whole), sum(map(len, whole))
    done = 0
    with (
        open_output(output) as file,
        progress.task("Translating", total, beside_output=str(output) == "-") as advance,
    ):
        for lines in batches:
            answers = (
                _nbest_lines(translator, lines, nbest, done)
                if nbest
                else translator.translate(lines)
            )
            file.writelines(f"{answer}\n" for answer in answers)
            file.flush()
            done += len(lines)
            advance(len(lines))


def score_lines(
    source: str | Path, translations: str | Path, output: str | Path, translator: Translator
) -> None:
    """Writes the score of each given translation, as an n-best list of one."""
    from aulari.evaluate.campaign import unequal_lengths

    if str(source) == str(translations) == "-":
        raise InputError("The text and its translations cannot both be standard input. Name one.")
    texts, given = read_lines(source), read_lines(translations)
    if len(texts) != len(given):
        raise unequal_lengths(
            display_name(source), len(texts), display_name(translations), len(given)
        )
    with (
        open_output(output) as file,
        progress.task("Scoring", len(texts), beside_output=str(output) == "-") as advance,
    ):
        for block in blocks(len(texts), LINES_IN_A_BATCH):
            rows = slice(block.start, block.stop)
            for number, scored in enumerate(translator.score(texts[rows], given[rows]), rows.start):
                print(_entry(number, scored), file=file)
            advance(len(block))


def _nbest_lines(translator: Translator, lines: list[str], n: int, first: int) -> Iterator[str]:
    for block in blocks(len(lines), _HYPOTHESES_AT_ONCE // n + 1):
        for number, translations in zip(
            block, translator.nbest(lines[block.start : block.stop], n), strict=True
        ):
            for translation in translations:
                yield _entry(first + number, translation)


def _entry(number: int, translation: Translation) -> str:
    """Moses' form: `id ||| text ||| features ||| total`."""
    scores = " ".join(
        f"{name}= " + " ".join([f"{v + 0:.6g}" for v in values])
        for name, values in translation.features.items()
    )
    escaped = translation.text.replace("|||", "&#124;" * 3)
    return f"{number} ||| {escaped} ||| {scores} ||| {translation.score:.6g}"
