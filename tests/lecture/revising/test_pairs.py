from dataclasses import replace

import pytest

from aulari.corpus.files import ParallelText
from aulari.lecture.revising import Shown, basis_of
from aulari.subtitles import Cue, Subtitles
from tests.lecture.revising.desk import Desk, in_turn

TALK = in_turn(
    "Good morning.", "Today we open", "the red file. Then we", "save it again.", "Thank you."
)


@pytest.fixture
def desk(phrase_book):
    return Desk(TALK, phrase_book())


def test_a_corrected_sentence_has_its_words_from_the_machines_cues_too(desk):
    desk.write(1, "Hoy <i>abrimos</i>")
    assert desk.pairs == [("Today we open the red file.", "Hoy abrimos THE RED FILE.")]


def test_a_change_of_lines_is_no_correction(desk):
    desk.write(0, "GOOD\nMORNING.")
    assert desk.pairs == []


def test_a_cue_of_two_sentences_is_cut_at_its_full_stop(desk):
    desk.write(2, "THE RED FILE. Luego")
    assert desk.pairs == [("Then we save it again.", "Luego SAVE IT AGAIN.")]


def test_sentences_that_a_person_made_one_are_paired_together(desk):
    desk.write(3, "SAVE IT AGAIN,")
    desk.write(4, "y gracias.")
    assert desk.pairs == [
        ("Then we save it again. Thank you.", "THEN WE SAVE IT AGAIN, y gracias.")
    ]


def test_words_moved_to_a_neighbours_cue_stay_with_their_sentence(desk):
    desk.write(0, "Buenos días. Hoy")
    desk.write(1, "abrimos")
    source = "Good morning. Today we open the red file."
    assert desk.pairs == [(source, "Buenos días. Hoy abrimos THE RED FILE.")]


def test_a_cue_that_took_in_a_removed_sentence_is_left_out(desk):
    desk.write(3, "SAVE IT AGAIN. Gracias.")
    desk.put(4, 5)
    assert desk.pairs == []


def test_a_cue_that_took_in_the_words_of_an_emptied_one_is_left_out(desk):
    desk.write(3, "SAVE IT AGAIN. Gracias.")
    desk.write(4, "")
    assert desk.pairs == []


def test_a_sentence_whose_cues_have_passed_each_other_is_left_out(phrase_book):
    desk = Desk(in_turn("We open", "the red", "old", "file now."), phrase_book())
    desk.write(1, "THE RED y")
    desk.cues[1], desk.cues[2] = (
        replace(desk.cues[n], cue=replace(desk.cues[n].cue, start=start, end=start + 3))
        for n, start in ((2, 3), (1, 6))
    )
    assert desk.pairs == []


def test_half_a_sentence_is_left_out(desk):
    desk.write(2, "el fichero rojo. THEN WE")
    desk.put(1, 2)
    assert desk.pairs == []


def test_a_cue_that_was_split_is_paired_by_its_time(desk):
    desk.put(0, 1, Cue(0, 1.5, "Buenos"), Cue(1.5, 3, "días."))
    assert desk.pairs == [("Good morning.", "Buenos días.")]


def test_a_flagged_sentence_is_paired_only_once_all_its_cues_are_corrected(phrase_book):
    desk = Desk(in_turn("We open", "the red file."), phrase_book())
    desk.write(0, "Abrimos")
    desk.say(1, "the blue file.")
    desk.write(0, "Ya abrimos")
    assert desk.pairs == []
    desk.write(1, "el fichero azul.")
    assert desk.pairs == [("We open the blue file.", "Ya abrimos el fichero azul.")]


def test_of_an_imported_translation_only_what_was_corrected_is_paired(phrase_book):
    source = in_turn("Good morning.", "Sit down.")
    cues = [Shown(c.text, c, is_edited=True) for c in in_turn("Buenos días.", "Sentaos.")]
    desk = Desk(source, phrase_book(), cues=cues, basis=basis_of(Subtitles(source, "en")))
    desk.write(1, "Siéntense.")
    assert desk.pairs == [("Sit down.", "Siéntense.")]


def test_corrections_come_back_in_another_lecture(trained):
    source = ["- Open the file.", "[door closes]", "Save it.", "Close it."]
    written = ["- Abran el fichero.", "[portazo]", "Guárdenlo", "y ciérrenlo."]
    desk = Desk(in_turn(*source), trained.with_memory(ParallelText([], [])))
    for at, text in enumerate(written):
        desk.write(at, text)
    taught = trained.with_memory(ParallelText(*map(list, zip(*desk.pairs, strict=True))))
    other = Desk(in_turn("Welcome.", *source), taught)
    assert " ".join(other.texts[1:]) == " ".join(written)
