import re

import pytest

from aulari.documents import passes
from tests.documents.engines import knowing, shouting

SENTENCE = "Call <code>f()</code> on the <b>red</b> list <code>a</code>."


def test_a_sentence_is_translated_whole_and_its_parts_follow_their_words(translating):
    engine = knowing({"Call x_1 on the <s1>red</s1> list x_2.": "X_2 lista <s1>roja</s1> x_1."})
    assert translating("html", SENTENCE, engine) == (
        "<code>a</code> lista <b>roja</b> <code>f()</code>."
    )


@pytest.mark.parametrize(
    "fault",
    [
        lambda text: text.replace("x_1", ""),
        lambda text: text.replace("x_2", "x_1"),
        lambda text: re.sub("<.*?>", "", text),
        lambda text: text.replace("red", ""),
        lambda text: text.replace("<s1>red</s1>", "</s1>red<s1>"),
        lambda text: "",
    ],
)
def test_an_engine_that_loses_a_part_is_given_the_pieces(translating, fault):
    def engine(texts):
        return shouting([fault(text) if "x_1" in text else text for text in texts])

    assert translating("html", SENTENCE, engine) == (
        "CALL <code>f()</code> ON THE <b>RED</b> LIST <code>a</code>."
    )


def test_code_that_an_engine_says_twice_is_written_once(translating):
    engine = knowing({"Use x_1.": "Usa x_1x_1."})
    assert translating("md", "Use `a`.", engine) == "Usa `a`."


def test_a_name_in_the_text_is_not_taken_for_a_stand_in(translating):
    engine = knowing({"Set x_1 to x_2.": "Pon x_2 en x_1."})
    assert translating("md", "Set x_1 to `0`.", engine) == "Pon `0` en x_1."


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("Pure H<sub>2</sub>O boils.", "Pure x_1 boils."),
        ("Two <code>list</code>s here", "Two x_1 here"),
        ("<i>Name</i><i>Value</i>", "<s1>Name</s1> <s2>Value</s2>"),
        ("<img src=a>Home", "<n1/>Home"),
        ("The method<code>3</code> works", "The method<n1/> works"),
        ("See <a href=b><code>f</code></a> now", "See x_1 now"),
        ("It rains.<sup><a href=#n>1</a></sup> We stay.", "It rains.<n1/> We stay."),
        ("The<b> red </b>one", "The <s1>red</s1> one"),
        ("one<b> </b>word", "one<h1/> word"),
        ("<b><i>All of it</i></b>", "All of it"),
        ("The tag &lt;div&gt; here", "The tag x_1 here"),
        ("See https://a.org/b_(c), please", "See x_1, please"),
    ],
)
def test_what_the_translator_is_shown(translating, page, shown):
    assert translating("html", page, knowing({shown: shown})) == page


def test_the_links_of_a_menu_are_translated_one_by_one(translating):
    engine = knowing({"Home": "Inicio", "about us": "nosotros"})
    output = translating("html", "<a>Home</a><a>about us</a> | <a>Home</a>", engine)
    assert output == "<a>Inicio</a><a>nosotros</a> | <a>Inicio</a>"


def test_equal_paragraphs_are_translated_once_and_in_batches(translating, monkeypatch):
    monkeypatch.setattr(passes, "CHARACTERS_IN_A_BATCH", 10)
    batches = []
    text = "Use `a`\n\n**Use `b`**\n\nsecond\n\nthird\n"
    translating("md", text, lambda texts: batches.append(texts) or texts)
    assert batches == [["Use x_1", "second"], ["third"]]
