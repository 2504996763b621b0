import numpy as np
import pytest

from aulari.chunks.path import CELL, JUMP, SHAPES, SKIPPED, best_path


def all_paths(given, others, i=0):
    """Every list of (given chunk, other chunk, shape)."""
    if i == given:
        yield []
        return
    yield from all_paths(given, others, i + 1)
    for shape, (down, across) in enumerate(SHAPES):
        for j in range(others - across + 1) if i + down <= given else ():
            yield from ([(i, j, shape), *rest] for rest in all_paths(given, others, i + down))


def gain_of(path, gains):
    ends = [0] + [j + SHAPES[shape][1] for _, j, shape in path]
    jumps = sum(j != end for (_, j, _), end in zip(path, ends, strict=False))
    return sum(gains[step] for step in path) - JUMP * jumps


@pytest.mark.parametrize("given", range(5))
@pytest.mark.parametrize("others", range(4))
def test_the_path_is_the_best_of_all(given, others):
    chance = np.random.default_rng([given, others])
    paths = list(all_paths(given, others))
    for _ in range(5):
        gains = chance.normal(0, 2 * JUMP, (given, others, len(SHAPES))).astype(np.float32)
        matches = np.empty((given, 2), np.int32)
        best_path(gains, np.empty((given + 1, others + 1), CELL), matches)
        path = [(i, j, shape) for i, (j, shape) in enumerate(matches.tolist()) if shape != SKIPPED]
        assert path in paths
        best = max(gain_of(other, gains) for other in paths)
        assert gain_of(path, gains) == pytest.approx(best, abs=1e-5)
