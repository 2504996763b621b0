import pytest

from aulari.runtime.errors import InputError

LANGUAGES = 'source-language="en-GB" target-language="es"'


def unit(source, target, on_unit="", on_target="", more=""):
    return (
        f"<trans-unit {on_unit}><source>{source}</source><target {on_target}>{target}</target>"
        f"<note>n</note>{more}</trans-unit>"
    )


def file(*units, languages=LANGUAGES):
    return f"<file {languages}><body>{''.join(units)}</body></file>"


def job(*files):
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2">{"".join(files)}</xliff>'


def test_only_finished_translations_are_pairs(pairs_in, caplog):
    guess = 'state="needs-review-translation" state-qualifier="fuzzy-match"'
    match = "<alt-trans><source>near</source><target>cerca</target></alt-trans>"
    units = file(
        unit('a <g id="1">red</g> one<x ctype="lb"/>here', "uno <ph>{1}</ph>rojo", more=match),
        "<group><group>" + unit("two", "dos", on_target='state="final"') + "</group></group>",
        unit("three", "three", on_target='state="needs-translation"'),
        unit("four", "cinco", on_target=guess),
        unit("code", "code", on_unit='translate="no"'),
        f'<group translate="no">{unit("id", "id")}</group>',
        f"<trans-unit><source>six</source>{match}</trans-unit>",
    )
    assert pairs_in("a.xlf.gz", job(units)) == [("a red one here", "uno rojo"), ("two", "dos")]
    assert "2 marked as unfinished, 2 not to be translated, 1 untranslated" in caplog.text


def test_each_file_of_a_job_has_its_own_languages(pairs_in):
    text = job(
        file(unit("one", "uno")),
        file(unit("two", "bi"), languages='source-language="en" target-language="eu"'),
        file(unit("tres", "three"), languages='source-language="es" target-language="en"'),
    )
    assert pairs_in("a.xliff", text) == [("one", "uno"), ("three", "tres")]


def test_a_segmented_paragraph_gives_its_sentences(pairs_in):
    def cut(*sentences):
        return " ".join(f'<mrk mtype="seg" mid="{i}">{s}</mrk>' for i, s in enumerate(sentences))

    source = f"<seg-source>{cut('One.', 'Two.', 'Three.')}</seg-source>"
    target = cut("Uno.", "", '<mrk mtype="x-sdl-deleted">Seis</mrk>Tres.')
    text = job(file(unit("One. Two. Three.", target, more=source)))
    assert pairs_in("a.sdlxliff", text) == [("One.", "Uno."), ("Three.", "Tres.")]


def test_a_missing_target_language_comes_from_the_name(pairs_in):
    text = job(file(unit("one", "un"), languages='source-language="en"'))
    assert pairs_in("messages.fr.xlf", text, target="fr") == [("one", "un")]
    with pytest.raises(InputError, match="holds en, fr, and nothing in both en and es"):
        pairs_in("messages.fr.xlf")


def test_version_2_gives_a_pair_for_each_segment(pairs_in):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="es" trgLang="en-US"
      xmlns:m="urn:oasis:names:tc:xliff:matches:2.0"><file><group><unit>
      <m:matches><m:match><source>cerca</source><target>near</target></m:match></m:matches>
      <originalData><data id="d">&lt;b></data></originalData>
      <segment><source><pc id="1">Uno</pc>.</source><target><sc/>One<ec/>.</target></segment>
      <ignorable><source>-</source><target>-</target></ignorable>
      <segment state="final"><source>a<cp hex="000B"/>b</source><target>c<ph/>d</target></segment>
      <segment state="initial"><source>Tres.</source><target>Tres.</target></segment>
      </unit></group></file></xliff>"""
    assert pairs_in("a.xlf", text) == [("One.", "Uno."), ("c d", "a b")]
