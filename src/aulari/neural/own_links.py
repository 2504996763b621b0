"""Examples whose links are a trained network's own, for text too small to align."""

import numpy as np
import torch

from aulari.corpus.arrays import Bitext
from aulari.neural.examples import Examples, shuffled_batches
from aulari.neural.network import Network, Packed
from aulari.neural.transformer import Transformer
from aulari.runtime.arrays import spread
from aulari.text.vocabulary import with_ends

_PIECES_AT_ONCE = 1500
_STRONG = 0.5
"""A link has at least this share of its piece's largest attention."""


@torch.no_grad()
def examples_as_attended(corpus: Bitext, network: Network) -> Examples:
    source, target = map(with_ends, corpus)
    ends = np.repeat(corpus.source.lengths.astype(np.int16), target.lengths)
    examples, device = (
        Examples(source, target, np.column_stack([ends, ends])),
        network.embedding.device,
    )
    for rows in shuffled_batches(examples, _PIECES_AT_ONCE, np.random.default_rng(0)):
        sides = (Packed.of(side.take(rows), device) for side in (source, target))
        attention = network.decode(*sides).attention
        if attention is None:
            break
        if isinstance(network, Transformer):  # It looks at a piece's source one step later.
            attention = attention.roll(-1, 0)
        is_strong = (attention >= _STRONG * attention.amax(1, keepdim=True)).cpu().numpy()
        first, last = is_strong.argmax(1), is_strong.shape[1] - 1 - is_strong[:, ::-1].argmax(1)
        examples.spans[spread(target.starts[rows], target.lengths[rows])] = np.c_[first, last]
    examples.spans[target.starts[1:] - 1] = corpus.source.lengths[:, None]
    return examples
