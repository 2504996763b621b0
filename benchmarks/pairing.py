"""How well two subtitle files are paired into sentences. Nothing is timed.

The lectures of en-es-course are pairs of lines with the times of the English. Each language is made
into cues by itself, with the words at an even pace. English is cut by Aulari. Spanish is cut every
5 to 14 words wherever that falls, except at a pause of over a second, and each cut is off by a
random 0.3 s (the standard deviation).

A pair is right if it is one or more whole lines with their translation. Some lines hold several
sentences, so pairs that together make up such lines are right too. Recall is the share of lines
that are in right pairs. A lecture that is refused counts as no line found.
"""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise, permutations
from pathlib import Path
from typing import NamedTuple

from aulari.subtitles import Cue, Word, cut_into_cues, read_subtitles
from aulari.subtitles.markup import escape
from aulari.subtitles.pairing import Pair, pair_sentences
from aulari.subtitles.word_times import even_pace
from benchmarks.corpora import read
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table

LANGUAGES = "en", "es"


class Line(NamedTuple):
    start: float
    end: float
    source: str
    target: str


def read_lectures(prefix: Path, limit: int | None) -> list[list[Line]]:
    columns = (read(Path(f"{prefix}.{name}"), limit) for name in ("doc", "times", *LANGUAGES))
    return [
        [Line(*map(float, times.split()), source, target) for _, times, source, target in rows]
        for _, rows in groupby(zip(*columns, strict=True), key=lambda row: row[0])
    ]


def spoken(lines: list[Line], side: str) -> Iterator[Word]:
    for line in lines:
        texts = getattr(line, side).split()
        for text, times in zip(texts, pairwise(even_pace(texts, *line[:2])), strict=True):
            yield Word(escape(text), *times)


def cut_anywhere(lines: list[Line], chance: random.Random, error: float = 0.3) -> list[Cue]:
    groups, size = [[]], 8
    for word in spoken(lines, "target"):
        if groups[-1] and (len(groups[-1]) == size or word.start - groups[-1][-1].end > 1):
            groups.append([])
            size = chance.randint(5, 14)
        groups[-1].append(word)
    cues, now = [], 0.0
    for words in groups:
        start = max(words[0].start + chance.gauss(0, error), now)
        now = max(words[-1].end + chance.gauss(0, error), start + 0.2)
        cues.append(Cue(start, now, " ".join(word.markup for word in words)))
    return cues


def retimed(cues: list[Cue], time: Callable[[float], float]) -> list[Cue]:
    return [replace(c, start=time(c.start), end=time(c.start) + c.end - c.start) for c in cues]


def overlap(line: Line, cue: Cue) -> float:
    return min(line.end, cue.end) - max(line.start, cue.start)


