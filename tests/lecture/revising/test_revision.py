import subprocess
import sys
from dataclasses import replace

import pytest

from aulari.corpus.files import ParallelText
from aulari.lecture import translate_subtitles
from aulari.lecture.revising import Basis, Shown, basis_of, expected_ter, is_current
from aulari.subtitles import TED, Cue, Subtitles, find_norm, read_subtitles
from tests.lecture.revising.desk import Desk, in_turn

TALK = in_turn(
    "Good morning.", "Today we open", "the red file. Then we", "save it again.", "Thank you."
)


@pytest.fixture
def desk(phrase_book):
    return Desk(TALK, phrase_book())


@pytest.mark.parametrize(
    ("name", "norm"), [("blocks4all.en.vtt", TED), ("hf-bleu.en.srt", find_norm("netflix"))]
)
def test_the_first_translation_is_that_of_a_subtitle_file(shared, phrase_book, name, norm):
    talk = read_subtitles(shared / "subtitles/talks" / name, "en")
    desk = Desk(talk.cues, phrase_book(), norm)
    expected = translate_subtitles(talk, phrase_book(), norm=norm).cues
    assert [shown.cue for shown in desk.cues] == expected


def test_cues_say_how_many_words_of_each_sentence_they_hold(desk):
    assert [shown.holds for shown in desk.cues] == [
        ((0, 2),),
        ((1, 3),),
        ((1, 3), (2, 2)),
        ((2, 3),),
        ((3, 2),),
    ]
    assert desk.basis[0] == Basis(0, 0, 3, "Good morning.", "GOOD MORNING.", None)


def test_with_nothing_changed_nothing_changes(desk):
    before = desk.cues, desk.basis
    assert is_current(desk.transcript, desk.basis)
    assert desk.revise() == []
    assert (desk.cues, desk.basis) == before


def test_only_the_changed_sentence_is_translated_and_its_neighbour_keeps_its_words(desk):
    desk.translator.known["Then we save it again."] = ("Otra cosa.", [])
    ids = desk.ids
    assert desk.say(1, "Today we close") == ["Today we close the red file."]
    assert desk.texts[1:4] == ["TODAY WE CLOSE", "THE RED FILE. THEN WE", "SAVE IT AGAIN."]
    assert desk.times == [(cue.start, cue.end) for cue in TALK]
    assert [desk.ids[n] for n in (0, 3, 4)] == [ids[n] for n in (0, 3, 4)]
    assert desk.outdated == {}


def test_a_sentence_with_an_edited_cue_is_flagged_in_all_its_cues(desk):
    desk.write(1, "Hoy abrimos")
    before = [shown.cue for shown in desk.cues]
    desk.say(1, "Today we close")
    assert [shown.cue for shown in desk.cues] == before
    assert desk.outdated == dict.fromkeys(desk.ids[1:3], "TODAY WE CLOSE THE RED FILE.")
    assert desk.basis[1][3:5] == ("Today we close the red file.", "TODAY WE OPEN THE RED FILE.")
    assert is_current(desk.transcript, desk.basis)


def test_an_edited_cue_does_not_hold_back_the_next_changed_sentence(desk):
    desk.write(0, "Buenos días.")
    desk.source[0] = replace(TALK[0], markup="Good evening.")
    desk.say(1, "Today we close")
    assert desk.outdated == {desk.ids[0]: "GOOD EVENING."}
    assert desk.texts[:2] == ["Buenos días.", "TODAY WE CLOSE"]


def test_a_flagged_cue_stays_even_if_its_other_sentence_changes_too(desk):
    desk.write(1, "Hoy abrimos")
    texts = desk.texts
    desk.say(2, "the blue file. Now we")
    first, second = "TODAY WE OPEN THE BLUE FILE.", "NOW WE SAVE IT AGAIN."
    assert desk.texts == texts
    assert [desk.outdated[id] for id in desk.ids[1:4]] == [first, f"{first} {second}", second]


