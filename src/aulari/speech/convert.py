"""Whisper from Hugging Face's format to CTranslate2's, with NumPy alone.

The whole model is kept in 16 bits, for a GPU. A folder inside has it in 8 bits for a CPU: the
encoder for ONNX Runtime, and the decoder for CTranslate2.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from tokenizers.implementations import ByteLevelBPETokenizer

from aulari.speech.encoder import write_encoder
from aulari.speech.whisper import CPU_ENCODER

Weights = dict[str, NDArray[np.float16]]

SECONDS_A_TIMESTAMP = 0.02


class ConversionError(Exception):
    """Says what the folder lacks."""


def convert(original: Path, folder: Path) -> None:
    """Fills `folder` with all that is needed to run the model in `original`."""
    try:
        config = _json(original / "config.json")
        if config.get("model_type") != "whisper":
            raise ConversionError("it has no config.json of a Whisper model")
        tokenizer, weights = _tokenizer(original), _weights(original)
        settings = config | _json(original / "generation_config.json")
        (folder / CPU_ENCODER).parent.mkdir()
        write_encoder(config, weights, folder / CPU_ENCODER)
        # CTranslate2 loads no model without an encoder, so one layer of that stays, unused.
        decoder = _network(config | {"encoder_layers": 1}, dict(weights))
        _save(decoder, settings, tokenizer, "int8", (folder / CPU_ENCODER).parent)
        _save(_network(config, weights), settings, tokenizer, "float16", folder)
    except KeyError as error:
        raise ConversionError(f"it lacks {error}") from error
    except (SafetensorError, TypeError, ValueError) as error:
        raise ConversionError(f"its files cannot be read ({error})") from error


def _save(spec: Any, settings: dict[str, Any], tokenizer: Any, kind: str, folder: Path) -> None:
    spec.register_vocabulary(vocabulary_of(tokenizer, settings["vocab_size"]))
    _set_decoding(spec.config, settings, tokenizer)
    spec.validate()
    spec.optimize(kind)
    spec.save(str(folder))
    tokenizer.save(str(folder / "tokenizer.json"))
    features = json.dumps({"feature_size": settings["num_mel_bins"]})
    (folder / "preprocessor_config.json").write_text(features, encoding="utf-8")


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _weights(original: Path) -> Weights:
    weights = {}
    for shard in sorted(
        [*original.glob("model.safetensors"), *original.glob("model-*.safetensors")]
    ):
        with safe_open(shard, framework="numpy") as file:
            for name in file.keys():  # noqa: SIM118 (not a dictionary)
                weights[name.removeprefix("model.")] = file.get_tensor(name).astype(np.float16)
    if not weights:
        raise ConversionError("it has no model.safetensors")
    return weights


def _network(config: dict[str, Any], weights: Weights) -> Any:
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _set_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _set_linear(spec.encoder.conv2, weights, "encoder.conv2")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        _set_norm(stack.layer_norm, weights, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _set_attention(layer.self_attention, weights, f"{name}.self_attn", ["qkv"])
            if side == "decoder":
                _set_attention(layer.attention, weights, f"{name}.encoder_attn", ["q", "kv"])
            _set_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
            _set_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
            _set_linear(layer.ffn.linear_1, weights, f"{name}.fc2")
    embeddings = weights["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = weights.get("proj_out.weight", embeddings)
    return spec


def _set_attention(spec: Any, weights: Weights, name: str, fused: list[str]) -> None:
    """CTranslate2 takes the projections that share an input, such as `kv`, as one matrix."""
    for linear, parts in zip(spec.linear, [*fused, ["out"]], strict=True):
        _set_linear(linear, weights, *(f"{name}.{part}_proj" for part in parts))
    _set_norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _set_linear(spec: Any, weights: Weights, *names: str) -> None:
    """Stacks the layers `names`. Keys have no bias."""
    matrices = [weights.pop(f"{name}.weight") for name in names]
    biases = [
        weights.get(f"{name}.bias", np.zeros(len(matrix), np.float16))
        for name, matrix in zip(names, matrices, strict=True)
    ]
    spec.weight, spec.bias = np.concatenate(matrices), np.concatenate(biases)


def _set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _tokenizer(original: Path) -> Any:
    """Fine-tuned models are often saved with the parts of a tokeniser, not the whole."""
    try:
        if (original / "tokenizer.json").is_file():
            return Tokenizer.from_file(str(original / "tokenizer.json"))
        parts = ByteLevelBPETokenizer(str(original / "vocab.json"), str(original / "merges.txt"))
    except Exception as error:  # The library raises nothing narrower.
        raise ConversionError("it has no readable tokenizer.json") from error
    added = _json(original / "added_tokens.json")
    parts.add_special_tokens(sorted(added, key=added.__getitem__))
    return parts


def vocabulary_of(tokenizer: Any, size: int) -> list[str]:
    """Older tokenisers leave out the timestamps, which come last."""
    ids = tokenizer.get_vocab()
    tokens = sorted(ids, key=ids.get)[:size]
    return tokens + [f"<|{i * SECONDS_A_TIMESTAMP:.2f}|>" for i in range(size - len(tokens))]


def _set_decoding(target: Any, settings: dict[str, Any], tokenizer: Any) -> None:
    ids = tokenizer.get_vocab()
    target.suppress_ids = settings.get("suppress_tokens") or []
    target.suppress_ids_begin = settings.get("begin_suppress_tokens") or []
    target.lang_ids = list(range(ids["<|startoftranscript|>"] + 1, ids["<|translate|>"]))
    # Word times come from these heads' attention. If none are named, Whisper uses its upper half.
    layers, heads = settings["decoder_layers"], settings["decoder_attention_heads"]
    named = [pair for pair in settings.get("alignment_heads") or [] if pair[0] < layers]
    upper_half = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    target.alignment_heads = named or upper_half
