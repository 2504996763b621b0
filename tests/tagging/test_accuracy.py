from aulari.tagging.accuracy import measure
from aulari.tagging.analyser import Analyser, parse_treebank, train_models
from aulari.tagging.examples import Token
from aulari.text.files import read_lines


class Fixed:
    def tag(self, forms):
        return [Token(form, form, "NOUN", "", "") for form in forms]

    def chunk(self, tokens):
        return [token._replace(chunk="B-NP") for token in tokens]


def test_accuracy_counts_tokens_and_whole_chunks():
    test = [
        Token("a", "a", "DET", "", "B-NP"),
        Token("b", "b", "NOUN", "Gen", "I-NP"),
        Token("cs", "c", "NOUN", "", "B-NP"),
        Token(".", ".", "PUNCT", "", "O"),
    ]
    # One chunk is right, of two that there are and four that were found: 2 / (2 + 4).
    assert measure(Fixed(), [test], [test[:2]]) == (4, 2, 50, 50, 25, 75, 50, 33.33)


def test_a_few_hundred_basque_sentences_teach_unseen_words(shared):
    lines = read_lines(shared / "treebanks" / "eu_bdt-dev.conllu.gz")
    sentences = parse_treebank("dev", lines[: lines.index("", 6000)], tokenized=False)
    training, test = sentences[:300], sentences[300:]
    found = measure(Analyser(train_models(training)), test, training)
    # Fewer than half of the unseen words are nouns, or their own lemmas.
    assert min(found.unseen_tags, found.unseen_lemmas, found.chunk_f1) > 65