def cases(lines: list[Line], chance: random.Random) -> Iterator[tuple[str, list[Line], list[Cue]]]:
    """Each with the lines that can be found, and the Spanish cues."""
    cues = cut_anywhere(lines, chance)
    yield "cut differently", lines, cues
    yield "and 12.3 s late", lines, retimed(cues, lambda time: time + 12.3)
    rate = 25 / 23.976
    slow = [replace(cue, start=cue.start * rate + 3, end=cue.end * rate + 3) for cue in cues]
    yield "and at 23.976 frames for 25", lines, slow
    half = lines[len(lines) // 2].start - 0.5
    yield "and 40 s put in halfway", lines, retimed(cues, lambda time: time + 40 * (time > half))
    yield "and each cut off by 0.8 s", lines, cut_anywhere(lines, chance, error=0.8)
    lost = [cue for cue in cues if chance.random() < 0.1]
    whole = [line for line in lines if not any(overlap(line, cue) > 0.5 for cue in lost)]
    yield "and a tenth of the cues missing", whole, [cue for cue in cues if cue not in lost]
    bare = [line._replace(target=re.sub("[.,?!¿¡]", "", line.target.lower())) for line in lines]
    cues = [cue for line in bare for cue in cut_anywhere([line], chance)]
    yield "with no punctuation, and a cut after each line", lines, cues
    fifth = len(lines) // 5
    kept = lines[:fifth] + lines[2 * fifth : 3 * fifth] + lines[4 * fifth :]
    copied = [line._replace(target=line.source) for line in lines[3 * fifth : 4 * fifth]]
    credit = Cue(0.0, 2.0, "Traducción: Servicio de Medios")
    yield (
        "and a credit, a fifth missing, a fifth in English",
        kept,
        [credit, *cut_anywhere(sorted(kept + copied), chance)],
    )


def count_right(pairs: list[Pair], lines: list[Line]) -> tuple[int, int]:
    """How many pairs are right, and how many lines they hold."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    sides = [[letters(getattr(line, side)) for line in lines] for side in ("source", "target")]
    wholes = ["".join(side) for side in sides]
    ends = [[0, *accumulate(map(len, side))] for side in sides]
    borders = {border: number for number, border in enumerate(zip(*ends, strict=True))}
    right = found = 0
    at, opened = (0, 0), None
    for index, pair in enumerate(pairs):
        texts = list(map(letters, pair))
        start = tuple(map(str.find, wholes, texts, at))
        if -1 in start:
            opened = None
            continue
        if start in borders:
            opened = index, borders[start]
        elif start != at:
            opened = None
        at = tuple(first + len(text) for first, text in zip(start, texts, strict=True))
        if opened and at in borders:
            right += index + 1 - opened[0]
            found += borders[at] - opened[1]
    return right, found


def measure(lectures: list[list[Line]]) -> tuple[list[Row], str]:
    chance = random.Random(1)
    english = [cut_into_cues(list(spoken(lines, "source")), "en") for lines in lectures]
    totals: dict[str, list[tuple[int, ...]]] = {}
    for lines, source in zip(lectures, english, strict=True):
        for name, findable, target in cases(lines, chance):
            pairs = pair_sentences(source, target, LANGUAGES) or []
            counts = len(pairs), len(findable), *count_right(pairs, findable)
            totals.setdefault(name, []).append(counts)
    rows = []
    for name, counts in totals.items():
        pairs, lines, right, found = map(sum, zip(*counts, strict=True))
        precision, recall = f"{right / max(pairs, 1):.1%}", f"{found / lines:.1%}"
        rows.append(
            {"Spanish": name, "pairs": f"{pairs:,}", "precision": precision, "recall": recall}
        )
    spanish = [cut_anywhere(lines, chance) for lines in lectures]
    mixed = list(permutations(range(len(lectures)), 2))
    taken = sum(bool(pair_sentences(english[i], spanish[j], LANGUAGES)) for i, j in mixed)
    return rows, f"Of {len(mixed)} pairs of files of different lectures, {taken} were taken."


def measure_real(folder: Path) -> str:
    """These have no reference, so only the amount of text is counted."""
    videos = [
        (read_subtitles(path.with_name(f"{name}.en.{kind}")).cues, read_subtitles(path).cues, code)
        for path in sorted(folder.iterdir())
        for name, code, kind in [path.name.split(".")]
        if code != "en"
    ]
    pairs = [
        pair
        for one, other, code in videos
        for pair in pair_sentences(one, other, ("en", code)) or []
    ]
    words = sum(len(cue.text.split()) for cues, *_ in videos for cue in cues)
    share = sum(len(pair.source.split()) for pair in pairs) / words
    mixed = list(permutations(videos, 2))
    taken = sum(bool(pair_sentences(a[0], b[1], ("en", b[2]))) for a, b in mixed)
    return (
        f"{len(videos)} real videos give {len(pairs)} pairs, with {share:.1%} of the English. "
        f"Of {len(mixed)} pairs of files of different videos, {taken} were taken."
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", default="lecture-test", help="default: lecture-test")
    options = arguments.parse_args(namespace=Options())
    lectures = read_lectures(options.data / "en-es-course" / options.part, options.lines)
    print_table(*measure(lectures), measure_real(options.data / "subtitles" / "talks"))


if __name__ == "__main__":
    main()
