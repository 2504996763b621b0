"""`aulari corpus stats`, `clean`, `select` and `download`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from aulari.cli import options
from aulari.curation.reasons import OPTIONAL
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.text.tables import Table

_corpora = options.together(
    click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True),
    options.languages(required=True),
)
_output = click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUTPUT",
    help="A prefix, for OUTPUT.es and OUTPUT.eu, or a .tsv file.",
)


@click.group("corpus")
def corpus_command() -> None:
    """Measure, clean, select and download corpora."""


@corpus_command.command()
@_corpora
@click.option(
    "--test", "tests", multiple=True, metavar="CORPUS", help="Count its unknown words and overlap."
)
@options.tokenized
@options.as_json
@options.common()
def stats(source: str, target: str, as_json: bool, **others: Any) -> None:
    """Count pairs, words and faults."""
    from aulari.curation.statistics import SIDES, corpus_statistics

    figures = corpus_statistics(languages=(source, target), **others)
    if as_json:
        options.print_json(figures)
        return
    names = ["duplicates", "untranslated", "empty", "overlong", "ill-proportioned"]
    _show(_shares([(name, figures[name]) for name in ["pairs", *names]], figures["pairs"]))
    measures = [
        ("words", "words", ","),
        ("characters", "characters", ","),
        ("vocabulary", "vocabulary", ","),
        ("  seen once", "seen_once", ","),
        ("mean length", "mean_length", ".1f"),
        ("median length", "median_length", "g"),
        ("longest", "max_length", ","),
    ]
    rows = [
        [name, *(format(figures[side][key], form) for side in SIDES)]
        for name, key, form in measures
    ]
    languages = [figures[side]["language"] for side in SIDES]
    _show(Table(["", *languages], rows), apart=True)
    if tests := figures["tests"]:
        rows = [
            [test["corpus"], f"{test['pairs']:,}", f"{test['overlap']:,}"]
            + [f"{test[side]['unknown_percent']:.1f}%" for side in SIDES]
            for test in tests
        ]
        unknown = [f"unknown {language}" for language in languages]
        _show(Table(["test set", "pairs", "in the corpus", *unknown], rows), apart=True)


@corpus_command.command()
@_corpora
@_output
@click.option(
    "--test",
    "tests",
    multiple=True,
    metavar="CORPUS",
    help="Drop the pairs that share a sentence with it; may be repeated.",
)
@click.option("--dropped", metavar="FILE", help="Their list, as CSV. Default: OUTPUT.dropped.csv.")
@click.option(
    "--keep",
    multiple=True,
    metavar="REASON",
    type=click.Choice(OPTIONAL, case_sensitive=False),
    help=f"Drop nothing for this reason: {', '.join(OPTIONAL)}.",
)
@options.tokenized
@options.settings
@options.force
@options.as_json
@options.common("threads")
def clean(source: str, target: str, settings: list[str], as_json: bool, **others: Any) -> None:
    """Drop the pairs that would harm training, and list them with their reasons."""
    from aulari.corpus.cleaning import Cleaning
    from aulari.curation.filtering import clean_corpus
    from aulari.runtime.settings import changed, parse_assignments

    is_printed = _is_printed(others["output"], as_json)
    limits = changed(Cleaning(), parse_assignments(settings), "cleaning")
    figures = clean_corpus(languages=(source, target), settings=limits, **others)
    if as_json:
        options.print_json(figures)
        return
    dropped = [(f"  {reason}", count) for reason, count in figures["dropped"].items() if count]
    total, kept = figures["pairs"], figures["kept"]
    counts = [("pairs", total), ("kept", kept), ("dropped", total - kept), *dropped]
    note = f"Wrote {figures['output']}, and the dropped pairs to {figures['dropped_file']}"
    _show(_shares(counts, total), note, aside=is_printed)


@corpus_command.command()
@_corpora
@click.option("--like", multiple=True, metavar="CORPUS", help="A sample of the domain.")
@click.option(
    "--dev",
    metavar="CORPUS",
    help="For choosing the amount; alone, it is the sample too. Default: held out of the sample.",
)
@_output
@click.option("--top", metavar="N", help="Take so many pairs (5000), or such a share (10%).")
@click.option("--scores", metavar="FILE", help="Write every pair's score, as CSV.")
@options.tokenized
@options.force
@options.as_json
@options.common("threads", "seed")
def select(source: str, target: str, as_json: bool, **others: Any) -> None:
    """Take the pairs that are most like a domain, best first."""
    from aulari.curation.selection import select_corpus

    is_printed = _is_printed(others["output"], as_json)
    figures = select_corpus(languages=(source, target), **others)
    total, selected = figures["pairs"], figures["selected"]
    if figures["in_dev"]:
        progress.remark(f"Left out {figures['in_dev']:,} pairs that are in the development set")
    if as_json:
        options.print_json(figures)
        return
    rows = [
        [f"{size:,}", f"{size / total:.1%}", f"{perplexity:.1f}", "chosen" * (size == selected)]
        for size, perplexity in map(dict.values, figures["curve"])
    ]
    curve = Table(["pairs", "share", "perplexity", ""], rows, (3,)) if rows else None
    note = f"Wrote {selected:,} of {total:,} pairs ({selected / total:.1%}) to {figures['output']}"
    _show(curve, note, aside=is_printed)


@corpus_command.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.languages(required=True)
@click.option("-o", "--output", default=".", metavar="DIR", type=Path, help="Default: here.")
@click.option(
    "--api",
    envvar="AULARI_OPUS_API",
    metavar="URL",
    help="A mirror of OPUS' API. Default: $AULARI_OPUS_API, or else opus.nlpl.eu.",
)
@options.force
@options.as_json
@options.common()
def download(
    names: tuple[str, ...],
    source: str,
    target: str,
    output: Path,
    api: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Download corpora from OPUS or, with no NAME, list them.

    If the run is interrupted, the same command resumes it.
    """
    from aulari.curation import opus

    languages, api, results = (source, target), api or opus.API, []
    if not names:
        _list_offers(opus.list_corpora(languages, api), as_json)
        return
    for name in names:
        try:
            offer = opus.find_corpus(name, languages, api)
            results.append(opus.download_corpus(offer, languages, output, force=force))
        except InputError as error:
            if len(names) == 1:
                raise
            click.echo(str(error), err=True)
    if as_json:
        options.print_json(results)
    for done in [] if as_json else results:
        if done["downloaded"]:
            terms = f"; see {' and '.join(done['notes'])}" if done["notes"] else ""
            click.echo(f"Wrote {done['pairs']:,} pairs to {done['prefix']}{terms}")
        else:
            click.echo(f"{done['prefix']} is there already; --force downloads it again")
    if len(results) < len(names):
        raise click.exceptions.Exit(1 if results else 2)


