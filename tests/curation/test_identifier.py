import py3langid
import pytest

from aulari.curation.identifier import Spellings, language_scores, load_identifier
from aulari.text.vocabulary import encode_words


def test_the_scores_are_those_of_the_library():
    lines = ["l'aigua bull a cent graus", "ura ura ura irakiten ari da", "вода кипит", "水开了"]
    text, words = encode_words(lines, tokenized=False)
    model, codes = load_identifier()
    for line, scores in zip(lines, language_scores(model, text, Spellings.of(words)), strict=True):
        ours = {}
        for code, score in zip(codes, scores, strict=True):
            ours[code] = max(score, ours.get(code, score))
        assert ours == pytest.approx(dict(py3langid.rank(f"{line} ")), rel=1e-4)
