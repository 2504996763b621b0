"""The outputs of some systems beside their references, segment by segment."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from aulari.evaluate.metric import Texts
from aulari.runtime.errors import InputError

MAX_SEGMENT_BYTES = 2_000_000


class Campaign(NamedTuple):
    """Every text has the same number of segments: sentences, lines or cues."""

    names: list[str]
    systems: Texts
    references: Texts
    source: Sequence[str] | None = None
    articles: Mapping[str, range] = {}
    """The segments of each article, if the texts came in folders."""
    resegmented: bool = False

    @property
    def size(self) -> int:
        return len(self.references[0])


def campaign_of_lists(systems: Mapping[str, Sequence[str]], references: Texts) -> Campaign:
    """Named lists of sentences and their references, as a Python program gives them."""
    if not references:
        raise InputError("There is nothing to score against. Give one or more references.")
    names = [*map(str, systems), *(f"Reference {n + 1}" for n in range(len(references)))]
    texts = list(map(_sentences, [*systems.values(), *references], names))
    for name, text in zip(names, texts, strict=True):
        if len(text) != len(texts[0]):
            raise unequal_lengths(names[0], len(texts[0]), name, len(text))
    if not texts[0]:
        raise nothing_to_score(names[0])
    return Campaign(names[: len(systems)], texts[: len(systems)], texts[len(systems) :])


def unequal_lengths(
    name: str, lines: int, other: str, its_lines: int, hint: str = ""
) -> InputError:
    return InputError(
        f"{name} has {lines:,} {'line' if lines == 1 else 'lines'} but {other} has {its_lines:,}. "
        f"The two must match line by line.{hint}"
    )


def nothing_to_score(name: str) -> InputError:
    return InputError(f"{name} is empty. There must be one or more sentences to score.")


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: the text is over {MAX_SEGMENT_BYTES // 10**6} MB, the limit for one segment. "
        "Put each sentence on a line of its own."
    )


def _sentences(text: object, name: str) -> list[str]:
    if isinstance(text, str | bytes) or not isinstance(text, Iterable):
        raise InputError(
            f"{name} is a single {type(text).__name__}. Give a list of sentences, even for one."
        )
    sentences = list(text)
    for number, sentence in enumerate(sentences, 1):
        if not isinstance(sentence, str):
            raise InputError(
                f"{name}, item {number:,}: this is a {type(sentence).__name__}, not a string. Give "
                "each list of sentences as its own argument: score(hypotheses, reference, another)."
            )
        if len(sentence) > MAX_SEGMENT_BYTES:
            raise too_long(f"{name}, item {number:,}")
    return sentences
