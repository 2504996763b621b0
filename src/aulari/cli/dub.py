"""`aulari dub`: a recording and its translated subtitles in, the recording with a new voice out."""

import click

from aulari.cli import options


@click.command("dub")
@click.argument("media")
@click.argument("subtitles")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUTPUT",
    help="A video (.mp4, .mov, .mkv, .webm), or the voice alone (.m4a, .mp3, .opus, .flac, .wav).",
)
@click.option(
    "--voice",
    metavar="NAME",
    help="A Piper voice, such as en_US-john-medium, or its .onnx file. "
    "Default: one for the language, if that is en, es, ca or eu.",
)
@click.option(
    "--to",
    "language",
    metavar="L",
    help="The subtitles' language. Default: from their file, its name or the voice.",
)
@options.as_json
@options.force
@options.common("threads", "seed")
def dub_command(
    media: str,
    subtitles: str,
    output: str,
    voice: str | None,
    language: str | None,
    as_json: bool,
    force: bool,
    threads: int | None,
    seed: int,
) -> None:
    """Speak translated subtitles, and add the voice to a video.

    OUTPUT is MEDIA, not re-encoded, with one more sound track, which plays by default.
    """
    from aulari.dubbing import dub

    dubbing = dub(
        media,
        subtitles,
        output,
        voice=voice,
        language=language,
        force=force,
        threads=threads,
        seed=seed,
    )
    if not as_json:
        click.echo(dubbing.output)
        return
    sentences = [
        {
            "text": sentence.line.text,
            "start": round(sentence.start, 3),
            "end": round(sentence.end, 3),
            "delay": round(sentence.delay, 3),
            "rate": sentence.rate,
        }
        for sentence in dubbing.sentences
    ]
    options.print_json(
        {
            "output": str(dubbing.output),
            "language": dubbing.language,
            "overrun": round(dubbing.overrun, 3),
            "sentences": sentences,
        }
    )
