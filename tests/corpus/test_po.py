import pytest

from aulari.runtime.errors import InputError

ONE = 'msgid "year"\nmsgstr "año"\n'
PLURAL = 'msgid "a file"\nmsgid_plural "files"\nmsgstr[0] "0"\nmsgstr[1] "1"\nmsgstr[2] "2"\n'


def header(*fields):
    return '#, fuzzy\nmsgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields)


def test_only_finished_entries_are_pairs(pairs_in, caplog):
    text = r"""
#. A comment.
#: main.c:3
msgctxt "menu"
msgid ""
"Say \"hi\"\n"
"to C:\\new"
msgstr "Di \"ol\303\251\"\ta C:\\nuevo"

#, c-format, fuzzy
#| msgid "two"
msgid "three"
msgstr "dos"
msgid "four"
msgstr ""

#, fuzzy
#~ msgid "old"
#~ msgstr "viejo"

msgid "five"
msgstr "cinco"

msgid "translator-credits"
msgstr "El equipo"
"""
    assert pairs_in("a.po", header("Language: es_ES") + text) == [
        ('Say "hi" to C:\\new', 'Di "olé" a C:\\nuevo'),
        ("five", "cinco"),
    ]
    assert "Left out: 1 fuzzy, 1 untranslated" in caplog.text


@pytest.mark.parametrize(
    ("rule", "pairs"),
    [
        ("nplurals=2; plural=(n != 1);", [("a file", "0"), ("files", "1")]),
        ("nplurals=3; plural=n==1 ? 0 : n==2 ? 1 : 2;", [("a file", "0"), ("files", "2")]),
        ("nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;", [("a file", "1"), ("files", "2")]),
        ("nplurals=1; plural=0;", [("a file", "0")]),
        ("nplurals=INTEGER; plural=EXPRESSION;", [("a file", "0"), ("files", "1")]),
    ],
)
def test_plurals_follow_the_files_rule(pairs_in, rule, pairs):
    assert pairs_in("a.po", header("Language: es", f"Plural-Forms: {rule}") + PLURAL) == pairs


@pytest.mark.parametrize("end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("declared", "real"),
    [("CP1251", "cp1251"), ("KOI8-R", "koi8-r"), ("CP1251", "utf-8"), ("UTF-8", "utf-16")],
)
def test_any_encoding_and_line_end_give_the_same(pairs_in, declared, real, end):
    top = header("Language: ru", f"Content-Type: text/plain; charset={declared}")
    text = (top + 'msgid "year"\nmsgstr "год"\n').replace("\n", end)
    assert pairs_in("a.po.gz", text, target="ru", encoding=real) == [("year", "год")]


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.po", header("Language: es")),
        ("a.po", header("Language: ", "Language-Team: Spanish <es@example.org>")),
        ("es.po", ""),
        ("es/LC_MESSAGES/site.po", ""),
        ("a.po", ""),
    ],
)
def test_a_catalogue_serves_both_directions(pairs_in, name, top):
    assert pairs_in(name, top + ONE, source="es", target="en") == [("año", "year")]


def test_other_languages_are_named(pairs_in):
    with pytest.raises(InputError, match="holds en, es, and nothing in both en and fr"):
        pairs_in("a.po", header("Language: es") + ONE, target="fr")


def test_english_originals_are_not_taken_for_another_language(pairs_in):
    entry = 'msgid "The file could not be opened, so please try again."\nmsgstr "Ezin da ireki."\n'
    with pytest.raises(InputError, match="holds en, eu, and nothing in both es and eu"):
        pairs_in("a.po", header("Language: eu") + entry * 8, source="es", target="eu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "cut sh', "line 4: 'msgstr \"cut sh' is not a keyword with a string"),
        ('msgid "a"\nmsgstr "b "c" d"\n', "line 4: .* is not a keyword"),
        ('msgid "a"\nmsgid "b"\nmsgstr "c"\n', "line 4: msgid is out of place"),
        ('msgid "a"\n', "line 3: the last entry has no msgstr"),
    ],
)
def test_a_fault_is_named_with_its_line(pairs_in, text, message):
    with pytest.raises(InputError, match=message):
        pairs_in("es.po", ONE + text)
