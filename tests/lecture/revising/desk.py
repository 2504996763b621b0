"""A transcript and its translation, changed as an editor and its server change them."""

import json
from dataclasses import replace
from itertools import count

from aulari.lecture.revising import Basis, Shown, corrections, revise
from aulari.subtitles import TED, Cue, Subtitles


def in_turn(*texts):
    """Cues of three seconds each."""
    return [Cue(3 * n, 3 * n + 3, text) for n, text in enumerate(texts)]


class Desk:
    def __init__(self, source, translator, norm=TED, cues=(), basis=()):
        self.source, self.translator, self.norm = list(source), translator, norm
        self.cues, self.basis = list(cues), list(basis)
        self._ids = (f"c{number}" for number in count())
        self.revise()

    @property
    def transcript(self):
        return Subtitles(list(self.source), "en")

    @property
    def texts(self):
        return [" ".join(shown.cue.text.split()) for shown in self.cues]

    @property
    def times(self):
        return [(shown.cue.start, shown.cue.end) for shown in self.cues]

    @property
    def ids(self):
        return [shown.id for shown in self.cues]

    @property
    def pairs(self):
        return corrections(self.cues, self.basis, "es")

    def revise(self):
        self.translator.asked = []
        cues, basis, self.outdated = revise(
            self.transcript, self.cues, self.basis, self.translator, self.norm
        )
        self.basis = [Basis(*row) for row in json.loads(json.dumps(basis))]
        self.cues = [
            replace(
                shown,
                id=shown.id or next(self._ids),
                is_corrected=shown.is_corrected and shown.id not in self.outdated,
            )
            for shown in cues
        ]
        return self.translator.asked

    def say(self, at, markup):
        self.source[at] = replace(self.source[at], markup=markup)
        return self.revise()

    def write(self, at, markup):
        shown = self.cues[at]
        cue = replace(shown.cue, markup=markup)
        self.cues[at] = replace(shown, cue=cue, is_edited=True, is_corrected=True)

    def put(self, first, last, *cues):
        """For splitting, merging, retiming, inserting and removing."""
        self.cues[first:last] = [Shown(next(self._ids), cue, (), True, True) for cue in cues]
