"""`aulari effort fit` and `aulari effort predict`."""

from pathlib import Path

import click

from aulari.cli import options

_fractions = click.option(
    "--fractions", is_flag=True, help="The table's error rates are fractions: 0.23 is 23%."
)
_from_scratch = click.option(
    "--from-scratch",
    type=float,
    metavar="RTF",
    help="The RTF of working with no draft. Default: 10 for WER, 30 for TER.",
)


@click.group("effort")
def effort_command() -> None:
    """Work out what errors cost in review time.

    Time is given as RTF: the time that a review takes over the length of the recording.
    """


@effort_command.command("fit")
@click.argument("table")
@click.option("--plot", type=Path, metavar="FILE", help="Draw the fits: NAME.png, .svg or .pdf.")
@click.option(
    "--measure",
    type=click.Choice(["wer", "ter"], case_sensitive=False),
    help="The column to use, if the table has both.",
)
@_fractions
@_from_scratch
@options.table_format
@options.as_json
@options.common()
def fit_command(
    table: str,
    plot: Path | None,
    measure: str | None,
    fractions: bool,
    from_scratch: float | None,
    table_format: str,
    as_json: bool,
) -> None:
    """Fit review time to the error rate, for each group and pooled.

    TABLE is a TSV, CSV or XLSX file with a column wer or ter (in percent), a column rtf (or
    review_seconds and media_seconds), and optionally a column group.
    """
    from aulari.effort import fit, read_timings, reports, save_plot

    timings = read_timings(table, measure, fractions=fractions)
    fits = fit(timings, from_scratch=from_scratch)
    if plot:
        save_plot(timings, fits, plot)
    if as_json:
        options.print_json([one._asdict() for one in fits])
    else:
        options.print_table(reports.fit_table(fits), table_format, *reports.fit_notes(fits))


@effort_command.command("predict")
@click.option("--wer", type=float, metavar="N", help="A transcript's error rate, in percent.")
@click.option("--ter", type=float, metavar="N", help="A translation's edit rate, in percent.")
@click.option("--minutes", type=float, required=True, metavar="N", help="The recording's length.")
@options.languages(required=False)
@click.option("--fit", "table", metavar="TABLE", help="Use a fit to your own timings.")
@click.option("--group", metavar="NAME", help="The group of TABLE. Default: all pooled.")
@click.option(
    "--model",
    type=click.Choice(["linear", "sqrt", "log"], case_sensitive=False),
    help="Default: the one that fits TABLE best.",
)
@click.option(
    "--level", default=95.0, metavar="N", help="Of the prediction interval. Default: 95 (percent)."
)
@_fractions
@_from_scratch
@options.as_json
@options.common()
def predict_command(
    wer: float | None,
    ter: float | None,
    minutes: float,
    source: str | None,
    target: str | None,
    table: str | None,
    group: str | None,
    model: str | None,
    level: float,
    fractions: bool,
    from_scratch: float | None,
    as_json: bool,
) -> None:
    """Predict review time from an error rate.

    The coefficient is the published one for the language if there is one, else the pooled one.
    With --fit it comes from your own timings, and the prediction has an interval.
    """
    from aulari.effort import choose_fit, fit, predict, read_timings, reports

    rates = [(name, rate) for name, rate in [("wer", wer), ("ter", ter)] if rate is not None]
    if len(rates) != 1:
        raise click.UsageError("Give either --wer, for a transcript, or --ter, for a translation.")
    if table is None and (group is not None or model not in (None, "log") or fractions):
        raise click.UsageError("--group, --model and --fractions need --fit TABLE.")
    measure, error = rates[0]
    own = None
    if table is not None:
        own = choose_fit(fit(read_timings(table, measure, fractions=fractions)), group, model)
    prediction = predict(
        measure,
        error,
        minutes,
        source=source,
        target=target,
        fit=own,
        level=level,
        from_scratch=from_scratch,
    )
    if as_json:
        options.print_json(prediction._asdict())
    else:
        click.echo("\n".join(reports.prediction_lines(prediction)))
