import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari import InputError
from aulari.lecture import translate_subtitle_file, translate_subtitles
from aulari.subtitles import TED, Cue, Subtitles, Word, find_norm, read_subtitles
from tests.subtitles.rules import ANY_NORM, assert_kept


def in_turn(*texts):
    """Cues of two seconds each."""
    return Subtitles([Cue(2 * n, 2 * n + 2, text) for n, text in enumerate(texts)])


def summary(subtitles):
    return [(cue.start, cue.end, cue.markup) for cue in subtitles.cues]


def test_whole_sentences_stay_in_their_cues(phrase_book):
    book = phrase_book(
        {
            "Open the file.": ("Abre el fichero que hemos creado.", []),
            "Now save it.": ("Guárdalo.", []),
        }
    )
    translated = translate_subtitles(in_turn("Open the file.", "Now save it."), book)
    assert summary(translated) == [(0, 2, "Abre el fichero que hemos creado."), (2, 4, "Guárdalo.")]
    assert translated.language == "es"


def test_a_sentence_in_two_cues_is_translated_whole_and_spread_over_both(phrase_book):
    links = [(0, 0), (1, 0), (2, 1), (3, 3), (4, 2), (5, 4)]
    book = phrase_book({"We need the red cable here.": ("Necesitamos el cable rojo aquí.", links)})
    first, second = translate_subtitles(in_turn("We need the red", "cable here."), book).cues
    assert f"{first.text} {second.text}" == "Necesitamos el cable rojo aquí."
    assert (first.start, first.end, second.start, second.end) == (0, 2, 2, 4)


@pytest.mark.parametrize("cut", [2, 3, 4])
def test_links_decide_where_a_sentence_is_cut(phrase_book, cut):
    words = ["uno", "dos", "tres", "cuatro", "cinco", "seis"]
    book = phrase_book({"one two": (" ".join(words), [(j >= cut, j) for j in range(6)])})
    assert translate_subtitles(in_turn("one", "two"), book).cues[0].text.split() == words[:cut]


@pytest.mark.parametrize("links", [[], [(0, 0)], [(3, 0)]])
def test_a_short_translation_covers_all_the_cues_of_its_sentence(phrase_book, links):
    book = phrase_book({"Thank you very much.": ("Gracias.", links)})
    translated = translate_subtitles(in_turn("Hi.", "Thank you", "very much.", "Bye."), book)
    assert summary(translated) == [(0, 2, "HI."), (2, 6, "Gracias."), (6, 8, "BYE.")]


def test_a_cue_that_grows_is_broken_anew(phrase_book):
    longer = "Hoy hablaremos de las fases de la Luna y de los eclipses que producen."
    book = phrase_book({"Today: phases and eclipses.": (longer, [])})
    (cue,) = translate_subtitles(in_turn("Today:\nphases and eclipses."), book).cues
    assert cue.text == "Hoy hablaremos de las fases de la Luna\ny de los eclipses que producen."


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["(screen whooshing)", "- What is it?"], ["screen whooshing", "What is it?"]),
        (["[music] We are", "all back. [ hum ]"], ["music", "We are all back.", "hum"]),
        (["-Wait for\n-No way.", "&gt;&gt; Fine."], ["Wait for", "No way.", "Fine."]),
        (["<v Ana>A bit later</v>", "<v Jon>maybe", "now?"], ["A bit later", "maybe now?"]),
        (["<v Ana>It is</v>", "<v Ana>red.</v>"], ["It is red."]),
        (["A test", "(or exam) is due."], ["A test (or exam) is due."]),
        (["It falls to", "-5 at night."], ["It falls to -5 at night."]),
        (["Ask Dr.", "Ruiz. She knows."], ["Ask Dr. Ruiz.", "She knows."]),
        (["♪ la la ♪", "Good morning."], ["♪ la la ♪", "Good morning."]),
    ],
)
def test_sounds_and_speakers_are_not_run_into_sentences(phrase_book, cues, sentences):
    book = phrase_book()
    source = in_turn(*cues)
    translated = translate_subtitles(source, book)
    assert book.asked == sentences
    assert [cue.text for cue in translated.cues] == [cue.text.upper() for cue in source.cues]


