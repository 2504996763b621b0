"""Choosing a network's size and schedule from the corpus, the device and the time."""

from dataclasses import asdict, replace
from typing import Literal, NamedTuple

from aulari.neural.pieces import Spelling
from aulari.neural.shapes import LstmShape, Shape, TransformerShape
from aulari.runtime.settings import AUTO, filled
from aulari.trainer.settings import Learning

_LADDERS: dict[type, list[Shape]] = {
    TransformerShape: [
        TransformerShape(2, 2, 128, 384, 2),
        TransformerShape(4, 2, 192, 512, 3),
        TransformerShape(4, 2, 256, 768, 4),
        TransformerShape(6, 2, 384, 1536, 6),
        TransformerShape(6, 3, 512, 2048, 8),
        TransformerShape(12, 3, 768, 3072, 12),
    ],
    LstmShape: [LstmShape(width) for width in (128, 256, 384, 512, 1024)],
}
_PRODUCTS_A_SECOND = {"int8": 115e9, "bfloat16": 75e9, "float32": 35e9}
"""Multiplications that one thread gets through in training, roughly."""
_PRODUCTS_A_SECOND_ON_A_GPU = 5e12
_WEIGHTS_FOR_A_PIECE = 16
"""A larger network pays only up to this many weights for each piece of the corpus, and only if
there is time for it to learn from as many pieces as it has weights."""


class Machine(NamedTuple):
    is_gpu: bool
    precision: Literal["int8", "bfloat16", "float32"]
    threads: int
    processes: int

    @property
    def products_a_second(self) -> float:
        on_a_cpu = _PRODUCTS_A_SECOND[self.precision] * self.threads**0.7
        return float((_PRODUCTS_A_SECOND_ON_A_GPU if self.is_gpu else on_a_cpu) * self.processes)


def vocabulary_size(spelling: Spelling, words: int) -> int:
    """It follows from the corpus alone, so that all models of one corpus can form an ensemble."""
    if spelling.size != AUTO:
        return spelling.size
    if spelling.kind == "words":
        return 30_000
    return int(min(max(round(7 * words**0.5 / 512), 2) * 512, 32_768))


def weights(shape: Shape, vocabulary: int) -> int:
    """Nearly enough. Each is multiplied three times for each piece in training."""
    square = shape.width**2
    if isinstance(shape, TransformerShape):
        layer = 4 * square + 2 * shape.width * shape.feed_forward
        layers = shape.encoder_layers * layer + shape.decoder_layers * (layer + 4 * square)
    else:
        layers = (6 * shape.encoder_layers + 8 * shape.decoder_layers + 6) * square
    return layers + vocabulary * shape.width


def plan(
    shape: Shape,
    learning: Learning,
    *,
    pieces: int,
    vocabulary: int,
    machine: Machine,
    seconds: float | None,
) -> tuple[Shape, Learning]:
    """Fills in what the recipe leaves open. `pieces` is the size of the corpus' target side."""
    most_epochs = learning.epochs if learning.epochs > 0 else min(max(3000 / pieces**0.33, 5), 80)

    def epochs(shape: Shape) -> float:
        speed = machine.products_a_second / (3 * weights(shape, vocabulary))
        return float(min(most_epochs, seconds * speed / pieces) if seconds else most_epochs)

    def pays(shape: Shape) -> bool:
        size = weights(shape, vocabulary)
        return size <= pieces * min(_WEIGHTS_FOR_A_PIECE, epochs(shape))

    ladder = _LADDERS[type(shape)]
    rung = max(filter(pays, ladder), key=lambda each: weights(each, vocabulary), default=ladder[0])
    if isinstance(rung, TransformerShape) and shape.width != AUTO:
        heads = next(
            (n for n in range(max(shape.width // 64, 2), 0, -1) if shape.width % (16 * n) == 0), 1
        )
        rung = replace(rung, feed_forward=4 * shape.width, heads=heads)
    shape = filled(shape, asdict(rung))
    shape.check()

    batch = 1.1 * (epochs(shape) * pieces) ** 0.5 / machine.processes
    chosen = {
        "epochs": round(most_epochs, 1),
        "batch": int(min(max(batch, 100), 16_000 if machine.is_gpu else 4000)),
        "rate": round(0.005 * (192 / shape.width) ** 0.5, 5),
        "dropout": round(min(max(0.06 * epochs(shape) ** 0.5, 0.05), 0.3), 2),
    }
    return shape, filled(learning, chosen)
