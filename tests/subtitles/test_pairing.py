import random
from dataclasses import replace

import pytest

from aulari.subtitles import Cue, read_subtitles
from aulari.subtitles.pairing import pair_sentences


def paired(source, target):
    cues = (
        [Cue(*cue) if isinstance(cue, tuple) else cue for cue in side] for side in (source, target)
    )
    return pair_sentences(*cues, ("en", "es"))


def talk(seed, sentences=40):
    """Made-up pairs, and their cues: of six words in the source, and of nine in the target."""
    chance = random.Random(seed)
    pairs, sides, now = [], ([], []), 5.0
    for number in range(sentences):
        size = chance.randint(4, 25)
        pair = [
            [f"{word.title()}{number}", *[word] * (length - 1)]
            for word, length in (("word", size), ("voces", round(size * chance.uniform(0.9, 1.1))))
        ]
        for words, cues, step in zip(pair, sides, (6, 9), strict=True):
            words[-1] += "."
            pace = 0.4 * size / len(words)
            for at in range(0, len(words), step):
                shown = words[at : at + step]
                start = now + at * pace + chance.gauss(0, 0.1)
                cues.append(Cue(start, start + len(shown) * pace, " ".join(shown)))
        pairs.append(tuple(map(" ".join, pair)))
        now += 0.4 * size + chance.uniform(0.3, 1.5)
    return pairs, *sides


@pytest.mark.parametrize(
    "time",
    [
        lambda t: t,
        lambda t: t + 47.3,
        lambda t: t + 36_000,
        lambda t: t * 25 / 23.976,
        lambda t: t * 1.005 - 4,
    ],
    ids=["same", "offset", "broadcast clock", "frame rate", "drift"],
)
def test_sentences_are_found_whatever_the_clock(time):
    pairs, source, target = talk(1)
    target = [replace(cue, start=time(cue.start), end=time(cue.end)) for cue in target]
    assert paired(source, target) == pairs


def test_a_scene_that_one_file_lacks_is_stepped_over():
    pairs, source, target = talk(2)
    start, end = (
        next(c for c in target if c.text.startswith(f"Voces{n} ")).start for n in (12, 20)
    )
    cut = end - start
    later = [replace(c, start=c.start - cut, end=c.end - cut) for c in target if c.start >= end]
    assert paired(source, [c for c in target if c.start < start] + later) == pairs[:12] + pairs[20:]


def test_a_sentence_that_lacks_a_cue_is_left_out():
    pairs, source, target = talk(3)
    at = next(at for at, cue in enumerate(target) if cue.text == " ".join(["voces"] * 9))
    broken = next(pair for pair in pairs if pair[1].startswith(target[at - 1].text))
    assert paired(source, target[:at] + target[at + 1 :]) == [p for p in pairs if p != broken]


@pytest.mark.parametrize("seed", [5, 6])
def test_files_of_two_videos_are_refused(seed):
    assert paired(talk(4)[1], talk(seed)[2]) is None


def test_sentences_are_joined_and_cut_to_match():
    source = [(1, 3, "We need the red"), (3, 6, "cable here. It is long."), (6, 8, "It is new.")]
    target = [(1, 4.5, "Necesitamos el cable rojo aquí."), (4.5, 8, "Es largo y también nuevo.")]
    assert paired(source, target) == [
        ("We need the red cable here.", "Necesitamos el cable rojo aquí."),
        ("It is long. It is new.", "Es largo y también nuevo."),
    ]


def test_sounds_credits_speakers_and_untranslated_lines_are_left_out():
    source = [
        (3, 5, "- Are you ready?\n- Yes."),
        (5, 7, "[applause]"),
        (7, 9, "ANNA: Let us <i>start</i>."),
        (9, 12, "This was never put into Spanish."),
        (12, 15, "It was translated by Google."),
    ]
    target = [
        (0, 3, "Traducción: Servicio de Medios"),
        (3, 5, "-¿Estás listo?\n-Sí."),
        (7, 9, "Empecemos."),
        source[3],
        (12, 15, "Fue traducido por Google."),
    ]
    assert paired(source, target) == [
        ("Are you ready?", "¿Estás listo?"),
        ("Yes.", "Sí."),
        ("Let us start.", "Empecemos."),
        ("It was translated by Google.", "Fue traducido por Google."),
    ]


def test_a_file_without_punctuation_is_cut_where_the_other_has_full_stops():
    source = [(1, 5, "Open the file that you made."), (5, 7, "Now save it.")]
    target = [(1, 3, "abre el archivo"), (3, 5, "que has hecho"), (5, 7, "y guárdalo")]
    assert [pair.target for pair in paired(source, target)] == [
        "abre el archivo que has hecho",
        "y guárdalo",
    ]


def test_a_name_at_the_start_of_both_cues_ends_no_sentence():
    source = [(1, 3, "This was proved by"), (3, 5, "Gauss long ago.")]
    target = [(1, 3, "Esto lo demostró"), (3, 5, "Gauss hace tiempo.")]
    assert len(paired(source, target)) == 1


def test_a_real_lecture_that_is_cut_differently(shared):
    names = "hf-bleu.en", "hf-bleu.fr", "hf-transformer.en"
    en, fr, other = (read_subtitles(shared / f"subtitles/talks/{name}.srt").cues for name in names)
    pairs = pair_sentences(en, fr, ("en", "fr"))
    assert pairs[0] == ("What is the BLEU metric?", "Qu'est-ce que la métrique BLEU ?")
    assert dict(pairs)["Now, an n-gram is just a fancy way of saying a chunk of n words."].endswith(
        "« un morceau de n mots »."
    )
    assert pair_sentences(other, fr, ("en", "fr")) is None
