"""A tagger, a lemmatiser and a chunker that are trained together from tagged sentences."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from aulari.corpus.treebanks import parse_conllu
from aulari.runtime.arrays import UInt8Array
from aulari.runtime.errors import InputError
from aulari.store.arrays import fingerprint, open_arrays
from aulari.store.folder import reading_manifest
from aulari.tagging import crf
from aulari.tagging.examples import Token, examples_of
from aulari.tagging.features import for_chunks, for_tags
from aulari.tagging.lemmas import Lemmas, Lemmatiser, train_lemmas
from aulari.text.files import read_lines
from aulari.text.tokens import bare, split_on_spaces, tokenize

MAX_TAGS = 300
"""CRFsuite's time grows with the square of their number."""


class Models(NamedTuple):
    tags: UInt8Array
    lemmas: Lemmas
    chunks: UInt8Array
    """Empty if the treebank has no trees."""


def read_treebank(path: str | Path, *, tokenized: bool = False) -> list[list[Token]]:
    return parse_treebank(path, read_lines(path), tokenized=tokenized)


def parse_treebank(path: str | Path, lines: list[str], *, tokenized: bool) -> list[list[Token]]:
    """The sentences of a CoNLL-U file that are tagged in full, in the pipeline's tokens."""
    examples = examples_of(parse_conllu(path, lines), tokenized=tokenized)
    examples = [example for example in examples if all(token.tag for token in example)]
    if not examples:
        raise InputError(f"{path} has no tagged sentence. A treebank has a tag in column 4 or 5.")
    if (count := len({token.tag for example in examples for token in example})) > MAX_TAGS:
        raise InputError(
            f"{path} has {count:,} different tags, and a tagger takes {MAX_TAGS} at most. "
            "Put coarser ones, such as the universal parts of speech, in column 4."
        )
    return examples


def train_models(examples: Sequence[Sequence[Token]]) -> Models:
    columns = [list(zip(*example, strict=True)) for example in examples]
    return Models(
        crf.train((for_tags(forms), tags) for forms, _, tags, _, _ in columns),
        train_lemmas(token for example in examples for token in example),
        crf.train(
            (for_chunks(forms, tags), chunks) for forms, _, tags, _, chunks in columns if chunks[0]
        ),
    )


class Analyser:
    def __init__(self, models: Models, *, tokenized: bool = False) -> None:
        self._tagger, self._chunker = crf.Labeller(models.tags), crf.Labeller(models.chunks)
        self.lemmatiser = Lemmatiser(models.lemmas)
        self._tokenized = tokenized
        self._token = cache(self._new_token)

    @classmethod
    def open(cls, model: str | Path, side: Literal["source", "target"]) -> "Analyser":
        """The analyser that a model folder holds for one of its languages."""
        with reading_manifest(Path(model), "phrase") as manifest:
            described = manifest.get("analysers", {}).get(side, {})
            if "fingerprint" not in described:
                raise InputError(
                    f"{model} has no tagger for its {side} language. Train it with --set "
                    f"analysis.{side}_treebank=FILE."
                )
            models = open_arrays(Models, Path(model, f"{side}-analyser"))
            if fingerprint(models) != described["fingerprint"]:  # CRFsuite trusts what it reads.
                raise ValueError("it does not describe the tagger beside it")
            return cls(models, tokenized=manifest["tokenized"])

    def analyse(self, sentence: str) -> list[Token]:
        if self._tokenized:
            return self.chunk(self.tag(split_on_spaces(sentence)))
        return self.chunk(self.tag(list(map(bare, tokenize(sentence)))))

    def tag(self, forms: Sequence[str]) -> list[Token]:
        """The tokens with their tags, lemmas and cases."""
        return list(map(self._token, forms, self._tagger.label(for_tags(forms))))

    def chunk(self, tokens: Sequence[Token]) -> list[Token]:
        items = for_chunks([token.form for token in tokens], [token.tag for token in tokens])
        labels = self._chunker.label(items)
        return [Token(*token[:-1], label) for token, label in zip(tokens, labels, strict=True)]

    def _new_token(self, form: str, tag: str) -> Token:
        lemma, case = self.lemmatiser.lemma_and_case(form.lower(), tag)
        return Token(form, lemma, tag, case, "")
