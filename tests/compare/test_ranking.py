import csv
import json

import numpy as np
import pytest

from aulari import InputError
from aulari.compare import Ranking, rank_table


@pytest.fixture
def rank(tmp_path):
    def rank(text):
        (tmp_path / "scores.csv").write_text(text, encoding="utf-8")
        return rank_table(tmp_path / "scores.csv")

    return rank


def test_the_ranking_of_2008_is_reproduced(run, shared):
    folder = shared / "campaign-2008"
    found = json.loads(run("compare", "--scores", folder / "scores.tsv", "--json").stdout)
    published = list(
        csv.DictReader((folder / "ranking.tsv").read_text().splitlines(), delimiter="\t")
    )
    published.sort(key=lambda row: -float(row["total"]))
    assert [(row["rank"], row["system"]) for row in found] == [
        (place, row.pop("system")) for place, row in enumerate(published, 1)
    ]
    for ours, theirs in zip(found, published, strict=True):
        assert {key: f"{ours[key]:.3f}" for key in theirs} == theirs
    assert found[0]["bleu"] == 8.1


def test_ties_share_a_rank_and_a_measure_on_which_all_agree_gives_all_the_point(rank):
    ranking = rank(
        "system,BLEU,NIST,WER,PER\nc,10,5,70,40\na,30,5,50,30\nb,30,5,50,30\nd,20,5,65,40"
    )
    assert ranking.totals.tolist() == [1, 4, 4, 0.5 + 1 + 0.25]
    assert (ranking.ranks.tolist(), ranking.order) == ([4, 1, 1, 3], [1, 2, 3, 0])


def test_a_single_system_is_the_best(rank):
    ranking = rank("Results\n\nSistema;bleu;nist;wer (%);per\nuno;12,5;4,1;70;50\n")
    assert (ranking.names, ranking.totals.tolist(), ranking.ranks.tolist()) == (["uno"], [4], [1])


def test_other_measures_are_summed_only_where_the_four_are_not_all_there(rank, caplog):
    assert rank("x,bleu,nist,wer,per,ter\na,2,2,2,2,9\nb,3,3,1,1,2").totals.tolist() == [0, 4]
    assert rank(",chrF2,TER\na,50,40\nb,60,50").totals.tolist() == [1, 1]
    assert "the total is that of chrF2, TER" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("system,comet\na,1", "names no measure"),
        ("bleu,nist\n1,2", "no column for the systems' names"),
        ("system,bleu\na,2\nb,-3", "line 3: BLEU cannot be negative"),
        ("system,chrf,chrf2\na,2,3", "several columns for one measure"),
    ],
)
def test_a_wrong_table_is_explained(rank, text, message):
    with pytest.raises(InputError, match=message):
        rank(text)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["out/a.en", "out/b.en"], ["a", "b"]),
        (["runs/a/test", "runs/b/test"], ["a/test", "b/test"]),
        (["test.a", "test.b"], ["test.a", "test.b"]),
        (["out/a.en"], ["a.en"]),
    ],
)
def test_labels_leave_out_what_all_names_share(names, labels):
    assert Ranking(names, {}, {"bleu": np.ones(len(names))}, "").labels == labels