def test_captions_without_punctuation_are_cut_at_pauses_and_by_length(phrase_book):
    book = phrase_book()
    cues = [Cue(0, 1, "hello"), Cue(1, 2, "everyone")]
    cues += [Cue(n, n + 1, "and so it goes on") for n in range(3, 43)]
    translate_subtitles(Subtitles(cues), book)
    assert book.asked[0] == "hello everyone"
    assert all(8 <= len(sentence.split()) <= 25 for sentence in book.asked[1:])


def test_styles_follow_their_words_and_text_that_looks_like_a_tag_stays_text(phrase_book):
    source = in_turn('Use <font color="red">the red', "<i>&lt;b&gt; tag</i> if x &lt; 3.")
    assert [cue.markup for cue in translate_subtitles(source, phrase_book()).cues] == [
        'USE <font color="red">THE RED</font>',
        "<i>&lt;b&gt; TAG</i> IF X &lt; 3.",
    ]


def test_text_that_the_translator_loses_is_kept(phrase_book):
    translated = translate_subtitles(in_turn("Um."), phrase_book({"Um.": ("", [])}))
    assert summary(translated) == [(0, 2, "Um.")]


WEBVTT = """WEBVTT
Language: {}

STYLE
::cue {{
  color: yellow;
}}

intro
00:00:01.000 --> 00:00:03.000 align:start
<v Ana Ruiz>{}</v>

NOTE check this

00:00:03.000 --> 00:00:05.000
<c.loud>{}</c>

NOTE the end
"""


def test_settings_voices_notes_and_styles_survive_untranslated(phrase_book, tmp_path, capsys):
    (tmp_path / "a.vtt").write_text(WEBVTT.format("en", "Good day.", "Sit down."))
    translate_subtitle_file(tmp_path / "a.vtt", "-", phrase_book(), force=False)
    assert capsys.readouterr().out == WEBVTT.format("es", "GOOD DAY.", "SIT DOWN.")


def test_the_output_is_checked_before_translating_and_picks_the_format(phrase_book, tmp_path):
    book, source, output = phrase_book(), tmp_path / "a.vtt", tmp_path / "b.srt"
    in_turn("Hi.").save(source)
    output.write_text("corrected")
    for path in (output, tmp_path / "b.doc"):
        with pytest.raises(InputError, match=path.name):
            translate_subtitle_file(source, path, book, force=False)
    assert (book.asked, output.read_text()) == ([], "corrected")
    translate_subtitle_file(source, output, book, force=True)
    assert output.read_text() == "1\n00:00:00,000 --> 00:00:02,000\nHI.\n\n"


LONG = "Esta frase ha crecido mucho al traducirla, y ahora necesita bastante más de dos líneas."


def test_text_too_long_for_its_cue_shares_its_time_and_keeps_its_style(phrase_book):
    source = Subtitles([Cue(10, 16, "<v Ana>It grew.</v>", "intro", "line:0")])
    first, second = translate_subtitles(source, phrase_book({"It grew.": (LONG, [])})).cues
    assert (first.start, first.end, second.end) == (10, second.start, 16)
    assert first.text == "Esta frase ha crecido mucho al traducirla,"
    assert second.markup.startswith("<v Ana>y ahora")
    assert (first.identifier, second.identifier, second.settings) == ("intro", "", "line:0")


def test_two_speakers_whose_lines_are_out_of_balance_get_a_cue_each(phrase_book):
    translated = translate_subtitles(in_turn("-Wait for\n-No.", "Fine."), phrase_book())
    assert summary(translated) == [(0, 1, "-WAIT FOR"), (1, 2, "-NO."), (2, 4, "FINE.")]


@pytest.mark.parametrize("keep_times", [False, True])
def test_a_mark_is_never_left_alone_in_a_cue(phrase_book, keep_times):
    book = phrase_book({"Thanks a lot!": ("Merci !", [])}, target="fr")
    translated = translate_subtitles(in_turn("- Thanks", "a lot!"), book, keep_times=keep_times)
    assert summary(translated) == [(0, 4, "- Merci !")]


