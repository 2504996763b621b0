from aulari.server.media import poster
from tests.server.media.clips import add_cover, clip, pictures, white_corner


def test_a_poster_is_a_small_jpeg_from_after_the_dark_start(tmp_path):
    jpeg = poster(clip(tmp_path / "original", size=(1280, 64), frames=[0, 10, 30, 49], start=7))
    ((_, pixels),) = pictures(jpeg)
    assert jpeg.startswith(b"\xff\xd8")
    assert (pixels.shape, white_corner(pixels)) == ((32, 640), ["top left"])
    assert pixels[4, 4] > 250 and pixels[-4, -4] < 5


def test_a_poster_is_upright(tmp_path):
    def turn(container):
        container.streams.video[0].set_display_rotation(-90)

    ((_, pixels),) = pictures(poster(clip(tmp_path / "original", prepare=turn)))
    assert (pixels.shape, white_corner(pixels)) == ((64, 48), ["top right"])


def test_sound_has_no_poster_even_with_a_cover(tmp_path):
    assert poster(clip(tmp_path / "original", picture=None, prepare=add_cover)) is None
