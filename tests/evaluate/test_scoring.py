import csv
import pickle

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

import aulari
from aulari.evaluate import measures, nist, score_files
from aulari.text.files import read_lines


@pytest.mark.parametrize(("column", "letters"), [("A", "A"), ("B", "B"), ("all", "AB")])
def test_the_official_scores_of_wmt22_are_reproduced(wmt, column, letters):
    rows = list(csv.DictReader(read_lines(wmt / "official-scores.tsv"), delimiter="\t"))
    results = score_files(
        [wmt / "systems" / f"{row['system']}.en" for row in rows],
        [wmt / f"ref-{letter}.en" for letter in letters],
    )
    assert len(results) == 9
    for row, scores in zip(rows, results, strict=True):
        assert scores.bleu == pytest.approx(float(row[f"bleu-{column}"]), abs=1e-10)
        assert scores.chrf == pytest.approx(float(row[f"chrf-{column}"]), abs=1e-10)


@pytest.mark.parametrize("tokenize", ["13a", "intl", "char", "none"])
def test_real_output_without_case_scores_as_in_sacrebleu(wmt, tokenize):
    system, *references = (
        read_lines(wmt / name)[::8] for name in ("systems/LT22.en", "ref-A.en", "ref-B.en")
    )
    scores = aulari.score(system, *references, lowercase=True, tokenize=tokenize)
    oracles = sacrebleu.BLEU(lowercase=True, tokenize=tokenize), sacrebleu.CHRF(lowercase=True)
    expected = [oracle.corpus_score(system, references).score for oracle in oracles]
    assert [scores.bleu, scores.chrf] == pytest.approx(expected, abs=1e-10)
    for oracle in oracles:
        assert str(oracle.get_signature()).partition("|version")[0] in scores.signature


@given(st.data())
def test_each_sentence_scores_as_in_sacrebleu(test_sets, data):
    hypotheses, references = data.draw(test_sets)
    scores = aulari.score(hypotheses, *references)
    oracles = {
        "bleu": sacrebleu.BLEU(effective_order=True),
        "chrf": sacrebleu.CHRF(),
        "chrf++": sacrebleu.CHRF(word_order=2),
    }
    for name, oracle in oracles.items():
        pairs = zip(hypotheses, *references, strict=True)
        expected = [oracle.sentence_score(line, choices).score for line, *choices in pairs]
        assert scores.sentences(name) == pytest.approx(expected, abs=1e-10)


def test_threads_and_blocks_do_not_change_a_score(course, monkeypatch):
    texts = course.target[1:], course.target[:-1], course.source[1:]
    expected = aulari.score(*texts, metrics="all").figures
    monkeypatch.setattr(measures, "_MANY_SENTENCES", 1)
    monkeypatch.setattr(measures, "_SENTENCES_IN_A_BLOCK", 70)
    monkeypatch.setattr(nist, "_NGRAMS_SORTED_AT_ONCE", 5000)
    assert aulari.score(*texts, metrics="all", threads=3).figures == pytest.approx(expected)


def test_the_measures_asked_for_are_listed_and_any_can_be_read():
    scores = aulari.score(["a b c d"], ["a b c d"], metrics=["BLEU"])
    assert pickle.loads(pickle.dumps(scores)).figures == {"bleu": 100}
    assert (scores.wer, scores.chrfpp, scores["chrF++"]) == (0, 100, 100)
    assert not hasattr(scores, "comet")


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ((["a", "b"], ["a"]), {}, "hypotheses has 2 lines but Reference 1 has 1"),
        ((["a"], ["a"], ["a", ""]), {}, "Reference 2 has 2"),
        (("a", ["a"]), {}, "hypotheses is a single str"),
        ((["a"], "a"), {}, "Reference 1 is a single str"),
        ((["a"], [["a"]]), {}, "Reference 1, item 1: this is a list"),
        (([None], ["a"]), {}, "item 1: this is a NoneType"),
        ((["a"],), {}, "one or more references"),
        (([], []), {}, "is empty"),
        ((["a"], ["a"]), {"metrics": "bleu,blue"}, "no measure 'blue'"),
        ((["a"], ["a"]), {"metrics": []}, "Choose from bleu, chrf"),
        ((["a"], ["a"]), {"tokenize": "14"}, "Use 13a, intl"),
    ],
)
def test_a_wrong_call_is_explained(arguments, settings, message):
    with pytest.raises(aulari.InputError, match=message):
        aulari.score(*arguments, **settings)