def test_a_cut_inside_a_cue_follows_the_times_of_its_words(phrase_book):
    def cut(second_word):
        words = (Word("It", 0, second_word), Word("grew.", second_word, 7))
        book = phrase_book({"It grew.": (LONG, [(j >= 7, j) for j in range(15)])})
        cues = translate_subtitles(Subtitles([Cue(0, 7, "It grew.", words=words)]), book).cues
        assert not any(cue.words for cue in cues)
        return cues[1].start

    assert cut(2) < 3 < 4 < cut(5)


def test_a_fast_cue_takes_silence_but_not_the_time_of_another_sentence(phrase_book, caplog):
    longer = "Guárdalo en la carpeta que hemos creado."  # 40 characters: 1.905 s at 21 a second
    book = phrase_book({"Save it.": (longer, [])})
    source = Subtitles([Cue(0, 1, "Save it."), Cue(1, 5, "Good."), Cue(5, 6, "Save it.")])
    with caplog.at_level(logging.INFO, "aulari"):
        logger = logging.getLogger("aulari")
        logger.addHandler(caplog.handler)
        translated = translate_subtitles(source, book)
        logger.removeHandler(caplog.handler)
    assert summary(translated) == [(0, 1, longer), (1, 5, "GOOD."), (5, 6.905, longer)]
    assert "1 of 3 cues in es (reading-speed 1). `aulari check`" in caplog.text


def test_the_speed_is_that_of_the_target_language(phrase_book):
    source = Subtitles([Cue(0, 1, "x" * 33 + ".")])
    (cue,) = translate_subtitles(source, phrase_book(), norm=find_norm("netflix")).cues
    assert cue.end == 34 / 17


def test_kept_times_give_the_same_cues_even_against_the_norm(phrase_book):
    source = Subtitles([Cue(0, 0.5, "It grew."), Cue(2, 12, "Thank you"), Cue(12, 13, "a lot.")])
    book = phrase_book({"It grew.": (LONG, []), "Thank you a lot.": ("Muchas gracias.", [])})
    cues = translate_subtitles(source, book, keep_times=True).cues
    assert [(cue.start, cue.end) for cue in cues] == [(0, 0.5), (2, 12), (12, 13)]
    assert [cue.text.replace("\n", " ") for cue in cues] == [LONG, "Muchas", "gracias."]
    assert max(map(len, cues[0].text.split("\n"))) <= 42


@pytest.mark.parametrize("place", [{"settings": "line:0"}, {"overrides": r"{\an8}"}])
def test_a_sign_over_speech_keeps_its_time_and_stays_out_of_the_sentence(phrase_book, place):
    cues = [Cue(0, 3, "We start with"), Cue(1, 5, "Chapter one", **place), Cue(3, 6, "some cells.")]
    book = phrase_book()
    translated = translate_subtitles(Subtitles(cues), book)
    assert book.asked == ["We start with some cells.", "Chapter one"]
    assert summary(translated)[1] == (1, 5, "CHAPTER ONE")


def test_a_hesitation_after_an_article_does_not_end_a_bare_sentence(phrase_book):
    book = phrase_book()
    cues = [Cue(0, 1, "look at the"), Cue(2, 3, "second graph"), Cue(4, 5, "it falls")]
    translate_subtitles(Subtitles(cues), book)
    assert book.asked == ["look at the second graph", "it falls"]


def test_a_network_gets_bare_captions_as_sentences_and_gives_them_back_bare(phrase_book):
    book = phrase_book({"Look at this.": ("Mira esto.", [])}, is_neural=True)
    assert summary(translate_subtitles(in_turn("look at this"), book)) == [(0, 2, "mira esto")]


@pytest.mark.parametrize("is_neural", [False, True])
def test_only_a_network_gets_a_very_long_sentence_in_clauses(phrase_book, is_neural):
    first, second = "We heat " + "very " * 14 + "slowly,", "then we wait " + "long " * 13 + "hours."
    known = {first: ("Calentamos.", []), second: ("Luego esperamos.", [])}
    book = phrase_book(known | {f"{first} {second}": ("Entera.", [])}, is_neural=is_neural)
    cues = translate_subtitles(in_turn(first, second), book).cues
    expected = ["Calentamos,", "luego esperamos."] if is_neural else ["Entera."]
    assert [cue.text for cue in cues] == expected


