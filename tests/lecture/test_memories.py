import json
import math
from pathlib import Path

import pytest

import aulari
from aulari import InputError, Translator
from aulari.lecture import translate_subtitles
from aulari.lecture.memories import Memories
from aulari.lecture.outcomes import outcome_figures
from aulari.subtitles import read_subtitles
from aulari.text.hypothesis import Hypothesis
from tests.lecture.test_batch import edit, heard, run, srt, written  # noqa: F401
from tests.lecture.test_translation import in_turn

LONG = "We " + ", and then ".join(f"look at the part that has number {n}" for n in range(4)) + "."


class Shouting:
    """It counts as a network, whose sentences are cut and dressed."""

    kind, tokenized, spells = "made up", False, True

    def fits(self, tokens):
        return True

    def translate(self, sentences, **options):
        return [[Hypothesis([token.upper() for token in tokens])] for tokens in sentences]


def shouting(target="es"):
    return Translator(Shouting(), "en", target, {})


def said(path):
    return " ".join(word for cue in read_subtitles(path).cues for word in cue.text.split())


@pytest.mark.parametrize(
    ("cues", "source", "correction", "result"),
    [
        ([LONG[:80], LONG[80:]], LONG[:80].strip() + " " + LONG[80:].strip(), "Todo eso.", None),
        (["look at this"], "look at this", "Mira esto.", None),
        (["Yes. It is", "red."], "Yes. It is red.", "Sí, es rojo.", None),
        (["Look at this"], "Hi. Look at this", "Hola. Mira.", "Mira."),
        (["[applause]"], "[applause]", "(aplausos)", None),
        (["- Who is it?"], "Who is it?", "¿Quién es?", "- ¿Quién es?"),
        (["<i>Yes. It is</i>"], "Yes. It is", "Sí, lo es", "<i>Sí, lo es</i>"),
        (["It is <i>red</i>"], "It is red", "Es muy rojo", "Es muy <i>rojo</i>"),
        (["It is red"], "It is <i>red</i>", "Es <i>rojo</i>", "Es rojo"),
        (["If x &lt; 3."], "If x < 3.", "Si x < 3.", "Si x &lt; 3."),
        (["Hi.", "Yes.", "Fine.", "Bye."], "Yes. Fine.", "Quizá.", "HI. Quizá. BYE."),
        (["Take v. Add W. Do it."], "Do it.", "Hazlo.", "TAKE V. ADD W. Hazlo."),
        (["Ask Dr. Ruiz."], "Ruiz.", "Otro.", "ASK DR. RUIZ."),
        (["[music] Hi."], "[music] Hi.", "Hola.", None),
        (["- Yes.", "- No."], "Yes. No.", "Quizá.", "- YES. - NO."),
    ],
)
def test_a_corrected_sentence_comes_back_from_subtitles(cues, source, correction, result):
    translator = shouting()
    translator.learn(source, correction)
    translated = translate_subtitles(in_turn(*cues), translator)
    assert " ".join(cue.markup for cue in translated.cues).split() == (result or correction).split()


def test_each_target_gets_only_its_own_corrections(caplog):
    Path("es.csv").write_text("en,es\nThe mood.,El humor.\n")
    Path("eu.csv").write_text("eu;en\nUmorea.;The mood.\n")
    written("en", [shouting(tag) for tag in ("es", "eu", "ca")], memory=["es.csv", "eu.csv"])
    texts = [said(f"talk.{tag}.vtt") for tag in ("es", "eu", "ca")]
    assert texts == ["El humor.", "Umorea.", "THE MOOD."]
    assert caplog.text.count("--memory has nothing") == caplog.text.count("from en to ca,") == 1


TMX = """<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Hi.</seg></tuv>
<tuv xml:lang="es"><seg>Hola.</seg></tuv></tu></body></tmx>"""
XLIFF = """<xliff version="1.2"><file source-language="en" target-language="es"><body>
<trans-unit id="1"><source>Hi.</source><target>Hola.</target></trans-unit></body></file></xliff>"""
PO = 'msgid ""\nmsgstr "Language: es\\n"\n\nmsgid "Hi."\nmsgstr "Hola."\n'
CUE = "1\n00:00:01,000 --> 00:00:03,000\n{}\n"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("m.tsv", {"m.tsv": "English\tSpanish\nHi.\tHola.\n"}),
        ("m.tmx", {"m.tmx": TMX}),
        ("m.xlf", {"m.xlf": XLIFF}),
        ("m.po", {"m.po": PO}),
        ("m", {"m.en": "Hi.\n", "m.es": "Hola.\n"}),
        ("m", {"m.en.srt": CUE.format("Hi."), "m.es.srt": CUE.format("Hola.")}),
    ],
)
def test_a_corpus_of_any_kind_may_lack_one_target_but_not_all(name, files):
    for file, text in files.items():
        Path(file).write_text(text)
    memories = Memories([name])
    memories.check("en", ["eu", "es"], is_only_source=True)
    assert memories.corrections("en", "es") == (["Hi."], ["Hola."])
    assert memories.corrections("en", "eu") == ([], [])
    with pytest.raises(InputError, match="Cannot use --memory"):
        Memories([name]).check("en", ["eu"], is_only_source=True)


