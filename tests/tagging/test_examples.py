from aulari.corpus.words import Word
from aulari.tagging.examples import Token, examples_of
from aulari.tagging.trees import base_phrases, chunk_starts


def tree(written):
    rows = (word.split("/") for word in written.split())
    return [Word(form, form, tag, "", int(head) - 1, link) for form, tag, head, link in rows]


def test_small_words_join_the_phrase_of_their_head():
    words = tree(
        "The/DET/2/det cat/NOUN/8/nsubj has/AUX/8/aux been/AUX/8/cop in/ADP/8/case "
        "very/ADV/7/advmod old/ADJ/8/amod houses/NOUN/0/root ./PUNCT/8/punct"
    )
    assert " ".join(base_phrases(words)) == "B-NP I-NP B-VP I-VP B-PP I-PP I-PP I-PP O"


def test_both_versions_of_the_relations_give_the_same_chunks():
    for name in ("name", "flat:name"):
        words = tree(f"Jon/PROPN/3/nsubj Arana/PROPN/1/{name} etorri/VERB/0/root da/AUX/3/aux")
        assert base_phrases(words) == ["B-NP", "I-NP", "B-VP", "I-VP"]


def test_a_tree_with_a_cycle_is_still_chunked():
    assert base_phrases(tree("a/DET/2/det b/NOUN/1/det")) == ["B-NP", "B-NP"]


def test_a_label_that_continues_nothing_starts_a_chunk():
    labels = ["I-NP", "I-NP", "I-VP", "O", "O", "B-NP"]
    assert chunk_starts(labels) == [True, False, True, True, True, True]


def test_words_are_cut_as_the_pipeline_cuts_them():
    word = Word("Ipar-ekialdean", "Ipar-ekialde", "NOUN", "Ine", -1, "root")
    assert examples_of([[word]], tokenized=False) == [
        [
            Token("Ipar", "ipar", "NOUN", "", "B-NP"),
            Token("-", "-", "PUNCT", "", "I-NP"),
            Token("ekialdean", "ekialde", "NOUN", "Ine", "I-NP"),
        ]
    ]
    whole = Token("Ipar-ekialdean", "ipar-ekialde", "NOUN", "Ine", "B-NP")
    assert examples_of([[word]], tokenized=True) == [[whole]]
