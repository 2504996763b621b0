"""`aulari ingest`: a folder of recordings, with their subtitles, into the server."""

import sys
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from typing import Any

import click

from aulari.cli import options
from aulari.cli.subtitle import INTERRUPTED
from aulari.runtime import progress
from aulari.text.tables import Table


@click.command("ingest")
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True)
@click.option(
    "--course",
    metavar="TITLE",
    help="It is made, as a private one, if need be. Default: each recording's folder names it.",
)
@options.spoken
@click.option(
    "--to",
    "targets",
    multiple=True,
    metavar="L,L",
    help='Languages to translate into, or "" for none. Default: those of the course.',
)
@click.option(
    "--state",
    type=click.Choice(["in_review", "reviewed", "published"], case_sensitive=False),
    default="reviewed",
    help="Of the subtitles that people made or corrected. Default: reviewed.",
)
@click.option("--link", is_flag=True, help="Link to the recordings, and do not copy them.")
@options.as_json
@options.site
@options.common("threads", "device")
def ingest_command(
    folders: tuple[str, ...], data: str, database: str | None, as_json: bool, **chosen: Any
) -> None:
    """Import recordings into the server, with the subtitles and slides beside them.

    Those are named NAME.LANG.FORMAT or NAME.FORMAT, and NAME.pdf or NAME.pptx. The server may be
    running; its workers transcribe and translate what is lacking. Run this again to add what is
    new: nothing on the server is replaced, and FOLDER is never changed.
    """
    from aulari.server import ingest
    from aulari.server.site import Site, open_site

    wishes = ingest.Wishes(**chosen)
    entries = ingest.recordings_in(folders, Site(data, database).folder)
    site, outcomes, is_interrupted = open_site(data, database), [], False
    with closing(site.database):
        try:
            for outcome in ingest.Ingestion(site, wishes).run(entries):
                outcomes.append(outcome)
                if outcome.error and not progress.is_shown():
                    click.echo(f"Skipped {outcome.media}: {outcome.error}", err=True)
        except KeyboardInterrupt:
            is_interrupted = True
    counts = Counter(one.outcome for one in outcomes)
    if as_json:
        total = {name.replace(" ", "_"): counts[name] for name in ingest.OUTCOMES}
        options.print_json({"recordings": list(map(asdict, outcomes)), "total": total})
    else:
        rows = [
            [
                one.media,
                one.course or "",
                one.language or "",
                ", ".join(f"{code} {state}" for code, state in one.subtitles.items()),
                one.outcome,
            ]
            for one in outcomes
        ]
        headings = "recording", "course", "spoken", "subtitles added", "outcome"
        summary = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        options.print_table(Table(headings, rows, text_columns=(0, 1, 2, 3, 4)), "text", summary)
    if is_interrupted:
        click.echo("Interrupted. Run the same command to go on.", err=True)
    sys.exit(INTERRUPTED if is_interrupted else int(counts[ingest.FAILED] > 0))
