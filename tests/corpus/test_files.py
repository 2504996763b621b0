import gzip

import pytest

from aulari.corpus.files import ParallelText, read_corpus
from aulari.runtime.errors import InputError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Makes files in the working directory. By default each holds its own name."""
    monkeypatch.chdir(tmp_path)

    def make(names, *texts):
        for name, text in zip(names.split(), texts or names.split(), strict=True):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            pack = gzip.compress if name.endswith(".gz") else bytes
            (tmp_path / name).write_bytes(pack(text.encode()))

    return make


@pytest.mark.parametrize(
    "names",
    [
        "train.es train.eu train.en train.doc train.origin.gz train.es.bak train.es-eu",
        "train.ES train.EU.gz",
        "train.spa train.baq",
        "train.es-ES train.eu_ES",
        "train.es train.eu train.es-MX",
        "train.es.txt train.eu.txt.gz",
    ],
)
@pytest.mark.parametrize("prefix", ["train", "train.", "./train"])
def test_a_prefix_finds_its_two_files(folder, names, prefix):
    folder(names)
    source, target = names.split()[:2]
    assert read_corpus(prefix, "ES", "eus") == ParallelText([source], [target])


def test_a_prefix_may_hold_dots_and_brackets_and_be_a_folders_name_too(folder):
    folder("v[1].es-eu.es v[1].es-eu.eu v[1].es-eu/notes")
    assert read_corpus("v[1].es-eu", "es", "eu").target == ["v[1].es-eu.eu"]


def test_two_varieties_of_one_language_are_told_apart(folder):
    folder("a.pt-PT a.pt_br")
    assert read_corpus("a", "pt-BR", "pt-PT") == (["a.pt_br"], ["a.pt-PT"])


@pytest.mark.parametrize(
    ("names", "name", "message"),
    [
        ("a.es a.eu", "a.es", "a.es is only one side of a corpus. Give a,"),
        ("a.es.gz a.eu.gz", "a.eu.gz", "Give a,"),
        ("a.es.txt a.eu.txt", "a.es.txt", "Give a,"),
        ("a.es a.en", "a", "a.eu is missing: there is only a.en and a.es"),
        ("a.de a.en", "a", "There is a.de and a.en. Check --from and --to"),
        ("a.es a.es.gz a.eu", "a", "a.es and a.es.gz could each be the es side"),
        ("train.es train.eu", "trian", "no trian.es and no trian.eu. Did you mean train"),
        ("data/a.es data/a.eu", "data", "data is a folder. Did you mean data.a"),
        ("a.es", "absent/a", "Cannot look for a corpus in absent"),
        ("a.es", "a.tsv", "a.tsv does not exist"),
        ("a.es", "long" * 100, "There is no long"),
        ("a.mo", "a.mo", "does not read .mo files. A corpus is a TSV, CSV, XLSX, TMX"),
        ("a.XLS", "a.XLS", "does not read .xls"),
        ("a.es.srt a.eu.vtt", "a.es.srt", "a.es.srt is only one side of a corpus. Give a,"),
        ("a.es.srt a.en.vtt", "a", "a.es.srt has no subtitles in eu beside it"),
        ("a.json", "a.json", "a.json is not named as a corpus is"),
    ],
)
def test_a_near_miss_is_explained(folder, names, name, message):
    folder(names)
    with pytest.raises(InputError, match=message):
        read_corpus(name, "es", "eu")


def test_one_file_is_never_both_sides(folder):
    folder("a.es")
    with pytest.raises(InputError, match="would be both sides"):
        read_corpus("a", "es", "es-MX")


def test_only_line_ends_divide_pairs_and_empty_lines_are_kept(folder):
    folder("a.es a.eu", "a\u2028b\fc\n\nd\re\nf\n", "w\r\nx\r\ny\r\nz")
    assert read_corpus("a", "es", "eu") == (["a\u2028b\fc", "", "d e", "f"], list("wxyz"))


def test_sides_of_unequal_length_are_refused(folder):
    folder("a.es a.eu", "a\nb\nc\n", "x\ny\n")
    with pytest.raises(InputError, match=r"a\.es has 3 lines but a\.eu has 2\."):
        read_corpus("a", "es", "eu")


def test_blank_lines_after_the_end_of_one_side_are_no_pairs(folder):
    folder("a.es a.eu", "a\n\n\n \n", "x\ny\n")
    assert read_corpus("a", "es", "eu") == (["a", ""], ["x", "y"])


@pytest.mark.parametrize("name", ["a", "b.tsv", "c.csv"])
def test_an_empty_corpus_is_refused(folder, name):
    folder("a.es a.eu b.tsv c.csv", "", "", "\n", "es,eu\n")
    with pytest.raises(InputError, match="holds no sentence pairs"):
        read_corpus(name, "es", "eu")


def test_a_table_may_be_compressed(folder):
    folder("a.TSV.gz", "sol\teguzki\n")
    assert read_corpus("a.TSV.gz", "es", "eu") == (["sol"], ["eguzki"])
