import numpy as np
import pytest
import torch

from aulari.lm import lstm
from aulari.lm.factoring import factor_words
from aulari.lm.lstm import score_words
from aulari.neural import language_model
from aulari.neural.language_model import LanguageNetwork, Predicting
from aulari.neural.operations import Operations
from aulari.neural.operations.products import FloatProducts
from aulari.neural.shapes import MAX_PIECES
from aulari.text.vocabulary import END, START, UNKNOWN, number

WORDS = 159  # They make 64 classes, so the network has no spare ones for its softmax to waste on.


def sentences(rows):
    return number(rows, int)


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(1)
    counts = np.array([0] * 3 + [9] * 14 + [0, 1, 2] * 47 + [1])
    made = LanguageNetwork(factor_words(counts, None), 32, Operations(FloatProducts(torch.float32)))
    assert (len(counts), len(made.factoring.member_stems)) == (WORDS, len(made.class_embedding))
    made.stem_embedding.data *= 10
    return made


def by_pytorch(network, row):
    """From PyTorch's own LSTM, with the network's weights and a softmax for each word."""
    factoring, layer = network.factoring, torch.nn.LSTM(16, 32)
    cell = network.cell
    weights = cell.early, cell.late, cell.bias, 0 * cell.bias
    layer.load_state_dict(dict(zip(layer.state_dict(), weights, strict=True)))
    classes = network.class_embedding
    stems = network.stem_embedding[factoring.stem_of]
    states, _ = layer(4 * (classes[factoring.class_of] + stems)[[START, *row]])
    priors = torch.tensor(factoring.member_priors[factoring.class_of, factoring.place_of])
    for output, word in zip(3 * states @ network.projection.T, [*row, END], strict=True):
        own = factoring.class_of[word]
        first = (classes @ output).index_fill(0, torch.tensor(START), -torch.inf).log_softmax(0)
        second = (stems @ output + priors).where(
            torch.tensor(factoring.class_of == own), -torch.inf
        )
        yield (first[own] + second.log_softmax(0)[word]).item()


@pytest.mark.parametrize("at_once", [3, 1024])
def test_scores_are_those_of_pytorch_however_sentences_overlap(network, monkeypatch, at_once):
    monkeypatch.setattr(lstm, "_SENTENCES_AT_ONCE", at_once)
    rows = [[5, 40, 7], [5, 40], [], [5, 40, 7], [5, 41, 7, UNKNOWN, 158], [6, 40, 7], [5, END, 9]]
    expected = [score for row in rows for score in by_pytorch(network, row)]
    assert score_words(network.exported(), sentences(rows)) == pytest.approx(expected, abs=1e-4)


def test_the_training_loss_is_that_of_the_scores(network, monkeypatch):
    monkeypatch.setattr(language_model, "_READ_AS_UNKNOWN", 0)
    rows = [[5, 40, 7], [], [5, 41, 7, UNKNOWN, 158]]
    text = sentences(rows)
    loss, words = Predicting(network, text, text, 100).learn(np.arange(3))
    # In training START is a class like any other, so it takes a little from each word.
    scored = -score_words(network.exported(), text).sum()
    assert words == 11
    assert scored < float(loss) < scored + words * 2 / 64


@pytest.mark.parametrize("start", [[], [5, UNKNOWN, 90]])
def test_the_probabilities_of_all_next_words_sum_to_one(network, start):
    scores = score_words(network.exported(), sentences([[*start, w] for w in range(WORDS)]))
    following = np.exp(scores.reshape(WORDS, -1)[:, len(start)])
    assert following.sum() == pytest.approx(1, abs=1e-5)
    assert np.flatnonzero(following == 0).tolist() == [START]


def test_each_distinct_prefix_is_read_once(network, monkeypatch):
    read, advance = [], lstm._advance
    monkeypatch.setattr(lstm, "_advance", lambda *a: read.extend(a[1]) or advance(*a))
    score_words(network.exported(), sentences([[5, 6, 7], [5, 6, 8], [5, 6], [9]] * 50))
    assert sorted(read) == [START, 5, 6, 7, 8, 9]


def test_no_sentences_have_no_scores(network):
    assert score_words(network.exported(), sentences([])).shape == (0,)


def test_a_huge_line_is_learnt_whole_but_in_small_batches(network):
    text = sentences([[5] * 1000, [6], []])
    task = Predicting(network, text, text, 10)
    sizes = [task.learn(batch)[1] for batch in task.batches(np.random.default_rng(0))]
    assert (sum(sizes), max(sizes)) == (1004, MAX_PIECES)
