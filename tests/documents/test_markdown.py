from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from aulari import InputError
from tests.documents.engines import knowing, on_prose

# In capitals is what must be translated. The input is the same text in small letters.
SHOUTED = r"""---
title: A TITLE
description: "MORE: WORDS"
layout: page
---

# A *BIG* HEADING {#intro} ##

UNDERLINED
----------

CALL `sort(a)` ON **THE [LIST](http://a.org/b_c "its title")**, AT <https://a.org/x>.␣␣
IT TAKES $n \log n$ OR $$a + b$$ OR \(c_1 * d_1\) OR \[ e = f \] STEPS[^note].\
IT COSTS $5 AND $10, SEE https://a.org/_b_?c=d&e AND {{ user.name }} :smile:

> [!note]
> A QUOTE WITH ![A *SMALL* CAT](cat.png) AND <kbd>enter</kbd> AND <i title="HINT">TAGS</i>.
> **A FIELD:** SEE \ref{intro} BY [@smith2020, p. 3].

3) AN ITEM <!-- aside --> WITH <file> IN IT
   - [x] DONE

         indented code

| NAME | NAME |
|:--|--:|
| `a \| b` OR \| | ~~GONE~~ |

TERM
: ITS MEANING

$$
- the sum

$$

\begin{align}
some &= words \\
\end{align}

```python
# a comment
```

!!! warning "TAKE CARE"
    OF THIS.

!!! note
    AND THIS.

:::tip
A TIP
:::

{% if shown %}
SOME TEXT
{% endif %}

{% highlight ruby %}
puts the words
{% endhighlight %}

import tabs from "@theme/tabs";

- <div class="box">
    <p>PROSE <em>IN</em> HTML</p>
  </div>

<div translate="no">

left alone

</div>

[^note]: A FOOTNOTE.

[label]: http://a.org "a title"
""".replace("␣", " ")
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def structure(text):
    def inline(token):
        kept = (child for child in token.children or () if child.type not in ("text", "softbreak"))
        return sorted(
            (c.type, c.attrs.get("href", ""), c.content * (c.tag == "code")) for c in kept
        )

    return [(t.type, t.content * (t.tag == "code"), inline(t)) for t in PARSER.parse(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_prose_changes(translating, line_end):
    expected = SHOUTED.replace("\n", line_end)
    assert translating("md", expected.lower()) == expected


def test_a_wrapped_sentence_is_translated_whole(translating):
    engine = knowing({"We need the <s1>red cable</s1> here.": "Aquí el <s1>cable rojo</s1>."})
    text = "> - We need the *red\n>   cable* here.\n"
    assert translating("md", text, engine) == "> - Aquí el *cable rojo*.\n"


def test_a_jsx_tag_over_several_lines_is_left_alone(translating):
    tag = '<Question\n  choices={[\n    {text: "a b"}\n  ]}\n/>\n'
    assert translating("mdx", tag + "\nnext\n") == tag + "\nNEXT\n"


def test_references_named_by_their_text_still_resolve(translating):
    labels = "\n\n[the guide]: /g\n[logo]: l.png\n"
    assert translating("md", "see [the guide], [the guide][] and ![logo]" + labels) == (
        "SEE [THE GUIDE][the guide], [THE GUIDE][the guide] AND ![LOGO][logo]" + labels
    )


def test_a_heading_that_is_linked_to_keeps_its_address(translating):
    assert translating("md", "# a b?\n\n# a b?\n\n[up](#a-b-1)\n") == (
        '# A B?\n\n# A B?<a id="a-b-1"></a>\n\n[UP](#a-b-1)\n'
    )


def test_a_title_that_yaml_would_misread_is_quoted(translating):
    text = translating("md", "---\ntitle: Start\n---\n", knowing({"Start": 'Uno: "a"'}))
    assert text == '---\ntitle: "Uno: \\"a\\""\n---\n'


def test_emphasis_that_would_not_count_gets_a_space(translating):
    engine = knowing({"<s1>Note:</s1> go": "<s1>Nota:</s1>ve"})
    assert translating("md", "**Note:** go", engine) == "**Nota:** ve"


SIGNS = [*"*_`[]()<>#|!\\&$~-+=:", "1. ", "- ", "# ", "```", "---", "<b>", "&amp;", " ", "a", "\n"]
FRAMES = ["word", "# word", "word\n===", "- word  \n  word", "a *word* [word](u) `c` word"]


@given(st.lists(st.sampled_from(SIGNS), max_size=6), st.sampled_from([*FRAMES, "|word|b|\n|-|-|"]))
def test_a_translation_never_becomes_markup(translating, signs, text):
    for written in "".join(signs) + "z", "z" + "".join(signs) + "z":
        output = translating("md", text, on_prose(lambda p, new=written: p.replace("word", new)))
        assert structure(output) == structure(text)
        assert "word" not in output


def test_the_projects_own_pages_keep_their_structure(translating):
    text = (Path(__file__).parents[2] / "docs" / "translating.md").read_text()
    text = text.replace("](#", "](page#")
    output = translating("md", text)
    assert output != text
    assert structure(output) == structure(text)


def test_absurd_nesting_is_refused(translating):
    with pytest.raises(InputError, match=r"line 2: .* nested too deeply"):
        translating("md", "\n" + "> " * 5000 + "word")
