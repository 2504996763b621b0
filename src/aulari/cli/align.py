"""`aulari align`."""

import click

from aulari.cli import options


@click.command("align")
@click.argument("corpus")
@options.languages(required=True)
@options.tokenized
@click.option(
    "--gold", metavar="FILE", help="Right links of the first pairs; reports the error rate."
)
@click.option("-m", "--model", metavar="MODEL", help="Take the links from a neural model.")
@click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output.")
@options.settings
@options.as_json
@options.common("threads", "device")
def align_command(
    corpus: str,
    source: str,
    target: str,
    tokenized: bool,
    gold: str | None,
    model: str | None,
    output: str,
    settings: tuple[str, ...],
    as_json: bool,
    threads: int | None,
    device: str,
) -> None:
    """Link the words of each sentence pair.

    Writes a line of `0-0 1-2 ...` for each pair: source and target positions, counted from 0,
    of the words between spaces. With --gold and --json, prints the error rate in their place.
    """
    from aulari.align import Alignment, TextAligner, read_gold, score_links
    from aulari.corpus.files import read_corpus
    from aulari.runtime import progress
    from aulari.runtime.settings import changed, parse_assignments
    from aulari.runtime.threads import thread_count
    from aulari.text.files import open_output

    if as_json and not gold:
        raise click.UsageError("--json prints the error rate, so it needs --gold.")
    if model and settings:
        raise click.UsageError("--set changes Aulari's own aligner, which -m does not use.")
    alignment = changed(Alignment(), parse_assignments(settings), "alignment")
    text = read_corpus(corpus, source, target, tokenized=True)
    if model:
        from aulari.translate import load

        lengths = [(len(one.split()), len(other.split())) for one, other in zip(*text, strict=True)]
        right = read_gold(gold, lengths) if gold else None
        translator = load(model, source=source, target=target, threads=threads, device=device)
        links = [pair.links for pair in translator.score(*text)]
    else:
        aligner = TextAligner(text, tokenized=tokenized)
        right = read_gold(gold, aligner.lengths) if gold else None
        links = aligner.links(alignment, thread_count(threads))
    if output != "-" or not as_json:
        with open_output(output) as file:
            file.writelines(" ".join([f"{i}-{j}" for i, j in row]) + "\n" for row in links)
    if right:
        score = score_links(links, right)
        progress.remark(
            f"Alignment error rate {score.aer:.2f}% on {len(right):,} pairs "
            f"(precision {score.precision:.2f}%, recall {score.recall:.2f}%)"
        )
        if as_json:
            options.print_json({**score._asdict(), "pairs": len(right)})
