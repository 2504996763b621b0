"""A trained Transformer in CTranslate2's format."""

from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ctranslate2.specs import TransformerDecoderSpec, TransformerEncoderSpec, TransformerSpec
from torch import Tensor

from aulari.neural.compiled import SHORTLIST
from aulari.neural.model import COMPILED, NeuralModel
from aulari.neural.operations.plain import EPSILON
from aulari.neural.transformer import Stack, Transformer
from aulari.runtime.arrays import BoolArray


def compile_transformer(
    network: Transformer,
    pieces: list[str],
    in_targets: BoolArray,
    quantization: str | None = "int8",
) -> dict[str, bytes]:
    """The files of the model, by name. Its attention is the first head's of the last layer.

    Its shortlist has the pieces that are `in_targets`, and any other that the source has.
    """
    shape = network.shape
    encoder = TransformerEncoderSpec(shape.encoder_layers, shape.heads, rms_norm=True)
    decoder = TransformerDecoderSpec(
        shape.decoder_layers, shape.heads, rms_norm=True, alignment_layer=-1, alignment_heads=1
    )
    for table in encoder.embeddings[0], decoder.embeddings, decoder.projection:
        table.weight = _array(network.embedding)
    _fill(encoder, network.encoder, network.positions)
    _fill(decoder, network.decoder, network.positions)
    for spec, layer in zip(decoder.layer, network.decoder.layers, strict=True):
        matrices = layer.cross_in, layer.cross_memory, layer.cross_out
        _fill_block(spec.attention, layer.cross_gain, spec.attention.linear, matrices)

    model = TransformerSpec(encoder, decoder)
    model.register_source_vocabulary(pieces)
    model.register_target_vocabulary(pieces)
    model.config.layer_norm_epsilon = EPSILON
    model.validate()
    model.optimize(quantization=quantization)
    with TemporaryDirectory() as folder:
        model.save(folder)
        Path(folder, SHORTLIST).write_bytes(_shortlist(pieces, in_targets).encode())
        return {name: Path(folder, name).read_bytes() for name in COMPILED}


def shortlisted(model: NeuralModel) -> set[str]:
    """The pieces that a compiled model may write whatever its source."""
    return set(model.compiled[SHORTLIST].read().decode().partition("\n")[0][1:].split(" "))


def _shortlist(pieces: list[str], in_targets: BoolArray) -> str:
    """Each line has a source piece, or none, and after a tab the target pieces that it allows."""
    always = " ".join(compress(pieces, in_targets))
    copies = (f"{piece}\t{piece}\n" for piece in compress(pieces, ~in_targets))
    return "".join([f"\t{always}\n", *copies])


def _fill(spec: Any, stack: Stack, positions: Tensor) -> None:
    spec.position_encodings.encodings = _array(positions)
    spec.layer_norm.gamma = _array(stack.gain)
    for each, layer in zip(spec.layer, stack.layers, strict=True):
        attention, feed = each.self_attention, each.ffn
        _fill_block(attention, layer.self_gain, attention.linear, (layer.self_in, layer.self_out))
        linears = [feed.linear_0, feed.linear_1]
        _fill_block(feed, layer.feed_gain, linears, (layer.feed_in, layer.feed_out))


def _fill_block(spec: Any, gain: Tensor, linears: list[Any], matrices: tuple[Tensor, ...]) -> None:
    spec.layer_norm.gamma = _array(gain)
    for linear, weight in zip(linears, matrices, strict=True):
        linear.weight = _array(weight)


def _array(tensor: Tensor) -> Any:
    return tensor.detach().cpu().numpy().copy()
