import numpy as np
import pytest
import sacrebleu

from aulari.compare.breakdown import by_article, by_length
from aulari.compare.wording import Wording
from aulari.evaluate import Campaign, Evaluation, Settings
from aulari.text.files import read_lines


def test_lengths_fall_into_buckets_and_empty_buckets_are_left_out():
    parts = by_length(np.array([0, 4, 5, 59, 60, 100_000]))
    assert parts.labels == ["0–4", "5–9", "40–59", "60+"]
    assert parts.sizes.tolist() == [2, 1, 1, 2]


def test_a_bucket_scores_what_sacrebleu_gives_its_sentences(shared):
    folder = shared / "wmt/wmt22-de-en"
    names = "systems/LT22.en", "ref-A.en", "ref-B.en"
    system, *references = (read_lines(folder / name)[:300] for name in names)
    campaign = Campaign(["LT22"], [system], references)
    parts = by_length(Wording(campaign, Settings()).lengths)
    bucket = parts.labels.index("10–14")

    cut = sacrebleu.BLEU().tokenizer
    rows = [i for i, line in enumerate(references[0]) if 10 <= len(cut(line).split()) <= 14]
    some, *wanted = ([text[i] for i in rows] for text in [system, *references])
    assert parts.sizes[bucket] == len(rows)
    for name, peer in {"bleu": sacrebleu.corpus_bleu, "chrf": sacrebleu.corpus_chrf}.items():
        scores = parts.scores(Evaluation(campaign, Settings()), name)
        assert scores[0, bucket] == pytest.approx(peer(some, wanted).score)


def test_an_article_is_scored_from_its_summed_counts_not_as_a_mean():
    campaign = Campaign(["s"], [["x", "b c d", "e x"]], [["a", "b c d", "e f"]])
    parts = by_article({"one": range(2), "empty": range(2, 2), "two": range(2, 3)}, most=10)
    assert parts.labels == ["one", "two"]
    # One error in four words, though the sentences have 100 and 0; then one in two.
    assert parts.scores(Evaluation(campaign, Settings()), "wer").tolist() == [[25, 50]]


def test_of_too_many_articles_the_shortest_are_scored_together():
    articles = {"a": range(1), "b": range(1, 4), "c": range(4, 5), "d": range(5, 10)}
    parts = by_article(articles, most=2)
    assert parts.labels == ["b", "d", "(2 more, together)"]
    assert parts.sizes.tolist() == [3, 5, 2]
