"""Glossaries: which words are terms, and how each kind of engine comes to write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import aulari
from aulari import InputError, Translator
from aulari.text.hypothesis import Hypothesis
from aulari.translate.pivot import PivotEngine
from tests.translate.test_spelling import Speller

TERMS = """\
map,mapa
linear map,aplicación lineal
IT,TI
ram,carnero
Will
Python
numpy
C++,C plus plus
col·lecció,colección
d'Alembert operator,dalambertiano
x-ray,radiografía
St. Louis,San Luis
Fourier series,Serie de Fourier
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    def file(text):
        path = tmp_path_factory.mktemp("glossary") / "terms.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return file


def backwards(text):
    """A language in which words are spelt backwards, so that nothing is kept by luck."""
    return " ".join(word[::-1].lower() if word.isalpha() else word for word in text.split())


class Unscored(Speller):
    def force(self, sources, targets, *, details, threads):
        raise InputError("No scores.")


@pytest.fixture(scope="module")
def mirror(file):
    return Translator(Unscored(backwards), "en", "es", {}).with_glossary(file(TERMS))


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("one linear map or map", "eno aplicación lineal ro mapa"),
        ("one map and one map", "eno mapa dna eno mapa"),
        ("no maps or bitmap", "on spam ro pamtib"),
        ("Linear map of two", "Aplicación lineal fo owt"),
        ("The Linear Map", "eht Aplicación lineal"),
        ("ONE LINEAR MAP", "ENO APLICACIÓN LINEAL"),
        ("it will use IT and Will", "ti lliw esu TI dna Will"),
        ("IT IS RED", "TI SI DER"),
        ("one python in Python", "eno nohtyp ni Python"),
        ("one ram has RAM", "eno carnero sah mar"),
        ("numpy and Numpy", "numpy dna Numpy"),
        ("one fourier series", "eno serie de Fourier"),
        ("use C++ or C", "esu C plus plus ro c"),
        ("una col·leccio\u0301", "anu colección"),
        ("one d’Alembert operator", "eno dalambertiano"),
        ("one x‑ray now", "eno radiografía won"),
        ("We left St. Louis today", "ew tfel San Luis yadot"),
        ("one <i>linear map</i> now", "eno <i>aplicación lineal</i> won"),
        ("one <i>linear</i> map now", "eno <i>aplicación lineal</i> won"),
        ("one linear\tmap", "eno raenil\tmapa"),
        ("see https://a.org/map now", "ees https://a.org/map won"),
        ("Map, Python!", "Mapa, Python!"),
    ],
)
def test_terms_are_found_and_take_the_case_of_the_text(mirror, text, translation):
    assert mirror.translate(text) == translation


def test_a_glossary_that_capitalises_every_entry_matches_lower_case(file):
    rows = "Map,Mapa\nNet,Red\nSet,Conjunto\nRow,Fila\nLinear Map,Aplicación Lineal\nWill\n"
    translator = Translator(Unscored(backwards), "en", "es", {}).with_glossary(file(rows))
    assert translator.translate("one net will map") == "eno red lliw mapa"
    assert translator.translate("one linear map") == "eno aplicación lineal"


@given(st.lists(st.sampled_from(["linear", "map", "one", "41", ",", "(", "."]), max_size=150))
def test_each_occurrence_of_a_term_is_rendered_once(mirror, words):
    text = " ".join(words)
    translation = mirror.translate(text)
    assert translation.count("aplicación lineal") == text.count("linear map")
    assert translation.count("mapa") == text.count("map") - text.count("linear map")
    assert translation.count("41") == text.count("41")


def test_a_term_is_not_cut_where_a_long_sentence_is(mirror):
    words = [a + b for a in "abcdefghijk" for b in "lmnopqrstuv"][:119]
    assert " aplicación lineal won" in mirror.translate(" ".join([*words, "linear map now"]))


