"""The n-grams of remembered text, mixed into the decoder's language models as it searches.

The mixture is linear, so that a word which the remembered text lacks loses little, and one that
only the remembered text has becomes likely. Its feature is the logarithm of how much likelier the
mixture finds a translation than the decoder's own models do.
"""

from typing import NamedTuple

import numpy as np

from aulari.lm.automaton import NO_MODELS, Automaton, advance, start_state
from aulari.runtime.arrays import Float32Array, Int32Array
from aulari.runtime.kernels import inner, kernel
from aulari.text.rows import Sentences
from aulari.text.vocabulary import END

_LEAST = np.float32(1e-30)


class Recent(NamedTuple):
    models: Automaton
    shares: Float32Array  # Of each of the decoder's models, and then of these. Or none at all.
    weight: np.float32

    def gains(self, own: Automaton, text: Sentences) -> Float32Array:
        """The weighted feature of each sentence."""
        gains = np.zeros(text.size, np.float32)
        if len(self.shares):
            _gains(own, self, text, np.empty(len(self.shares), np.int32), gains)
        return gains


NOTHING_RECENT = Recent(NO_MODELS, np.zeros(0, np.float32), np.float32(0))


@inner
def recent_gain(
    own: Automaton, recent: Recent, states: Int32Array, words: Int32Array, is_final: bool
) -> np.float32:
    """The weighted feature of `words`. It moves `states` on, one for each of the shares."""
    gain, first_recent = np.float32(0), len(own.unigrams)
    for i in range(len(words) + is_final):
        word = words[i] if i < len(words) else END
        usual = remembered = _LEAST
        for model in range(first_recent):
            if recent.shares[model]:
                log_prob, states[model] = advance(own, model, states[model], word)
                usual += recent.shares[model] * np.exp(log_prob)
        for model in range(first_recent, len(states)):
            log_prob, states[model] = advance(
                recent.models, model - first_recent, states[model], word
            )
            remembered += recent.shares[model] * np.exp(log_prob)
        gain += np.log(np.float32(1) + remembered / usual)
    return np.float32(recent.weight * gain)


@kernel
def _gains(
    own: Automaton, recent: Recent, text: Sentences, states: Int32Array, gains: Float32Array
) -> None:
    first_recent = len(own.unigrams)
    for n in range(len(gains)):
        for model in range(first_recent):
            states[model] = start_state(own, model)
        for model in range(first_recent, len(states)):
            states[model] = start_state(recent.models, model - first_recent)
        words = text.words[text.starts[n] : text.starts[n + 1]]
        gains[n] = recent_gain(own, recent, states, words, True)
