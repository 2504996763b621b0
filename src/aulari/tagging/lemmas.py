"""A word's lemma and case: from a dictionary, or else by a classifier of its ending.

The classifier's labels are edit scripts: `2 ir` takes two letters off the end and adds `ir`.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Prefix

from aulari.runtime.arrays import UInt8Array
from aulari.tagging import crf
from aulari.tagging.examples import Token
from aulari.tagging.features import for_form
from aulari.text.vocabulary import RESERVED, Vocabulary

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Hashable)

_MAX_SCRIPTS = 150  # CRFsuite's time for each word grows with the square of the labels.
_NO_CASE = "-"
_KNOWN_LEMMA_ODDS = 1.35  # Small, since passive-aggressive scores lie close together.


class Lemmas(NamedTuple):
    dictionary: UInt8Array
    """Lines of word, tag, lemma and case, between tabs."""
    scripts: UInt8Array
    cases: UInt8Array


def commonest(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, Value]:
    """The value that each key has most often; of equals, the first."""
    return {key: value for (key, value), _ in reversed(Counter(pairs).most_common())}


def train_lemmas(tokens: Iterable[Token]) -> Lemmas:
    known = commonest(((t.form.lower(), t.tag), (t.lemma, t.case)) for t in tokens)
    scripts = {key: _script(key[0], lemma) for key, (lemma, _) in known.items() if lemma}
    usual = dict(Counter(filter(None, scripts.values())).most_common(_MAX_SCRIPTS))
    cases = {key: case or _NO_CASE for key, (_, case) in known.items()}
    return Lemmas(
        Vocabulary("\t".join([*key, *value]) for key, value in known.items()).to_array(),
        crf.train(
            ([for_form(*key)], [script]) for key, script in scripts.items() if script in usual
        ),
        crf.train(([for_form(*key)], [case]) for key, case in cases.items()),
    )


def _script(word: str, lemma: str) -> str:
    """Empty for a lemma that is another word altogether, as `ir` is for `fue`."""
    kept = Prefix.similarity(word, lemma)
    return f"{len(word) - kept} {lemma[kept:]}" if kept else ""


class Lemmatiser:
    def __init__(self, model: Lemmas) -> None:
        rows = [
            row.split("\t")
            for row in Vocabulary.from_array(model.dictionary).words[len(RESERVED) :]
        ]
        self._known = {(word, tag): (lemma, case) for word, tag, lemma, case in rows}
        self._lemmas = {lemma for _, _, lemma, _ in rows if lemma}
        self.has_lemmas = bool(self._lemmas)
        self._scripts, self._cases = crf.Labeller(model.scripts), crf.Labeller(model.cases)
        parts = (script.partition(" ") for script in self._scripts.labels)
        self._edits = [(f"{cut} {ending}", int(cut), ending) for cut, _, ending in parts]

    def lemma_and_case(self, word: str, tag: str) -> tuple[str, str]:
        """Of a word in lower case."""
        if (word, tag) in self._known:
            lemma, case = self._known[word, tag]
        else:
            item = [for_form(word, tag)]
            case = self._cases.label(item)[0].removeprefix(_NO_CASE)
            lemma = self._guess(word, self._scripts.label(item)[0])
        return lemma or word, case

    def _guess(self, word: str, best: str) -> str:
        """The classifier's choice, unless a script that is nearly as likely gives a known lemma."""
        odds = {}
        for script, cut, ending in self._edits:
            lemma = word[: len(word) - cut] + ending
            if (lemma in self._lemmas or script == best) and cut < len(word):
                prior = _KNOWN_LEMMA_ODDS if lemma in self._lemmas else 1
                odds[script, lemma] = prior * self._scripts.probability(script)
        return max(odds, key=odds.__getitem__)[1] if odds else word
