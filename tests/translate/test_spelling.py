"""What the shared layer does for engines that write piece by piece, shown on scripted ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aulari import InputError, Translator
from aulari.text.hypothesis import Hypothesis
from aulari.text.tokens import detokenize, tokenize


class Speller:
    """Answers with `respond(text)`: a text, a text and its links, or None for no end."""

    kind, tokenized, spells = "scripted", False, True

    def __init__(self, respond, room=1000):
        self.respond, self.room, self.asked = respond, room, []

    def fits(self, tokens):
        return len("".join(tokens)) <= self.room

    def translate(self, sentences, *, wanted, details, threads):
        assert all(map(self.fits, sentences))
        self.asked += [(detokenize(tokens), wanted, details) for tokens in sentences]
        return [self._answer(tokens, details) for tokens in sentences]

    def _answer(self, source, details):
        if (answer := self.respond(detokenize(source))) is None:
            return []
        text, links = answer if isinstance(answer, tuple) else (answer, None)
        tokens = tokenize(text)
        if links is None:
            links = [(i, i) for i in range(min(len(source), len(tokens)))]
        return [Hypothesis(tokens, -1.0, links if details else (), {"Length0": [len(tokens)]})]

    def force(self, sources, targets, *, details, threads):
        return [
            Hypothesis(target, -len(target), [(len(source) - 1 - j, j) for j in range(len(target))])
            for source, target in zip(sources, targets, strict=True)
        ]


class AsciiSpeller(Speller):
    def lacks(self, character):
        return not character.isascii() and character not in "我们学习"


def speller(respond, engine=Speller, **options):
    return Translator(engine(respond, **options), "en", "es", {})


@pytest.mark.parametrize(
    "literal",
    [
        "https://Example.org/A_b?c=1",
        "ana@ehu.eus",
        "/usr/bin",
        "--force",
        "x + 1 < y",
        "notes.txt",
        "max_length",
        "acgt" * 20,
    ],
)
def test_the_engine_sees_a_number_for_what_must_be_copied(literal):
    translator = speller(str.upper)
    assert translator.translate(f"See ({literal}) on 41.") == f"SEE ({literal}) ON 41."
    assert translator.engine.asked == [("See (42) on 41.", 1, True)]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("It holds 1,250 people", "Caben 1.250 personas"),
        ("It holds 1,250 people", "Caben 1 250 personas"),
        ("It holds 1,250 people", "Caben 1250 personas"),
        ("It holds 1250 people", "Caben 1'250 personas"),
        ("It is 3.5 long", "Mide 3,5"),
        ("Come at 10:30", "Venez à 10 h 30"),
        ("Come at 3 pm", "Komm um 15 Uhr"),
        ("On 05.12.2020", "On 12/5/2020"),
        ("In room 204", "204ko gelan"),
        ("In room 204", "في الغرفة ٢٠٤"),
        ("2 dogs run", "Dos perros corren"),
        ("The 21st century", "El XXI siglo"),
    ],
)
def test_a_number_may_be_written_in_the_way_of_the_target_language(source, answer):
    assert speller(lambda text: answer).translate(source) == answer


@pytest.mark.parametrize(
    ("source", "answer", "target"),
    [
        ("Room 204 is free", "Sala 240 está libre", "Sala 204 está libre"),
        ("Holds 1,250 people", "Caben 1 350 personas", "Caben 1,250 personas"),
        ("Is 3.5 long", "Mide 35 cm", "Mide 3.5 cm"),
        ("Room 204", "24ko gela", "204ko gela"),
        ("Room 204 is free.", ("Sala libre.", [(0, 0), (3, 1), (4, 2)]), "Sala 204 libre."),
        ("Free is room 204.", ("Sala libre.", [(0, 1), (2, 0), (4, 2)]), "Sala 204 libre."),
        ("Add 7 to 7", ("Suma 7 a", [(0, 0), (1, 1), (2, 2)]), "Suma 7 a 7"),
        ("Ten in 204", ("10 en", [(0, 0), (1, 1)]), "10 en 204"),
        ("Open /usr/bin now", ("Abre ya", [(0, 0), (2, 1)]), "Abre /usr/bin ya"),
        ("Open /usr/bin now", "Abre 14 ya", "Abre /usr/bin ya"),
    ],
)
def test_a_garbled_or_missing_literal_is_put_right(source, answer, target):
    assert speller(lambda text: answer).translate(source) == target


def test_links_follow_a_mended_translation():
    translator = speller(lambda text: ("Sala libre", [(0, 0), (3, 1)]))
    assert translator.translate_aligned(["Room 204 is free"])[0].links == [(0, 0), (1, 1), (3, 2)]


def test_links_are_fetched_only_for_the_pieces_that_need_them():
    translator = speller(str.upper)
    translator.translate(["Plain words.", "Room 204. More words.", "<i>Tags</i>"])
    linked = {text for text, _, details in translator.engine.asked if details}
    assert linked == {"Room 204.", "Tags"}


@pytest.mark.parametrize(
    ("source", "shown", "target"),
    [
        ("I see Muñoz", "I see Munoz", "I veo Muñoz"),
        ("I see Москва", "I see 41", "I veo Москва"),
        ("♪ I see it. 😀", "I see it.", "♪ I veo it. 😀"),
        ("I see 5€ and m² here", "I see 5 and m here", "I veo 5€ and m² here"),
        ("I see “it’s”", 'I see "it\'s"', 'I veo "it\'s"'),
        ("see 我们龘学习", "see 我们41学习", "veo 我们龘学习"),
    ],
)
def test_characters_that_the_engine_lacks_come_through(source, shown, target):
    translator = speller(lambda text: text.replace("see", "veo"), AsciiSpeller)
    assert translator.translate(source) == target
    assert translator.engine.asked[0][0] == shown


def test_a_clause_without_spaces_is_not_taken_for_a_long_word():
    translator = speller(lambda text: "We study and study, " * 4 + "all day long in room 204")
    assert translator.translate("我们学习" * 11 + "204").endswith("room 204")


def test_tokenised_text_is_left_to_the_engine():
    translator = speller(lambda text: "abre 14")
    translator.engine.tokenized = True
    assert translator.translate("open /usr/bin 204") == "abre 14"


def test_what_does_not_fit_is_cut_at_a_pause():
    translator = speller(lambda text: text.upper().rstrip(".") + ".", room=30)
    source = "one two three, four five six seven eight."
    [found] = translator.translate_aligned([source])
    assert (found.text, found.score) == (source.upper(), -2)
    assert found.links == [(n, n) for n in range(8)]
    assert [asked[0] for asked in translator.engine.asked] == [
        "one two three,",
        "four five six seven eight.",
    ]


def test_a_token_that_does_not_fit_passes_through():
    assert speller(str.upper, room=8).translate("a supercalifragilistic b") == (
        "A supercalifragilistic B"
    )


@pytest.mark.parametrize("fault", ["", ".", "Sí.", "muy bien " * 40, None])
def test_a_failed_translation_is_tried_again_in_smaller_pieces(fault, caplog):
    source = "the first clause is rather long, and the second one is no shorter."
    assert speller(lambda text: fault if text == source else text.upper()).translate(source) == (
        source.upper()
    )
    assert not caplog.text


def test_a_model_that_always_fails_costs_three_tries_and_one_warning(caplog):
    lines = [" ".join(f"{a}{b}" for a in "abcdefgh" for b in "aeiou")] * 10
    translator = speller(lambda text: None)
    assert translator.translate(lines) == lines
    assert sum(len(text.split()) * wanted for text, wanted, _ in translator.engine.asked) == 3 * 400
    assert caplog.text.count("Left untranslated") == 1


def test_a_translation_into_a_dense_script_is_not_too_short():
    source = "The students of this university are learning about machine translation."
    assert (
        speller(lambda text: "这所大学的学生在学习机器翻译。").translate(source).endswith("翻译。")
    )


WORDS = st.lists(st.sampled_from(["a", "be", "7", "204", "1,250", "/a/b", "ñu", "😀", "(", "."]))


@given(WORDS, WORDS, st.sampled_from([" ", ""]))
def test_whatever_the_engine_says_no_literal_is_lost(source, answer, space):
    text = " ".join(source)
    [found] = speller(lambda _: space.join(answer), AsciiSpeller).translate_aligned([text])
    assert all(word in found.text for word in source if word in ("204", "/a/b", "😀"))
    assert all(i < len(source) and j < len(found.text.split()) for i, j in found.links)


def test_given_translations_are_scored_whole_with_links_between_words():
    [found] = speller(None).score(["Go. <i>Stay</i> here"], ["uno dos, tres"])
    assert (found.text, found.score) == ("uno dos, tres", -4)
    assert found.links == [(0, 1), (0, 2), (1, 1), (2, 0)]


def test_what_cannot_be_scored_is_refused(trained):
    with pytest.raises(InputError, match="2 sources but 1"):
        speller(None).score(["a", "b"], ["a"])
    with pytest.raises(InputError, match="too long to score"):
        speller(None).score(["a " * 1001], ["a"])
    with pytest.raises(InputError, match="Use a neural model"):
        trained.score(["The Moon."], ["La Luna."])
