import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aulari import InputError
from aulari.corpus.files import ParallelText, read_corpus
from aulari.curation.outputs import Outputs

LINES = st.text('ab ",;\t\\é', min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(max_examples=25)
@given(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=4), st.sampled_from(["a", "a.tsv"]))
def test_what_is_written_reads_back(tmp_path_factory, pairs, name):
    path = tmp_path_factory.mktemp("written") / name
    text = ParallelText(*map(list, zip(*pairs, strict=True)))
    Outputs(path, ("es", "eu")).write(text, None, [], [])
    assert read_corpus(path, "es", "eu") == text


@pytest.mark.parametrize(
    ("output", "force", "message"),
    [
        ("old", False, "exists already"),
        ("input", True, "is an input"),
        ("packed", True, "would be taken for a side"),
        ("new.tmx", True, "cannot be written as"),
        (".", True, "is a folder"),
    ],
)
def test_no_file_is_lost_or_hidden(tmp_path, output, force, message):
    for name in "old.eu", "input.es", "input.eu", "packed.es.gz":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        outputs = Outputs(tmp_path / output, ("es", "eu"))
        outputs.check(None, inputs=[tmp_path / "input"], force=force)


def test_a_failure_leaves_the_old_files_as_they_were(tmp_path):
    outputs = Outputs(tmp_path / "a", ("es", "eu"))
    outputs.write(ParallelText(["uno"], ["bat"]), None, [], [])
    with pytest.raises(UnicodeError):
        outputs.write(ParallelText(["dos"], ["\ud800"]), tmp_path / "list.csv", ["a"], [])
    assert {f.name: f.read_text() for f in tmp_path.iterdir()} == {"a.es": "uno\n", "a.eu": "bat\n"}
