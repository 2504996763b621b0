import unicodedata
from dataclasses import replace

import pytest

from aulari import InputError
from aulari.subtitles import TED, Cue, Subtitles, find_faults, find_norm


def faults(*cues, norm="ted", language=None):
    found = find_faults(Subtitles(list(cues), language), find_norm(norm))
    return [(fault.cue, fault.rule, fault.value, fault.limit) for fault in found]


def own_norm(tmp_path, text):
    (tmp_path / "own.TOML").write_text(text)
    return find_norm(tmp_path / "own.TOML")


@pytest.mark.parametrize(
    ("cue", "fault"),
    [
        (Cue(0, 5, "x" * 43), ("line-length", 43, 42)),
        (Cue(0, 5, "a\nb\nc"), ("lines", 3, 2)),
        (Cue(0, 5, "x" * 10 + "\nxxxx"), ("balance", 0.4, 0.5)),
        (Cue(0, 7.5, "Hi."), ("max-duration", 7.5, 7)),
        (Cue(0, 0.9, "Hi."), ("min-duration", 0.9, 1)),
        (Cue(0, 1, "x" * 22), ("reading-speed", 22, 21)),
        (Cue(0, 0.1, "<i> </i>"), ("empty", 0, 1)),
    ],
)
def test_each_rule_of_ted_gives_its_value_and_limit(cue, fault):
    assert faults(cue) == [(1, *fault)]


def test_a_cue_at_the_limits_has_no_fault_whatever_its_tags_and_accents():
    line = unicodedata.normalize("NFD", "é" * 41) + "&amp;"
    assert faults(Cue(0.1, 2.1, f"<i>{line}</i>"), Cue(2.1, 9.1, "xxxx\nxx")) == []


def test_overlaps_and_order_are_faults_but_not_between_places():
    cues = Cue(4, 6, "b"), Cue(0, 4.5, "a"), Cue(1, 6, "sign", settings="line:10%")
    assert faults(*cues) == [(2, "order", 0, 4), (2, "overlap", 0.5, 0)]
    low = [Cue(n, n + 2, "a", settings=f"line:{80 + 5 * n}%") for n in (0, 1)]
    assert faults(*low) == [(1, "overlap", 1, 0)]


def test_netflix_has_a_speed_for_each_language_and_a_gap_of_two_frames():
    cues = Cue(0, 2, "x" * 38), Cue(2.04, 2.873, "a"), Cue(2.953, 4, "b")
    assert faults(*cues, norm="Netflix", language="en-GB") == [(1, "gap", 1, 2)]
    assert faults(*cues, norm="NETFLIX", language="es")[1:] == [(1, "reading-speed", 19, 17)]


def test_the_bbc_counts_words_and_has_no_longest_duration():
    assert faults(Cue(0, 1, "a b c"), Cue(1, 20, "Hi."), norm="bbc") == []
    assert faults(Cue(0, 1, "a b c d"), norm="bbc") == [
        (1, "min-duration", 1, 1.2),
        (1, "reading-speed", 240, 180),
    ]


def test_a_norm_of_ones_own_starts_from_a_named_one(tmp_path):
    text = 'Base = "Netflix"\nLine-Length = 37\nlines = 3\n[languages.EUS]\nline_length = 40\n'
    norm = own_norm(tmp_path, text)
    limits = [norm.for_language(code) for code in ("es", "en", "eu")]
    assert [(own.line_length, own.characters_per_second, own.lines) for own in limits] == [
        (37, 17, 3),
        (37, 20, 3),
        (40, 17, 3),
    ]
    slower = own_norm(tmp_path, 'base = "netflix"\ncharacters_per_second = 15')
    assert slower.for_language("en").characters_per_second == 15
    slow = own_norm(tmp_path, "min_seconds = 8\nmax_seconds = 9")
    assert slow == replace(TED, min_seconds=8, max_seconds=9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lines = 0", "lines must be a whole number from 1"),
        ("line_lenght = 40", "Did you mean line_length"),
        ("min_seconds = 8", "max_seconds must be"),
        ('base = "itv"', "There is no norm 'itv'"),
        ("languages = 3", r"\[languages.en\]"),
        ("lines: 2", "line 1"),
    ],
)
def test_a_bad_norm_is_refused_with_its_file_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"own.TOML: .*{message}"):
        own_norm(tmp_path, text)
