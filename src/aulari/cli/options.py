"""The options that several commands share."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

import click

from aulari.runtime import progress
from aulari.runtime.threads import MAX_THREADS
from aulari.text.tables import FORMATS, Table

Command = TypeVar("Command", bound=Callable[..., Any])

as_json = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
table_format = click.option(
    "--format",
    "table_format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="text",
    help="How to print the table.",
)
force = click.option("--force", is_flag=True, help="Replace the output if it exists.")
tokenized = click.option(
    "--tokenized", is_flag=True, help="The text is tokenised: split on spaces, change nothing."
)
glossary = click.option(
    "--glossary", metavar="FILE", help="Terms and their translations, as CSV, TSV, XLSX or TMX."
)
memory = click.option(
    "--memory",
    multiple=True,
    metavar="CORPUS",
    help="Corrections to learn from first. Repeat it for more.",
)
norm = click.option(
    "--norm",
    default="ted",
    metavar="NAME",
    help="For subtitles: ted, netflix, bbc, or a TOML file of your own. Default: ted.",
)
spoken = click.option("--from", "source", metavar="L", help="Spoken language. Default: detected.")
asr = click.option(
    "--asr",
    metavar="NAME",
    help="A Whisper size, a Hugging Face name or a folder. Default: large-v3-turbo.",
)
keep_times = click.option(
    "--keep-times", is_flag=True, help="Give translated subtitles the times of the original's cues."
)
settings = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change one setting."
)


def site(command: Command) -> Command:
    """`--data` and `--database`, which name a server's storage."""
    data = click.option(
        "--data",
        default="aulari-data",
        envvar="AULARI_DATA",
        metavar="DIR",
        help="The data folder. Default: $AULARI_DATA, or ./aulari-data.",
    )
    database = click.option(
        "--database",
        envvar="AULARI_DATABASE",
        metavar="URL",
        help="postgresql://… Default: $AULARI_DATABASE, or SQLite in the data folder.",
    )
    return data(database(command))


def languages(*, required: bool) -> Callable[[Command], Command]:
    """`--from` and `--to`, as the parameters `source` and `target`."""
    source = click.option(
        "--from", "source", required=required, metavar="L", help="Source language."
    )
    target = click.option("--to", "target", required=required, metavar="L", help="Target language.")
    return lambda command: source(target(command))


def models(*, default_for: str) -> Callable[[Command], Command]:
    """`-m`, any number of times, as the parameter `models`."""
    meaning = "A model folder, or a Hugging Face name or folder."
    return click.option(
        "-m",
        "--model",
        "models",
        multiple=True,
        metavar="MODEL",
        help=f"{meaning} Default: OPUS-MT's for {default_for}.",
    )


def common(*wanted: str) -> Callable[[Command], Command]:
    """`--quiet`, `--threads`, `--device` and `--seed`, which every command accepts.

    The command receives those of `threads`, `device` and `seed` that it names in `wanted`.
    """
    return together(
        click.option(
            "--quiet",
            is_flag=True,
            expose_value=False,
            callback=lambda context, parameter, quiet: progress.show(not quiet),
            help="No progress and no remarks.",
        ),
        click.option(
            "--threads",
            type=click.IntRange(1, MAX_THREADS),
            metavar="N",
            expose_value="threads" in wanted,
            help="Default: all the cores that this process may use.",
        ),
        click.option(
            "--device",
            type=click.Choice(["auto", "cpu", "cuda"], case_sensitive=False),
            default="auto",
            expose_value="device" in wanted,
            help="Where neural models run.",
        ),
        click.option(
            "--seed",
            type=click.IntRange(min=0),
            default=1,
            metavar="N",
            expose_value="seed" in wanted,
            help="For random choices. Default: 1.",
        ),
    )


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def print_table(table: Table, table_format: str, *notes: str) -> None:
    """Only plain text has room for the notes. Beside another format, they are remarks."""
    _print_pieces(table.lines(table_format))
    if notes and table_format == "text":
        click.echo("\n".join(["", *notes]))
    elif notes:
        progress.remark("\n".join(notes))


def print_json(figures: object) -> None:
    _print_pieces(json.JSONEncoder(ensure_ascii=False, indent=2).iterencode(figures))
    click.echo()


def _print_pieces(pieces: Iterator[str]) -> None:
    while text := "".join(islice(pieces, 10_000)):
        click.echo(text, nl=False)
