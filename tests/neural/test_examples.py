import numpy as np

from aulari.align import Alignment, Links
from aulari.corpus.arrays import Bitext
from aulari.neural import examples
from aulari.neural.examples import Examples, make_examples, shuffled_batches
from aulari.neural.links import NO_TOKEN, links_from_attention
from aulari.runtime.arrays import starts_of
from aulari.text.rows import Sentences


def text(lengths):
    return Sentences(np.full(sum(lengths), 3, np.int32), starts_of(lengths))


def test_each_target_piece_gets_the_span_of_its_links_or_else_the_sources_end(monkeypatch):
    links = Links(np.int16([0, 2, 1, 0]), np.int16([1, 1, 2, 0]), np.array([0, 3, 4]))
    monkeypatch.setattr(examples, "align", lambda *_: links)
    made = make_examples(Bitext(text([3, 1]), text([3, 1])), list("0123"), Alignment(), 1)
    assert made.target.rows() == [[3, 3, 3, 2], [3, 2]]
    assert made.spans.tolist() == [[3, 3], [0, 2], [1, 1], [3, 3], [0, 0], [1, 1]]
    assert made.take(np.array([1])).spans.tolist() == [[0, 0], [1, 1]]


def test_batches_hold_every_pair_once_by_length_and_in_random_order():
    chance = np.random.default_rng(1)
    lengths = chance.integers(1, 40, 3000)
    batches = shuffled_batches(Examples(text(lengths), text(lengths), None), 500, chance)
    assert sorted(np.concatenate(batches)) == list(range(3000))
    assert max(lengths[rows].sum() for rows in batches) < 540
    assert max(np.ptp(lengths[rows]) for rows in batches) <= 4
    assert (
        abs(np.corrcoef([lengths[rows].mean() for rows in batches], range(len(batches)))[0, 1])
        < 0.3
    )


def test_attention_on_pieces_is_summed_into_links_between_tokens():
    attention = np.float32([[0.2, 0.3, 0.2, 0.3], [0.1, 0.1, 0.1, 0.7], [0.3, 0.2, 0.5, 0]])
    assert links_from_attention(attention, [0, 0, 1, NO_TOKEN], [0, 1, 2]) == [
        (0, 0),
        (0, 2),
        (1, 2),
    ]
