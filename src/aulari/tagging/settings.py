"""How the words of a corpus get their tags, lemmas, classes and chunks."""

from dataclasses import dataclass

from aulari.runtime.settings import bounded, file_name


@dataclass(frozen=True)
class Analysis:
    source_treebank: str = file_name()
    """A CoNLL-U file, from which a tagger, a lemmatiser and a chunker are trained."""
    target_treebank: str = file_name()
    cases: bool = True
    """Whether a tag from CoNLL-U includes the word's grammatical case, as in `NOUN:Ine`."""
    classes: int = bounded(100, 2, 2000)
    """How many word classes are induced."""
