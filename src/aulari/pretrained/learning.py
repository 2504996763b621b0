"""Fine-tuning a network from transformers, as a task for the trainer."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from aulari.corpus.arrays import Bitext
from aulari.neural.examples import shuffled_batches
from aulari.neural.network import Packed
from aulari.pretrained.growing import GrownNetwork
from aulari.runtime.arrays import Int64Array
from aulari.trainer.hardware import fastest_float
from aulari.trainer.settings import Learning

_PIECES_AT_ONCE = {"cpu": 400, "cuda": 1500}
"""Each has a logit for each piece of the vocabulary, which may be a quarter of a million."""
_IGNORED = -100


class Tuning:
    """Every target starts with `forced` pieces, such as its language's tag, that are not learnt."""

    def __init__(
        self, network: GrownNetwork, text: Bitext, dev: Bitext, forced: int, settings: Learning
    ) -> None:
        self.network, self._text, self._dev = network, text, dev
        self._forced, self._settings, self._device = forced, settings, network.model.device
        is_fast = fastest_float(self._device) == torch.bfloat16 and settings.precision != "float32"
        self._in_bfloat16 = is_fast or settings.precision == "bfloat16"

    def batches(self, chance: np.random.Generator) -> list[Int64Array]:
        return shuffled_batches(self._text, self._settings.batch, chance)

    def learn(self, batch: Int64Array) -> tuple[Tensor, int]:
        pairs = Bitext(*(side.take(batch) for side in self._text))
        total = torch.zeros((), device=self._device)
        for loss in self._losses(pairs, self._settings.label_smoothing):
            torch.autograd.backward(loss)
            total += loss.detach()
        return total, self._pieces(pairs)

    def weights_changed(self) -> None:
        pass

    @torch.no_grad()
    def validate(self) -> float:
        """The mean log probability of a piece. Searching in transformers would take too long."""
        if not self._dev.size:
            return 0.0
        return -sum(map(float, self._losses(self._dev, 0))) / self._pieces(self._dev)

    def _pieces(self, pairs: Bitext) -> int:
        return len(pairs.target.words) - self._forced * pairs.size

    def _losses(self, pairs: Bitext, smoothing: float) -> Iterator[Tensor]:
        model, at_once = self.network.model, _PIECES_AT_ONCE[self._device.type]
        for rows in shuffled_batches(pairs, at_once, np.random.default_rng(0)):
            source, target = (Packed.of(side.take(rows), self._device) for side in pairs)
            given, wanted = (
                pieces.layout.padded(pieces.pieces).masked_fill(
                    ~pieces.layout.is_real, model.config.pad_token_id
                )
                for pieces in (source, target)
            )
            shifted = wanted.roll(1, dims=1)
            shifted[:, 0] = model.config.decoder_start_token_id
            wanted[~target.layout.is_real], wanted[:, : self._forced] = _IGNORED, _IGNORED
            with torch.autocast(self._device.type, torch.bfloat16, enabled=self._in_bfloat16):
                logits = model(
                    input_ids=given,
                    attention_mask=source.layout.is_real.long(),
                    decoder_input_ids=shifted,
                    use_cache=False,
                ).logits
            yield cross_entropy(
                logits.flatten(0, 1).float(),
                wanted.flatten(),
                ignore_index=_IGNORED,
                reduction="sum",
                label_smoothing=smoothing,
            )
