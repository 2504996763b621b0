"""`aulari translate`."""

import click

from aulari.cli import options
from aulari.runtime.errors import InputError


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
@click.option(
    "--confidence",
    is_flag=True,
    help="Start each line with its expected TER and a tab. For subtitles, print the review time "
    "and the sentences, the most doubtful first.",
)
@options.as_json
@options.glossary
@options.memory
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
    confidence: bool,
    as_json: bool,
    glossary: str | None,
    memory: tuple[str, ...],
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
    from aulari.lecture.memories import Memories, check_apart
    from aulari.lecture.review import review_figures, review_table
    from aulari.runtime.settings import parse_assignments
    from aulari.text.kinds import is_subtitle_file
    from aulari.translate import load

    has_report = confidence and is_subtitle_file(text)
    if has_report and output == "-":
        raise InputError("--confidence prints a report, so the subtitles need a file. Give -o.")
    if as_json and not has_report:
        raise InputError("--json is for the report that --confidence makes of a subtitle file.")
    if memory and translations:
        raise InputError("--score asks the model alone. Leave out --memory.")
    for name in memory:
        check_apart(name, text, output, force)
    translator = load(
        models,
        source=source,
        target=target,
        settings=parse_assignments(settings),
        glossary=glossary,
        device=device,
        threads=threads,
    )
    if memory:
        memories = Memories(memory)
        memories.check(translator.source, [translator.target], is_only_source=True)
        translator = translator.with_memory(
            memories.corrections(translator.source, translator.target)
        )
    review = translate_file(
        text,
        output,
        translator,
        nbest=nbest,
        given=translations,
        norm=norm,
        keep_times=keep_times,
        force=force,
        confidence=confidence,
    )
    if review and as_json:
        options.print_json(review_figures(review))
    elif review:
        summary = f"Expected TER {review.expected_ter}; review about {review.minutes:,.0f} minutes."
        options.print_table(review_table(review), "text", summary)
