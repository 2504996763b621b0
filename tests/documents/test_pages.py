import pytest

from tests.documents.engines import knowing

# In capitals is what must be translated. The input is the same text in small letters.
SHOUTED = r"""<!doctype html>
<html lang="es"><head><meta charset=utf-8><title>A TITLE</title>
<meta name=description content='A SUMMARY'><meta name="author" content="ana">
<style>p > a { color: red }</style><script>if (a < b) say("<p>words</p>")</script></head>
<body><!-- aside --><![if old]>
<p title="A HINT">CALL <code>sort(<i>a</i>)</code> ON <a href="/a?b&amp;c">THE <b>LIST</b></a>,
<img src=a.png alt="A CAT"><br/>PRESS <kbd>enter</kbd> IF \(a &gt; b\) &amp; $x$ &lt; {{ top }}
<p translate=no>left <b>alone</b><p>AGAIN <span class="a notranslate">the name</span>
<pre>some   code</pre><math><mi>sin</mi></math><svg><text>axis</text></svg>
<ul><li class=notranslate>one</ul><ul><li>TWO<li><a href=#>OVER<div>BLOCKS</div></a></ul>
<input placeholder="YOUR NAME" value="ana"><button aria-label="CLOSE">&times;</button>
<textarea>as typed</textarea></body></html>
""".replace(",\n<img", ", <img")


def test_only_prose_changes(translating):
    assert translating("html", SHOUTED.lower().replace('"es"', '"en-GB"')) == SHOUTED


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("caf&eacute; <b>a", "CAFÉ <b>A"),
        ("<p>\n  one\n  two\n</p>", "<p>\n  ONE TWO\n</p>"),
        ("<a>\n  one\n</a>", "<a>\n  ONE\n</a>"),
        ("the r&d", "THE R&amp;D"),
        ("text <a href='never ends", "TEXT <a href='never ends"),
        ("<html><p>a", '<html lang="es"><meta charset="utf-8"/><p>A'),
        ('<p lang="en">a<p lang="fr">1', '<p lang="es">A<p lang="fr">1'),
        ("", ""),
    ],
)
def test_fragments_and_careless_pages(translating, page, expected):
    assert translating("html", page) == expected


def test_a_page_in_an_old_encoding_is_declared_as_what_it_becomes(translating):
    page = '<meta http-equiv="Content-Type" content="text/html; charset=%s"><p>%s'
    output = translating("html", page % ("iso-8859-1", "el año"), encoding="latin-1")
    assert output == page % ("utf-8", "EL AÑO")


def test_a_translation_stays_text(translating):
    output = translating("html", "<p title=a>a", knowing({"a": '"><script>&'}))
    assert output == '<p title="&quot;&gt;&lt;script&gt;&amp;">"&gt;&lt;script&gt;&amp;'
