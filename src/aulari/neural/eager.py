"""Running networks in PyTorch: an LSTM, an ensemble, or any network while it trains."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load

from aulari.neural.building import build_network
from aulari.neural.decoding import Beam, Output, Pieces, in_batches, most_steps
from aulari.neural.model import NeuralModel
from aulari.neural.network import Network, Packed
from aulari.neural.operations import choose_precision, operations_for
from aulari.neural.pieces import Speller
from aulari.neural.search import beam_search, mixture
from aulari.runtime.devices import choose_device
from aulari.text.vocabulary import END, RESERVED, number
from aulari.trainer.process import torch_threads

_PIECES_IN_A_BATCH = {"cpu": 3000, "cuda": 60_000}
"""Source pieces times the width of the beam."""
_PIECES_FORCED_AT_ONCE = 1500


class EagerRunner:
    """Several networks predict by their mean probability. The first gives the attention."""

    def __init__(self, networks: Sequence[Network], speller: Speller, threads: int) -> None:
        self._networks, self._names, self._threads = networks, speller.names, threads
        self._ids = {name: number for number, name in enumerate(speller.names)}
        self._banned = [self._ids[name] for name in speller.banned]
        self._device = networks[0].embedding.device

    @classmethod
    def of(
        cls, model: NeuralModel, device: str, threads: int, precision: str = "auto"
    ) -> "EagerRunner":
        place = torch.device(choose_device(device, torch.cuda.device_count))
        operations = operations_for(place, choose_precision(precision, place))
        networks = []
        for member in model.members:
            network = build_network(member.shape, len(model.speller.names), operations)
            network.load_state_dict(load(member.weights.read()))
            networks.append(network.to(place).eval())
        return cls(networks, model.speller, threads)

    def search(
        self, sources: Sequence[Pieces], settings: Beam, *, wanted: int, attention: bool
    ) -> list[list[Output]]:
        width = max(settings.beam, wanted)

        def work(rows: list[int]) -> list[list[Output]]:
            batch = [sources[row] for row in rows]
            limits = np.array(list(map(most_steps, batch)))
            found = beam_search(
                self._networks, self._packed(batch), width, limits, self._banned, attention
            )
            ranked = []
            for ended in found:
                outputs = [
                    Output([self._names[i] for i in each.pieces], *each[1:]) for each in ended
                ]
                ranked.append(sorted(outputs, key=lambda output: -output.score(settings))[:wanted])
            return ranked

        with torch_threads(self._threads), torch.no_grad():
            return in_batches(work, sources, _PIECES_IN_A_BATCH[self._device.type] // width)

    def force(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], *, attention: bool
    ) -> list[Output]:
        def work(rows: list[int]) -> list[Output]:
            source = self._packed([sources[row] for row in rows])
            target = self._packed([[*targets[row], RESERVED[END]] for row in rows])
            decoded = [network.decode(source, target) for network in self._networks]
            each = mixture(self._networks, decoded).gather(1, target.pieces[:, None])
            cuts = target.layout.firsts[1:]
            scores = np.split(each.cpu().numpy(), cuts)
            outputs = [
                Output(list(targets[row]), float(s.sum()))
                for row, s in zip(rows, scores, strict=True)
            ]
            if not attention or decoded[0].attention is None:
                return outputs
            weights = np.split(decoded[0].attention.cpu().numpy(), cuts)
            return [
                output._replace(attention=table[:, : len(sources[row])])
                for output, table, row in zip(outputs, weights, rows, strict=True)
            ]

        both = [[*source, *target] for source, target in zip(sources, targets, strict=True)]
        with torch_threads(self._threads), torch.no_grad():
            return in_batches(work, both, _PIECES_FORCED_AT_ONCE)

    def _packed(self, sentences: Sequence[Pieces]) -> Packed:
        return Packed.of(number(sentences, self._ids.__getitem__), self._device)
