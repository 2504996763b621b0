"""`aulari check`: what breaks a subtitle norm, and mending it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from aulari.cli import options
from aulari.runtime.errors import InputError

if TYPE_CHECKING:
    from aulari.lecture.checking import Checked

FAULTS_FOUND = 3


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="SUBTITLES...")
@options.norm
@click.option(
    "--from", "language", metavar="L", help="Their language. Default: from the file or its name."
)
@click.option("--fix", is_flag=True, help="Mend each file, and keep the original as FILE.orig.")
@click.option(
    "-o",
    "--output",
    metavar="OUTPUT",
    help="Mend into this file, or into this folder for several, and leave the original alone.",
)
@click.option("--strict", is_flag=True, help=f"Exit with {FAULTS_FOUND} if a fault is listed.")
@options.as_json
@options.force
@options.common()
def check_command(
    paths: tuple[str, ...],
    norm: str,
    language: str | None,
    fix: bool,
    output: str | None,
    strict: bool,
    as_json: bool,
    force: bool,
) -> None:
    """List what breaks a subtitle norm, cue by cue, or mend it.

    After --fix, the list is of the faults that remain.
    """
    from aulari.lecture.checking import check_file
    from aulari.runtime.languages import language_tag
    from aulari.subtitles import find_norm

    limits = find_norm(norm)
    language = language_tag(language) if language else None
    outputs = _outputs(list(dict.fromkeys(paths)), output, as_json)
    reports: list[dict[str, Any]] = []
    failures = faults = 0
    for path, destination in outputs.items():
        try:
            checked = check_file(path, limits, language, fix=fix, output=destination, force=force)
        except InputError as error:
            if len(outputs) == 1:
                raise
            click.echo(f"Skipped: {error}", err=True)
            reports.append({"file": path, "error": str(error)})
            failures += 1
            continue
        faults += len(checked.faults)
        if as_json:
            reports.append(_report(checked, limits.name))
        else:
            click.echo(_listing(checked, limits.name), err=output == "-")
    if as_json:
        options.print_json(reports)
    elif len(outputs) > 1:
        click.echo(f"In all: {_some(faults, 'fault')} in {_some(len(outputs) - failures, 'file')}.")
    if failures:
        sys.exit(2 if failures == len(outputs) else 1)
    sys.exit(FAULTS_FOUND if strict and faults else 0)


def _outputs(paths: list[str], output: str | None, as_json: bool) -> dict[str, Path | None]:
    if output is None:
        return dict.fromkeys(paths)
    if output == "-" and (as_json or len(paths) > 1):
        raise InputError("Standard output takes one mended file, and no --json. Give -o a name.")
    if len(paths) == 1 and not (Path(output).is_dir() or output.endswith("/")):
        return {paths[0]: Path(output)}
    if len({Path(path).name for path in paths}) < len(paths):
        raise InputError(f"Two of the files would have the same name in {output}. Mend them apart.")
    return {path: Path(output, Path(path).name) for path in paths}


def _listing(checked: Checked, norm: str) -> str:
    from aulari.subtitles.faults import summarise
    from aulari.subtitles.writing import clock

    name = checked.path if str(checked.output) in ("None", "-") else checked.output
    lines = [
        f"{name}: cue {fault.cue} at {clock(fault.start)}: {fault.rule}: "
        f"{fault.value:.10g} {fault.unit}, limit {fault.limit:.10g}"
        for fault in checked.faults
    ]
    summary = f"{name}: {_some(len(checked.faults), 'fault')}"
    summary += f" in {_some(len(checked.subtitles.cues), 'cue')} under {norm}"
    summary += f" ({summarise(checked.faults)})." if checked.faults else "."
    if checked.output:
        summary += f" Before mending: {checked.faults_before:,}."
    if checked.backup:
        summary += f" The original is {checked.backup}."
    return "\n".join([*lines, summary])


def _report(checked: Checked, norm: str) -> dict[str, Any]:
    from aulari.subtitles.faults import count_by_rule

    cues = checked.subtitles.cues
    return {
        "file": str(checked.path),
        "norm": norm,
        "language": checked.subtitles.language,
        "cues": len(cues),
        "faults": [
            {**fault._asdict(), "end": cues[fault.cue - 1].end, "text": cues[fault.cue - 1].text}
            for fault in checked.faults
        ],
        "counts": count_by_rule(checked.faults),
        "faults_before": checked.faults_before,
        "output": checked.output and str(checked.output),
        "backup": checked.backup and str(checked.backup),
    }


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