@pytest.mark.parametrize(
    ("target", "first", "final"),
    [
        ("eu", "bat Pythonekin maparen", "bat Pythonekin maparen"),
        ("eu", "bat pythonekin mapa", "bat Pythonekin mapa"),
        ("es", ("Python los mapas", [(1, 0), (2, 2)]), "Python los mapas"),
        ("es", ("Python el mapam", [(1, 0), (2, 2)]), "Python el mapa"),
        ("es", "uno Pythones mapaches", "uno Python mapa"),
        ("es", ("uno Python mapa de mapa", [(0, 0), (1, 1), (2, 2), (2, 4)]), "uno Python mapa"),
        ("es", ("uno Python plano de la zona", [(1, 1), (2, 2), (2, 5)]), "uno Python mapa"),
        ("es", ("uno Python.", [(0, 0), (1, 1)]), "uno Python mapa."),
    ],
)
def test_an_inflected_term_is_kept_and_another_word_is_replaced(file, target, first, final):
    engine = Speller(lambda text: first if text == "one Python map" else None)
    translator = Translator(engine, "en", target, {}).with_glossary(file(TERMS))
    assert translator.translate("one Python map") == final


def test_a_term_takes_the_suffix_of_its_stand_in(file):
    engine = Unscored({"with Python": "sugearekin", "with 41": "41ekin"}.get)
    translator = Translator(engine, "en", "eu", {}).with_glossary(file(TERMS))
    assert translator.translate("with Python") == "Pythonekin"


@pytest.mark.parametrize("liked", ["la mapa", "el mapa", "un mapa"])
def test_the_network_chooses_among_the_ways_to_put_a_term_in(file, liked):
    class Judge(Speller):
        def force(self, sources, targets, *, details, threads):
            return [Hypothesis(target, " ".join(target) == liked) for target in targets]

    engine = Judge({"the map": "la carta", "the mapa": "el mapa", "the 41": "un 41"}.get)
    assert (
        Translator(engine, "en", "es", {}).with_glossary(file(TERMS)).translate("the map") == liked
    )


def test_terms_pass_through_a_pivot(file):
    engine = PivotEngine(Speller(backwards), Speller(lambda text: text.replace("eno", "bat")))
    translator = Translator(engine, "en", "eu", {}).with_glossary(file(TERMS))
    assert translator.translate("one linear map or Python") == "bat aplicación lineal ro Python"


def test_sentences_without_terms_are_asked_for_just_as_before(file):
    texts, plain = ["one two", "one map", "it 7"], Translator(Speller(backwards), "en", "es", {})
    with_terms = plain.with_glossary(file(TERMS))
    assert plain.translate(texts) == ["eno owt", "eno pam", "ti 7"]
    before, plain.engine.asked = plain.engine.asked, []
    assert with_terms.translate(texts) == ["eno owt", "eno mapa", "ti 7"]
    assert plain.engine.asked[:3] == before
    assert all(text.startswith("one") and "two" not in text for text, *_ in plain.engine.asked[3:])


def test_the_language_model_sees_a_forced_term(toy, file):
    plain = aulari.train(toy, source="en", target="es", threads=1)
    translator = plain.with_glossary(file("zork,estrella\nblip,cable\nglass,lente de aumento\n"))
    assert translator.translate(["The zork is cold.", "The blip is cold."]) == [
        "La estrella es fría.",
        "El cable es frío.",
    ]
    [listed] = translator.nbest(["Look at the <b>glass</b>."], 5)
    assert len(listed) == 5
    assert listed[0].text == "Mira la <b>lente de aumento</b>."
    assert {(3, 2), (3, 3), (3, 4)} <= set(listed[0].links)
    assert listed[0].features["WordPenalty0"] == [-6]
    assert all(one.text.lower().count("lente de aumento") == 1 for one in listed)


def test_a_tokenized_model_takes_terms_as_its_text_has_them(toy, file):
    plain = aulari.train(toy, source="en", target="es", tokenized=True, threads=1)
    translator = plain.with_glossary(file("x-ray,rayo X-1\n"))
    assert (
        translator.translate(["look at the x - ray", "look at the x-ray"])
        == ["mira el rayo X-1"] * 2
    )


@pytest.mark.parametrize("names", [["transformer"], ["lstm"], ["transformer", "lstm"]])
def test_networks_write_terms_that_they_never_saw(request, file, names):
    folders = [request.getfixturevalue(f"{name}_model") for name in names]
    translator = aulari.load(folders, glossary=file("star,supernova\nWozniak\n"), threads=1)
    assert (
        translator.translate("Wozniak sees the <i>star</i>.") == "Wozniak ve la <i>supernova</i>."
    )


def test_a_glossary_of_other_languages_is_refused(model, file):
    with pytest.raises(InputError, match="has terms in en, fr, and none from en to es"):
        aulari.load(model, glossary=file("en,fr\nmap,carte\n"))
