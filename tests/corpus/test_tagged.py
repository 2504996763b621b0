import gzip

import pytest

from aulari import InputError
from aulari.corpus.files import read_corpus
from aulari.corpus.tagged import read_side, without_factors
from aulari.corpus.words import Word

CONLLU = """# newdoc

# text = Sal del mar.
1 Sal sal NOUN _ Case=Nom 0 root _ _
1.1 hay haber VERB _ _ _ _ _ _
2-3 del _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case _ _
3 el el DET _ _ 4 det _ _
4 mar mar NOUN _ _ 1 nmod _ SpaceAfter=No
5 . . PUNCT _ _ 1 punct _ _
""".replace(" ", "\t")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("¿|¿|F Qué|qué|P es|ser|V ?|?|F", "¿Qué es?"),
        ('Dijo|decir|V "|"|F sí|sí|R "|"|F (|(|F ya|ya|R )|)|F .|.|F', 'Dijo "sí" (ya).'),
        ("Er|er|P „|„|F ja|ja|R “|“|F sagt|sagen|V", "Er „ja“ sagt"),
        ("l'|el|D aigua|aigua|N it|it|P &apos;s|be|V", "l'aigua it&apos;s"),
        ("ls|ls|X ||||F a|b|a|b|X &#124;|&#124;|F", "ls | a|b &#124;"),
        ("etxean|etxe|NOUN|Case=Ine|Number=Sing da|izan|AUX|_", "etxean da"),
        ("testu|testu|N -|-|F tresna|tresna|N", "testu-tresna"),
        ("e-mail|e-mail|N -|-|F now|now|R", "e-mail - now"),
        ("e|e|N @-@|-|F mail|mail|N", "e-mail"),
        ("l|el|D '|'|F aigua|aigua|N d|de|P '|'|F ahir|ahir|R", "l'aigua d'ahir"),
        ("the|DT cat|NN", "the cat"),
        ("casas|casa|NOUN", "casas"),
        ("las|el|D casas|casa|N ...", "las casas..."),
    ],
)
def test_a_tagged_line_becomes_ordinary_text(line, plain):
    assert without_factors([line], tokenized=False).lines == [plain]


@pytest.mark.parametrize(
    "line",
    ["a|b|c", "ls | wc", "x &#124; y &#124; z", "| a | b |", "Use a|b|c  here .", "|||", "a || b"],
)
def test_ordinary_bars_are_not_taken_for_tags(line):
    assert without_factors([line], tokenized=False) == ([line], [])
    assert without_factors([line, "Two words"], tokenized=False) == ([line, "Two words"], [])


def test_tagged_lines_among_many_plain_ones_lose_their_tags_too():
    plain = ["one plain line , of many"] * 5
    text = without_factors([*plain, "las|el|D casas|casa|N"], tokenized=True)
    assert text.lines == [*plain, "las casas"]
    assert text.tagged == [[Word("las", "el", "D"), Word("casas", "casa", "N")]]


def test_conllu_gives_words_as_they_are_written(tmp_path):
    (tmp_path / "mono.txt").write_text(CONLLU)
    assert read_side("mono.txt").tagged == [
        [
            Word("Sal", "sal", "NOUN", "Nom", -1, "root"),
            Word("del", "de", "ADP+DET", "", 2, "case"),
            Word("mar", "mar", "NOUN", "", 0, "nmod", space_after=False),
            Word(".", ".", "PUNCT", "", 0, "punct"),
        ]
    ]


def test_each_side_of_a_corpus_may_have_its_own_form(tmp_path):
    (tmp_path / "a.es.CONLLU.gz").write_bytes(gzip.compress(CONLLU.encode("utf-16")))
    (tmp_path / "a.eu").write_text("Itsas|itsaso|N gatza|gatz|N .|.|F\n")
    assert read_corpus("a", "es", "eu") == (["Sal del mar."], ["Itsas gatza."])
    assert read_corpus("a", "es", "eu", tokenized=True) == (["Sal del mar ."], ["Itsas gatza ."])
    (tmp_path / "b.tsv").write_text("es\teu\nLa sal\tGatza|gatz|N .|.|F\n")
    assert read_corpus("b.tsv", "es", "eu") == (["La sal"], ["Gatza."])


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("\tnmod\t_", "", "line 9: CoNLL-U has 10 columns"),
        ("4\tmar", "four\tmar", "line 9: the word's number is 'four'"),
        ("1\tnmod", "9\tnmod", "line 9: it names a word that is not among the 5"),
        ("5\t.", "1\t.", "line 10: word 5 should come here"),
        ("2-3", "2-8", "line 6: it names a word"),
        ("4\tmar", "4\t", "line 9: the word is missing"),
    ],
)
def test_a_fault_in_conllu_is_reported_with_its_line(tmp_path, right, wrong, message):
    (tmp_path / "a.conllu").write_text(CONLLU.replace(right, wrong))
    with pytest.raises(InputError, match=f"a.conllu, {message}"):
        read_side("a.conllu")


def test_a_real_treebank_spells_its_own_text_lines(shared):
    path = shared / "treebanks" / "es_ancora-dev.conllu.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert read_side(path).lines == [line[9:] for line in lines if line.startswith("# text = ")]
