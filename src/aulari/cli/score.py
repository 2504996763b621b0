"""`aulari score`, and the options that `compare` shares with it."""

from collections.abc import Callable
from typing import Any

import click

from aulari.cli import options
from aulari.cli.options import Command


def scoring_options(metrics: str) -> Callable[[Command], Command]:
    """`references`, `metrics`, `resegment`, and a parameter for each field of `Settings`."""
    return options.together(
        click.option(
            "-r",
            "--reference",
            "references",
            multiple=True,
            metavar="REFERENCE",
            help="A reference translation. Repeat it for several.",
        ),
        click.option(
            "--metrics",
            metavar="LIST",
            help=f"Of bleu, chrf, chrf++, ter, nist, wer and per; or all. Default: {metrics}.",
        ),
        click.option("--lowercase", is_flag=True, help="Ignore letter case, in every measure."),
        click.option("--case-sensitive", is_flag=True, help="Count letter case in TER too."),
        click.option("--transcript", is_flag=True, help="Ignore case and punctuation."),
        click.option(
            "--tokenize",
            type=click.Choice(["13a", "intl", "char", "none"], case_sensitive=False),
            default="13a",
            show_default=True,
            help="How BLEU and NIST cut text into tokens.",
        ),
        click.option(
            "--resegment", is_flag=True, help="Cut plain text anew, where the reference is cut."
        ),
    )


@click.command("score")
@click.argument("hypotheses", nargs=-1, required=True, metavar="HYPOTHESIS...")
@scoring_options("bleu,chrf, or wer with --transcript")
@click.option("--sentences", is_flag=True, help="Score each sentence.")
@options.table_format
@options.as_json
@options.common("threads")
def score_command(
    hypotheses: tuple[str, ...],
    references: tuple[str, ...],
    metrics: str | None,
    resegment: bool,
    sentences: bool,
    table_format: str,
    as_json: bool,
    threads: int | None,
    **reading: Any,
) -> None:
    """Score translations or transcripts against references.

    Each is a file with one sentence on each line, a subtitle file, or a folder with one such file
    for each article.
    """
    from aulari.evaluate import Settings, reports, score_files

    settings = Settings(**reading)
    if metrics is None:
        metrics = "wer" if settings.transcript else "bleu,chrf"
    results = score_files(
        hypotheses,
        references,
        metrics=metrics,
        settings=settings,
        resegment=resegment,
        threads=threads,
    )
    if as_json:
        options.print_json(reports.score_objects(results, sentences=sentences))
        return
    table = reports.sentence_table(results) if sentences else reports.score_table(results)
    signature = results[0].evaluation.signature(results[0].metrics, one_sentence=sentences)
    options.print_table(table, table_format, *signature.split())
