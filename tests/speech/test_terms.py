import pytest

from aulari.speech import Terms
from aulari.speech.biasing import Heard, with_terms
from aulari.speech.terms import Guess, Lexicon
from aulari.subtitles import Word

COMMON = {" the": 10, " formula": 20, " with": 30, " theta": 9000, " plants": 9001}


def encode(text):
    return [COMMON[text]] if text in COMMON else [1] * (3 if text[1].islower() else 2)


def said(text, confidence=0.5):
    return [Word(word, n, n + 1, confidence=confidence) for n, word in enumerate(text.split())]


def guessed(text, slides="", glossary=(), confidence=0.5):
    guesses = Lexicon(Terms(slides, glossary), encode).guesses(said(text, confidence))
    return [(guess.first, guess.last, guess.text) for guess in guesses]


def test_only_rare_words_are_terms_in_the_case_that_is_their_own():
    slides = "EIGENVALUES\nThe formula, with eigenvalues\nSee Galperin: https://example.org/paper"
    assert Lexicon(Terms(slides), encode).terms == ["eigenvalues", "See", "Galperin"]


@pytest.mark.parametrize(
    ("heard", "slides", "expected"),
    [
        ("so oiler's formula", "Euler", (1, 2, "Euler's")),
        ("the (eigen vector), so", "an eigenvector", (1, 3, "(eigenvector),")),
        ("Yes. Eigen vector is", "an eigenvector", (1, 3, "Eigenvector")),
        ("de l'astrolavi", "un astrolabi", (1, 2, "l'astrolabi")),
        ("by Schrodinger.", "Schro\u0308dinger", (1, 2, "Schrödinger.")),
        ("angle theater", "Theta", (1, 2, "theta")),
    ],
)
def test_a_guess_keeps_the_marks_and_the_capital_of_its_place(heard, slides, expected):
    assert guessed(heard, slides) == [expected]


def test_a_glossarys_term_may_have_several_words():
    assert (1, 3, "Navier Stokes") in guessed("the navy stoaks law", glossary=["Navier  Stokes"])


def test_no_guess_swallows_the_neighbour_of_a_term_or_a_number_or_a_sure_word():
    assert guessed("a tetrahedron is", "tetrahedron") == []
    assert guessed("for 2 tetrahedron", "tetrahedron") == []
    assert guessed("the points", "plants", confidence=0.999) == []


@pytest.mark.parametrize(
    ("gain", "rest", "expected"),
    [(4, "", "Euler"), (0, "", "oiler"), (0, "and Euler", "Euler"), (-3, "and Euler", "oiler")],
)
def test_a_close_guess_stays_only_if_the_lecture_has_the_term_elsewhere(gain, rest, expected):
    window = Heard(said("so oiler says"), {Guess(1, 2, "Euler", "Euler", False, False, 0.5): gain})
    words = with_terms([window, Heard(said(rest), {})], ["Euler", "Gauss", "Noether", "Abel"])
    assert (words[1].text, words[1].start, words[1].end) == (expected, 1, 2)
