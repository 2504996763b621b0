"""Which sentences each cue of a translation shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from aulari.lecture.revising.records import Basis, Shown
from aulari.lecture.revising.spans import DRIFT, Timetable, coincide, middle
from aulari.lecture.revising.spoken import Layer
from aulari.subtitles import Cue, Word
from aulari.subtitles.lines import breakable, joint_between
from aulari.subtitles.markup import escape, split_words
from aulari.subtitles.overlaps import place_of


class Holder:
    """A cue, and what is known of its sentences."""

    def __init__(self, shown: Shown, keys: list[int], is_traced: bool) -> None:
        self.shown, self.cue = shown, shown.cue
        self.keys = keys
        """Of the basis' sentences that it shows, in order."""
        self.is_traced = is_traced
        """Whether its `holds` tell them all, so that none were guessed from its time."""

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.cue.markup)

    @cached_property
    def is_fixed(self) -> bool:
        """Whether it must stay as it is: it is a person's, or its words cannot be told apart."""
        counted = sum(count for _, count in self.shown.holds)
        return self.shown.is_edited or not self.is_traced or counted != len(self.words)

    def parts(self) -> Iterator[tuple[int, list[Word]]]:
        """The words of each sentence, if it is not fixed."""
        words = iter(self.words)
        return ((key, list(islice(words, count))) for key, count in self.shown.holds if count)


def words_of(markup: str) -> list[Word]:
    """The words that `holds` count. All their line breaks may go."""
    words = list(breakable(Word(word, joint=joint) for joint, word in split_words(markup)))
    for at, (before, word) in enumerate(pairwise([Word(""), *words])):
        if word.joint == "\n":
            words[at] = replace(word, joint=joint_between(before.text, word.text))
    return words


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.joint + word.text for word in words).strip()


def by_layer(
    cues: Sequence[Shown], basis: Sequence[Basis], layers: Sequence[Layer] = ()
) -> dict[str | None, tuple[list[Shown], list[Basis]]]:
    """The cues, in order, and the sentences of each layer that the basis or the transcript has.

    A place is a layer only while its cues overlap others, so a person's may have to change layer.
    """
    layer_of = {sentence.key: sentence.layer for sentence in basis}
    old, new = {None, *layer_of.values()}, [layer.name for layer in layers]
    homes = {place_of(cue): layer.name for layer in layers for cue in layer.cues}
    regrouped = {place: home for place, home in homes.items() if (place in old) != (place in new)}
    found: dict[str | None, tuple[list[Shown], list[Basis]]] = {
        name: ([], []) for name in (None, *new, *layer_of.values())
    }
    for sentence in basis:
        found[sentence.layer][1].append(sentence)
    for shown in sorted(cues, key=lambda shown: shown.cue.start):
        place = place_of(shown.cue)
        held = (layer_of[key] for key, _ in shown.holds if key in layer_of)
        name = next(held, place if place in found else None)
        found[regrouped.get(place, name) if shown.is_edited else name][0].append(shown)
    return found


def holders_of(cues: Sequence[Shown], basis: Sequence[Basis]) -> list[Holder]:
    """Of one layer."""
    number_of = {sentence.key: number for number, sentence in enumerate(basis)}
    times, counts = Timetable(basis), counts_of(cues)
    holders = []
    for shown in cues:
        numbers = {number_of[key] for key, _ in shown.holds if key in number_of}
        is_traced = bool(numbers) and all(key in number_of for key, _ in shown.holds)
        if not is_traced:
            near = times.near(shown.cue, DRIFT)
            numbers.update(n for n in near if _shows(shown.cue, basis[n], counts))
        holders.append(Holder(shown, [basis[n].key for n in sorted(numbers)], is_traced))
    return holders


def counts_of(cues: Iterable[Shown]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for shown in cues:
        for key, count in shown.holds if shown.cue.text.strip() else ():
            counts[key] += count
    return counts


def is_accounted_for(sentence: Basis, counts: Counter[int]) -> bool:
    """Whether all the cues that the machine made for it are still there, at their times."""
    return 0 < counts[sentence.key] == len(words_of(escape(sentence.translation)))


def _shows(cue: Cue, sentence: Basis, counts: Counter[int]) -> bool:
    """A cue at the edge of a sentence's time counts if it has the word that is missing there."""
    if coincide(cue, sentence):
        return True
    if not sentence.translation or is_accounted_for(sentence, counts):
        return False
    own, made = cue.text.split(), sentence.translation.split()
    return made[-1] in own[:-1] if middle(cue) > middle(sentence) else made[0] in own[1:]
