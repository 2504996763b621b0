"""Random edits of both sides, round after round. The phrase book gives each word in capitals."""

from collections import Counter
from dataclasses import replace
from itertools import count, pairwise
from random import Random

import pytest

from aulari.lecture.revising import is_current
from aulari.subtitles import TED, Cue, find_norm
from tests.lecture.revising.desk import Desk

SEEDS = range(12)
ROUNDS = 6


class Lecture:
    """No word is said twice, so each can be followed."""

    def __init__(self, seed, phrase_book):
        self.random, self._numbers = Random(seed), count()
        self.stops = 0.15 if seed % 3 else 0
        cues, now = [], 0.0
        for _ in range(14):
            now += self.random.choice([0, 0, 0, 0.1, 1, 3])
            cues.append(Cue(round(now, 3), round(now := now + self.random.uniform(1, 4), 3), ""))
        cues = [replace(cue, markup=" ".join(self.words(1, 9))) for cue in cues]
        self.desk = Desk(cues, phrase_book(), TED if seed % 2 else find_norm("netflix"))

    def words(self, least, most):
        return [
            f"w{next(self._numbers)}" + "?" * (self.random.random() < self.stops)
            for _ in range(self.random.randint(least, most))
        ]

    def changed(self, cues, kind, at):
        """The cues to put in place of `cues[at:last]`, and `last`."""
        cue, words, random = cues[at], cues[at].text.split(), self.random
        following = cues[at + 1].start if cues[at + 1 :] else cue.end + 3
        middle, cut = round((cue.start + cue.end) / 2, 3), random.randrange(len(words))
        if kind == "reword":
            words[cut : cut + random.randint(0, 2)] = self.words(len(words) < 3, 3)
            return [replace(cue, markup=" ".join(words))], at + 1
        if kind == "split" and cut:
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            return [Cue(cue.start, middle, halves[0]), Cue(middle, cue.end, halves[1])], at + 1
        if kind == "merge" and cues[at + 1 :]:
            return [Cue(cue.start, cues[at + 1].end, f"{cue.text} {cues[at + 1].text}")], at + 2
        if kind == "insert" and following - cue.end > 0.5:
            return [cue, Cue(cue.end, following, " ".join(self.words(1, 6)))], at + 1
        if kind == "remove" and len(cues) > 4:
            return [], at + 1
        return [replace(cue, start=random.choice([cue.start, middle]), end=following)], at + 1

    def edit_transcript(self, kinds):
        source, kind = self.desk.source, self.random.choice(kinds)
        at = self.random.randrange(len(source))
        if kind == "delay":
            delay = self.random.choice([0.5, 2, 9])
            cues = [Cue(c.start + delay, c.end + delay, c.markup) for c in source[at:]]
            source[at:] = [Cue(round(c.start, 3), round(c.end, 3), c.markup) for c in cues]
        else:
            cues, last = self.changed(source, kind, at)
            source[at:last] = cues

    def edit_translation(self, kinds):
        desk, kind = self.desk, self.random.choice(kinds)
        at = self.random.randrange(len(desk.cues))
        cues, last = self.changed([shown.cue for shown in desk.cues], kind, at)
        if kind == "reword":
            desk.write(at, cues[0].markup)
        else:
            desk.put(at, last, *cues)


RECUTS = ["split", "merge", "retime"]
EDITS = [*RECUTS, "insert", "remove"]
ALL = [*EDITS, "delay", *["reword"] * 5]


def words_of(texts):
    return [word for text in texts for word in text.split()]


def assert_sound(desk):
    assert all(start < end for start, end in desk.times)
    assert all(one[1] <= other[0] for one, other in pairwise(desk.times))
    assert len(set(desk.ids)) == len(desk.ids)
    assert is_current(desk.transcript, desk.basis)
    assert words_of(one.source for one in desk.basis) == words_of(c.text for c in desk.source)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_machines_cues_follow_the_transcript_word_for_word(phrase_book, seed):
    lecture = Lecture(seed, phrase_book)
    desk = lecture.desk
    for _ in range(ROUNDS):
        before = {one.source for one in desk.basis}
        for _ in range(lecture.random.randint(1, 3)):
            lecture.edit_transcript(ALL)
        asked = desk.revise()
        assert_sound(desk)
        assert words_of(desk.texts) == words_of(cue.text.upper() for cue in desk.source)
        assert before.isdisjoint(asked)
        assert desk.outdated == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_and_retiming_never_reach_the_model(phrase_book, seed):
    lecture = Lecture(seed, phrase_book)
    desk = lecture.desk
    for _ in range(ROUNDS):
        lecture.edit_translation([*EDITS, *["reword"] * 4])
        lecture.edit_transcript([*RECUTS, "delay"])
        words = Counter(words_of(desk.texts))
        assert (desk.revise(), desk.outdated) == ([], {})
        assert_sound(desk)
        assert Counter(words_of(desk.texts)) == words


@pytest.mark.parametrize("seed", SEEDS)
def test_what_people_wrote_and_what_did_not_change_stay(phrase_book, seed):
    lecture = Lecture(seed, phrase_book)
    desk = lecture.desk
    for _ in range(ROUNDS):
        lecture.edit_translation([*EDITS, *["reword"] * 4])
        for _ in range(lecture.random.randint(1, 3)):
            lecture.edit_transcript(ALL)
        cues, sources = {shown.id: shown for shown in desk.cues}, {b.source for b in desk.basis}
        words = set(words_of(desk.texts))
        asked = desk.revise()
        assert_sound(desk)
        assert {id for id, shown in cues.items() if shown.is_edited} <= set(desk.ids)
        assert all(cues.get(shown.id, shown).cue == shown.cue for shown in desk.cues)
        assert sources.isdisjoint(asked)
        unchanged = words_of(one.source.upper() for one in desk.basis if one.source in sources)
        assert words & set(unchanged) <= set(words_of(desk.texts))
        offered = words_of([*desk.texts, *desk.outdated.values()])
        assert set(words_of(map(str.upper, asked))) <= set(offered)
        machines = words_of(shown.cue.text for shown in desk.cues if not shown.is_edited)
        assert len(machines) == len(set(machines))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pair_has_the_words_of_its_own_source_and_no_others(phrase_book, seed):
    lecture = Lecture(seed, phrase_book)
    desk = lecture.desk
    for _ in range(ROUNDS):
        lecture.edit_translation(["reword", "reword", *RECUTS])
        lecture.edit_transcript([*RECUTS, "delay"])
        desk.revise()
        shown = set(words_of(desk.texts))
        for source, target in desk.pairs:
            expected = [word for word in source.upper().split() if word in shown]
            assert sorted(filter(str.isupper, target.split())) == sorted(expected)
