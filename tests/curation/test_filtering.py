import csv
import random

import pytest

from aulari import InputError
from aulari.corpus.files import read_corpus
from aulari.curation.filtering import clean_corpus

SHORT_AND_CODE = [
    ("No.", "No."),
    ("OK", "Vale"),
    ("FAQ", "Preguntas frecuentes"),
    ("New York Times", "New York Times"),
    ("x = os.path.join(a, b)", "x = os.path.join(a, b)"),
    ("for i in range(10): print(i)", "for i in range(10): print(i)"),
    ("3.14", "3,14"),
    ("We start at 3 pm.", "Empezamos a las 15:00."),
    ("Run git commit --amend --no-edit.", "Ejecuta git commit --amend --no-edit."),
    ("Use for item in items if item is not None.", "Usa for item in items if item is not None."),
]
SPANISH_AND_CATALAN = [
    ("Buenos días a todos.", "Bon dia a tothom."),
    ("La casa de la plaza.", "La casa de la plaça."),
    ("La persona que entra.", "La persona que entra."),
    ("Un sistema de control central.", "Un sistema de control central."),
    ("El programa calcula la media de la clase.", "El programa calcula la mitjana de la classe."),
    ("Abre el archivo y guarda los cambios.", "Obre el fitxer i desa els canvis."),
    ("La corriente pasa por el cable rojo.", "El corrent passa pel cable vermell."),
    ("Mañana veremos un ejemplo más difícil.", "Demà veurem un exemple més difícil."),
    ("Esta parte no entra en el examen.", "Aquesta part no entra a l'examen."),
    ("El agua hierve a cien grados.", "L'aigua bull a cent graus."),
    ("La forma general de una función lineal.", "La forma general d'una funció lineal."),
    ("Gracias.", "Gràcies."),
]


@pytest.fixture
def cleaned(tmp_path):
    """Cleans the pairs. Returns each dropped row's entry in the list."""

    def save(name, pairs, languages):
        for way, language in enumerate(languages):
            text = "".join(f"{pair[way]}\n" for pair in pairs)
            (tmp_path / f"{name}.{language}").write_text(text, "utf-8")
        return tmp_path / name

    def cleaned(pairs, languages=("en", "es"), test=(), **options):
        tests = [save("test", test, languages)] if test else []
        corpus, output = save("all", pairs, languages), tmp_path / "kept"
        figures = clean_corpus([corpus], languages, output, tests=tests, force=True, **options)
        with (tmp_path / "kept.dropped.csv").open(encoding="utf-8-sig", newline="") as file:
            dropped = {int(row["pair"]) - 1: row for row in csv.DictReader(file)}
        assert figures["kept"] == len(read_corpus(output, *languages).source)
        assert figures["kept"] + len(dropped) == len(pairs)
        assert sum(figures["dropped"].values()) == len(dropped)
        return dropped

    return cleaned


@pytest.fixture
def good(course):
    return list(dict.fromkeys(zip(*course, strict=True)))


def reasons_of(dropped):
    return {row: entry["reasons"].split()[0] for row, entry in dropped.items()}


def test_each_fault_is_dropped_for_its_reason_and_nothing_else_is(cleaned, good):
    english = "The teacher writes the answer on the board before the students leave the room."
    spanish = "El profesor escribe la respuesta en la pizarra antes de que salgan los estudiantes."
    faults = [
        ("empty", (english, " ")),
        ("duplicate", (good[3][0].upper(), good[3][1].replace(" ", "  "))),
        ("test-overlap", ("See os.path, later!", "Mira os.path más tarde.")),
        ("untranslated", (english, english)),
        ("swapped", (spanish, english)),
        ("wrong-language", (english, "El professor escriu la resposta a la pissarra abans.")),
        ("wrong-language", (english, "Irakasleak erantzuna arbelean idazten du irten aurretik.")),
        ("misaligned", (english, "Si la corriente aumenta, el cable se calienta muy deprisa.")),
        ("misaligned", (english, "El profesor escribe la")),
    ]
    pairs = good + SHORT_AND_CODE
    for number, (_, pair) in enumerate(faults, 1):
        pairs.insert(100 * number, pair)
    dropped = cleaned(pairs, test=[("SEE OS.PATH LATER", "Otra cosa.")])
    assert reasons_of(dropped) == {100 * n: reason for n, (reason, _) in enumerate(faults, 1)}
    assert dropped[200]["details"].endswith("all, pair 4")
    assert dropped[600]["details"] == "the target reads as ca"
    assert (dropped[500]["en"], dropped[500]["es"]) == (spanish, english)


def test_close_languages_are_told_apart_and_may_be_alike(cleaned):
    wrong = "Cierra la puerta cuando salgas.", "Hay que cerrar siempre la puerta cuando uno sale."
    assert reasons_of(cleaned([wrong, *SPANISH_AND_CATALAN], ("es", "ca"))) == {0: "wrong-language"}


def test_a_lost_line_is_found_and_pointed_out(cleaned, good, caplog):
    sources, targets = zip(*good, strict=True)
    dropped = cleaned(list(zip(sources, targets[:1200] + targets[1201:], strict=False)))
    assert sum(row < 1200 for row in dropped) <= 2
    assert len(dropped) > 0.9 * (len(good) - 1201)
    assert "from about pair 1,20" in caplog.text


def test_a_corpus_that_is_wrong_throughout_is_refused(cleaned, good, tmp_path):
    with pytest.raises(InputError, match=r"en side reads as another language, mostly es"):
        cleaned([pair[::-1] for pair in good[:200]])
    others = random.Random(1).sample(good, 400)
    with pytest.raises(InputError, match="no line is missing"):
        cleaned([(one[0], other[1]) for one, other in zip(good, others, strict=False)])
    with pytest.raises(InputError, match="2 test-overlap"):
        cleaned(good[:2], test=good[:2])
    assert not list(tmp_path.glob("kept*"))


def test_a_check_can_be_turned_off(cleaned, good):
    assert reasons_of(cleaned(good[:1] * 2)) == {1: "duplicate"}
    assert cleaned(good[:1] * 2, keep=["duplicate"]) == {}


def test_escapes_are_undone_and_the_list_holds_no_formula(cleaned, tmp_path):
    dropped = cleaned([("water | salt", "l&apos;aigua &#124; sal"), ("=1+A1", "")], ("en", "ca"))
    assert (tmp_path / "kept.ca").read_text() == "l'aigua | sal\n"
    assert dropped[1]["en"] == "'=1+A1"


def test_a_language_that_the_identifier_lacks_goes_unchecked(cleaned, good, caplog):
    assert cleaned(good[:50], ("en", "ast")) == {}
    assert "does not know ast" in caplog.text


@pytest.mark.parametrize(
    ("name", "target"),
    [("omegat.en-ca.tmx11.tmx", "ca"), ("focus-ios.en-eu.xliff", "eu")],
)
def test_the_short_messages_of_real_programs_survive(cleaned, shared, name, target):
    pairs = list(zip(*read_corpus(shared / "formats" / name, "en", target), strict=True))
    assert cleaned(pairs, ("en", target), keep=["duplicate"]) == {}
