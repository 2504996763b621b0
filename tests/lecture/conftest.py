import re
from types import MappingProxyType, SimpleNamespace

import pytest


class PhraseBook:
    """A translator that knows a few sentences, and gives any other back in capitals."""

    training, corrections = MappingProxyType({}), ((), ())

    def __init__(self, known=None, source="en", target="es", is_neural=False):
        self.known, self.source, self.target = known or {}, source, target
        self.asked = []
        self.engine = SimpleNamespace(spells=is_neural)

    def translate_aligned(self, texts):
        self.asked += texts
        return [self._translation(text) for text in texts]

    def _translation(self, text):
        capitals = re.sub(r"(<\S*?>)|\w+", lambda match: match[1] or match[0].upper(), text)
        in_order = [(n, n) for n in range(len(text.split()))]
        translated, links = self.known.get(text, (capitals, in_order))
        return SimpleNamespace(text=translated, links=links)


@pytest.fixture(scope="session")
def phrase_book():
    return PhraseBook
