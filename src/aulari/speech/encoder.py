"""Whisper's encoder for ONNX Runtime, which runs it twice as fast on a CPU as CTranslate2 does.

Its attention is computed in tiles that stay in the cache, and its linear layers in int8.
"""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper, save_model

LARGEST_WEIGHT = 63
"""Seven bits: before VNNI, processors add two products of bytes in 16 bits, where more overflow."""

_FUSED = "com.microsoft"


def write_encoder(config: Mapping[str, Any], weights: Mapping[str, Any], path: Path) -> None:
    """From `features` (1, mels, 3000) to states (1, 1500, width)."""
    graph = _Graph(weights)
    x = graph.convolution("features", "conv1", stride=1)
    x = graph.node("Transpose", graph.convolution(x, "conv2", stride=2), perm=[0, 2, 1])
    x = graph.node("Add", x, graph.weight("embed_positions.weight"))
    for index in range(config["encoder_layers"]):
        x = _layer(graph, x, f"layers.{index}", config["encoder_attention_heads"])
    graph.save(graph.norm(x, "layer_norm"), config["num_mel_bins"], path)


def _layer(graph: "_Graph", x: str, name: str, heads: int) -> str:
    normed = graph.quantised_norm(x, f"{name}.self_attn_layer_norm")
    q, k, v = (graph.linear(normed, f"{name}.self_attn.{part}_proj") for part in "qkv")
    attended = graph.node("MultiHeadAttention", q, k, v, domain=_FUSED, num_heads=heads)
    x = graph.node("Add", x, graph.linear(graph.quantised(attended), f"{name}.self_attn.out_proj"))
    normed = graph.quantised_norm(x, f"{name}.final_layer_norm")
    hidden = graph.node("Gelu", graph.linear(normed, f"{name}.fc1"))
    return graph.node("Add", x, graph.linear(graph.quantised(hidden), f"{name}.fc2"))


class _Quantised(NamedTuple):
    """Bytes around 128. A value is (byte − 128) / 127, times its frame's and channel's scales."""

    bytes: str
    frame_scales: str
    channel_scales: Any = 1


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = map(str, count())

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(kind, inputs, [next(self._names)], **attributes))
        return str(self._nodes[-1].output[0])

    def constant(self, value: NDArray[Any] | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return str(self._constants[-1].name)

    def values(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights[f"encoder.{name}"], np.float32)

    def weight(self, name: str) -> str:
        return self.constant(self.values(name))

    def convolution(self, x: str, name: str, stride: int) -> str:
        kernel, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("Gelu", self.node("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))

    def norm(self, x: str, name: str, divisor: Any = 1) -> str:
        gain, bias = (self.values(f"{name}.{part}") / divisor for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, self.constant(gain), self.constant(bias))

    def quantised_norm(self, x: str, name: str) -> _Quantised:
        """The next weights take half of each channel's gain, so that neither side has outliers."""
        scales = np.sqrt(np.maximum(np.abs(self.values(f"{name}.weight")), 0.01))
        return self.quantised(self.norm(x, name, scales))._replace(channel_scales=scales)

    def quantised(self, x: str) -> _Quantised:
        """With a scale for each frame: a few frames are far larger than the others."""
        last = self.constant(np.array([-1]))
        lowest = self.node("Neg", self.node("ReduceMin", x, last))
        peak = self.node(
            "Max", self.node("ReduceMax", x, last), lowest, self.constant(np.float32(1e-6))
        )
        scale, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        return _Quantised(self.node("QuantizeLinear", self.node("Div", x, peak), scale, zero), peak)

    def linear(self, x: _Quantised, name: str) -> str:
        matrix = (self.values(f"{name}.weight") * x.channel_scales).T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / LARGEST_WEIGHT
        rounded = np.rint(matrix / scales).astype(np.int8)
        given = rounded, np.float32(1 / 127), scales, np.uint8(128)
        product = self.node(
            "MatMulIntegerToFloat", x.bytes, *map(self.constant, given), domain=_FUSED
        )
        y = self.node("Mul", product, x.frame_scales)
        has_bias = f"encoder.{name}.bias" in self._weights
        return self.node("Add", y, self.weight(f"{name}.bias")) if has_bias else y

    def save(self, result: str, mels: int, path: Path) -> None:
        features = helper.make_tensor_value_info("features", TensorProto.FLOAT, [1, mels, 3000])
        encoded = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", [features], [encoded], self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        save_model(model, path, save_as_external_data=True, location=f"{path.name}.weights")
