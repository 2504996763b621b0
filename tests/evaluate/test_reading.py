import gzip

import pytest

from aulari import InputError
from aulari.evaluate import Settings, read_campaign

LINES = ["La señal llega tarde.", "Mañana veremos por qué.", "Gracias a todos."]
VTT = """WEBVTT

00:01.000 --> 00:02.000
<v Ana>La señal</v>

00:02.000 --> 00:06.000
llega <i>tarde</i>. Mañana
veremos por qué. Gracias a todos.
"""


def srt(lines):
    return "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{t}\n\n" for n, t in enumerate(lines, 1)
    )


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = (text if isinstance(text, str) else "\n".join([*text, ""])).encode()
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return name

    return write


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.txt", " ".join(LINES) + "\n\n")])
@pytest.mark.parametrize(("reference", "content"), [("r.srt", srt(LINES)), ("r.txt", LINES)])
def test_subtitles_and_a_transcript_in_one_piece_are_cut_anew(
    write, name, text, reference, content
):
    campaign = read_campaign([write(name, text)], [write(reference, content), name])
    assert list(campaign.systems[0]) == list(campaign.references[1]) == LINES
    assert campaign.resegmented


def test_lines_are_joined_for_a_reference_in_one_piece(write):
    campaign = read_campaign([write("out", LINES)], [write("ref", " ".join(LINES))])
    assert list(campaign.systems[0]) == [" ".join(LINES)]


def test_cues_with_the_references_times_keep_their_text(write):
    late = ["Hola.", *LINES[:2]]
    campaign = read_campaign([write("a.srt", srt(late))], [write("r.srt", srt(LINES))])
    assert (list(campaign.systems[0]), campaign.resegmented) == (late, False)


@pytest.mark.parametrize("kept", [0, 1, 2])
def test_a_file_that_was_cut_off_is_an_error_that_names_both(write, kept):
    with pytest.raises(InputError, match=f"out has {kept} lines? but ref has 3"):
        read_campaign([write("out", LINES[:kept])], [write("ref", LINES)])


@pytest.mark.parametrize("how", [{"resegment": True}, {"settings": Settings(transcript=True)}])
def test_paragraphs_are_cut_anew_when_asked(write, how):
    paragraphs = [" ".join(LINES[:2]), LINES[2]]
    campaign = read_campaign([write("out", paragraphs)], [write("ref", LINES)], **how)
    assert list(campaign.systems[0]) == LINES


def test_blank_lines_past_the_end_do_not_count_but_an_empty_last_translation_does(write):
    systems = [write("a", [*LINES, "", " "]), write("b", [*LINES[:2], ""])]
    campaign = read_campaign(systems, [write("ref", [*LINES, ""])])
    assert list(map(list, campaign.systems)) == [LINES, [*LINES[:2], ""]]
    assert list(campaign.references[0]) == LINES


def test_accents_in_two_forms_are_named(write, caplog):
    read_campaign([write("mac", "sen\u0303al")], ["mac"])
    assert not caplog.text
    read_campaign(["mac"], [write("ref", "señal")])
    assert "mac has accents as characters of their own (Unicode NFD) and ref" in caplog.text


def test_source_cues_go_with_the_cue_that_is_on_at_their_middle(write):
    reference = write("r.vtt", VTT)
    campaign = read_campaign([reference], [reference], write("s.srt", srt(["one", "two", "three"])))
    assert list(campaign.source) == ["one", "two three"]


def test_articles_are_matched_by_name_and_kept_in_natural_order(write, caplog):
    write("ref/art10.eu", LINES[:1])
    write("ref/art2.eu", LINES)
    write("ref/more/Café.eu", LINES[1:])
    write("sys/ART10.txt.gz", ["Diez."])
    write("sys/art2.ixa.vtt", VTT)
    write("sys/more/Cafe\u0301.eu", ["Uno.", ""])
    for litter in ".DS_Store", "Thumbs.db", "art2.eu~", "README":
        write(f"sys/{litter}", "x")
    campaign = read_campaign(["sys"], ["ref"])
    assert list(campaign.systems[0]) == [*LINES, "Diez.", "Uno.", ""]
    assert list(campaign.articles.values()) == [range(3), range(3, 4), range(4, 6)]
    assert list(campaign.articles)[:2] == ["art2.eu", "art10.eu"]
    assert "no such article: README in sys" in caplog.text


@pytest.mark.parametrize(
    ("files", "system", "message"),
    [
        ({"sys/b.eu": LINES}, "sys", r"ref.a.eu is an article, but sys has no such file"),
        ({"sys/a.x": LINES, "sys/a.y": LINES}, "sys", r"could have it in a\.x, a\.y"),
        ({"sys/a.eu": LINES[:2]}, "sys", r"sys.a.eu has 2 lines but ref.a.eu has 3"),
        ({"sys/.hidden": LINES}, "sys", "sys has no files"),
        ({"out": LINES}, "out", "ref is a folder, but out is a file"),
        ({}, "sys", "sys does not exist"),
        ({"sys/a.txt": srt(LINES)}, "sys", "line 2: these are a cue's times"),
        ({"sys/a.eu": ["a", "b " * 1_000_001]}, "sys", "line 2: the text is over 2 MB"),
    ],
)
def test_what_does_not_match_is_explained(write, files, system, message):
    write("ref/a.eu", LINES)
    for name, text in files.items():
        write(name, text)
    with pytest.raises(InputError, match=message):
        read_campaign([system], ["ref"])
