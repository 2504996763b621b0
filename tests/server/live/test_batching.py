from threading import Event

import pytest

from aulari.server.errors import TooOften, Unavailable
from aulari.server.live.batching import CHARACTERS_IN_A_TURN, Batcher, Manner
from aulari.server.live.places import Places

PLAIN = Manner()


class Shouter:
    """A model that stays in its first call until it is let go."""

    def __init__(self):
        self.calls, self.is_busy, self.may_go = [], Event(), Event()
        self.batcher = Batcher(self.translate, "en")

    def translate(self, texts, manner):
        self.calls.append(texts)
        self.is_busy.set()
        assert self.may_go.wait(60)
        if "bad" in texts:
            raise ValueError("bad")
        return [[text.upper(), text.lower()][: manner.wanted] for text in texts]

    def answers(self, first, *meanwhile):
        futures = [self.batcher.submit(*first)]
        assert self.is_busy.wait(60)
        futures += [self.batcher.submit(*request) for request in meanwhile]
        self.may_go.set()
        return [future.exception(60) or future.result() for future in futures]


@pytest.fixture
def shouter():
    shouter = Shouter()
    yield shouter
    shouter.batcher.close()


def test_only_requests_of_one_course_go_together(shouter):
    requests = (["b", "c"], Manner(1)), (["d"], Manner(2)), (["e"], Manner(1)), ([], Manner(1))
    answers = shouter.answers((["a"], PLAIN), *requests)
    assert answers == [[["A"]], [["B"], ["C"]], [["D"]], [["E"]], []]
    assert shouter.calls == [["a"], ["b", "c", "e"], ["d"]]


def test_a_bad_text_fails_only_its_own_request(shouter):
    _, before, bad, after = shouter.answers(*(([text], PLAIN) for text in ("a", "b", "bad", "c")))
    assert (before, after) == ([["B"]], [["C"]])
    assert isinstance(bad, ValueError)


@pytest.mark.parametrize("manner", [PLAIN, Manner(1)])
def test_a_small_request_goes_between_the_turns_of_a_long_text(shouter, manner):
    long = "This is one of many sentences. " * (CHARACTERS_IN_A_TURN // 8)
    answers = shouter.answers(([long], PLAIN), (["small"], manner))
    assert answers == [[[long.upper()]], [["SMALL"]]]
    assert "small" in shouter.calls[1]
    assert len(shouter.calls) >= 4


def test_a_long_text_is_not_cut_inside_tags_and_keeps_its_alternatives(shouter):
    tagged = 'See <a\nhref="x">this one. And that</a> too.\n'
    long = "A first line.\r\n\n" * 100 + tagged + "The end."
    assert shouter.answers(([long], Manner(wanted=2))) == [[[long.upper(), long.lower()]]]
    assert tagged in shouter.calls[0]


def test_a_cancelled_request_never_reaches_the_model(shouter):
    shouter.batcher.submit(["a"], PLAIN)
    assert shouter.is_busy.wait(60)
    shouter.batcher.submit(["unwanted"], PLAIN).cancel()
    assert shouter.answers((["b"], PLAIN)) == [[["B"]]]
    assert shouter.calls == [["a"], ["b"]]


def test_one_account_cannot_take_all_the_places():
    places = Places(in_all=3, for_each=2, seconds_to_retry=1)
    with places.taken_by(1), places.taken_by(1):
        with pytest.raises(TooOften), places.taken_by(1):
            pass
        with places.taken_by(2), pytest.raises(Unavailable), places.taken_by(3):
            pass
    with places.taken_by(1), places.taken_by(1), places.taken_by(3):
        pass
