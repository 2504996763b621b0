"""Translating again what has changed in a transcript, and nothing that a person has written."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice, pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple

from aulari.lecture.clauses import Translated, translate_sentences
from aulari.lecture.corrected import Corrected
from aulari.lecture.revising.changes import Changes, Stretch
from aulari.lecture.revising.drafting import ELBOW_ROOM, Drafter, Said
from aulari.lecture.revising.holding import Holder, by_layer, holders_of
from aulari.lecture.revising.records import Basis, Revision, Shown
from aulari.lecture.revising.spans import Span, Timetable, middle, overlap
from aulari.lecture.revising.spoken import Layer, layers_of
from aulari.lecture.revising.windows import lay_out
from aulari.runtime.errors import InputError
from aulari.subtitles import TED, Norm, Subtitles
from aulari.subtitles.sentences import Sentence

if TYPE_CHECKING:
    from aulari.translate import Translator


def revise(
    transcript: Subtitles,
    cues: Sequence[Shown],
    basis: Sequence[Basis],
    translator: Translator,
    norm: Norm = TED,
) -> Revision:
    """The translation `cues`, made from `basis`, brought up to date with `transcript`.

    With no cues and no basis, it is the first translation.
    """
    limits = norm.for_language(translator.target)
    layers = _compared(layers_of(transcript, translator.source, limits), cues, basis)
    if all(changes.are_none for changes, _ in layers):
        return Revision(list(cues), list(basis), {})
    made, has_confidence = _translate([changes for changes, _ in layers], translator)
    return _revised(layers, made, has_confidence, cues, basis, translator.target, limits)


def flag_changes(
    transcript: Subtitles, cues: Sequence[Shown], basis: Sequence[Basis], language: str
) -> Revision:
    """As `revise`, with no model, for cues that are all people's. A new sentence gets no cue."""
    layers = _compared(layers_of(transcript, transcript.language, TED), cues, basis)
    copies = (
        [Translated(one, [word.markup for word in one.words], []) for one in sentences]
        for sentences in _changed_sentences([changes for changes, _ in layers])
    )
    revised = _revised(layers, copies, False, cues, basis, language, TED)
    known = {one.key: one.translation for one in basis}
    return Revision(
        [one for one in revised.cues if one.id],
        [one._replace(translation=known.get(one.key, "")) for one in revised.basis],
        dict.fromkeys(revised.outdated, ""),
    )


def _revised(
    layers: list[tuple[Changes, list[Shown]]],
    made: Iterator[list[Translated]],
    has_confidence: bool,
    cues: Sequence[Shown],
    basis: Sequence[Basis],
    language: str,
    limits: Norm,
) -> Revision:
    used = chain((one.key for one in basis), (key for one in cues for key, _ in one.holds))
    keys = count(max(used, default=-1) + 1)
    whole = Revision([], [], {})
    for changes, own in layers:
        reviser = _Reviser(changes, own, keys, has_confidence)
        for stretch in changes.stretches:
            if stretch.is_same:
                reviser.keep(stretch)
            else:
                reviser.change(stretch, next(made))
        revised = reviser.finish(language, limits)
        whole.cues.extend(revised.cues)
        whole.basis.extend(revised.basis)
        whole.outdated.update(revised.outdated)
    whole.cues.sort(key=lambda shown: shown.cue.start)
    return whole


def is_current(transcript: Subtitles, basis: Sequence[Basis]) -> bool:
    """Whether `revise` has nothing to do."""
    layers = _compared(layers_of(transcript, transcript.language, TED), (), basis)
    return all(changes.are_none for changes, _ in layers)


def basis_of(transcript: Subtitles) -> list[Basis]:
    """For a translation of `transcript` that was made elsewhere."""
    keys = count()
    return [
        layer.basis(next(keys), *span)
        for layer in layers_of(transcript, transcript.language, TED)
        for span in pairwise(layer.borders)
    ]


def _compared(
    layers: list[Layer], cues: Sequence[Shown], basis: Sequence[Basis]
) -> list[tuple[Changes, list[Shown]]]:
    named = {layer.name: layer for layer in layers}
    return [
        (Changes(sentences, named.get(name) or Layer(name, [], "und")), own)
        for name, (own, sentences) in by_layer(cues, basis, layers).items()
    ]


def _changed_sentences(layers: list[Changes]) -> Iterator[Sequence[Sentence]]:
    for changes in layers:
        for _, words, is_same in changes.stretches:
            if not is_same:
                yield changes.layer.sentences_in(words.start, words.stop)


def _translate(
    layers: list[Changes], translator: Translator
) -> tuple[Iterator[list[Translated]], bool]:
    """The sentences of each changed stretch in turn, and whether they have a confidence."""
    from aulari.translate.confidence import read_calibration

    try:
        has_confidence = bool(read_calibration(translator))
    except InputError:
        has_confidence = False
    corrected = Corrected(translator)
    passages = [list(corrected.passages(sentences)) for sentences in _changed_sentences(layers)]
    made = iter(translate_sentences(list(chain(*passages)), translator, confidence=has_confidence))
    return (list(islice(made, len(own))) for own in passages), has_confidence


class _Block(NamedTuple):
    """Sentences that take the place of others, and the cues that show those."""

    old: Sequence[Basis]
    new: list[Said]
    holders: list[Holder]


