"""`aulari adapt`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from aulari.adaptation.outcome import Outcome
from aulari.cli import options
from aulari.runtime.errors import InputError
from aulari.text.tables import Table

_TITLES = {"chrf": "chrF"}


@click.command("adapt")
@click.argument("inputs", nargs=-1, required=True, metavar="MODEL CORPUS... | MEDIA...")
@click.option("-o", "--output", required=True, metavar="NEW", help="The folder to write.")
@click.option("--asr", metavar="NAME", help="Adapt this recogniser to the MEDIA.")
@click.option(
    "--dev",
    multiple=True,
    metavar="CORPUS",
    help="To tune and measure on; with --asr, a recording. Default: held out of the rest.",
)
@options.languages(required=False)
@click.option("--minutes", type=float, metavar="N", help="Stop by then, with the best so far.")
@options.settings
@options.force
@options.as_json
@options.common("threads", "seed", "device")
def adapt_command(
    inputs: tuple[str, ...],
    asr: str | None,
    dev: tuple[str, ...],
    target: str | None,
    settings: tuple[str, ...],
    as_json: bool,
    **others: Any,
) -> None:
    """Fit a translator or a recogniser to a course.

    A translator, MODEL, learns from the course's CORPUS. A recogniser, --asr NAME, learns from
    recordings whose reviewed subtitles lie beside them. The old model stays as it is.
    """
    from aulari.runtime.settings import parse_assignments

    others["settings"] = parse_assignments(settings)
    if asr is not None:
        if target:
            raise InputError("A recogniser writes the language that it hears. Leave out --to.")
        from aulari.adaptation.recogniser import adapt_recogniser

        outcomes = [adapt_recogniser(asr, inputs, dev=dev, **others)]
    elif not inputs[1:] or dev[1:]:
        raise InputError(
            "Give a model, one corpus or more, and at most one --dev, as in "
            "`aulari adapt general course/train -o new`. For a recogniser, give --asr NAME."
        )
    else:
        from aulari.adaptation.adapting import adapt

        new = adapt(inputs[0], inputs[1:], dev=next(iter(dev), None), target=target, **others)
        outcomes = [Outcome(**each) for each in new.training["adaptations"][-1]["outcomes"]]
    if as_json:
        measured = [outcome._asdict() for outcome in outcomes]
        figures = measured[0] if measured else dict.fromkeys(Outcome._fields)
        gained = all(each.has_gained for each in outcomes) if outcomes else None
        options.print_json(
            figures | {"gained": gained, "development": next(iter(measured[1:]), None)}
        )
    else:
        click.echo("\n".join([*report(outcomes), f"Wrote {others['output']}"]))


def report(outcomes: Sequence[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        titles = [_TITLES.get(name, name.upper()) for name in outcome.before]
        rows = [_row("before", outcome.before), _row("after", outcome.after)]
        yield f"On {outcome.held_out}:"
        yield Table(["", *titles], rows).render().rstrip()
    if not outcomes:
        yield "There was too little text to hold any out, so nothing was measured. Give --dev."
    elif not all(outcome.has_gained for outcome in outcomes):
        yield "Nothing was gained beyond chance. Keep the old model, or give more material."


def _row(name: str, scores: Mapping[str, float]) -> list[str]:
    return [f"  {name}", *(f"{value:.2f}" for value in scores.values())]
