"""`aulari subtitle`: recordings in, subtitle files out."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from aulari.cli import options
from aulari.runtime import progress

if TYPE_CHECKING:
    from aulari.lecture import Batch

INTERRUPTED = 130


@click.command("subtitle")
@click.argument("media", nargs=-1, required=True)
@options.spoken
@click.option(
    "--to",
    "targets",
    multiple=True,
    metavar="L,L",
    help="Languages to translate into. Default: those of the models.",
)
@options.models(default_for="each --to")
@click.option("-o", "--output", "folder", metavar="DIR", help="Default: the recording's folder.")
@options.asr
@click.option(
    "--slides",
    multiple=True,
    metavar="FILE",
    help="Slides whose terms the recogniser should know, as PDF, PPTX or text. "
    "Default: NAME.pdf or NAME.pptx beside the recording.",
)
@options.glossary
@options.memory
@click.option(
    "--confidence",
    is_flag=True,
    help="Beside each translation, write a report with its doubtful sentences first.",
)
@click.option(
    "--transcript",
    metavar="FILE",
    help="What is said in the one recording: a text to time against the sound, or subtitles.",
)
@options.norm
@options.keep_times
@click.option(
    "--format",
    type=click.Choice(["vtt", "srt", "ttml", "txt", "json", "sbv", "ass"], case_sensitive=False),
    default="vtt",
    help="Default: vtt.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Work on a Ray cluster: HOST:PORT, or auto. --threads is then each worker's.",
)
@click.option(
    "--force", is_flag=True, help="Make every output again. An edited one is kept as a .bak file."
)
@options.as_json
@options.common("threads", "device")
def subtitle_command(
    media: tuple[str, ...],
    models: tuple[str, ...],
    folder: str | None,
    format: str,
    cluster: str | None,
    force: bool,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Transcribe recordings and translate their subtitles.

    MEDIA are recordings, folders of them, or lists of paths (.txt, .m3u, or - for standard input).
    Writes DIR/NAME.LANG.FORMAT for the spoken language and for each target, and prints the paths.
    A transcript that exists is used in place of recognition: correct it and run this again.
    Only what is missing or outdated is made.
    """
    from aulari.lecture import Batch, Settings
    from aulari.lecture.outcomes import FAILED

    settings = Settings(translators=models, **chosen)
    batch = Batch(media, settings, folder=folder, format=format, force=force)
    try:
        with closing(batch.run(cluster)) as written:
            for path in written:
                if not as_json:
                    with progress.out_of_the_way():
                        click.echo(os.fsencode(path))
    except KeyboardInterrupt:
        _report(batch, as_json)
        click.echo("Interrupted. Run the same command to go on.", err=True)
        sys.exit(INTERRUPTED)
    except Exception:
        if any(outcome.written for outcome in batch.outcomes):
            _report(batch, as_json)
        raise
    _report(batch, as_json)
    sys.exit(int(any(outcome.status == FAILED for outcome in batch.outcomes)))


def _report(batch: Batch, as_json: bool) -> None:
    """Standard output is for the paths, so the table goes with the remarks."""
    from aulari.lecture.outcomes import outcome_figures, outcome_table

    if as_json:
        options.print_json(outcome_figures(batch.outcomes))
    elif progress.is_shown():
        progress.remark("\n" + outcome_table(batch.outcomes).render().rstrip())
    if not progress.is_shown():
        for outcome in batch.outcomes:
            if outcome.error:
                click.echo(f"Skipped {outcome.media}: {outcome.error}", err=True)
