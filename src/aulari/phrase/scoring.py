"""From an aligned corpus to a phrase table: counting, pruning and smoothing the pairs."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.align.lexicon import NO_COUNTS, WordCounts
from aulari.align.spans import PairSpans
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.phrase.extraction import OCCURRENCE, Partition, occurrences
from aulari.phrase.lexical import LinkedSide, WordPairs, link_sides
from aulari.phrase.listed import Listed, list_occurrences
from aulari.phrase.reordering import estimate_reordering
from aulari.phrase.table import MAX_PHRASE, ORIENTATIONS, PhrasePairs, PhraseTable, build_table
from aulari.runtime import progress
from aulari.runtime.arrays import (
    Float32Array,
    Int32Array,
    Int64Array,
    Records,
    rank_in_groups,
    spread,
    starts_of,
)
from aulari.runtime.hashing import Numbering, distinct
from aulari.runtime.kernels import kernel
from aulari.runtime.settings import bounded
from aulari.runtime.threads import in_order
from aulari.text.rows import Sentences
from aulari.text.tokens import literal
from aulari.text.vocabulary import Vocabulary

FEATURES = (
    "inverse probability",
    "inverse lexical weight",
    "direct probability",
    "direct lexical weight",
    "rarity: 1 / count",
    "rarity for each source word after the first",
    "unlinked source words",
    "unlinked target words",
)
INVERSE, INVERSE_LEXICAL, DIRECT, DIRECT_LEXICAL, RARITY, LONG_RARITY = range(6)
_FALLBACK_PENALTY = -2.0
_FEW_TOKENS = 20_000


@dataclass(frozen=True)
class Phrases:
    length: int = bounded(7, 1, MAX_PHRASE)
    translations: int = bounded(30, 1, 1_000_000)
    """How many are kept for each source phrase."""
    prune_above: int = bounded(1_500_000, 0, 10**12)
    """With more source tokens than this, long pairs that were seen once are left out."""
    partition_tokens: int = bounded(500_000, 100, 10**9)
    """The corpus is gone through once for each so many source tokens, which bounds the memory."""
    discount: float = bounded(0.8, 0, 0.99)
    """What Kneser-Ney smoothing takes from each pair's count."""


class _Evidence(NamedTuple):
    """What the occurrences come from."""

    sides: tuple[LinkedSide, LinkedSide]
    longest: int  # Of the phrases that the links give; 0 for none.
    listed: Listed


class _Counted(NamedTuple):
    """The distinct pairs of a partition."""

    found: Records  # Every occurrence, the listed ones last.
    listed: Listed
    pair_of: Int32Array  # [occurrence]
    counts: Int64Array  # [pair]
    phrase_of: Int32Array  # [pair]: its given phrase, as numbered by `phrases`.
    phrases: Numbering
    totals: Float32Array  # [given phrase]: its occurrences.
    variety: Float32Array  # [given phrase]: its distinct pairs.


class _Kept(NamedTuple):
    """The pairs of a partition that go in the table, sorted by source phrase."""

    example: Records  # The occurrence with the best lexical weights.
    first_pair: Int64Array
    counts: Float32Array
    orientations: Float32Array  # [pair, 2 * ORIENTATIONS]: counts.
    totals: Float32Array  # [side, pair]: occurrences of its source phrase, and of its target.
    variety: Float32Array  # [side, pair]
    features: Float32Array  # [pair, listed feature]


