"""A hybrid beside its own parts, on the test sets: BLEU without case, chrF and speed.

It is trained by the command, with --minutes, unless --work holds one already. Speed is source
words for each CPU second, from Python, with loading left out.
"""

import sys
import time

import aulari
from aulari.hybrid import HybridEngine
from aulari.neural import NeuralEngine
from aulari.phrase import PhraseEngine
from benchmarks.corpora import CORPORA, add_choice, prepare, read
from benchmarks.options import Options, add_settings, parser, set_flags
from benchmarks.report import print_table, remark
from benchmarks.timing import run


def main() -> None:
    arguments = parser(__doc__)
    add_choice(arguments)
    add_settings(arguments)
    arguments.add_argument("--minutes", type=float, default=30, metavar="N")
    options = arguments.parse_args(namespace=Options())
    rows, notes = [], []
    for name in options.corpus or CORPORA:
        corpus = prepare(name, options)
        folder, languages = corpus.folder / "hybrid", (corpus.source, corpus.target)
        if not folder.exists():
            command = [
                sys.executable,
                "-m",
                "aulari",
                "train",
                corpus.folder / "train",
                "-o",
                folder,
            ]
            command += [
                "--dev",
                corpus.folder / "dev",
                "--from",
                corpus.source,
                "--to",
                corpus.target,
            ]
            command += [
                "--system=hybrid",
                "--minutes",
                options.minutes,
                "--threads",
                options.threads,
            ]
            command += ["--tokenized"] * corpus.tokenized + set_flags(options.settings)
            notes.append(
                f"{name}: {run(command, threads=options.threads).cost.seconds:,.0f} CPU s."
            )
        hybrid = aulari.load(folder).engine
        assert isinstance(hybrid, HybridEngine)
        sources, references = (read(corpus.file("test", language)) for language in languages)
        for engine in PhraseEngine(hybrid.model.phrase), NeuralEngine(hybrid.model.forward), hybrid:
            translator = aulari.Translator(engine, *languages, {}, options.threads)
            translator.translate(sources[:5])
            started = time.process_time()
            translations = translator.translate(sources)
            speed = sum(len(line.split()) for line in sources) / (time.process_time() - started)
            rows.append(
                {
                    "corpus": name,
                    "engine": engine.kind,
                    "BLEU": f"{corpus.bleu(translations):.2f}",
                    "chrF": f"{aulari.score(translations, references, lowercase=True).chrf:.2f}",
                    "words a second": f"{speed:,.0f}",
                }
            )
            remark(str(rows[-1]))
    print_table(rows, *notes)


if __name__ == "__main__":
    main()
