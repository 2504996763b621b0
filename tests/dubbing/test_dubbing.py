import pytest

from aulari import InputError
from aulari.dubbing import dub
from tests.dubbing.films import Hum, film, heard, subtitles

HELLO = subtitles((0, 1, "Hello."))


@pytest.fixture
def media(tmp_path):
    return film(tmp_path / "talk.mp4", seconds=2)


def test_too_much_text_is_spoken_whole_past_the_end_and_reported(media, caplog):
    text = subtitles((0, 1, "One " + 13 * "two " + "."), (1, 2, "Three " + 6 * "four " + "."))
    dubbing = dub(media, text, media.with_name("dubbed.mp4"), voice=Hum())
    # 14 and 7 words take 3.5 and 1.75 seconds, or 2.5 and 1.25 at the highest rate.
    assert heard(dubbing.output) == pytest.approx([0, 2.5, 2.75, 4], abs=0.08)
    assert (dubbing.fast, dubbing.late) == (dubbing.sentences, dubbing.sentences[1:])
    assert "Late by 1.0 to 1.7 seconds: what is said at 0:00:01." in caplog.text
    assert "goes on for 2.0 seconds" in caplog.text


def test_an_output_is_replaced_only_by_force_and_never_if_it_is_the_recording(media):
    output, link, original = media.with_name("a.mp4"), media.with_name("b.mp4"), media.read_bytes()
    output.write_text("mine")
    link.symlink_to(media)
    with pytest.raises(InputError, match="--force"):
        dub(media, HELLO, output, voice=Hum())
    assert output.read_text() == "mine"
    assert heard(dub(media, HELLO, output, voice=Hum(), force=True).output)
    with pytest.raises(InputError, match="is the recording itself"):
        dub(media, HELLO, link, voice=Hum(), force=True)
    assert media.read_bytes() == original


@pytest.mark.parametrize(
    ("text", "name", "language", "cause"),
    [
        (HELLO, "dubbed.gif", None, "End its name in one of .mp4"),
        (HELLO, "dubbed.mp4", "eu", "The voice speaks en, and the subtitles are in eu"),
        (subtitles((0, 1, "[music]")), "dubbed.mp4", None, "nothing to speak"),
        (subtitles((3600, 3601, "Hello.")), "dubbed.mp4", None, "until 1:00:01, but .* 0:00:02"),
        (subtitles((0, 1, "a" * 2001)), "dubbed.mp4", None, "over 2,000 characters"),
    ],
)
def test_a_wrong_call_is_named_before_any_speech(media, text, name, language, cause):
    voice = Hum()
    with pytest.raises(InputError, match=cause):
        dub(media, text, media.with_name(name), voice=voice, language=language)
    assert not voice.said
