"""The quality of translated subtitles, and the norms that Aulari's cues keep. Nothing is timed.

The English subtitles of each talk in subtitles/talks are translated twice with one translator: by
Aulari, and cue by cue, each cue's lines joined into one. chrF is taken against the human subtitles
in the translator's target language, over all the talks, in three ways:

  by sentence  each translation is cut anew where the reference's sentences end, at the least edit
               distance, as is usual for speech translation
  by talk      each talk is one segment, so that word order counts only within six characters
  by time      each word goes to the reference cue that is on the screen, or nearest, when it is
               read; this also punishes words that are shown at the wrong time

The interval is of the gain by sentence: 95% of 1,000 resamplings of the reference's sentences.
With --bare, the English is first put in lower case and stripped of punctuation, as automatic
captions are. Faults are counted under each norm, in the translations of all the English files and
in the human files. With --asr, so they are in the transcripts of the recordings in speech/.
--lectures takes the seven test lectures of en-es-course in place of the talks. They are timed
sentences, so both languages' cues are cut by Aulari, with the words at an even pace.

With no -m, a phrase-based translator is trained on en-es-course, lectures included.
--lines keeps that many cues of each talk.
"""

import random
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from sacrebleu.metrics import CHRF

import aulari
from aulari.evaluate import Scores, Settings
from aulari.evaluate.resegment import resegment
from aulari.lecture.sentences import find_sentences
from aulari.lecture.translation import translate_subtitles
from aulari.subtitles import Subtitles, Word, cut_into_cues, find_faults, read_subtitles
from aulari.subtitles.faults import count_by_rule
from aulari.subtitles.markup import escape
from aulari.subtitles.norms import NORMS, Norm
from aulari.subtitles.word_times import even_pace, timed_words
from aulari.translate import Translation, Translator
from benchmarks.corpora import read
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table, remark

RESAMPLINGS = 1000
_RULES = "overlap", "lines", "line-length", "balance", "max-duration", "gap", "min-duration"


class Remembering:
    """A translator that translates each text once, however many norms are tried."""

    def __init__(self, translator: Translator) -> None:
        self.translator, self.source, self.target = translator, translator.source, translator.target
        self.engine, self.corrections = translator.engine, translator.corrections
        self.known: dict[str, Translation] = {}

    def translate_aligned(self, texts: list[str]) -> list[Translation]:
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        self.known.update(zip(new, self.translator.translate_aligned(new), strict=True))
        return [self.known[text] for text in texts]


def open_translator(options: Options) -> Translator:
    if options.model:
        return aulari.load(options.model, source="en", target=options.to, threads=options.threads)
    course, model = options.data / "en-es-course", options.folder("talks") / "en-es"
    if not model.exists():
        remark("Training a translator")
        corpora, dev = [course / "train", course / "lecture-train"], course / "lecture-dev"
        aulari.train(
            corpora, source="en", target="es", dev=dev, output=model, threads=options.threads
        )
    return aulari.load(model, threads=options.threads)


def read_talks(options: Options, language: str) -> dict[str, Subtitles]:
    talks = {}
    for path in sorted((options.data / "subtitles" / "talks").glob(f"*.{language}.*")):
        talk = read_subtitles(path)
        talks[path.name.partition(".")[0]] = replace(talk, language=language)
    return talks


def read_lectures(options: Options, language: str) -> dict[str, Subtitles]:
    """The timed sentences of the test lectures, in cues that know nothing of their words' times."""
    files = (
        options.data / "en-es-course" / f"lecture-test.{end}" for end in ("doc", language, "times")
    )
    words: dict[str, list[Word]] = {}
    for name, sentence, times in zip(*map(read, files), strict=True):
        texts = escape(sentence).split()
        edges = even_pace(texts, *map(float, times.split()))
        words.setdefault(name, []).extend(map(Word, texts, edges, edges[1:]))
    cues = {name: cut_into_cues(words[name], language) for name in words}
    return {name: Subtitles([replace(c, words=()) for c in cues[name]], language) for name in cues}


def shortened(talk: Subtitles, until: float) -> Subtitles:
    return replace(talk, cues=[cue for cue in talk.cues if cue.start < until])


def bare(talk: Subtitles) -> Subtitles:
    def stripped(text: str) -> str:
        return escape(re.sub(r"[.,;:!?…“”\"]+(?!\w)|[“\"]", "", text.lower()))

    return replace(talk, cues=[replace(cue, markup=stripped(cue.text)) for cue in talk.cues])


def cue_by_cue(talk: Subtitles, translator: Remembering) -> Subtitles:
    translations = translator.translate_aligned([" ".join(cue.text.split()) for cue in talk.cues])
    pairs = zip(talk.cues, translations, strict=True)
    return Subtitles([replace(cue, markup=escape(own.text), words=()) for cue, own in pairs])


def words_of(talk: Subtitles) -> list[str]:
    return [word for cue in talk.cues for word in cue.text.split()]


def by_sentence(talk: Subtitles, reference: Subtitles) -> Iterable[tuple[str, str]]:
    words = [word.text for cue in reference.cues for word in timed_words(cue)]
    firsts = [sentence.first for sentence in find_sentences(reference.cues, reference.language)]
    wanted = [" ".join(words[first:last]) for first, last in pairwise([*firsts, len(words)])]
    given = resegment([" ".join(words_of(talk))], wanted, Settings(), ("output", "reference"))
    return zip(given, wanted, strict=True)


