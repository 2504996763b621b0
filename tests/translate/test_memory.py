from concurrent.futures import ThreadPoolExecutor

import pytest

import aulari
from aulari.corpus.files import ParallelText

SOURCE, CORRECTION = "The telescope is on the roof.", "El catalejo está en la azotea."
OTHER = "We need a big telescope."


@pytest.fixture(params=["model", "transformer_model", "lstm_model"])
def any_engine(request):
    return aulari.load(request.getfixturevalue(request.param), threads=1)


def test_the_same_sentence_comes_back_as_corrected_until_it_is_forgotten(any_engine):
    before = any_engine.translate(SOURCE)
    any_engine.learn(SOURCE, "Otra cosa.")
    any_engine.learn(SOURCE, CORRECTION)
    assert any_engine.translate([SOURCE, f"  {SOURCE}\t"]) == [CORRECTION, f"  {CORRECTION}\t"]
    assert any_engine.translate(f"Look at the star. {SOURCE}").endswith(f". {CORRECTION}")
    assert any_engine.corrections == ParallelText([SOURCE], [CORRECTION])
    assert any_engine.forget(SOURCE) and not any_engine.forget(SOURCE)
    assert any_engine.translate(SOURCE) == before != CORRECTION


def test_a_term_carries_over_and_no_other_course_sees_it(trained, model, tmp_path):
    one, two = trained.with_memory(), trained.with_memory()
    one.learn(SOURCE, CORRECTION)
    assert "catalejo" in one.translate(OTHER)
    one.save(tmp_path / "saved")
    for other in trained, two, aulari.load(tmp_path / "saved"):
        assert "telescopio" in other.translate(OTHER)
    assert not any(b"catalejo" in path.read_bytes() for path in (tmp_path / "saved").iterdir())


def test_a_network_takes_up_a_corrected_term(transformer_model):
    network = aulari.load(transformer_model, threads=1)
    network.learn("The red lens is small.", "La lupa roja es pequeña.")
    assert network.translate("Look at the lens.") == "Mira la lupa."


def test_the_latest_correction_of_a_term_wins(trained):
    course = trained.with_memory()
    course.learn(SOURCE, CORRECTION)
    course.learn("This telescope is new.", "Este anteojo es nuevo.")
    assert "anteojo" in course.translate(OTHER)


def test_what_is_known_follows_from_the_corrections_alone(trained, course):
    """Whether they came one by one, with translations between, or all at once."""
    pairs = [(a, b.replace("la ", "la gran ")) for a, b in zip(*course, strict=True)][:70]
    stepwise = trained.with_memory()
    for n, (source, correction) in enumerate(pairs):
        stepwise.learn(source, correction)
        if n % 9 == 0:
            stepwise.learn(f"Mistake {n} on the star.", "Zzz mal.")
            stepwise.translate(OTHER)
            stepwise.forget(f"Mistake {n} on the star.")
    at_once = trained.with_memory(ParallelText(*map(list, zip(*pairs, strict=True))))
    sources = [f"Well, {line}" for line in course.source[:50]]
    assert stepwise.translate(sources) == at_once.translate(sources) != trained.translate(sources)


def test_threads_may_learn_and_translate_together(trained):
    course = trained.with_memory()

    def review(n):
        course.learn(f"Star number {n} is far.", f"Lejos queda la estrella {n}.")
        return course.translate([f"Star number {n} is far.", OTHER])[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(review, range(12))) == [
            f"Lejos queda la estrella {n}." for n in range(12)
        ]


@pytest.mark.parametrize(
    "correction", ["…", "<b>x</b>", "palabra " * 3000, "\u0000 �", "Uno. Dos. Tres."]
)
def test_an_odd_correction_comes_back_and_breaks_nothing(trained, correction):
    course = trained.with_memory()
    course.learn(SOURCE, correction)
    assert course.translate(SOURCE) == correction.strip()
    assert "telescopio" in course.translate(OTHER)


@pytest.mark.parametrize("pair", [("", "Hola."), ("Hello.", " "), ("Hello.", None)])
def test_half_a_correction_is_refused(trained, pair):
    with pytest.raises(aulari.InputError):
        trained.with_memory().learn(*pair)
