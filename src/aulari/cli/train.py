"""`aulari train`."""

from typing import Any

import click

from aulari.cli import options


@click.command("train")
@click.argument("corpus", nargs=-1, required=True)
@options.languages(required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model folder to write.")
@click.option(
    "--system",
    default="phrase",
    metavar="NAME",
    help="phrase (the default), phrase-morph, lstm, transformer, hybrid, best, or FILE.toml.",
)
@click.option(
    "--dev",
    metavar="CORPUS",
    help="For tuning or validating. Default: held out of the training data.",
)
@click.option("--mono", multiple=True, metavar="FILE", help="More text in the target language.")
@options.tokenized
@click.option(
    "--minutes", type=float, metavar="N", help="Stop by then, with the best model so far."
)
@options.settings
@options.force
@options.as_json
@options.common("threads", "seed", "device")
def train_command(
    corpus: tuple[str, ...], settings: tuple[str, ...], as_json: bool, **others: Any
) -> None:
    """Train a translator.

    A CORPUS is a prefix (data/train, for data/train.es and data/train.eu) or one file: TSV,
    CSV, XLSX, TMX, XLIFF or PO.
    If the run is interrupted, the same command resumes it.
    """
    from aulari.cli.info import training_summary
    from aulari.runtime import progress
    from aulari.runtime.processes import process_rank
    from aulari.runtime.settings import parse_assignments
    from aulari.systems import train

    if process_rank():  # Under torchrun, one process speaks for all.
        progress.show(False)
    translator = train(corpus, settings=parse_assignments(settings), **others)
    if process_rank():
        return
    if as_json:
        options.print_json(translator.describe())
    else:
        click.echo("\n".join([*training_summary(translator.training), f"Wrote {others['output']}"]))
