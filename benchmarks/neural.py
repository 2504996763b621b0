"""Neural systems at their default settings: BLEU after a time limit, and speed of translating.

The Transformer gets 10 minutes and the LSTM 20, for the whole command. BLEU is on the test set,
without case. Speed is source words for each CPU second of `Translator.translate` on the test set,
the best of three runs, without loading. The peer is plain CTranslate2 in int8 with a beam of 5, on
the exported Transformer, given pieces that are cut already. A model that is in --work is reused.
"""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

import aulari
from benchmarks import corpora, models
from benchmarks.corpora import Corpus, read
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table, remark
from benchmarks.timing import run_aulari

MINUTES = {"transformer": 10, "lstm": 20}
SEARCHES = {"default": {}, "beam 5": {"beam": 5, "shortlist": False}, "greedy": {"beam": 1}}


def timed(corpus: Corpus, translate: Callable[[], list[str]]) -> Row:
    seconds = []
    for _ in range(3):
        started = time.process_time()
        translations = translate()
        seconds.append(time.process_time() - started)
    words = sum(len(line.split()) for line in read(corpus.file("test", corpus.source)))
    return {
        "BLEU": f"{corpus.bleu(translations):.2f}",
        "words a second": f"{words / min(seconds):,.0f}",
    }


def plain_ctranslate2(corpus: Corpus, model: Path, threads: int) -> Row:
    folder = model.with_name("exported")
    run_aulari("export", model, "--format=ctranslate2", "-o", folder, "--force", threads=threads)
    cutter = SentencePieceProcessor(str(folder / "sentencepiece.model"))
    pieces = cutter.encode(read(corpus.file("test", corpus.source)), out_type=str)
    peer = ctranslate2.Translator(
        str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
    )

    def translate() -> list[str]:
        results = peer.translate_batch(pieces, beam_size=5, max_batch_size=32)
        return [cutter.decode(result.hypotheses[0]) for result in results]

    return timed(corpus, translate)


def trained(corpus: Corpus, system: str, options: Options) -> tuple[Path, Row]:
    model = models.model_folder(corpus, [], system=system)
    record = model.with_name("cost.json")
    if not record.is_file():
        models.warm_up(corpus, ["learning.epochs=1"], options.threads, system=system)
        remark(f"Training {system} on {corpus.folder.name}")
        cost = models.train_model(
            corpus, [], options.threads, system=system, minutes=MINUTES[system]
        ).cost
        row = {"training CPU s": f"{cost.seconds:,.0f}", "peak MB": f"{cost.peak_bytes / 1e6:,.0f}"}
        record.write_text(json.dumps(row))
    return model, json.loads(record.read_text())


def rows(corpus: Corpus, options: Options) -> Iterator[Row]:
    sources = read(corpus.file("test", corpus.source))
    folders = []
    for system in options.system or MINUTES:
        model, cost = trained(corpus, system, options)
        folders.append(model)
        if options.train_only:
            yield {"system": system, **cost}
            continue
        for name, settings in SEARCHES.items():
            translator = aulari.load(model, settings=settings, threads=options.threads)
            figures = timed(corpus, partial(translator.translate, sources))
            yield {"system": system, "search": name, **figures, **(cost if not settings else {})}
        if system == "transformer":
            yield {
                "system": "CTranslate2",
                "search": "beam 5",
                **plain_ctranslate2(corpus, model, options.threads),
            }
    if folders[1:] and not options.train_only:
        both = aulari.load(folders, threads=options.threads)
        yield {
            "system": "both",
            "search": "default",
            **timed(corpus, partial(both.translate, sources)),
        }


def main() -> None:
    arguments = parser(__doc__)
    corpora.add_choice(arguments)
    arguments.add_argument("--system", choices=MINUTES, action="append", help="default: both")
    arguments.add_argument("--train-only", action="store_true", help="leave the timing for later")
    options = arguments.parse_args(namespace=Options())
    print_table(
        [
            {"corpus": name, **row}
            for name in options.corpus or corpora.CORPORA
            for row in rows(corpora.prepare(name, options), options)
        ]
    )


if __name__ == "__main__":
    main()
