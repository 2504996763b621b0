import pytest

from aulari.adaptation.asr.passages import share_out

SAID = [
    "Today we meet the eigenvectors of a matrix, which stay on their own span.",
    "Each of them is stretched by a factor, and that factor is called its eigenvalue,",
    "but a rotation of the plane has none at all. Next week we shall diagonalise it.",
]
HEARD = [
    "Today we meet the I can vectors of a matrix which stay on their own spam.",
    "Each of them is stretched by a factor and that factor is called its eye gun value.",
    "But a rotation of the plain has none at all. Next week we shall diagonalize it.",
]
UNSAID = "This long remark about the homework was cut from the video before it was published."


def test_each_window_gets_its_own_words_however_they_were_misheard():
    assert share_out(" ".join(SAID), HEARD, "en") == SAID


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ([SAID[0], "Each of them is its eigenvalue,", SAID[2]], [SAID[0], "", SAID[2]]),
        ([SAID[0], SAID[1].replace("and", f"{UNSAID} and"), SAID[2]], [SAID[0], "", SAID[2]]),
        ([*SAID, "Subtitles: Amara.org"], [*SAID[:2], ""]),
        (["Linear Algebra 14.", *SAID], ["", *SAID[1:]]),
        ([UNSAID] * 3, [""] * 3),
    ],
)
def test_unwritten_speech_and_unspoken_text_are_not_taught(text, expected):
    assert share_out(" ".join(text), HEARD, "en") == expected


def test_asides_stay_only_if_they_are_said():
    text = " ".join(SAID).replace("Each", "Ana Ruiz: Each").replace("plane", "plane (laughs)")
    assert share_out(text, HEARD, "en") == SAID
    text = " ".join(SAID).replace("of the plane", "(of the plane)")
    assert "(of the plane)" in share_out(text, HEARD, "en")[2]


def test_a_text_without_marks_keeps_the_recognisers():
    bare = " ".join(SAID).lower().replace(",", "").replace(".", "")
    assert share_out(bare, HEARD, "en")[2] == (
        "But a rotation of the plane has none at all. Next week we shall diagonalise it."
    )


def test_a_language_without_spaces_is_cut_between_characters():
    said = ["今天我们学习矩阵的特征向量。", "旋转没有任何实数特征值。"]
    assert share_out("".join(said), [said[0].replace("矩", "举"), said[1]], "zh") == said
