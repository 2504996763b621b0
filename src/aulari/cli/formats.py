"""`aulari import` and `aulari export`: models in the formats of other programs."""

from pathlib import Path

import click

from aulari.cli import options


@click.command("import")
@click.argument("ini", metavar="MOSES.INI", type=Path)
@options.languages(required=True)
@click.option(
    "-o", "--output", required=True, type=Path, metavar="MODEL", help="The model folder to write."
)
@options.force
@options.common()
def import_command(ini: Path, source: str, target: str, output: Path, force: bool) -> None:
    """Make a model from a Moses model's text files.

    As in Moses, the model takes and gives tokenised text.
    """
    from aulari.runtime import progress
    from aulari.store.folder import check_output
    from aulari.translate.moses import from_moses

    check_output(output, force)
    from_moses(ini, source, target).save(output, force=force)
    progress.remark(f"Wrote {output}")


@click.command("export")
@click.argument("model")
@click.option(
    "--format",
    type=click.Choice(["moses", "ctranslate2"], case_sensitive=False),
    required=True,
)
@click.option(
    "-o", "--output", required=True, type=Path, metavar="DIR", help="The folder to write."
)
@options.force
@options.common()
def export_command(model: str, format: str, output: Path, force: bool) -> None:
    """Write a model as files that Moses or CTranslate2 can run."""
    from aulari.runtime import progress
    from aulari.translate.exporting import export

    export(model, format, output, force=force)
    hint = " In that folder, run: moses -f moses.ini" if format == "moses" else ""
    progress.remark(f"Wrote {output}.{hint}")