def test_a_translation_without_spaces_is_broken_between_characters(phrase_book):
    book = phrase_book({"The Moon.": ("月" * 60, [])}, target="zh")
    (cue,) = translate_subtitles(Subtitles([Cue(0, 5, "The Moon.")]), book).cues
    assert cue.text == "月" * 30 + "\n" + "月" * 30


def words_of(cues):
    return [word for cue in cues for word in cue.text.upper().split()]


PIECES = ["word", "Long" * 4, "end.", "-", "-a", "(", ")", "(a)", "[b", "c]", "\n", "<i>", "<v A>"]
CUES = st.builds(
    lambda start, length, pieces: Cue(start / 4, (start + length) / 4, " ".join(pieces)),
    st.integers(0, 40),
    st.integers(0, 40),
    st.lists(st.sampled_from(PIECES), max_size=20),
)


@given(st.lists(CUES, max_size=8), ANY_NORM, st.booleans())
def test_whatever_the_cues_no_text_is_lost_and_the_norm_holds(phrase_book, cues, norm, is_neural):
    book = phrase_book(is_neural=is_neural)
    translated = translate_subtitles(Subtitles(cues), book, norm=norm).cues
    assert words_of(translated) == words_of(sorted(cues, key=lambda cue: cue.start))
    assert_kept(translated, norm)


SENTENCES = st.lists(st.tuples(st.integers(1, 15), st.integers(1, 40)), min_size=1, max_size=6)
PACES = st.lists(
    st.tuples(st.integers(1, 12), st.integers(1, 40), st.integers(0, 3)), min_size=1, max_size=5
)


@given(SENTENCES, PACES, ANY_NORM, st.booleans())
def test_no_sentence_drifts_into_the_time_of_another(phrase_book, sizes, paces, norm, keep_times):
    known, words, cues = {}, [], []
    for n, (said, translated) in enumerate(sizes):
        text = " ".join([f"Word{n}"] * said) + "!"
        known[text] = (" ".join([f"palabra{n}"] * translated), [])
        words += text.split()
    while words:
        count, length, pause = paces[len(cues) % len(paces)]
        start = (cues[-1].end if cues else 0) + pause / 4
        cues.append(Cue(start, start + length / 4, " ".join(words[:count])))
        words = words[count:]
    book = phrase_book(known)
    shown = translate_subtitles(Subtitles(cues), book, norm=norm, keep_times=keep_times).cues
    assert (
        " ".join(cue.text for cue in shown).split()
        == " ".join(text for text, _ in known.values()).split()
    )
    for n in range(len(sizes)):
        others = [cue for cue in cues if str(n) not in cue.text]
        for cue in (cue for cue in shown if str(n) in cue.text):
            overlaps = (min(cue.end, other.end) - max(cue.start, other.start) for other in others)
            assert max(overlaps, default=0) <= 0
    if keep_times:
        assert {cue.start for cue in shown} <= {cue.start for cue in cues}
        assert {cue.end for cue in shown} <= {cue.end for cue in cues}
    else:
        assert_kept(shown, norm)


def test_real_talks_lose_no_text_and_keep_the_norm(phrase_book, shared):
    paths = [*shared.glob("subtitles/talks/*.en.vtt"), *shared.glob("subtitles/forms/paella*.vtt")]
    assert paths
    for path in paths:
        source = read_subtitles(path)
        translated = translate_subtitles(source, phrase_book()).cues
        assert words_of(translated) == words_of(source.cues)
        assert_kept(translated, TED)


def test_a_number_alone_before_a_pause_draws_no_words_into_its_cue(phrase_book):
    cues = [Cue(1, 3, "Think of one."), Cue(4, 6, "42"), Cue(7, 10, "if x &lt; 3 and y &gt; 2")]
    translated = translate_subtitles(Subtitles(cues), phrase_book())
    assert [cue.text for cue in translated.cues] == ["THINK OF ONE.", "42", "IF X < 3 AND Y > 2"]
