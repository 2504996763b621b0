"""Glossaries: the share of terms rendered, and chrF, without and with one, English to Spanish.

The glossary comes from the references of the split, so it is one that their translators kept to.
A term is one to three words of five letters or more that follow an article, with the words that
are aligned to them, which follow an article too. It is listed if the references have that
translation for at least two thirds of its occurrences, and the training text has the term in under
100 lines. Only sentences with a term are scored. A term counts as rendered once for each time
that the output has its translation as whole words, in any case.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import aulari
from aulari.align import Alignment, TextAligner
from aulari.corpus.files import ParallelText
from benchmarks.corpora import read, write
from benchmarks.options import Options, parser
from benchmarks.report import print_table

ARTICLES = {"the", "a", "an"}, {"el", "la", "los", "las", "un", "una", "del", "al"}
MOST_TRAINING_LINES = 100


def aligned_terms(source: str, target: str, links: list[tuple[int, int]]) -> Iterator[list[str]]:
    sides = source.split(), target.split()
    for start in range(1, len(sides[0])):
        for end in range(start + 1, min(start + 3, len(sides[0])) + 1):
            own = [j for i, j in links if start <= i < end]
            span = range(min(own, default=0), max(own, default=-1) + 1)
            if not span or {i for i, j in links if j in span} != set(range(start, end)):
                continue
            words = sides[0][start:end], sides[1][span.start : span.stop]
            pair = [" ".join(side).rstrip(".,:;?") for side in words]
            before = sides[0][start - 1].lower(), sides[1][span.start - 1].lower()
            if (
                all(word in articles for word, articles in zip(before, ARTICLES, strict=True))
                and re.fullmatch(r"[a-z]{5,}( [a-z]{5,})*", pair[0])
                and re.fullmatch(r"[^\W\d]{4,}( [^\W\d]+){0,3}(?<=\w{4})", pair[1])
            ):
                yield pair


def derive(train: ParallelText, test: ParallelText, threads: int) -> dict[str, str]:
    both = ParallelText(*(first + second for first, second in zip(test, train, strict=True)))
    links = TextAligner(both, tokenized=False).links(Alignment(), threads)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in zip(*test, links, strict=False):
        for term, translation in aligned_terms(*pair):
            seen[term][translation] += 1
    glossary, training = {}, [line.lower() for line in train[0]]
    for term, translations in seen.items():
        [(translation, _)] = translations.most_common(1)
        kept = [count(translation, y) > 0 for x, y in zip(*test, strict=True) if count(term, x)]
        lines = sum(term in line for line in training)
        if 3 * sum(kept) >= 2 * len(kept) and lines < MOST_TRAINING_LINES:
            glossary[term] = translation
    return glossary


def count(words: str, line: str) -> int:
    return len(re.findall(rf"\b{words}\b", line, re.IGNORECASE))


def measure(
    glossary: dict[str, str], test: ParallelText, translations: list[str]
) -> tuple[int, float, float]:
    """The number of terms, the percentage of them that are rendered, and chrF."""
    longest_first = re.compile(rf"\b({'|'.join(sorted(glossary, key=len)[::-1])})\b")
    total = rendered = 0
    for source, output in zip(test[0], translations, strict=True):
        wanted = Counter(glossary[term] for term in longest_first.findall(source.lower()))
        total += wanted.total()
        rendered += sum(min(n, count(words, output)) for words, n in wanted.items())
    return total, 100 * rendered / total, aulari.score(translations, test[1]).chrf


def prepare(options: Options, split: str) -> tuple[dict[str, str], Path, ParallelText]:
    """The glossary, its file, and the sentences that have a term."""

    def text(*names: str) -> ParallelText:
        folder = options.data / "en-es-course"
        sides = ([read(folder / f"{name}.{code}") for name in names] for code in ("en", "es"))
        return ParallelText(*([line for part in side for line in part] for side in sides))

    test = text(split, f"lecture-{split}")
    glossary = derive(text("train", "lecture-train"), test, options.threads)
    file = write(options.folder("glossary") / f"{split}.tsv", map("\t".join, glossary.items()))
    pairs = [pair for pair in zip(*test, strict=True) if any(count(x, pair[0]) for x in glossary)]
    return glossary, file, ParallelText(*map(list, zip(*pairs[: options.lines], strict=True)))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("models", nargs="+", metavar="MODEL", help="English to Spanish")
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    options = arguments.parse_args(namespace=Options())
    glossary, file, test = prepare(options, options.split)
    rows = []
    for model in options.models:
        plain = aulari.load(model, threads=options.threads)
        for name, translator in ("without", plain), ("with", plain.with_glossary(file)):
            terms, share, chrf = measure(glossary, test, translator.translate(test[0]))
            figures = {"terms rendered": f"{share:.1f}%", "chrF": f"{chrf:.1f}"}
            rows.append({"model": plain.engine.kind, "glossary": name, **figures})
    print_table(rows, f"{len(glossary)} entries, {terms} terms in {len(test[0])} sentences.")


if __name__ == "__main__":
    main()
