"""`aulari-whisper`: the command line of OpenAI's Whisper, as far as Opencast sends it."""

import os
from pathlib import Path

import click

from aulari.cli import options, run
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.threads import MAX_THREADS


@click.command(
    context_settings={
        "help_option_names": ["--help"],
        "ignore_unknown_options": True,
        "token_normalize_func": lambda name: name.lower().replace("-", "_"),
    }
)
@click.argument("arguments", metavar="MEDIA", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option("--model", metavar="NAME", help="As `aulari subtitle --asr`.")
@click.option("--model_directory", metavar="DIR", help="A model's folder, in place of --model.")
@click.option("--output_dir", "-o", default=".", type=Path, metavar="DIR")
@click.option("--language", metavar="L", help="A code, or a name. Default: detected.")
@click.option(
    "--task",
    type=click.Choice(["transcribe", "translate"], case_sensitive=False),
    default="transcribe",
    help="translate gives English.",
)
@click.option("--initial_prompt", "--hotwords", "prompts", multiple=True, metavar="TERMS")
@options.glossary
@options.norm
@click.option("--device", default="auto", metavar="auto|cpu|cuda")
@click.option("--threads", type=click.IntRange(0, MAX_THREADS), default=0, metavar="N")
def whisper_command(
    arguments: tuple[str, ...],
    model: str | None,
    model_directory: str | None,
    output_dir: Path,
    language: str | None,
    task: str,
    prompts: tuple[str, ...],
    glossary: str | None,
    norm: str,
    device: str,
    threads: int,
) -> None:
    """Transcribe MEDIA into DIR/NAME.vtt and DIR/NAME.json, as Opencast's speech-to-text engine.

    The options of other Whisper programs that are not listed here are accepted and ignored.
    """
    from aulari.lecture import Settings
    from aulari.lecture.job import check_writable
    from aulari.lecture.outputs import keep_a_copy
    from aulari.lecture.subtitling import Subtitler

    progress.show()
    media = _recording(arguments)
    check_writable(output_dir)
    settings = Settings(
        _language(language),
        asr=model_directory or model,
        glossary=glossary,
        norm=norm,
        device=device.lower().partition(":")[0],
        threads=threads or None,
    )
    subtitler = Subtitler(settings)
    spoken = settings.source or subtitler.detect(media) or subtitler.usual_language
    into_english = task == "translate" and spoken != "en"
    subtitles = subtitler.transcribe(media, spoken, "\n".join(prompts), into_english=into_english)
    for format in ("json", "vtt"):
        path = output_dir / f"{media.stem}.{format}"
        # There is no --force here, and a job that is run again must not fail.
        if path.is_file() and path.read_bytes() != subtitles.render(format).encode():
            keep_a_copy(path)
        subtitles.save(path, force=True)
        click.echo(os.fsencode(path))


def _recording(arguments: tuple[str, ...]) -> Path:
    """Opencast names it first. Anything else is another program's option, or the value of one."""
    media, *others = arguments
    if media.startswith("-"):
        media = next(filter(os.path.isfile, reversed(arguments)), "")
        others = [argument for argument in arguments if argument != media]
    elif others and not others[0].startswith("-") and Path(others[0]).is_file():
        raise InputError("aulari-whisper takes one recording. Use `aulari subtitle` for several.")
    if not media:
        raise InputError("No recording was given. Name it before the options.")
    if others:
        progress.remark(f"Ignoring {' '.join(others)}")
    return Path(media)


def _language(name: str | None) -> str | None:
    from aulari.lecture.sidecars import language_named

    if not name or name.lower() in ("auto", "none", "und"):
        return None
    return language_named(name) or name


def main() -> None:
    run(whisper_command, "aulari-whisper")
