"""The editor's rules, run in the browser without its page."""

import random
from dataclasses import asdict, replace

import pytest

from aulari.server.records.cues import MAX_TEXT, Kept
from aulari.speech.audio import MAX_HOURS
from aulari.subtitles import Subtitles
from aulari.subtitles.faults import RULES, find_faults
from aulari.subtitles.norms import NORMS, TED
from tests.server.pages.windows import Windows

DOG = "El perro come, y luego duerme."
PIECES = [
    *[
        "a",
        "de",
        "casa",
        "l'àvia",
        "e\u0301s",
        "subtitulazioa",
        "😀",
        "日本語",
        "5\xa0km",
        "a\xa0b",
    ],
    *[
        "<i>",
        "</i>",
        "<v Ana>",
        "<c.red>x</c>",
        "a<b",
        "<p>",
        "&amp;",
        "&lt;i&gt;",
        "R&D",
        "&#233;",
    ],
    *["\n", "\n", " ", "\t"],
]


@pytest.fixture(scope="module")
def call(browser, live):
    """`call("module", "(exports, argument) => …", argument)`."""
    with Windows(browser, live.url) as windows:
        page = windows.open("/sign-in")
        yield lambda module, function, argument=None: page.evaluate(
            f"async (given) => ({function})(await import('/static/editor/{module}.js'), given)",
            argument,
        )


def random_cues(seed):
    chance, cues, start = random.Random(seed), [], 0.0
    for number in range(300):
        seconds = chance.choice([0, 0.833, 1, 7, 7.001, chance.uniform(0.1, 8)])
        text = " ".join(chance.choices(PIECES, k=chance.choice([0, 1, 3, 8, 14, 24])))
        cues.append(Kept(str(number), round(start, 3), round(start + seconds, 3), text))
        gap = chance.choice([0, 0.0625, 0.083, chance.uniform(-0.3, 0.3)])
        start += max(seconds + gap, 0.002)
    return cues


def test_faults_are_those_that_the_checker_finds(call):
    seen = set()
    for seed, norm in enumerate([*NORMS.values(), replace(TED, lines=3, words_per_minute=120)]):
        cues, norm = random_cues(seed), norm.for_language("es")
        expected = find_faults(Subtitles([cue.as_cue() for cue in cues], "es"), norm)
        found = call(
            "model/faults",
            """({ faultsAt }, [cues, norm]) => cues.flatMap((_, at) =>
                 faultsAt(cues, at, norm).map((fault) => ({ cue: at + 1, ...fault })))""",
            [[cue.shown() for cue in cues], asdict(norm)],
        )
        assert [(one["cue"], one["rule"].replace("word-", "reading-")) for one in found] == [
            (one.cue, one.rule) for one in expected
        ]
        for name in "value", "limit":
            figures = [getattr(one, name) for one in expected]
            assert [one[name] for one in found] == pytest.approx(figures, abs=0.00051)
        seen |= {one.rule for one in expected}
    assert seen == set(RULES) - {"order"}


def test_its_limits_are_the_servers(call):
    limits = call("model/operations", "(module) => [module.MAX_TEXT, module.LATEST]")
    assert limits == [MAX_TEXT, 3600 * MAX_HOURS]


@pytest.mark.parametrize(
    "lines",
    [
        "Short enough for one line.",
        "When the rain had stopped,\nwe all went out into the garden",
        "- Who?\n- Me.",
        "<v Ana Mari>Forty-two letters fill this line, exactly.",
    ],
)
def test_lines_break_where_a_reader_minds_least(call, lines):
    given = lines if lines.startswith("-") else lines.replace("\n", " ").replace("e ", "e\n", 1)
    function = "({ rebroken }, [text, norm]) => rebroken(text, norm)"
    assert call("model/lines", function, [given, asdict(TED)]) == lines


