import pytest

from aulari import InputError
from aulari.effort import read_timings


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, **options):
        (tmp_path / "t.csv").write_text(content, encoding="utf-8")
        return read_timings(tmp_path / "t.csv", *arguments, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "ter,rtf\n25,4.5\n",
        "TER (%);Review seconds;Media seconds\n25;2700;600\n",
        "ter,Review (min),media_seconds\n25%,45,600\n",
    ],
)
def test_rtf_is_given_or_worked_out_from_the_times(read, content):
    timings = read(content)
    assert (timings.measure, *timings.errors, *timings.rtfs) == ("ter", 25, 4.5)


def test_of_two_measures_the_one_asked_for_is_read(read):
    assert read("wer,ter,rtf\n10,30,4\n", "ter").errors.tolist() == [30]


def test_fractions_and_small_percentages_are_read_once_told_apart(read):
    assert read("wer,rtf\n0.25,4\n", fractions=True).errors.tolist() == [25]
    assert read("wer (%),rtf\n0.25,4\n").errors.tolist() == [0.25]


@pytest.mark.parametrize("content", ["wer,rtf\n25,4\n", "wer,rtf\n0.5%,4\n"])
def test_percentages_are_not_taken_for_fractions(read, content):
    with pytest.raises(InputError, match="Leave out --fractions"):
        read(content, fractions=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("group,rtf\na,4\n", "line 1: .* no column wer or ter"),
        ("wer,ter,rtf\n10,30,4\n", "line 1: .* Choose one with --measure"),
        ("wer,review_seconds\n10,30\n", "line 1: .* no column rtf, and no media_seconds"),
        ("wer,rtf\n0.23,4\n1.1,9\n", "line 3: .* add --fractions"),
        ("wer,rtf\n10,4\n-3,4\n", "line 3: wer is negative"),
        ("wer,rtf\n10,-4\n", "line 2: rtf is negative"),
        ("wer,rtf\n10,1e200\n", "line 2: rtf is over"),
        ("wer,rtf\n10,450%\n", "line 1: .* rtf in percent"),
        ("wer,review_seconds,media_seconds\n10,0,0\n", "line 2: the recording has no length"),
        ("group,wer,rtf\na,10,4\n,10,4\n", "line 3: the cell in column 'group' is empty"),
    ],
)
def test_impossible_timings_are_refused_with_their_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("written", "groups"),
    [
        (["Ana Gil", "ana  gil ", "ANAGIL\u200b", "Jon"], ["Ana Gil", "Jon", "all"]),
        (["es", "All"], ["es", "All (group)", "all"]),
        (["all", "all (group)"], ["all (group) (group)", "all (group)", "all"]),
        (["all", "ALL"], ["all"]),
    ],
)
def test_every_group_has_one_name_of_its_own(read, written, groups):
    parts = read("group,wer,rtf\n" + "".join(f"{name},10,4\n" for name in written)).by_group()
    assert list(parts) == groups
    assert len(parts["all"].rtfs) == len(written)