def test_a_memory_that_is_unclear_or_broken_stops_the_run_before_any_work(heard):  # noqa: F811
    files = {"bare.tsv": "Hi.\tHola.\n", "m.en": "a\nb\n", "m.es": "c\nd\n", "m.eu": "e\n"}
    for file, text in files.items():
        Path(file).write_text(text)
    for name, message in {"bare.tsv": "does not say whether", "m": "2 lines", "x": "no x"}.items():
        with pytest.raises(InputError, match=message):
            written("en", [shouting(), shouting("eu")], memory=name)
    assert not heard.steps


def test_a_memory_adds_to_a_translators_own_and_leaves_it_alone():
    Path("m.csv").write_text("en,es\nYes.,Sí.\n")
    srt("said.srt", "Yes. No.")
    (translator := shouting()).learn("No.", "Qué va.")
    made = aulari.subtitle("talk.wav", "en", translator, memory="m.csv", transcript="said.srt")
    assert " ".join(cue.text for cue in made["es"].cues) == "Sí. Qué va."
    assert translator.corrections == (["No."], ["Qué va."])


def test_new_corrections_replace_nothing_but_say_how_to(caplog):
    for correction in "El humor.", "El ánimo.":
        assert "--force" not in caplog.text
        Path("m.csv").write_text(f"en,es\nThe mood.,{correction}\n")
        written("en", [shouting()], memory="m.csv")
    assert "--force" in caplog.text
    assert said("talk.es.vtt") == "El humor."


def test_a_review_puts_the_doubtful_first_and_takes_the_published_time(trained):
    source = in_turn("The Moon has phases.", "Quarterly dividends", "plummeted.", "…")
    review = translate_subtitles(source, trained, confidence=True).review
    worst = review.sentences[0]
    assert (worst.source, worst.start, worst.end) == ("Quarterly dividends plummeted.", 2, 6)
    assert review.sentences[-1].expected_ter < review.expected_ter < worst.expected_ter
    assert review.minutes == pytest.approx(2.67 * math.log(review.expected_ter) * 8 / 60, abs=0.06)
    assert translate_subtitles(source, trained).review is None
    assert translate_subtitles(in_turn(), trained, confidence=True).review == (0, 0, [])


def test_a_batch_predicts_the_review_until_somebody_has_made_it(trained):
    def forecasts():
        outcomes = run("en", [trained, shouting("eu")])[1]
        return outcome_figures(outcomes)["recordings"][0]["review_by_language"]

    review = aulari.subtitle("talk.wav", "en", trained)["es"].review
    expected = {"es": {"expected_ter": review.expected_ter, "review_minutes": review.minutes}}
    assert [forecasts(), forecasts()] == [expected, expected]
    edit("talk.es.vtt", "mood", "humor")
    assert forecasts() == {}


def test_a_report_is_always_of_the_translation_beside_it(trained, caplog):
    report = Path("talk.es.vtt.review.json")
    written("en", [trained])
    assert written("en", [trained], confidence=True) == [report.name]
    assert json.loads(report.read_text())["sentences"][0]["translation"] == said("talk.es.vtt")
    assert written("en", [trained], confidence=True) == []
    edit("talk.en.vtt", "mood", "Moon")
    assert written("en", [trained]) == ["talk.es.vtt"]
    assert not report.exists()
    (other := trained.with_memory()).learn("The Moon.", "El satélite.")
    assert written("en", [other], confidence=True) == []
    assert "translated otherwise" in caplog.text


def test_confidence_from_a_model_that_has_none_stops_before_any_work(heard):  # noqa: F811
    with pytest.raises(InputError, match="no calibrated confidence"):
        written("en", [shouting()], confidence=True)
    assert not heard.steps
