"""Recognition with slides, and timing a transcript, on synthetic lectures.

Piper speaks each lecture of `en-es-course/lecture-SPLIT.en` over pink noise, 15 dB below the voice.
A lecture's terms are its words of four letters or more that are in fewer than three training
lectures and fewer than ten times in the written text. Its slides are a PDF that lists them, and the
wrong slides are the previous lecture's. A term is missed if it is not heard within three words of
its place. Error rates ignore case, punctuation and 's. The time error is that of the first word of
each sentence, when the lecture's own text is given as --transcript. --lines keeps that many
lectures.
"""

import json
import statistics
from itertools import accumulate, islice
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.corpora import emptied, write
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table
from benchmarks.spoken import Lecture, lectures, words_of
from benchmarks.timing import run_aulari

NEAR = 3


def subtitled(lecture: Lecture, options: Options, *flags: object) -> tuple[list[dict], float]:
    """The words, and the CPU seconds."""
    done = run_aulari(
        *["subtitle", lecture.video, "--from", "en", "--asr", options.asr, "--format", "json"],
        *["-o", emptied(options.folder("lectures") / "subtitles"), *flags],
        threads=options.threads,
    )
    cues = json.loads(Path(done.lines[0]).read_bytes())["cues"]
    return [word for cue in cues for word in cue["words"]], done.cost.seconds


def mistakes(lecture: Lecture, words: list[dict]) -> tuple[int, int, int, int]:
    """Word errors, words, terms missed, and terms said."""
    said = words_of(" ".join(lecture.sentences).lower())
    heard = words_of(" ".join(word["text"] for word in words).lower())
    terms = {term.lower() for term in lecture.terms}
    missed = sum(
        word in terms and word not in heard[max(edit.dest_start - NEAR, 0) : edit.dest_end + NEAR]
        for edit in Levenshtein.opcodes(said, heard)
        for word in said[edit.src_start : edit.src_end]
    )
    return Levenshtein.distance(said, heard), len(said), missed, sum(w in terms for w in said)


def row(name: str, spoken: list[Lecture], flags: list[list[object]], options: Options) -> Row:
    runs = [subtitled(lecture, options, *own) for lecture, own in zip(spoken, flags, strict=True)]
    counts = [mistakes(lecture, words) for lecture, (words, _) in zip(spoken, runs, strict=True)]
    errors, words, missed, terms = map(sum, zip(*counts, strict=True))
    seconds = sum(lecture.times[-1][1] for lecture in spoken)
    return {
        "slides": name,
        "terms missed": f"{missed} of {terms}",
        "word errors": f"{errors} of {words:,} ({errors / words:.2%})",
        "real-time factor": f"{sum(cost for _, cost in runs) / seconds:.3f}",
    }


def time_errors(lecture: Lecture, options: Options) -> list[float]:
    text = write(options.folder("lectures") / "transcript.txt", lecture.sentences)
    words, _ = subtitled(lecture, options, "--transcript", text)
    firsts = accumulate((len(sentence.split()) for sentence in lecture.sentences), initial=0)
    return [abs(words[at]["start"] - t[0]) for at, t in zip(firsts, lecture.times, strict=False)]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--asr", default="base", metavar="NAME", help="default: base")
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    options = arguments.parse_args(namespace=Options())
    made = lectures(options.data, options.split, options.folder("lectures"))
    spoken = list(islice(made, options.lines))
    slides = [["--slides", lecture.slides] for lecture in spoken]
    conditions = {"none": [[]] * len(spoken), "its own": slides, "wrong": slides[-1:] + slides[:-1]}
    rows = [row(name, spoken, flags, options) for name, flags in conditions.items()]
    errors = sorted(time_errors(spoken[0], options))
    print_table(
        rows,
        f"Timing the first lecture's text: the {len(errors)} sentences start "
        f"{statistics.median(errors):.2f} s off at the median, and {errors[-1]:.2f} s at most.",
    )


if __name__ == "__main__":
    main()