def by_talk(talk: Subtitles, reference: Subtitles) -> Iterable[tuple[str, str]]:
    return [(" ".join(words_of(talk)), " ".join(words_of(reference)))]


def by_time(talk: Subtitles, reference: Subtitles) -> Iterable[tuple[str, str]]:
    borders = [(before.end + after.start) / 2 for before, after in pairwise(reference.cues)]
    shown: list[list[str]] = [[] for _ in reference.cues]
    for cue in talk.cues:
        for word in timed_words(cue):
            shown[bisect_right(borders, (word.start + word.end) / 2)].append(word.text)
    return zip(map(" ".join, shown), (cue.text for cue in reference.cues), strict=True)


def scores(pairs: list[tuple[str, str]]) -> Scores:
    return aulari.score([own for own, _ in pairs], [wanted for _, wanted in pairs])


def interval(ours: list[tuple[str, str]], theirs: list[tuple[str, str]]) -> str:
    metric, chance = CHRF(), random.Random(1)
    counts = [
        metric._extract_corpus_statistics([own for own, _ in pairs], [[ref for _, ref in pairs]])
        for pairs in (ours, theirs)
    ]
    gains = []
    for _ in range(RESAMPLINGS):
        sample = chance.choices(range(len(ours)), k=len(ours))
        one, other = (metric._aggregate_and_compute([c[n] for n in sample]).score for c in counts)
        gains.append(one - other)
    gains.sort()
    return f"{gains[RESAMPLINGS // 40]:+.1f} to {gains[-1 - RESAMPLINGS // 40]:+.1f}"


def quality_rows(
    sources: dict[str, Subtitles], references: dict[str, Subtitles], translator: Remembering
) -> list[Row]:
    outputs = [
        {name: translate(sources[name], translator) for name in references}
        for translate in (translate_subtitles, cue_by_cue)
    ]
    rows = []
    for cut in by_sentence, by_talk, by_time:
        ours, theirs = (
            [pair for name in references for pair in cut(output[name], references[name])]
            for output in outputs
        )
        rows.append(
            {
                "chrF": cut.__name__.replace("_", " "),
                "segments": str(len(ours)),
                "cue by cue": f"{scores(theirs).chrf:.1f}",
                "Aulari": f"{scores(ours).chrf:.1f}",
                "gain": f"{scores(ours).chrf - scores(theirs).chrf:+.1f}",
                "interval": interval(ours, theirs) if cut is by_sentence else "",
                "gain in BLEU": f"{scores(ours).bleu - scores(theirs).bleu:+.1f}",
            }
        )
    return rows


def fault_row(name: str, talks: Iterable[Subtitles], norm: Norm) -> Row:
    talks = list(talks)
    counts = count_by_rule(fault for talk in talks for fault in find_faults(talk, norm))
    cues, fast = sum(len(talk.cues) for talk in talks), counts.get("reading-speed", 0)
    return {
        "norm": norm.name,
        "subtitles": name,
        "cues": str(cues),
        **{rule: str(counts.get(rule, 0)) for rule in _RULES},
        "reading-speed": f"{fast} ({fast / cues:.1%})",
    }


def hear(folder: Path, options: Options) -> list[tuple[list, str]]:
    """The words of each recording, and its language."""
    from aulari.speech import Recogniser, Recording

    recogniser = Recogniser(options.asr, "cpu", options.threads)
    languages = {path: path.suffixes[0][1:] for path in sorted(folder.glob("*.opus"))}
    return [
        (recogniser.transcribe(Recording(path), code), code) for path, code in languages.items()
    ]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("-m", "--model", metavar="MODEL", help="a translator from English")
    arguments.add_argument("--to", default="es", choices=["es", "fr"], help="default: es")
    arguments.add_argument("--bare", action="store_true", help="strip case and punctuation")
    arguments.add_argument("--lectures", action="store_true", help="not the talks; es only")
    arguments.add_argument("--asr", metavar="NAME", help="also cut the recordings in speech/")
    options = arguments.parse_args(namespace=Options())
    translator = Remembering(open_translator(options))
    reader = read_lectures if options.lectures else read_talks
    sources, references = reader(options, "en"), reader(options, translator.target)
    for name, talk in sources.items() if options.lines else ():
        until = talk.cues[: options.lines][-1].end
        sources[name] = shortened(talk, until)
        references |= {name: shortened(references[name], until)} if name in references else {}
    if options.bare:
        sources = {name: bare(talk) for name, talk in sources.items()}
    print_table(quality_rows(sources, references, translator), "")

    heard = hear(options.data / "speech", options) if options.asr else []
    rows = []
    for norm in NORMS.values():
        ours = {name: translate_subtitles(sources[name], translator, norm=norm) for name in sources}
        rows.append(fault_row("reference", references.values(), norm))
        rows.append(fault_row("Aulari, same talks", map(ours.get, references), norm))
        rows.append(fault_row("Aulari, all talks", ours.values(), norm))
        if heard:
            cut = [Subtitles(cut_into_cues(words, code, norm), code) for words, code in heard]
            rows.append(fault_row("Aulari, transcripts", cut, norm))
    print_table(rows)


if __name__ == "__main__":
    main()
