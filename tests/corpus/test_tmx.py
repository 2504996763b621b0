import pytest

from aulari.corpus.glossary import read_glossary
from aulari.runtime.errors import InputError


def memory(*units, top=""):
    body = "".join(
        "<tu><prop>p</prop>"
        + "".join(f'<tuv xml:lang="{c}"><note>n</note><seg>{s}</seg></tuv>' for c, s in u.items())
        + "</tu>\n"
        for u in units
    )
    return f'{top}<tmx version="1.4"><header/><body>\n{body}</body></tmx>'


@pytest.mark.parametrize(("name", "encoding"), [("a.TMX", "utf-8"), ("a.tmx.gz", "utf-16")])
def test_two_languages_are_picked_out_of_several(pairs_in, caplog, name, encoding):
    text = memory(
        {"EN-US": "year", "eu": "urte", "es_ES": "año"},
        {"ES-EM": "día", "en": "day"},
        {"en": "week", "eu": "aste"},
        {"en": "month", "es": " "},
    )
    assert pairs_in(name, text, encoding=encoding) == [("year", "año"), ("day", "día")]
    assert "2 pairs. Left out: 1 untranslated, 1 not in both en and es" in caplog.text
    assert pairs_in(name, source="eu", target="es") == [("urte", "año")]


def test_a_variety_is_taken_alone_if_it_is_asked_for_and_there(pairs_in):
    text = memory({"en": "car", "es-MX": "carro", "es-ES": "coche"}, {"en": "PC", "es-MX": "compu"})
    assert pairs_in("a.tmx", text, target="es-ES") == [("car", "coche")]
    assert pairs_in("a.tmx", target="es-AR") == [("car", "carro"), ("PC", "compu")]
    assert pairs_in("a.tmx", source="es-ES", target="es-MX") == [("coche", "carro")]


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('a <bpt i="1">&lt;b></bpt>red<ept i="1">&lt;/b></ept> one', "a red one"),
        ("H<ph>&lt;sub></ph>2<ph>&lt;/sub></ph>O", "H2O"),
        (r"<ut>{\b </ut>R<ut>}</ut>ed", "Red"),
        ("one<ph>&lt;br/></ph>two", "one two"),
        ('see <ph x="1"/>.', "see."),
        ("a <hi>red</hi>\n\t one", "a red one"),
        ('a<bpt i="1">&lt;a title="<sub>tip</sub>"></bpt> b<ept i="1"/>', "a b"),
        ("x &lt; 3 &amp;&amp; y", "x < 3 && y"),
    ],
)
def test_inline_codes_are_left_out(pairs_in, segment, text):
    assert pairs_in("a.tmx", memory({"en": segment, "es": "b"})) == [(text, "b")]


def test_a_dtd_is_never_opened(pairs_in, tmp_path):
    (tmp_path / "tmx14.dtd").write_text('<!ENTITY own "from the DTD">')
    top = f'<!DOCTYPE tmx SYSTEM "{tmp_path}/tmx14.dtd">'
    assert pairs_in("a.tmx", memory({"en": "a", "es": "&ntilde;"}, top=top)) == [("a", "ñ")]
    with pytest.raises(InputError, match="line 2: Aulari opens no DTD, so it does not know &own;"):
        pairs_in("a.tmx", memory({"en": "a", "es": "&own;"}, top=top))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (memory({"en": "a", "fr-ca": "b"}), "holds en, fr-CA, and nothing in both en and es"),
        (memory({"en": "a", "es": ""}), r"no finished translation \(1 untranslated\)"),
        (memory(), "holds no sentence pairs"),
        ("<xliff/>", "is not TMX: its root is <xliff>"),
    ],
)
def test_a_memory_without_the_pairs_says_why(pairs_in, text, message):
    with pytest.raises(InputError, match=message):
        pairs_in("a.tmx", text)


def test_a_memory_serves_as_a_glossary(tmp_path):
    text = memory({"en": "map", "es": "mapa", "eu": "mapa"}, {"es-ES": "base", "en": "basis"})
    (tmp_path / "a.tmx").write_text(text)
    assert read_glossary(tmp_path / "a.tmx").pairs("es", "en") == {"mapa": "map", "base": "basis"}


@pytest.mark.parametrize(
    ("name", "target", "count"),
    [
        ("tmxeditor-manual.en-es.tmx", "es", 492),
        ("lisa-1A.utf16.tmx", "fr", 2),
        ("lisa-2A-inline.utf16.tmx", "fr", 7),
        ("omegat.en-ca.tmx11.tmx", "ca", 259),
        ("omegat-project_save.tmx", "fr", 5),
        ("tmxeditor-messages.en-es.xliff2.xlf", "es", 44),
        ("focus-ios.en-eu.xliff", "eu", 258),
        ("symfony-validators.en-eu.xlf", "eu", 110),  # Six more say `needs-translation`.
        ("omegat.en-be.po", "be", 885),  # As `msgfmt --statistics` counts.
        ("python-tutorial.en-es.po", "es", 48),
    ],
)
def test_real_files_give_all_their_units(pairs_in, shared, name, target, count):
    assert len(pairs_in(shared / "formats" / name, target=target)) == count
