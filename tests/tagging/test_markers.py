import pytest

from aulari.tagging.markers import marked_chunks
from aulari.text.vocabulary import Vocabulary, encode

NOUNS = [f"{start}{end}" for start in "bcdfghjklmnpqr" for end in ("ala", "ela", "ila", "ola")] * 2


def chunks(lines):
    words = Vocabulary()
    text = encode(lines, words, tokenized=False)
    starts = marked_chunks(text, words)
    last = slice(text.starts[-2], None)
    tokens = zip(text.words[last], starts[last], strict=True)
    return " ".join("[" * int(start) + words.words[word] for word, start in tokens)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("to {} of {}", "[to rola [of rila"), ("{} ni {} no", "[rola ni [rila no")],
)
def test_prepositions_open_chunks_and_postpositions_close_them(pattern, expected):
    lines = [pattern.format(a, b) for a, b in zip(NOUNS[1:], NOUNS, strict=False)]
    swapped = {"to": "of", "of": "to", "ni": "no", "no": "ni"}
    others = [" ".join(swapped.get(word, word) for word in line.split()) for line in lines]
    assert chunks(others + lines) == expected


def test_punctuation_stands_alone_unless_it_joins_two_words():
    assert chunks(["", "e-mail, now"]) == "[e ￭-￭ mail [￭, [now"
