"""py3langid's model, run in a kernel over numbered words: the library takes ten times as long."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from aulari.runtime.arrays import Float32Array, Int32Array, Int64Array, UInt8Array, starts_of
from aulari.runtime.kernels import kernel
from aulari.text.rows import Sentences


class Model(NamedTuple):
    """An automaton that finds byte n-grams, and their naive Bayes weights."""

    moves: np.ndarray  # [256 * row + byte]: the next state
    rows: np.ndarray  # [state]
    features: Int32Array  # [state]: the n-gram that ends here, or -1
    weights: Float32Array  # [feature, language]
    priors: Float32Array  # [language]


class Spellings(NamedTuple):
    """Word w is `letters[starts[w]:starts[w + 1]]`, in UTF-8 and with a space after it."""

    letters: UInt8Array
    starts: Int64Array

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        encoded = [f"{word} ".encode() for word in words]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of(list(map(len, encoded))))


@cache
def load_identifier() -> tuple[Model, list[str]]:
    """The model, and the code of each of its languages. One with two scripts comes twice."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    found = LanguageIdentifier.from_model_file(MODEL_FILE)
    automaton = np.asarray(found.tk_nextmove), np.asarray(found.tk_row)
    features = np.array(found.tk_output, np.int32)
    weights = found.nb_ptc.astype(np.float32)
    return Model(*automaton, features, weights, found.nb_pc), found.nb_classes


def language_scores(model: Model, text: Sentences, spellings: Spellings) -> Float32Array:
    """[sentence, language]: log probabilities, as `py3langid.rank` gives them."""
    scores = np.tile(model.priors, (text.size, 1))
    counts, met = np.zeros((2, len(model.weights)), np.int32)
    _score(model, text, spellings, counts, met, scores)
    return scores


@kernel
def _score(
    model: Model,
    text: Sentences,
    spellings: Spellings,
    counts: Int32Array,
    met: Int32Array,
    scores: Float32Array,
) -> None:
    for row in range(len(scores)):
        state = size = 0
        for word in text.words[text.starts[row] : text.starts[row + 1]]:
            for letter in spellings.letters[spellings.starts[word] : spellings.starts[word + 1]]:
                state = model.moves[256 * np.int64(model.rows[state]) + letter]
                feature = model.features[state]
                if feature >= 0:
                    if not counts[feature]:
                        met[size] = feature
                        size += 1
                    counts[feature] += 1
        for feature in met[:size]:
            weight = np.log1p(np.float32(counts[feature]))
            counts[feature] = 0
            for language in range(len(model.priors)):
                scores[row, language] += weight * model.weights[feature, language]