class _Reviser:
    """Goes through one layer in order. A changed sentence always gets a new key."""

    def __init__(
        self, changes: Changes, cues: list[Shown], keys: Iterator[int], has_confidence: bool
    ) -> None:
        self._changes, self._layer = changes, changes.layer
        self._keys, self._has_confidence = keys, has_confidence
        self._holders = holders_of(cues, changes.basis)
        self._times = Timetable([holder.cue for holder in self._holders])
        self._holding: defaultdict[int, list[Holder]] = defaultdict(list)
        for holder in self._holders:
            for key in holder.keys:
                self._holding[key].append(holder)
        self._said: list[Said] = []
        self._blocks: list[_Block] = []

    def keep(self, stretch: Stretch) -> None:
        old, words = self._changes.basis[stretch.old.start], stretch.words
        now = old._replace(start=self._layer.starts[words[0]], end=self._layer.ends[words[-1]])
        self._said.append(Said(now, words, None, old if self._changes.has_moved(stretch) else None))

    def change(self, stretch: Stretch, made: list[Translated]) -> None:
        inner = [translated.sentence.first for translated in made[1:]]
        borders = [stretch.words.start, *inner, stretch.words.stop][: len(made) + 1]
        said = [self._new(*pair) for pair in zip(made, pairwise(borders), strict=True)]
        for old, numbers in self._changes.blocks(stretch, [each.basis for each in said], borders):
            new = said[numbers.start : numbers.stop]
            holders = list(dict.fromkeys(one for each in old for one in self._holding[each.key]))
            self._blocks.append(_Block(old, new, holders or self._covering(new)))
        self._said += said

    def finish(self, language: str, norm: Norm) -> Revision:
        outdated: defaultdict[str, list[str]] = defaultdict(list)
        for block in _flagged(self._blocks):
            for holder in block.holders:
                outdated[holder.shown.id] += [each.basis.translation for each in block.new]
            _keep_cues(block)
        drafts, upset = Drafter(self._layer, self._said, language, norm).draft(self._holders)
        staying = [holder.shown for holder in self._holders if holder not in upset]
        made = lay_out(drafts, [shown.cue for shown in staying], language, norm)
        cues = [*staying, *_in_place_of([holder.shown for holder in upset], made)]
        texts = {id: " ".join(translations) for id, translations in outdated.items()}
        return Revision(cues, [each.basis for each in self._said], texts)

    def _new(self, translated: Translated, words: tuple[int, int]) -> Said:
        ter = round(translated.expected_ter, 1) if self._has_confidence else None
        basis = self._layer.basis(next(self._keys), *words)
        basis = basis._replace(translation=translated.text, expected_ter=ter)
        return Said(basis, range(*words), translated)

    def _covering(self, new: list[Said]) -> list[Holder]:
        """The fixed cues that leave these sentences no room."""
        if not new:
            return []
        span = Span(new[0].basis.start, new[-1].basis.end)
        centre = middle(span)
        span = Span(min(span.start, centre - ELBOW_ROOM), max(span.end, centre + ELBOW_ROOM))
        near = (self._holders[n] for n in self._times.near(span))
        taken = {one: overlap(one.cue, span) for one in near if one.is_fixed}
        is_covered = sum(taken.values()) > (span.end - span.start) / 2
        return [holder for holder, seconds in taken.items() if seconds > 0] if is_covered else []


def _flagged(blocks: list[_Block]) -> list[_Block]:
    """Those with a fixed cue. That fixes their other cues, which further blocks may share.

    A block that was flagged before is too: which of its words are of which sentence is not known.
    """
    found: set[int] = set()
    before = None
    while len(found) != before:
        before = len(found)
        for number in chain(range(len(blocks)), reversed(range(len(blocks)))):
            old, _, holders = blocks[number]
            if any(one.is_fixed or any(each.is_stale for each in old) for one in holders):
                found.add(number)
                for holder in holders:
                    holder.is_fixed = True
    return [blocks[number] for number in sorted(found)]


def _keep_cues(block: _Block) -> None:
    """The first new sentence takes over the old words. Every cue holds the others too."""
    keys, heirs = {one.key for one in block.old}, [each.basis.key for each in block.new]
    for holder in block.holders:
        if heirs and holder.shown.holds:
            holder.shown = replace(holder.shown, holds=_inherited(holder.shown, keys, heirs))
    translation = " ".join(filter(None, (sentence.translation for sentence in block.old)))
    ter = max((one.expected_ter for one in block.old if one.expected_ter is not None), default=None)
    for each in block.new:
        each.translated = None
        each.basis = each.basis._replace(translation=translation, expected_ter=ter, is_stale=True)
        translation = ""


def _in_place_of(old: list[Shown], made: Iterable[Shown]) -> Iterator[Shown]:
    """A cue that comes out as it was keeps its id. Sentences of 0 words stay held."""
    ids = {shown.cue: shown.id for shown in old}
    wordless: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for shown in old:
        for at, (key, _) in enumerate(shown.holds):
            wordless[key].update(takewhile(lambda hold: not hold[1], shown.holds[at + 1 :]))
    for shown in made:
        holds = (each for hold in shown.holds for each in (hold, *wordless[hold[0]].items()))
        yield Shown(ids.get(shown.cue, ""), shown.cue, tuple(holds))


def _inherited(shown: Shown, keys: set[int], heirs: list[int]) -> tuple[tuple[int, int], ...]:
    own = [at for at, (key, _) in enumerate(shown.holds) if key in keys]
    at = own[0] if own else len(shown.holds)
    holds = [hold for hold in shown.holds if hold[0] not in keys]
    words = sum(shown.holds[n][1] for n in own)
    holds[at:at] = [(heirs[0], words), *((key, 0) for key in heirs[1:])]
    return tuple(holds)
