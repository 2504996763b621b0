"""`aulari translate`."""

import click

from aulari.cli import options


@click.command("translate")
@click.argument("text", metavar="[INPUT]", default="-")
@options.models(default_for="the pair")
@options.languages(required=False)
@click.option("-o", "--output", default="-", metavar="OUTPUT", help="Default: standard output.")
@click.option(
    "--nbest",
    type=click.IntRange(min=1),
    metavar="N",
    help="List N translations of each line, with scores.",
)
@click.option(
    "--score",
    "translations",
    metavar="TRANSLATIONS",
    help="Score these translations of the lines of INPUT, with a neural model.",
)
@options.glossary
@options.norm
@options.keep_times
@options.settings
@options.force
@options.common("threads", "device")
def translate_command(
    text: str,
    models: tuple[str, ...],
    source: str | None,
    target: str | None,
    output: str,
    nbest: int | None,
    translations: str | None,
    glossary: str | None,
    norm: str,
    keep_times: bool,
    settings: tuple[str, ...],
    force: bool,
    threads: int | None,
    device: str,
) -> None:
    """Translate text, subtitles or a document.

    Text gives one line for each line. Subtitles, Markdown, HTML, DOCX and PPTX give the same kind
    of file. INPUT is by default standard input.
    """
    from aulari.lecture.documents import translate_file
    from aulari.runtime.settings import parse_assignments
    from aulari.translate import load

    translator = load(
        models,
        source=source,
        target=target,
        settings=parse_assignments(settings),
        glossary=glossary,
        device=device,
        threads=threads,
    )
    translate_file(
        text,
        output,
        translator,
        nbest=nbest,
        given=translations,
        norm=norm,
        keep_times=keep_times,
        force=force,
    )
