"""What reading a large corpus costs in each format, as a whole process.

The pairs are those of en-es-course's `train`, repeated up to --lines (default: 100,000). One XML
unit in five has inline codes. The TMX file is also only streamed, at that size and at five times
it, to show that the parser's memory does not grow.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import xlsxwriter

from benchmarks.corpora import read, write
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table
from benchmarks.timing import run

Pairs = Iterable[tuple[str, str]]

READ = """import sys
from aulari.corpus.files import read_corpus
print(len(read_corpus(sys.argv[1], "en", "es").source))"""
STREAM = """import sys
from aulari.text.files import stream_bytes
from aulari.text.xml import stream_units
print(sum(1 for _ in stream_units(stream_bytes(sys.argv[1]), sys.argv[1], ["tu"])))"""


def marked(pairs: Pairs, opening: str, closing: str) -> Iterator[list[str]]:
    for number, pair in enumerate(pairs):
        yield [escape(text) if number % 5 else opening + escape(text) + closing for text in pair]


def tmx(pairs: Pairs) -> Iterator[str]:
    yield '<tmx version="1.4"><header srclang="en"/><body>'
    for one, other in marked(pairs, '<bpt i="1">&lt;b></bpt>', '<ept i="1">&lt;/b></ept>'):
        yield f'<tu>\n<tuv xml:lang="en"><seg>{one}</seg></tuv>'
        yield f'<tuv xml:lang="es"><seg>{other}</seg></tuv>\n</tu>'
    yield "</body></tmx>"


def xliff(pairs: Pairs) -> Iterator[str]:
    yield '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    yield '<file source-language="en" target-language="es"><body>'
    for number, (one, other) in enumerate(marked(pairs, '<g id="1">', "</g>")):
        yield f'<trans-unit id="{number}">\n<source>{one}</source>'
        yield f"<target>{other}</target>\n</trans-unit>"
    yield "</body></file></xliff>"


def po(pairs: Pairs) -> Iterator[str]:
    yield 'msgid ""\nmsgstr "Language: es\\n"'
    for number, pair in enumerate(pairs):
        one, other = (json.dumps(text, ensure_ascii=False) for text in pair)
        yield f'\nmsgctxt "{number}"\nmsgid {one}\nmsgstr {other}'


def write_workbook(path: Path, pairs: Pairs) -> Path:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, pair in enumerate([("en", "es"), *pairs]):
            for column, text in enumerate(pair):
                sheet.write_string(row, column, text)
    return path


def measure(name: str, path: Path, program: str) -> Row:
    done = run([sys.executable, "-c", program, path])
    return {
        "file": name,
        "pairs": f"{int(done.output):,}",
        "MB": f"{path.stat().st_size / 1e6:.0f}",
        "CPU s": f"{done.cost.seconds:.1f}",
        "peak MB": f"{done.cost.peak_bytes / 1e6:.0f}",
    }


def main() -> None:
    options = parser(__doc__).parse_args(namespace=Options())
    folder, count = options.folder("formats"), options.lines or 100_000
    sides = [read(options.data / "en-es-course" / f"train.{language}") for language in ("en", "es")]

    def pairs(times: int = 1) -> Pairs:
        return islice(cycle(zip(*sides, strict=True)), count * times)

    writers: dict[str, Callable[[Pairs], Iterator[str]]] = {"tmx": tmx, "xliff": xliff, "po": po}
    files = [write(folder / f"a.{kind}", lines(pairs())) for kind, lines in writers.items()]
    files.append(write_workbook(folder / "a.xlsx", pairs()))
    rows = [measure(path.suffix[1:].upper(), path, READ) for path in files]
    for path in files[0], write(folder / "large.tmx", tmx(pairs(5))):
        rows.append(measure("TMX, parsed without keeping the pairs", path, STREAM))
    print_table(rows)


if __name__ == "__main__":
    main()
