"""CTranslate2's search, held to its own scoring of a small network with random weights."""

import numpy as np
import pytest

from aulari import InputError
from aulari.neural.compiled import CompiledRunner
from aulari.neural.decoding import Beam

PIECES = ["<unk>", "<s>", "</s>", "<tag>", *"abcdefgh"]
SOURCES = [[*text, "</s>"] for text in ("abcdefg", "hg", "ccab", "e", "fedcb")]
WIDTH, POSITIONS = 16, 64


def write_network(folder, liking_for_the_end):
    from ctranslate2.specs import TransformerSpec

    random = np.random.default_rng(1)

    def normal(*shape):
        return random.normal(0, 0.4, shape).astype(np.float32)

    def fill(part, *outputs):
        part.layer_norm.gamma, part.layer_norm.beta = 1 + normal(WIDTH), normal(WIDTH)
        linears = part.linear if hasattr(part, "linear") else [part.linear_0, part.linear_1]
        for linear, size in zip(linears, outputs, strict=True):
            linear.weight = normal(size * WIDTH, WIDTH)

    spec = TransformerSpec.from_config(1, 2)
    encoder, decoder = spec.encoder, spec.decoder
    for side, embeddings in (encoder, encoder.embeddings[0]), (decoder, decoder.embeddings):
        embeddings.weight = normal(len(PIECES), WIDTH)
        side.position_encodings.encodings = normal(POSITIONS, WIDTH)
        side.layer_norm.gamma, side.layer_norm.beta = 1 + normal(WIDTH), normal(WIDTH)
        fill(side.layer[0].self_attention, 3, 1)
        fill(side.layer[0].ffn, 1, 1)
    fill(decoder.layer[0].attention, 1, 2, 1)
    decoder.projection.weight = normal(len(PIECES), WIDTH) / 2
    decoder.projection.bias = np.float32(liking_for_the_end) * (np.array(PIECES) == "</s>")
    spec.register_source_vocabulary(PIECES)
    spec.register_target_vocabulary(PIECES)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    return folder


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return write_network(tmp_path_factory.mktemp("network"), 2)


def runner(model, **options):
    return CompiledRunner(model, device="cpu", threads=1, **options)


@pytest.mark.parametrize("prefix", [[], ["<tag>"]])
@pytest.mark.parametrize("settings", [Beam(1, 1.0), Beam(4, 1.0), Beam(4, 0.6), Beam(3, 0)])
def test_a_search_in_a_batch_agrees_with_forcing_each_output_alone(network, prefix, settings):
    both = runner(network).starting_with(prefix)
    found = both.search(SOURCES, settings, wanted=settings.beam, attention=True)
    assert sum(map(len, found)) >= 3
    for source, outputs in zip(SOURCES, found, strict=True):
        scores = [output.score(settings) for output in outputs]
        assert scores == sorted(scores, reverse=True)
        # The search may not end at once, so it shares that probability out among the rest.
        [empty] = both.force([source], [[]], attention=False)
        share = 0 if prefix else np.log1p(-np.exp(empty.log_probability))
        for output in outputs:
            [forced] = both.force([source], [output.pieces], attention=True)
            assert output.log_probability == pytest.approx(forced.log_probability - share, abs=0.05)
            assert output.attention.shape == (len(output.pieces) + 1, len(source))
            assert output.attention == pytest.approx(forced.attention, abs=0.02)


def test_forced_attention_has_a_row_for_each_piece_and_none_for_padding(network):
    sources, targets = [*SOURCES[:3], ["</s>"]], [["a"], list("abcabc"), [], ["b"]]
    outputs = runner(network, prefix=["<tag>"]).force(sources, targets, attention=True)
    assert [output.attention.shape for output in outputs] == [(2, 8), (7, 3), (1, 5), (2, 1)]
    assert all(output.attention.sum(axis=1) == pytest.approx(1, abs=1e-4) for output in outputs[:3])


def test_files_and_threads_change_nothing(network):
    files = {path.name: path.read_bytes() for path in network.iterdir()}
    many = SOURCES * 60
    other = CompiledRunner(files, device="cpu", threads=2)
    found, expected = (
        [
            [o.pieces for o in outputs]
            for outputs in one.search(many, Beam(), wanted=1, attention=False)
        ]
        for one in (other, runner(network))
    )
    assert found == expected


def test_a_list_wider_than_the_vocabulary_holds_no_banned_piece_and_no_filler(network):
    banned = ["<unk>", "<s>", "a"]
    [outputs] = runner(network, prefix=["<tag>"], banned=banned).search(
        SOURCES[:1], Beam(), wanted=10_000, attention=False
    )
    assert 20 < len(outputs) == len({tuple(output.pieces) for output in outputs}) <= 200
    assert not {piece for output in outputs for piece in output.pieces} & set(banned)


def test_a_search_that_never_ends_gives_nothing(tmp_path):
    endless = runner(write_network(tmp_path, -100))
    assert endless.search(SOURCES, Beam(), wanted=2, attention=True) == [[]] * len(SOURCES)


def test_too_long_a_source_and_a_damaged_model_are_errors(network):
    with pytest.raises(InputError, match="position"):
        runner(network).force([["a"] * 2000], [["b"]], attention=False)
    with pytest.raises(InputError, match="cannot load"):
        runner({"model.bin": (network / "model.bin").read_bytes()[:500]})
