"""`aulari subtitle`: recordings in, subtitle files out."""

import sys

import click

from aulari.cli import options


@click.command("subtitle")
@click.argument("media", nargs=-1, required=True)
@click.option("--from", "source", metavar="L", help="Spoken language. Default: detected.")
@click.option(
    "--to",
    "targets",
    multiple=True,
    metavar="L,L",
    help="Languages to translate into. Default: those of the models.",
)
@options.models(default_for="each --to")
@click.option("-o", "--output", "folder", metavar="DIR", help="Default: the recording's folder.")
@click.option(
    "--asr",
    metavar="NAME",
    help="A Whisper size (tiny, base, small, medium, large-v3), a Hugging Face name or a folder. "
    "Default: large-v3-turbo.",
)
@click.option(
    "--format",
    type=click.Choice(["vtt", "srt", "ttml", "txt", "json"], case_sensitive=False),
    default="vtt",
    help="Default: vtt.",
)
@options.force
@options.common("threads", "device")
def subtitle_command(
    media: tuple[str, ...],
    source: str | None,
    targets: tuple[str, ...],
    models: tuple[str, ...],
    folder: str | None,
    asr: str | None,
    format: str,
    force: bool,
    threads: int | None,
    device: str,
) -> None:
    """Transcribe recordings and translate their subtitles.

    Writes DIR/NAME.LANG.FORMAT for the spoken language and for each target, and prints the paths.
    A transcript that exists is used in place of recognition: correct it and run this again.
    """
    from aulari.lecture import Skipped, subtitle_files

    results = subtitle_files(
        media,
        source,
        " ".join(targets).replace(",", " ").split(),
        models,
        folder=folder,
        format=format,
        force=force,
        asr=asr,
        device=device,
        threads=threads,
    )
    exit_code = 0
    for result in results:
        if isinstance(result, Skipped):
            click.echo(f"Skipped {result.media}: {result.error}", err=True)
            exit_code = 1
        else:
            click.echo(result)
    sys.exit(exit_code)