def _list_offers(offers: list[Any], as_json: bool) -> None:
    if as_json:
        keys = "corpus", "version", "pairs", "kilobytes", "url"
        options.print_json([{key: getattr(offer, key) for key in keys} for offer in offers])
        return
    rows = [
        [
            offer.corpus,
            offer.version,
            "" if offer.pairs is None else f"{offer.pairs:,}",
            "" if offer.kilobytes is None else f"{offer.kilobytes / 1000:,.1f}",
        ]
        for offer in offers
    ]
    _show(Table(["corpus", "version", "pairs", "MB"], rows, (0, 1)))


def _is_printed(output: str, as_json: bool) -> bool:
    if output == "-" and as_json:
        raise click.UsageError("--json and -o - would both write to standard output.")
    return output == "-"


def _shares(counts: Iterable[tuple[str, int]], total: int) -> Table:
    (name, _), *rest = counts
    return Table([name, f"{total:,}", ""], [[x, f"{n:,}", f"{n / total:.1%}"] for x, n in rest])


def _show(table: Table | None, *notes: str, apart: bool = False, aside: bool = False) -> None:
    """`aside` is for when standard output holds a corpus."""
    text = "\n" * apart + "\n".join([*([table.render()] if table else []), *notes]).rstrip()
    (progress.remark if aside else click.echo)(text)