def extract_table(
    corpus: Bitext,
    vocabularies: Vocabularies,
    links: Links,
    settings: Phrases,
    threads: int,
    listed: PairSpans | None = None,
    *,
    only_listed: bool = False,
    known: WordCounts = NO_COUNTS,
) -> PhraseTable:
    """Counts once by source phrase, to choose the pairs, and once by target phrase.

    `listed` pairs count beside those that the links give, or instead of them. Their features follow
    FEATURES: a pair has the best of its occurrences or, if it is not listed, 1 below the lowest.
    Word pairs that are `known` from other text count in the lexical weights.
    """
    literals = _literals(vocabularies.source), _literals(vocabularies.target)
    source, target, word_pairs = link_sides(corpus, links, literals, known)
    tokens = len(corpus.source.words)
    total = min(8 << (tokens // (8 * settings.partition_tokens)).bit_length(), 1 << 14)
    total = total if tokens > min(_FEW_TOKENS, settings.partition_tokens) else 1
    partitions = [Partition(number, total) for number in range(total)]
    extra = Listed(np.empty(0, OCCURRENCE), np.empty((0, 0), np.float32), np.empty(0, np.float32))
    if listed is not None:
        extra = list_occurrences(listed, (source, target), links, word_pairs, total)
    evidence = _Evidence((source, target), 0 if only_listed else settings.length, extra)
    kept: list[_Kept] = []
    distinct_pairs = 0
    with progress.task("Extracting phrases", 2 * total) as advance:
        for part in in_order(partial(_keep_best, evidence, settings), partitions, threads):
            kept.append(part)
            advance(1)
        for pairs in in_order(partial(_add_inverse, evidence, kept), partitions, threads):
            distinct_pairs += pairs
            advance(1)
        scored = []
        while kept:
            part = kept.pop()
            scored.append(
                _spell_out(part, corpus, links, _scores(part, settings.discount, distinct_pairs))
            )
        scored.append(_fallbacks(scored, word_pairs, literals, extra.floor))
        estimate_reordering(scored, vocabularies)
        return build_table(scored)


def _literals(vocabulary: Vocabulary) -> Int64Array:
    return np.array([zlib.crc32(literal(word).encode()) for word in vocabulary.words], np.int64)


def _count(evidence: _Evidence, side: int, partition: Partition) -> _Counted:
    """By source phrase (`side` 0), or by target phrase."""
    listed = evidence.listed.within(partition.number, side)
    given, other = evidence.sides[side], evidence.sides[1 - side]
    parts = occurrences(given, other, partition, evidence.longest) if evidence.longest else []
    # As bytes, since NumPy copies records field by field.
    found = np.concatenate([p.view(np.uint8) for p in (*parts, listed.found)]).view(OCCURRENCE)
    pairs, pair_of = distinct(found["given"]["hash"] * 31 + found["other"]["hash"])
    hashes = np.empty(len(pairs), np.int64)
    hashes[pair_of] = found["given"]["hash"]
    phrases = Numbering(len(pairs))
    phrase_of, counts = phrases.add(hashes), np.bincount(pair_of)
    totals, variety = (np.bincount(phrase_of, w).astype(np.float32) for w in (counts, None))
    return _Counted(found, listed, pair_of, counts, phrase_of, phrases, totals, variety)


def _keep_best(evidence: _Evidence, settings: Phrases, partition: Partition) -> _Kept:
    found, listed, pair_of, counts, phrase_of, _, totals, variety = _count(evidence, 0, partition)
    weight = found["given"]["log_weight"] + found["other"]["log_weight"]
    best_weight = np.full(len(counts), -np.inf, np.float32)
    np.maximum.at(best_weight, pair_of, weight)
    example = np.zeros(len(counts), np.int64)
    np.maximum.at(example, pair_of, np.arange(len(found)) * (weight == best_weight[pair_of]))

    order, rank = rank_in_groups(phrase_of, np.log(counts - settings.discount) + 0.2 * best_weight)
    kept = order[rank < settings.translations]
    longest = _longest_singleton(evidence.sides[0].text, settings)
    short = found["given"]["length"][example[kept]] <= longest
    kept = kept[short | (counts[kept] > 1)]
    orientations = [
        np.bincount(
            pair_of * ORIENTATIONS + found[way], minlength=len(counts) * ORIENTATIONS
        ).reshape(-1, ORIENTATIONS)[kept]
        for way in ("previous", "next")
    ]
    sizes = np.bincount(phrase_of[kept])
    features = np.tile(listed.floor, (len(counts), 1))
    np.maximum.at(features, pair_of[len(found) - len(listed.found) :], listed.features)
    return _Kept(
        example=found.take(example[kept]),
        first_pair=starts_of(sizes[sizes > 0]),
        counts=counts[kept].astype(np.float32),
        orientations=np.hstack(orientations, dtype=np.float32),
        totals=np.tile(totals[phrase_of[kept]], (2, 1)),
        variety=np.tile(variety[phrase_of[kept]], (2, 1)),
        features=features[kept],
    )


def _longest_singleton(source: Sentences, settings: Phrases) -> int:
    """The longest source phrase that a pair seen once may have: a word less for each trebling."""
    exceeded = sum(len(source.words) > settings.prune_above * factor for factor in (1, 3, 9))
    return (MAX_PHRASE, 3, 2, 1)[exceeded]


def _add_inverse(evidence: _Evidence, kept: list[_Kept], partition: Partition) -> int:
    """Fills in the totals of the target phrases in `partition`, and returns its number of pairs."""
    counted = _count(evidence, 1, partition)
    for part in kept:
        targets = part.example["other"]
        here = np.flatnonzero(targets["partition"] == partition.number)
        phrase = counted.phrases.add(targets["hash"][here])
        part.totals[1, here], part.variety[1, here] = (
            counted.totals[phrase],
            counted.variety[phrase],
        )
    return len(counted.counts)


def _scores(part: _Kept, discount: float, distinct_pairs: int) -> Float32Array:
    """The FEATURES, with Kneser-Ney smoothing of both probabilities (Foster et al. 2006)."""
    smoothed = part.counts - discount + discount * part.variety.prod(axis=0) / distinct_pairs
    direct, inverse = np.log(smoothed / part.totals)
    source, target = part.example["given"], part.example["other"]
    columns = [inverse, source["log_weight"], direct, target["log_weight"]]
    columns += 1 / part.counts, (source["length"] - 1) / part.counts
    columns += source["unlinked"], target["unlinked"]
    return np.stack([*columns, *part.features.T], axis=1, dtype=np.float32)


def _spell_out(part: _Kept, corpus: Bitext, links: Links, scores: Float32Array) -> PhrasePairs:
    def words_of(examples: Records, side: str, text: Sentences) -> Sentences:
        lengths = examples[side]["length"].astype(np.int64)
        firsts = text.starts[examples["sentence"]] + examples[side]["start"]
        return Sentences(text.words[spread(firsts, lengths)], starts_of(lengths))

    sources = words_of(part.example.take(part.first_pair[:-1]), "given", corpus.source)
    targets = words_of(part.example, "other", corpus.target)
    masks = np.zeros_like(targets.words)
    _copy_links(part.example, links, targets.starts, masks)
    return PhrasePairs(sources, part.first_pair, targets, masks, scores, part.orientations)


@kernel
def _copy_links(examples: Records, links: Links, starts: Int64Array, masks: Int32Array) -> None:
    for pair, example in enumerate(examples):
        for link in range(links.starts[example.sentence], links.starts[example.sentence + 1]):
            i = links.source[link] - example.given.start
            j = links.target[link] - example.other.start
            if 0 <= i < example.given.length and 0 <= j < example.other.length:
                masks[starts[pair] + j] |= 1 << i


def _fallbacks(
    scored: list[PhrasePairs],
    words: WordPairs,
    literals: tuple[Int64Array, Int64Array],
    floor: Float32Array,
) -> PhrasePairs:
    """A word that is only ever part of longer phrases gets its likeliest link as a translation."""
    lacking = np.ones(len(literals[0]), bool)
    for sources, *_ in scored:
        lacking[sources.words[sources.starts[:-1][sources.lengths == 1]]] = False
    same_literal = literals[0][words.source] == literals[1][words.target]
    candidates = np.flatnonzero(lacking[words.source] & same_literal)
    inverse, direct = np.log(words.inverse), np.log(words.direct)
    order, rank = rank_in_groups(words.source[candidates], (inverse + direct)[candidates])
    best = candidates[order[rank == 0]]
    inverse, direct, ones = inverse[best], direct[best], np.ones(len(best), np.int32)
    columns = inverse + _FALLBACK_PENALTY, inverse, direct + _FALLBACK_PENALTY, direct, ones
    rest = np.outer([0, 0, 0, *floor], ones)
    rows = starts_of(ones)
    return PhrasePairs(
        sources=Sentences(words.source[best], rows),
        first_pair=rows,
        targets=Sentences(words.target[best], rows),
        links=ones,
        scores=np.stack([*columns, *rest], axis=1, dtype=np.float32),
        reordering=np.zeros((len(best), 2 * ORIENTATIONS), np.float32),
    )