def test_a_removed_sentence_takes_the_machines_cue_with_it_but_not_a_persons(desk):
    desk.write(4, "Gracias.")
    desk.source = desk.source[1:4]
    assert desk.revise() == []
    assert (desk.texts[0], desk.texts[-1]) == ("TODAY WE OPEN", "Gracias.")
    assert desk.outdated == {desk.ids[-1]: ""}


def test_a_sentence_added_to_a_cue_joins_the_machines_cue_or_flags_a_persons(desk):
    desk.write(4, "Gracias.")
    assert desk.say(0, "Good morning. Sit down.") == ["Sit down."]
    assert desk.texts[0] == "GOOD MORNING. SIT DOWN."
    desk.say(4, "Thank you. Bye.")
    assert (desk.texts[-1], desk.outdated) == ("Gracias.", {desk.ids[-1]: "BYE."})


def test_a_full_stop_that_is_removed_makes_one_sentence_of_two(desk):
    assert desk.say(0, "Good morning,") == ["Good morning, Today we open the red file."]


def test_a_cue_that_a_person_made_goes_by_its_time(desk):
    desk.put(4, 5, Cue(11.9, 13, "Muchas"), Cue(13, 15, "gracias."))
    desk.cues[3] = replace(desk.cues[3], cue=replace(desk.cues[3].cue, end=11.9))
    desk.say(3, "save it twice.")
    assert (desk.texts[3], desk.times[3], desk.outdated) == ("SAVE IT TWICE.", (9, 11.9), {})
    desk.say(4, "Thanks.")
    assert desk.outdated == dict.fromkeys(desk.ids[4:], "THANKS.")


@pytest.mark.parametrize("first", [0, 4])
def test_retimed_sentences_move_their_cues_without_the_model(desk, first):
    texts = desk.texts
    desk.source[first:] = [replace(c, start=c.start + 3, end=c.end + 3) for c in TALK[first:]]
    assert not is_current(desk.transcript, desk.basis)
    assert desk.revise() == []
    assert (desk.texts, desk.outdated) == (texts, {})
    assert desk.times == [(cue.start, cue.end) for cue in desk.source]


@pytest.mark.parametrize(
    ("first", "last", "cues"),
    [
        (1, 2, [Cue(3, 6, "Today\nwe open")]),
        (0, 2, [Cue(0, 6, "Good morning.\nToday we open")]),
        (2, 3, [Cue(6, 7, "the red"), Cue(7, 9, "file. Then we")]),
        (4, 5, [Cue(12.1, 15.1, "Thank you.")]),
    ],
)
def test_lines_cuts_and_slight_retiming_are_no_change(desk, first, last, cues):
    desk.source[first:last] = cues
    assert is_current(desk.transcript, desk.basis)


def test_of_repeated_sentences_the_one_that_was_removed_goes(phrase_book):
    desk = Desk(in_turn(*["Right."] * 5), phrase_book())
    ids = desk.ids
    del desk.source[1], ids[1]
    assert (desk.revise(), desk.ids) == ([], ids)


def test_in_captions_without_punctuation_an_edit_leaves_later_sentences_alone(phrase_book):
    texts = [" ".join(f"w{n}x{m}" for m in range(5)) for n in range(60)]
    desk = Desk(in_turn(*texts), phrase_book())
    ids = desk.ids
    asked = desk.say(2, f"{texts[2]} well then")
    assert len(" ".join(asked).split()) == 25 + 2
    assert desk.ids[-55:] == ids[-55:]


def test_a_sign_and_the_speech_under_it_are_revised_apart(phrase_book):
    sign = Cue(3, 9, "Exit", settings="line:0")
    desk = Desk([*TALK, sign], phrase_book())
    at = desk.texts.index("EXIT")
    desk.put(at, at + 1, replace(sign, markup="Salida", end=8))
    desk.say(1, "Today we close")
    assert (desk.outdated, desk.pairs) == ({}, [("Exit", "Salida")])
    assert desk.times[desk.texts.index("TODAY WE CLOSE")] == (3, 6)