def test_a_split_without_heard_words_shares_the_time_and_keeps_the_style(call):
    cue = {"id": "a", "start": 10, "end": 14, "text": "<i>abc defghijkl</i>"}
    norm = asdict(replace(TED, gap_frames=6))
    function = "({ split }, [cue, norm]) => [split(cue, 6, norm), split(cue, 3, norm)]"
    (first, second), at_the_start = call("model/operations", function, [cue, norm])
    # Three of twelve letters, less six frames of 24 a second.
    assert (first["end"], first["text"]) == (10.75, "<i>abc</i>")
    assert (second["start"], second["end"], second["text"]) == (11, 14, "<i>defghijkl</i>")
    assert at_the_start is None


@pytest.mark.parametrize(
    ("sought", "options", "expected"),
    [
        ("any", {}, "# m# <i>#</i> c#ó, a.y i\nmés"),
        ("any", {"matchCase": True, "wholeWord": True}, "Any many <i>#</i> canyó, a.y i\nmés"),
        ("cany", {"wholeWord": True}, "Any many <i>any</i> canyó, a.y i\nmés"),
        ("a.y", {}, "Any many <i>any</i> canyó, # i\nmés"),
        ("i", {}, "Any many <i>any</i> canyó, a.y #\nmés"),
        ("<i>", {}, "Any many #any</i> canyó, a.y i\nmés"),
        ("i més", {}, "Any many <i>any</i> canyó, a.y #"),
    ],
)
def test_finding_is_literal_and_spares_tags(call, sought, options, expected):
    function = """({ patternOf, matchesIn, replaced }, [text, sought, options]) =>
        replaced(text, matchesIn(text, patternOf(sought, options)), "#")"""
    text = "Any many <i>any</i> canyó, a.y i\nmés"
    assert call("model/finding", function, [text, sought, options]) == expected


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (  # The sentences that share its cues stay.
            [("Sí. El gato come", DOG), ("y duerme. Fin.", DOG)],
            ["Sí. El perro come,", "y luego duerme. Fin."],
        ),
        (  # Its first half has been ticked off already.
            [
                ("Hola.", None),
                ("El gato come", None),
                ("y luego duerme.", "Un can come y ya duerme."),
            ],
            ["Hola.", "Un can come", "y ya duerme."],
        ),
        (  # Two changed sentences meet in the middle cue. The cut moves to the full stop.
            [("a b", "A B C."), ("c. d", "A B C. D E F."), ("e f.", "D E F.")],
            ["A B C.", "D", "E F."],
        ),
        ([("Uno.", "Una."), ("Dos.", "Tres.")], ["Uno.", "Tres."]),
    ],
)
def test_a_suggestion_replaces_its_sentence_once_across_its_cues(call, cues, expected):
    given = [
        {"id": at, "text": text, "suggestion": suggestion}
        for at, (text, suggestion) in enumerate(cues)
    ]
    function = """({ takeSuggestion }, [cues, norm]) =>
        takeSuggestion(cues, cues.length - 1, cues.at(-1).suggestion, norm)"""
    patches = call("model/suggestions", function, [given, asdict(TED)])
    assert list({one["id"]: one["text"] for one in given + patches}.values()) == expected


def test_breaks_do_not_count_as_review(call):
    function = """({ Sitting }, moments) => {
        const sitting = new Sitting();
        for (const moment of moments) {
          performance.now = () => 1000 * moment;
          sitting.touch();
        }
        delete performance.now;
        return sitting.report().seconds;
    }"""
    assert call("model/sitting", function, [100, 110, 135, 200, 202]) == 10 + 25 + 2


def test_keys_that_type_a_character_are_no_commands(call):
    altgr_e = {"key": "€", "code": "KeyE", "ctrlKey": True, "altKey": True}
    dead = {"key": "Dead", "code": "KeyE", "altKey": True}
    composing = {"key": "Enter", "isComposing": True}
    function = """({ commandOf }, events) =>
        events.map((event) => commandOf(new KeyboardEvent("keydown", event)) ?? null)"""
    events = [altgr_e, dead, composing, {"key": "Enter"}]
    assert call("keys", function, events) == [None, None, None, "confirm"]
