"""`aulari experiment`."""

import sys
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from aulari.cli import options

if TYPE_CHECKING:
    from aulari.experiments.reports import Report


@click.command("experiment")
@click.argument("file", metavar="FILE.toml")
@click.option("-o", "--output", required=True, metavar="DIR", help="For models and reports.")
@options.languages(required=False)
@click.option("--train", multiple=True, metavar="CORPUS", help="May be repeated.")
@click.option("--dev", metavar="CORPUS", help="Default: held out of the training data.")
@click.option(
    "--test", multiple=True, metavar="[NAME=]CORPUS", help="May be repeated. Default: held out."
)
@click.option("--mono", multiple=True, metavar="FILE", help="More text in the target language.")
@click.option(
    "--mono-share",
    type=click.FloatRange(0, 1, max_open=True),
    metavar="SHARE",
    help="Use so much of the training data only as monolingual text.",
)
@options.tokenized
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="[NAME:]KEY=VALUE",
    help="Change a setting of every system that has it, or of one.",
)
@click.option("--only", multiple=True, metavar="NAME", help="Train this system; may be repeated.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    metavar="N",
    help="The time for training each system.",
)
@click.option(
    "--seeds", type=click.IntRange(1, 100), metavar="N", help="Train each system so many times."
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Systems at once, sharing the threads. Default: one for each thread, up to 4.",
)
@click.option("--force", is_flag=True, help="Train again what is up to date.")
@options.as_json
@options.common("threads", "seed", "device")
def experiment_command(
    file: str,
    output: str,
    settings: tuple[str, ...],
    only: tuple[str, ...],
    seeds: int | None,
    seed: int,
    jobs: int | None,
    force: bool,
    as_json: bool,
    threads: int | None,
    device: str,
    **keys: Any,
) -> None:
    """Train the systems of one file, and compare them.

    The options go over what the file says. Stages that systems have in common are run once, and
    the same command resumes an interrupted run.
    """
    from aulari.experiments import conduct, read_experiment
    from aulari.runtime import progress
    from aulari.runtime.settings import parse_assignments

    was_given = click.get_current_context().get_parameter_source
    given = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in keys.items()
        if was_given(key) is ParameterSource.COMMANDLINE
    }
    if seeds or was_given("seed") is ParameterSource.COMMANDLINE:
        given["seeds"] = list(range(seed, seed + (seeds or 1)))
    experiment = read_experiment(file, given, parse_assignments(settings), only)
    reports, failures = conduct(
        experiment, output, force=force, jobs=jobs, threads=threads, device=device
    )
    if as_json:
        options.print_json([each for report in reports for each in report.objects()])
    elif reports:
        _print(reports)
    for report in reports:
        progress.remark(f"Wrote {report.page}")
    for name, why in failures.items():
        click.echo(f"{name} failed: {why}", err=True)
    if failures:
        sys.exit(1)


def _print(reports: "list[Report]") -> None:
    """The costs once, and each note once at the end."""
    titled = [
        (f"{report.title}: {exhibit.title}", exhibit)
        for report in reports
        for exhibit in (report.ranking(), *report.of_scores())
    ]
    costs = reports[0].of_costs()
    titled.append((costs.title, costs))
    for title, exhibit in titled:
        click.echo(f"{title}\n\n{exhibit.table.render()}")
    click.echo("\n".join(dict.fromkeys(note for _, each in titled for note in each.notes)))
