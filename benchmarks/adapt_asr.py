"""Adapting Whisper to one synthetic voice and its course, and subtitling other lectures of it.

Piper's `john` speaks every other lecture of `en-es-course` over pink noise, 15 dB below the voice.
The recogniser is adapted on the first --lectures of those in `lecture-train`, with their text
beside them as subtitles, and those in `lecture-dev` as --dev. It then subtitles those in
`lecture-test`, and a person reading on another subject (`speech/printing.en`). Piper's noise has no
seed, so counts differ between runs that speak the lectures anew. --lines keeps that many
development and test lectures.

The word errors ignore case and punctuation, as `aulari score --transcript` does. The errors of
substance are those left once both texts have been through Whisper's own English normaliser (digits,
contractions, British spellings), and words that differ only in their spaces count as right. The
time error is that of the sentences' first words.
"""

import json
import statistics
from collections.abc import Callable
from functools import cache
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from aulari.evaluate.tokens import as_spoken
from aulari.speech.models import whisper_folder
from aulari.store.hub import download
from aulari.subtitles import Cue, Subtitles
from aulari.subtitles.markup import escape
from benchmarks.corpora import emptied, read
from benchmarks.options import Options, add_settings, parser, positive, set_flags
from benchmarks.report import Row, print_table
from benchmarks.spoken import VOICES, Lecture, lectures
from benchmarks.timing import Run, run_aulari


class Talk(NamedTuple):
    media: Path
    sentences: list[str]
    starts: list[float]


@cache
def _normaliser() -> Callable[[str], str]:
    from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

    spellings = download("openai/whisper-base", ["normalizer.json"]) / "normalizer.json"
    return EnglishTextNormalizer(json.loads(spellings.read_bytes()))


def word_errors(said: str, heard: str) -> int:
    return Levenshtein.distance(as_spoken(said).split(), as_spoken(heard).split())


def errors_of_substance(said: str, heard: str) -> int:
    ours, theirs = (_normaliser()(text).split() for text in (said, heard))
    errors = 0
    for _, run in groupby(Levenshtein.opcodes(ours, theirs), key=lambda edit: edit.tag == "equal"):
        edits = list(run)
        one = ours[edits[0].src_start : edits[-1].src_end]
        other = theirs[edits[0].dest_start : edits[-1].dest_end]
        errors += Levenshtein.distance(one, other) * ("".join(one) != "".join(other))
    return errors


def time_errors(talk: Talk, words: list[dict]) -> list[float]:
    """For each sentence whose first word was heard right."""
    said = list(map(as_spoken, " ".join(talk.sentences).split()))
    blocks = Levenshtein.editops(said, [as_spoken(w["text"]) for w in words]).as_matching_blocks()
    heard = {ours + n: words[theirs + n] for ours, theirs, size in blocks for n in range(size)}
    firsts = accumulate((len(sentence.split()) for sentence in talk.sentences), initial=0)
    starts = zip(firsts, talk.starts, strict=False)
    return [abs(heard[first]["start"] - start) for first, start in starts if first in heard]


def row(name: str, talks: list[Talk], asr: str | Path, options: Options) -> Row:
    folder = emptied(options.folder("adapt-asr") / f"{name}, {Path(asr).name}")
    pairs, times, seconds = [], [], 0.0
    for talk in talks:
        # Under its own name, the reading would be subtitled from the text beside it.
        (media := folder / f"{len(pairs)}{talk.media.suffix}").symlink_to(talk.media)
        done = run_aulari(
            *["subtitle", media, "--from", "en", "--asr", asr, "--format", "json"],
            threads=options.threads,
        )
        cues = json.loads(Path(done.lines[0]).read_bytes())["cues"]
        words = [word for cue in cues for word in cue["words"]]
        pairs.append((" ".join(talk.sentences), " ".join(word["text"] for word in words)))
        times += time_errors(talk, words)
        seconds += done.cost.seconds
    count = sum(len(as_spoken(said).split()) for said, _ in pairs)

    def share(errors: Callable[[str, str], int]) -> str:
        total = sum(errors(*pair) for pair in pairs)
        return f"{total} ({total / count:.2%})"

    return {
        "speech": f"{name}, {count:,} words",
        "--asr": Path(asr).name,
        "word errors": share(word_errors),
        "of substance": share(errors_of_substance),
        "with case and marks": share(lambda a, b: Levenshtein.distance(a.split(), b.split())),
        "median time error, s": f"{statistics.median(times):.2f}",
        "CPU s": f"{seconds:.0f}",
    }


def reviewed(spoken: list[Lecture], folder: Path) -> Path:
    """Fills `folder` with the lectures and their subtitles."""
    emptied(folder)
    for number, lecture in enumerate(spoken):
        (media := folder / f"{number:02}.mp4").symlink_to(lecture.video)
        timed = zip(lecture.times, lecture.sentences, strict=True)
        cues = [Cue(*times, escape(sentence)) for times, sentence in timed]
        Subtitles(cues, "en").save(media.with_suffix(".en.srt"))
    return folder


def adapt(course: list[Lecture], dev: list[Lecture], output: Path, options: Options) -> Run:
    return run_aulari(
        *["adapt", "--asr", options.asr, reviewed(course, output.with_name("train"))],
        *["--dev", reviewed(dev, output.with_name("dev")), "-o", output, "--force"],
        *(["--minutes", options.minutes] if options.minutes else []),
        *["--device", "cpu", *set_flags(options.settings)],
        threads=options.threads,
    )


def reading(data: Path) -> Talk:
    clips = [line.split("\t") for line in read(data / "speech/printing.en.tsv")[1:]]
    starts = [float(start) for start, _, _ in clips]
    return Talk(data / "speech/printing.en.opus", [text for *_, text in clips], starts)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--asr", default="base", metavar="NAME", help="default: base")
    arguments.add_argument("--lectures", type=positive, default=6, metavar="N", help="default: 6")
    arguments.add_argument("--minutes", type=float, metavar="N", help="default: no limit")
    add_settings(arguments)
    options = arguments.parse_args(namespace=Options())
    whisper_folder(options.asr)
    course, dev, others = (
        list(islice(lectures(options.data, split, options.folder("lectures"), VOICES[0]), count))
        for split, count in (
            ("train", options.lectures),
            ("dev", options.lines),
            ("test", options.lines),
        )
    )
    adapted = options.folder("adapt-asr") / "adapted"
    done = adapt(course, dev, adapted, options)
    talks = [Talk(one.video, one.sentences, [start for start, _ in one.times]) for one in others]
    speech = {"other lectures": talks, "another voice": [reading(options.data)]}
    print_table(
        [row(*each, asr, options) for each in speech.items() for asr in (options.asr, adapted)],
        f"Adapting on {sum(one.times[-1][1] for one in course) / 60:.0f} minutes of lectures took "
        f"{done.cost.seconds / 60:.1f} CPU minutes and {done.cost.peak_bytes / 1e6:,.0f} MB.",
        done.output,
    )


if __name__ == "__main__":
    main()
