"""From an aligned corpus to a grammar, and from its best parses to links and phrase pairs."""

from typing import NamedTuple

from aulari.align import Links
from aulari.align.spans import PairSpans
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.grammar.pairs import Bracketed, chunk_brackets
from aulari.grammar.parser import parse
from aulari.grammar.phrases import phrase_pairs
from aulari.grammar.pieces import cut_into_pieces, move_links
from aulari.grammar.rules import heuristic_start
from aulari.grammar.settings import Grammar
from aulari.runtime import progress
from aulari.runtime.arrays import BoolArray


class Parsed(NamedTuple):
    links: Links
    spans: PairSpans


def parse_corpus(
    corpus: Bitext,
    vocabularies: Vocabularies,
    links: Links,
    source_chunks: BoolArray,
    settings: Grammar,
    longest: int,
    seed: int,
    threads: int,
) -> Parsed:
    """Starts a grammar from `links`, re-estimates it from its best parses, and parses once more.

    `source_chunks` is true at each token that starts a chunk. The spans have at most `longest`
    tokens on a side, and the `FEATURES`.
    """
    pieces = cut_into_pieces(corpus, links, source_chunks, settings.piece)
    brackets = chunk_brackets(pieces.source, source_chunks)
    text = Bracketed(pieces, move_links(links, corpus, pieces), brackets)
    leaves, counts = heuristic_start(corpus, vocabularies, links, settings.nonterminals, seed)
    tokens = max(len(corpus.source.words) + len(corpus.target.words), 1)
    with progress.task("Parsing", (settings.rounds + 1) * pieces.size) as advance:
        for done in range(settings.rounds + 1):
            listed = longest if done == settings.rounds else 0
            parses = parse(text, leaves, counts, settings, listed, threads, advance)
            progress.remark(
                f"Grammar, round {done} of {settings.rounds}: the best parses' log-likelihood is "
                f"{parses.scores.sum() / tokens:.4f} a token."
            )
            counts = counts.updated(parses.counts)
    spans = phrase_pairs(corpus, pieces, parses.nodes)
    return Parsed(move_links(parses.links, pieces, corpus), spans)
