"""The settings that say what a network looks like."""

from dataclasses import dataclass
from typing import Literal

from aulari.runtime.errors import InputError
from aulari.runtime.settings import AUTO, bounded

MULTIPLE = 16
"""Every size is a multiple of this, as the processor's vectors are."""
MAX_PIECES = 300
"""In a source, and in a target that is trained on."""
MAX_POSITIONS = 1024


@dataclass(frozen=True)
class TransformerShape:
    """A size that is `AUTO` is chosen from the corpus, the device and the time."""

    encoder_layers: int = bounded(AUTO, 1, 48)
    decoder_layers: int = bounded(AUTO, 1, 48)
    width: int = bounded(AUTO, 1, 4096)
    feed_forward: int = bounded(AUTO, 1, 16384)
    heads: int = bounded(AUTO, 1, 64)

    def check(self) -> None:
        _check_multiple("network.width", self.width, MULTIPLE * self.heads, " times network.heads")
        _check_multiple("network.feed_forward", self.feed_forward, MULTIPLE)


@dataclass(frozen=True)
class LstmShape:
    width: int = bounded(AUTO, 1, 4096)
    """Of the embeddings and the decoder. Each direction of the encoder has half."""
    encoder_layers: int = bounded(1, 1, 8)
    decoder_layers: int = bounded(1, 1, 8)
    attention: Literal["dot", "general", "concat", "none"] = "dot"
    input_feeding: bool = True

    def check(self) -> None:
        _check_multiple("network.width", self.width, 2 * MULTIPLE)


Shape = TransformerShape | LstmShape
SHAPES: dict[str, type[Shape]] = {"transformer": TransformerShape, "lstm": LstmShape}


def _check_multiple(name: str, size: int, multiple: int, why: str = "") -> None:
    if size % multiple:
        reason = f" ({MULTIPLE}{why})" if why else ""
        raise InputError(f"{name} must be a multiple of {multiple}{reason}, not {size}.")
