import numpy as np
import pytest

from aulari import InputError
from aulari.effort import Timings, fit, save_plot
from aulari.effort.plot import draw


def reviews(groups):
    errors = np.linspace(0, 40, len(groups))
    timings = Timings("wer", errors, 1 + np.sqrt(errors), groups)
    return timings, fit(timings)


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_extension_picks_the_format_and_names_stay_text(tmp_path, name, start):
    save_plot(*reviews([r"$\nonsense^$", "<b>--\x00 日本"]), tmp_path / name)
    assert [file.name for file in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save_plot(*reviews(["a"]), tmp_path / "a.tsv")


def test_a_panel_shows_every_review_and_the_three_curves():
    timings = Timings("wer", np.array([4.0, 16]), np.array([4.0, 8]))
    (axes,) = draw(timings, fit(timings)).axes
    assert axes.collections[0].get_offsets().tolist() == [[4, 4], [16, 8]]
    # At 16: linear 16 · 144/272; sqrt and log, with x in the ratio 1:2, pass through both points.
    assert [line.get_ydata()[-1] for line in axes.lines] == pytest.approx([16 * 144 / 272, 8, 8])


def test_of_many_groups_the_largest_have_panels():
    picture = draw(*reviews([*map(str, range(30)), "29"]))
    titles = [axes.get_title("left") for axes in picture.axes]
    assert (len(titles), titles[0], titles[-1]) == (16, "all (n = 31)", "29 (n = 2)")
