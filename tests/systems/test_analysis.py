import math
from itertools import product

import pytest

from aulari import InputError
from aulari.corpus.files import ParallelText
from aulari.store.folder import write_folder
from aulari.store.stages import Stages
from aulari.systems.analysis import Analyses
from aulari.systems.data import read_training_text
from aulari.systems.recipe import Recipe
from aulari.systems.run import Run
from aulari.systems.sides import encode_sides
from aulari.tagging.analyser import Analyser
from aulari.tagging.settings import Analysis
from aulari.text.vocabulary import Vocabulary

TREEBANK = "".join(
    f"1 Gure gu PRON _ _ 2 det _ _\n2 {noun}tik {noun} NOUN _ Case=Abl 3 obl _ _\n"
    f"3 {verb}tzen {verb}tu VERB _ _ 0 root _ _\n4 da izan AUX _ _ 3 aux _ SpaceAfter=No\n"
    "5 . . PUNCT _ _ 3 punct _ _\n\n"
    for noun, verb in product(
        ["etxe", "mendi", "kale", "herri", "baso", "eskola"], ["sar", "ager", "gal", "har"]
    )
).replace(" ", "\t")
PAIR = ParallelText(["Viene de nuestro río."], ["Gure ibaitik bultzatzen da."])


def analyse(corpus, mono=(), stages=None, **settings):
    languages = "es", "eu"
    text = read_training_text([corpus], PAIR, mono, languages, Recipe(), tokenized=False, seed=1)
    sides = encode_sides(text, 100, tokenized=False)
    run = Run(Stages(stages), 1, 1, math.inf)
    return Analyses(text, sides, Analysis(**settings), run, tokenized=False), sides[1]


def spelt(labels, side):
    names = Vocabulary.from_array(labels.names).words
    assert labels.of_word[:3].tolist() == [0, 1, 2]
    return " ".join(names[label] for label in labels.of_word[side.text.words])


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "eu.conllu").write_text(TREEBANK)
    return str(tmp_path / "eu.conllu")


def test_a_treebank_teaches_the_analysis_of_unseen_words(treebank, tmp_path):
    for _ in ("trained", "resumed"):
        analyses, side = analyse(PAIR, stages=tmp_path / "stages", target_treebank=treebank)
        assert spelt(analyses.tags(1), side) == "PRON NOUN:Abl VERB AUX PUNCT"
        assert spelt(analyses.lemmas(1), side) == "gu ibai bultzatu izan ￭."
        assert analyses.chunks(1).tolist() == [True, False, True, False, True]
        assert analyses.describe()["target"]["held_out"]["tokens"] == 5


def test_results_depend_on_a_treebanks_content_and_not_its_name(treebank, tmp_path):
    (tmp_path / "copy.txt").write_text(TREEBANK, newline="\r\n")
    (tmp_path / "other.conllu").write_text(TREEBANK.replace("Abl", "Ela"))
    paths = treebank, tmp_path / "copy.txt", tmp_path / "other.conllu"
    one, copy, other = (analyse(PAIR, target_treebank=path)[0] for path in paths)
    assert one.key(1) == copy.key(1) != other.key(1)
    assert one.describe() == copy.describe() != other.describe()


def test_an_analyser_is_opened_from_its_model_folder_unless_damaged(treebank, tmp_path):
    analyses, _ = analyse(PAIR, target_treebank=treebank)
    manifest = {"kind": "phrase", "tokenized": False, "analysers": analyses.describe()}
    write_folder(model := tmp_path / "model", manifest, analyses.arrays(), force=False)
    token = Analyser.open(model, "target").analyse("Gure zubitik sartzen da.")[1]
    assert token == ("zubitik", "zubi", "NOUN", "Abl", "I-NP")
    with pytest.raises(InputError, match="no tagger for its source language"):
        Analyser.open(model, "source")
    file = model / "target-analyser.tags.npy"
    file.write_bytes(file.read_bytes()[:-50] + b"x" * 50)
    with pytest.raises(InputError, match="damaged"):
        Analyser.open(model, "target")


def test_tagged_text_keeps_its_own_tags_and_lends_them_to_plain_text(tmp_path):
    corpus = ParallelText(["De casa."], ["Etxetik|etxe|IZE dator|etorri|ADT .|.|PUNT"])
    (tmp_path / "mono").write_text("Kaletik dator\n")
    analyses, side = analyse(corpus, [tmp_path / "mono"])
    assert side.vocabulary.words[3:] == ["etxetik", "dator", "￭.", "kaletik"]
    assert spelt(analyses.tags(1), side) == "IZE ADT PUNT IZE ADT"
    assert spelt(analyses.lemmas(1), side) == "etxe etorri ￭. kaletik etorri"


def test_a_corpus_in_conllu_needs_no_tagger(treebank, tmp_path):
    (tmp_path / "a.eu.conllu").write_text(TREEBANK.partition("\n\n")[0].replace("det", "nmod"))
    (tmp_path / "a.es").write_text("Entra de nuestra casa.\n")
    analyses, side = analyse(tmp_path / "a", target_treebank=treebank, cases=False)
    assert spelt(analyses.tags(1), side) == "PRON NOUN VERB AUX PUNCT"
    assert analyses.chunks(1).tolist() == [True, True, True, False, True]
    assert not analyses.arrays()


def test_without_a_treebank_classes_and_stems_stand_in():
    analyses, side = analyse(PAIR, classes=5)
    assert sorted(spelt(analyses.tags(1), side).split()) == list("01234")
    stems = spelt(analyses.lemmas(1), side).split()
    assert all(map(str.__contains__, side.vocabulary.words[3:], stems))
    assert len(stems) == len(analyses.chunks(1)) == 5


def test_a_treebank_without_tags_is_refused(tmp_path):
    (tmp_path / "a.conllu").write_text("1\tKaixo" + "\t_" * 8)
    with pytest.raises(InputError, match="has no tagged sentence"):
        analyse(PAIR, source_treebank=tmp_path / "a.conllu")
