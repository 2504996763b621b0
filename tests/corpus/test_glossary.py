import pickle

import pytest

from aulari import InputError
from aulari.corpus import term_tables
from aulari.corpus.glossary import read_glossary

PAIRS = {"IT": "TI", "linear map": "aplicación lineal", "Python": "Python"}


@pytest.fixture
def glossary(tmp_path):
    def glossary(text, name="terms.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_glossary(tmp_path / name)

    return glossary


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "IT,TI\nlinear map,aplicación lineal\nPython\n"),
        ("a.csv", "Python,\r\n\r\n,\r\n IT , TI \r\nlinear  map,aplicación lineal,a comment"),
        ("a.csv", "IT;TI;short, and common\nlinear map;aplicación lineal\nPython;\n"),
        ("a.csv", "1,IT,TI\n2,linear map,aplicación lineal\n3,Python,\n"),
        ("a.csv", "sep=;\nEN;ES\nIT;TI\nlinear map;aplicación lineal\nPython;Python\n"),
        (
            "a.csv",
            "Algebra\nDate:,2024\n\nEspañol,English\nTI,IT\naplicación lineal,linear map\n,Python",
        ),
        (
            "a.csv",
            "id,pos,es,en,source\n1,n,TI,IT,web\n2,n,aplicación lineal,linear map,\n3,n,,Python,",
        ),
        (
            "a.csv",
            "Term,Translation,Notes\nIT,TI,x\nlinear map,aplicación lineal\nPython,,a name\n",
        ),
        ("a.csv", "Término,Traducción\nIT,TI\nlinear map,aplicación lineal\nPython\n"),
        ("a.csv", "source,target\nes,en\nTI,IT\naplicación lineal,linear map\nPython\n"),
        ("a.csv", "term,eu,es\nIT,IT,TI\nlinear map,,aplicación lineal\nPython,,\n"),
        ("a.csv", "Término (ES),Término en inglés\nTI,IT\naplicación lineal,linear map\nPython"),
        ("a.es-en.tsv", "TI\tIT\naplicación lineal\tlinear map\nPython\n"),
        ("a.tab", "# in tabs\nIT\tTI\tone, two, three\nlinear map\taplicación lineal\nPython\n"),
        ("a.txt", "Course glossary\n\nIT = TI\nlinear map = aplicación lineal\nPython\n"),
        ("a.txt", "IT, TI\nlinear map, aplicación lineal\nPython\n"),
    ],
)
def test_every_way_of_writing_a_glossary_gives_the_same_pairs(glossary, name, text):
    assert glossary(text, name).pairs("en", "es") == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_common_encoding_is_read(glossary, encoding):
    text = "en;es\nIT;TI\nlinear map;aplicación lineal\nPython\n"
    assert glossary(text, encoding=encoding).pairs("en", "es") == PAIRS


@pytest.mark.parametrize("row", ["OS,SO", "AI,IA", "set,red", "Basque,euskera", "source,fuente"])
@pytest.mark.parametrize("above", ["", "cat,gato\n"])
def test_an_entry_that_looks_like_a_header_is_an_entry(glossary, above, row):
    term, translation = row.split(",")
    assert glossary(f"{above}{row}\ndog,perro\n").pairs("en", "es")[term] == translation


def test_named_languages_serve_every_direction_and_an_empty_cell_is_no_name(glossary):
    read = glossary("es,en,eu\nred,network,sare\nautovalor,eigenvalue,\nbase,,\nBilbao,,\nnumpy\n")
    read = pickle.loads(pickle.dumps(read))
    names = {"Bilbao": "Bilbao", "numpy": "numpy"}
    assert read.pairs("es", "eu") == {"red": "sare", **names}
    assert read.pairs("en-GB", "es") == {"network": "red", "eigenvalue": "autovalor", **names}
    assert read.pairs("es", "fr") == names
    assert read.terms("es") == ["red", "autovalor", "base", "Bilbao", "numpy"]
    assert read.terms("eu") == ["sare", "Bilbao", "numpy"]
    assert [read.serves("es", target) for target in ("eu", "fr")] == [True, False]
    read.check_targets(["en", "eu"])


def test_rows_may_each_say_their_languages(glossary):
    read = glossary("sourceLang,targetLang,source,target\nen,es,net,red\nen,eu,net,sare\n")
    assert [read.pairs("en", to) for to in ("es", "eu")] == [{"net": "red"}, {"net": "sare"}]


def test_translations_in_an_unnamed_language_cannot_serve_several_targets(glossary):
    glossary("net,red\n").check_targets(["es", "es-MX"])
    glossary("Python\nnumpy,numpy\n").check_targets(["es", "eu"])
    with pytest.raises(InputError, match="which of es and eu"):
        glossary("net,red\n").check_targets(["es", "eu"])


@pytest.mark.parametrize("heading", ["", "Names\n", "en\n"])
def test_a_list_of_names_may_have_commas(glossary, heading):
    names = ["Word", "Bosch, Inc.", "C#", "#include"]
    assert glossary(heading + "\n".join(names), "names.txt").terms("en") == names


def test_the_first_of_two_translations_holds(glossary, caplog):
    caplog.set_level("INFO", "aulari")
    assert glossary("net,red\nnet,red\nnet,neto\n").pairs("en", "es") == {"net": "red"}
    assert "line 3: 'net' has a translation further up" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "a,b;c\n", "line 1: either semicolons or commas"),
        ("a.csv", "Term,Definition\nnet,a mesh\n", "line 1: no column holds translations"),
        ("a.csv", "a,b\nc," + "d" * 501, "line 2: a term has over 500 characters"),
        ("a.csv", 'a,b\n"c,d\n', "line 2: a quotation mark"),
        ("a.csv", "a,b\n" * 11, "over 10 lines"),
        ("a.tbx", "<martif/>", "not CSV, TSV, XLSX or TMX"),
    ],
)
def test_a_bad_glossary_is_refused_with_its_cause(glossary, monkeypatch, name, text, message):
    monkeypatch.setattr(term_tables, "MAX_LINES", 10)
    with pytest.raises(InputError, match=message):
        glossary(text, name)


def test_real_glossaries_are_read(shared):
    omegat = read_glossary(shared / "formats/omegat-glossary.tab").pairs("en", "fr")
    assert list(omegat.values()) == ["koo moo", "qqqqq", "System Terre", "Korean Term"]
    spanish = read_glossary(shared / "formats/tico19-terms.en-es.csv")
    assert len(spanish.pairs("en", "es")) == 306
    assert spanish.pairs("es", "en")["SIDA"] == "AIDS"
    assert spanish.pairs("en", "eu") == {}
    basque = read_glossary(shared / "formats/tico19-terms.en-eu.csv").pairs("en", "eu")
    assert (basque["face mask"], basque["quarantine"]) == ("maskara", "berrogeialdi")
