"""Tagged sentences, cut into the tokens that the pipeline would make of them."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from aulari.corpus.cleaning import tidy
from aulari.corpus.words import Sentence
from aulari.tagging.trees import INSIDE, base_phrases
from aulari.text.tokens import bare, split_on_spaces, tokenize

PUNCTUATION = "PUNCT"


class Token(NamedTuple):
    """A token without joiners, and its analysis. What is not known is empty."""

    form: str
    lemma: str
    """In lower case."""
    tag: str
    case: str
    chunk: str
    """`B-NP` begins a noun phrase, `I-NP` continues one, and `O` stands alone."""


def examples_of(sentences: Iterable[Sentence], *, tokenized: bool) -> list[list[Token]]:
    @cache
    def cut(text: str) -> list[str]:
        return split_on_spaces(text) if tokenized else list(map(bare, tokenize(tidy(text))))

    @cache
    def tokens(form: str, lemma: str, tag: str, case: str, chunk: str) -> list[Token]:
        forms = cut(form)
        if len(forms) == 1:
            spelt = lemma if tokenized else " ".join(tidy(lemma).split())
            return [Token(forms[0], spelt.lower(), tag, case, chunk)]
        # `e-mails` becomes three tokens, of which the last has the ending.
        lemmas = cut(lemma) if len(cut(lemma)) == len(forms) else forms
        words = [i for i, piece in enumerate(forms) if any(map(str.isalnum, piece))]
        signs = set(range(len(forms))).difference(words) if words else set()
        return [
            Token(
                piece,
                lemma and lemmas[i].lower(),
                tag and (PUNCTUATION if i in signs else tag),
                case if [i] == words[-1:] else "",
                INSIDE + chunk[len(INSIDE) :] if i and "-" in chunk else chunk,
            )
            for i, piece in enumerate(forms)
        ]

    examples = (
        [
            token
            for word, chunk in zip(sentence, base_phrases(sentence), strict=True)
            for token in tokens(word.form, word.lemma, word.tag, word.case, chunk)
        ]
        for sentence in sentences
    )
    return [example for example in examples if example]
