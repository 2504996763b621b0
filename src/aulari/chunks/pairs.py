"""Aligning each sentence pair's chunks, and keeping the matches that are likely to be right.

A match gains for each word that has its translation in it, and loses for each that has not. It is
kept if the best paths of both directions have it, and if most of each side is translated.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from aulari.align import Links
from aulari.align.spans import PairSpans
from aulari.chunks.path import CELL, SHAPES, SKIPPED, best_path
from aulari.chunks.words import LETTERS, Dictionary, build_dictionary, fit_of
from aulari.corpus.arrays import Bitext, Vocabularies
from aulari.runtime import progress
from aulari.runtime.arrays import (
    BoolArray,
    Float32Array,
    Int16Array,
    Int32Array,
    Int64Array,
    Records,
)
from aulari.runtime.kernels import inner, kernel
from aulari.runtime.threads import blocks, in_order
from aulari.text.rows import Sentences

_BLOCK = 2000
_NEUTRAL_FIT = 0.4  # A word that fits so well neither gains nor loses.
_LEAST_FIT = 0.75  # Of a side of a kept match: the weighted mean over its words.
_MOST_MISSING = 0.3  # Of any one of its words: the weight times what the fit lacks.
_MIRRORED = (0, 2, 1)  # Each of SHAPES from the other side.

_Run = tuple[int, int]  # A chunk, and how many from there: one or two.


class _Chunked(NamedTuple):
    """One side. Chunk k is `words[bounds[k]:bounds[k + 1]]`."""

    words: Int32Array
    weights: Float32Array  # [token]
    bounds: Int64Array
    first: Int64Array  # [sentence]: its first chunk.


class _Room(NamedTuple):
    """Space for one sentence pair. The first axis, where there is one, is the side."""

    fits: Float32Array  # [side, word, chunk of the other side]: the best of that chunk's words.
    gains: Float32Array  # [side, chunk, chunk of the other side, shape]
    matches: Int32Array  # [side, chunk, 2]
    cells: Records
    row: Int32Array


def align_chunks(
    corpus: Bitext,
    vocabularies: Vocabularies,
    links: Links,
    chunk_starts: tuple[BoolArray, BoolArray],
    threads: int,
) -> PairSpans:
    """`chunk_starts` are true at each token that starts a chunk. The pairs have no features."""
    dictionary = build_dictionary(corpus, vocabularies, links)
    source = _chunked(corpus.source, chunk_starts[0], dictionary.source.weight)
    target = _chunked(corpus.target, chunk_starts[1], dictionary.target.weight)
    kept = np.full((len(source.bounds) - 1, 2), SKIPPED, np.int32)
    work = partial(_align_block, source, target, dictionary, kept)
    with progress.task("Aligning chunks", corpus.size) as advance:
        for done in in_order(work, blocks(corpus.size, _BLOCK), threads):
            advance(done)
    chunk = np.flatnonzero(kept[:, 1] != SKIPPED)
    sentence = np.searchsorted(source.first, chunk, side="right") - 1
    other, sizes = target.first[sentence] + kept[chunk, 0], np.array(SHAPES)[kept[chunk, 1]]

    def position(side: _Chunked, chunks: Int64Array) -> Int16Array:
        return (side.bounds[chunks] - side.bounds[side.first[sentence]]).astype(np.int16)

    return PairSpans(
        sentence.astype(np.int32),
        position(source, chunk),
        position(source, chunk + sizes[:, 0]),
        position(target, other),
        position(target, other + sizes[:, 1]),
        np.empty((len(chunk), 0), np.float32),
    )


def _chunked(text: Sentences, chunk_starts: BoolArray, weight: Float32Array) -> _Chunked:
    if len(chunk_starts) != len(text.words):
        raise ValueError(f"{len(chunk_starts):,} chunk marks for {len(text.words):,} tokens.")
    marks = np.append(chunk_starts, True)
    marks[text.starts] = True
    bounds = np.flatnonzero(marks)
    return _Chunked(text.words, weight[text.words], bounds, np.searchsorted(bounds, text.starts))


def _align_block(
    source: _Chunked, target: _Chunked, dictionary: Dictionary, kept: Int32Array, rows: range
) -> int:
    firsts = [(side, side.first[rows.start : rows.stop + 1]) for side in (source, target)]
    chunks = max(np.diff(first).max() for _, first in firsts)
    words = max(np.diff(side.bounds[first]).max() for side, first in firsts)
    room = _Room(
        np.empty((2, words, chunks), np.float32),
        np.empty((2, chunks, chunks, len(SHAPES)), np.float32),
        np.empty((2, chunks, 2), np.int32),
        np.empty((chunks + 1, chunks + 1), CELL),
        np.empty(LETTERS, np.int32),
    )
    _align(source, target, dictionary, rows.start, rows.stop, room, kept)
    return len(rows)


@inner
def _sentence(side: _Chunked, n: int) -> _Chunked:
    bounds = side.bounds[side.first[n] : side.first[n + 1] + 1]
    return _Chunked(side.words, side.weights, bounds, side.first)


@inner
def _find_fits(source: _Chunked, target: _Chunked, dictionary: Dictionary, room: _Room) -> None:
    for a in range(len(source.bounds) - 1):
        for b in range(len(target.bounds) - 1):
            for t in range(target.bounds[b], target.bounds[b + 1]):
                room.fits[1, t - target.bounds[0], a] = 0
            for s in range(source.bounds[a], source.bounds[a + 1]):
                best = 0.0
                for t in range(target.bounds[b], target.bounds[b + 1]):
                    fit, back = fit_of(dictionary, source.words[s], target.words[t], room.row)
                    j = t - target.bounds[0]
                    best, room.fits[1, j, a] = max(best, fit), max(room.fits[1, j, a], back)
                room.fits[0, s - source.bounds[0], b] = best


@inner
def _fit(fits: Float32Array, word: int, other: _Run) -> float:
    return float(max(fits[word, other[0]], fits[word, other[0] + other[1] - 1]))


@inner
def _gain(side: _Chunked, fits: Float32Array, own: _Run, other: _Run) -> float:
    gain = 0.0
    for token in range(side.bounds[own[0]], side.bounds[own[0] + own[1]]):
        gain += side.weights[token] * (_fit(fits, token - side.bounds[0], other) - _NEUTRAL_FIT)
    return gain


@inner
def _is_translated(side: _Chunked, fits: Float32Array, own: _Run, other: _Run) -> bool:
    missing, weight = 0.0, 0.0
    for token in range(side.bounds[own[0]], side.bounds[own[0] + own[1]]):
        lack = side.weights[token] * (1 - _fit(fits, token - side.bounds[0], other))
        if lack > _MOST_MISSING:
            return False
        missing, weight = missing + lack, weight + side.weights[token]
    return missing <= (1 - _LEAST_FIT) * weight


@kernel
def _align(
    sources: _Chunked,
    targets: _Chunked,
    dictionary: Dictionary,
    start: int,
    stop: int,
    room: _Room,
    kept: Int32Array,
) -> None:
    """Fills in `kept` [source chunk, (target chunk in its sentence, shape)]."""
    for n in range(start, stop):
        source, target = _sentence(sources, n), _sentence(targets, n)
        sizes = len(source.bounds) - 1, len(target.bounds) - 1
        _find_fits(source, target, dictionary, room)
        for shape, (down, across) in enumerate(SHAPES):
            for a in range(sizes[0] - down + 1):
                for b in range(sizes[1] - across + 1):
                    gain = _gain(source, room.fits[0], (a, down), (b, across))
                    gain += _gain(target, room.fits[1], (b, across), (a, down))
                    room.gains[0, a, b, shape] = room.gains[1, b, a, _MIRRORED[shape]] = gain
        for side in range(2):
            gains = room.gains[side, : sizes[side], : sizes[1 - side]]
            best_path(gains, room.cells, room.matches[side])
        for a in range(sizes[0]):
            b, shape = room.matches[0, a, 0], room.matches[0, a, 1]
            if shape == SKIPPED or (room.matches[1, b, 0], room.matches[1, b, 1]) != (
                a,
                _MIRRORED[shape],
            ):
                continue
            own, other = (a, SHAPES[shape][0]), (b, SHAPES[shape][1])
            if _is_translated(source, room.fits[0], own, other) and _is_translated(
                target, room.fits[1], other, own
            ):
                kept[sources.first[n] + a, 0], kept[sources.first[n] + a, 1] = b, shape