def test_an_edited_cue_is_not_covered_when_its_source_comes_to_overlap_another(phrase_book):
    desk = Desk([*TALK, Cue(15, 18, "Exit.", settings="line:0")], phrase_book())
    desk.write(5, "Salida.")
    texts = desk.texts
    for start in (14, 15):
        desk.source[5] = replace(desk.source[5], start=start)
        desk.revise()
        assert desk.texts == texts


def test_voices_styles_and_places_stay(phrase_book):
    cue = Cue(0, 4, "<v Host><i>Look.</i></v>\n<v Guest>At what?</v>", settings="align:start")
    desk = Desk([cue], phrase_book())
    desk.say(0, cue.markup.replace("what", "<b>whom</b>"))
    markup = "<v Host><i>LOOK.</i></v>\n<v Guest>AT <b>WHOM</b>?</v>"
    assert [shown.cue for shown in desk.cues] == [replace(cue, markup=markup)]


def test_a_script_without_spaces_keeps_a_neighbours_characters(phrase_book):
    known = {"Sit.": ("请坐。", []), "Hello.": ("你好。", []), "Bye.": ("再见了。", [])}
    desk = Desk(in_turn("Sit. Hello."), phrase_book(known, target="zh"))
    desk.say(0, "Sit. Bye.")
    assert "".join(desk.texts[0].split()) == "请坐。再见了。"
    assert [count for _, count in desk.cues[0].holds] == [3, 4]


def test_an_empty_transcript_has_an_empty_translation(desk):
    desk.source = []
    assert (desk.revise(), desk.cues, desk.basis) == ([], [], [])


def test_a_memory_that_regroups_sentences_is_no_change_of_the_transcript(phrase_book):
    book = phrase_book()
    book.corrections = ParallelText(["Hello. Come in."], ["Hola, pasen."])
    desk = Desk(in_turn("Hello.", "Come in.", "Sit down."), book)
    assert book.asked == ["Hello. Come in.", "Sit down."]
    book.corrections = ParallelText([], [])
    assert desk.say(2, "Stand up.") == ["Stand up."]


def test_an_imported_translation_is_flagged_where_its_transcript_changes(phrase_book):
    cues = [Cue(0, 3.2, "Buenos días."), Cue(3.2, 7.5, "Hoy abrimos el fichero rojo.")]
    imported = [Shown(str(n), cue, is_edited=True) for n, cue in enumerate(cues)]
    desk = Desk(TALK, phrase_book(), cues=imported, basis=basis_of(Subtitles(TALK, "en")))
    assert (desk.translator.asked, desk.cues) == ([], imported)
    desk.say(1, "Today we close")
    assert (desk.cues, desk.outdated) == (imported, {"1": "TODAY WE CLOSE THE RED FILE."})


def test_a_cue_is_as_doubtful_as_its_worst_sentence(desk):
    basis = {one.key: one._replace(expected_ter=10.0 * one.key) for one in desk.basis}
    assert [expected_ter(shown, basis) for shown in desk.cues] == [0, 10, 20, 20, 30]
    assert expected_ter(desk.cues[0], {one.key: one for one in desk.basis}) is None


def test_a_calibrated_model_gives_the_confidence_that_a_review_has(trained):
    review = translate_subtitles(Subtitles(TALK), trained, confidence=True).review
    desk = Desk(TALK, trained.with_memory(ParallelText([], [])))
    expected = {doubt.source: doubt.expected_ter for doubt in review.sentences}
    assert {one.source: one.expected_ter for one in desk.basis} == expected


def test_importing_it_loads_no_engine():
    code = (
        "import sys, aulari.lecture.revising; sys.exit(bool({'numba', 'torch'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
