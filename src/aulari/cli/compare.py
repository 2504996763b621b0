"""`aulari compare`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from aulari.cli import options
from aulari.cli.score import scoring_options

_GO_WITH_A_TABLE = {"scores", "table_format", "as_json", "quiet", "threads", "device", "seed"}


@click.command("compare")
@click.argument("hypotheses", nargs=-1, metavar="HYPOTHESIS...")
@scoring_options("all but chrf++")
@click.option("--source", metavar="FILE", help="The text that was translated, for the page.")
@click.option("--html", metavar="FILE", help="Write a report as one self-contained page.")
@click.option("--scores", metavar="TABLE", help="Rank a table of scores instead of outputs.")
@click.option("--resamples", default=1000, show_default=True, metavar="N", help="Of the bootstrap.")
@options.table_format
@options.as_json
@options.common("threads", "seed")
def compare_command(
    hypotheses: tuple[str, ...],
    references: tuple[str, ...],
    metrics: str | None,
    resegment: bool,
    source: str | None,
    html: str | None,
    scores: str | None,
    resamples: int,
    table_format: str,
    as_json: bool,
    threads: int | None,
    seed: int,
    **reading: Any,
) -> None:
    """Rank systems, test their differences, and show where each goes wrong.

    It takes the same files, subtitles and folders as `aulari score`.
    """
    if scores is not None:
        _rank_table(scores, table_format, as_json)
        return
    from aulari.compare import compare_files, reports
    from aulari.compare.comparison import DEFAULT_METRICS
    from aulari.evaluate import Settings
    from aulari.text.files import plain_suffix

    if html and Path(html).is_file() and plain_suffix(html) not in (".html", ".htm"):
        raise click.UsageError(f"{html} exists and is not a page. Give --html a name of its own.")
    comparison = compare_files(
        hypotheses,
        references,
        source,
        metrics=DEFAULT_METRICS if metrics is None else metrics,
        settings=Settings(**reading),
        resegment=resegment,
        resamples=resamples,
        seed=seed,
        threads=threads,
    )
    if html is not None:
        from aulari.compare.page import write_page

        write_page(comparison, html)
    if html == "-":
        return
    if as_json:
        options.print_json(reports.comparison_objects(comparison))
    else:
        table = reports.comparison_table(comparison, apart=table_format == "csv")
        signature = comparison.ranking.signature.split()
        options.print_table(table, table_format, *reports.notes(comparison), "", *signature)


def _rank_table(path: str, table_format: str, as_json: bool) -> None:
    from aulari.compare import rank_table, reports

    context = click.get_current_context()
    for each in context.command.params:
        is_given = context.get_parameter_source(each.name or "") is ParameterSource.COMMANDLINE
        if is_given and each.name not in _GO_WITH_A_TABLE:
            name = each.get_error_hint(context)
            raise click.UsageError(f"--scores only ranks its table. Leave out it or {name}.")
    ranking = rank_table(path)
    if as_json:
        options.print_json(reports.ranking_objects(ranking))
    else:
        options.print_table(reports.ranking_table(ranking), table_format)
