import av
import numpy as np
import pytest
from av.stream import Disposition

from aulari import InputError
from aulari.dubbing import dub
from aulari.speech.audio import RATE, Recording
from tests.dubbing.films import Hum, film, frame_times, heard, packets, subtitles

TWO_SENTENCES = subtitles((0.5, 1.5, "One two three four."), (2.5, 3.0, "Five six."))
THEIR_TIMES = pytest.approx([0.5, 1.5, 2.5, 3.0], abs=0.08)


def dubbed(media, name):
    return dub(media, TWO_SENTENCES, media.with_name(name), voice=Hum()).output


@pytest.mark.parametrize(
    ("source", "target", "codec"),
    [
        ("mp4", "mp4", "aac"),
        ("mp4", "MOV", "aac"),
        ("mp4", "mkv", "opus"),
        ("mkv", "mp4", "aac"),
        ("webm", "webm", "opus"),
        ("avi", "mkv", "opus"),
    ],
)
def test_picture_and_sound_are_copied_byte_for_byte_behind_a_default_dub(
    tmp_path, source, target, codec
):
    media = film(tmp_path / f"a:b.{source}")
    output = dubbed(media, f"c:d.{target}")
    assert len(packets(media, video=0)) == 100
    assert packets(output, video=0) == packets(media, video=0)
    assert packets(output, audio=1) == packets(media, audio=0)
    assert np.diff(frame_times(output)) == pytest.approx(0.04, abs=0.002)
    assert heard(output) == THEIR_TIMES
    with av.open(str(output)) as container:
        new, old = container.streams.audio
        assert (new.codec_context.codec.canonical_name, new.language) == (codec, "eng")
        assert new.disposition & Disposition.default
        assert not old.disposition & Disposition.default
        assert old.language == (None if source == "avi" else "spa")


@pytest.mark.parametrize("source", ["ts", "mkv", "mp4", "mpg"])
def test_a_film_that_starts_late_stays_in_step(tmp_path, source):
    output = dubbed(film(tmp_path / f"late.{source}", start=100), "dubbed.mp4")
    assert frame_times(output) == pytest.approx(np.arange(100) / 25, abs=0.03)
    assert heard(output) == THEIR_TIMES


@pytest.mark.parametrize("extension", ["wav", "flac", "mp3", "m4a", "opus", "ogg"])
def test_an_audio_file_is_the_voice_alone_for_the_whole_length(tmp_path, extension):
    output = dubbed(film(tmp_path / "mute.mp4", sound=False), f"voice.{extension}")
    assert heard(output) == THEIR_TIMES
    assert sum(map(len, Recording(output).samples())) / RATE == pytest.approx(4, abs=0.05)
    with av.open(str(output)) as container:
        assert [stream.type for stream in container.streams] == ["audio"]


def test_a_recording_with_no_picture_keeps_its_sound_in_a_file_of_several_tracks(tmp_path):
    media = dubbed(film(tmp_path / "talk.mp4"), "talk.opus")
    assert packets(dubbed(media, "both.mkv"), audio=1) == packets(media, audio=0)


def add_cover(container):
    cover = container.add_stream("png", width=8, height=8, pix_fmt="rgb24")
    cover.disposition = Disposition.attached_pic
    return cover


def test_cover_rotation_chapters_and_tags_survive_each_format(tmp_path):
    def prepare(container):
        container.metadata["title"] = "Lección 1"
        container.streams.video[0].set_display_rotation(90)
        chapter = {"id": 1, "start": 0, "end": 3, "time_base": 1, "metadata": {"title": "Uno"}}
        container.set_chapters([chapter])
        picture = av.VideoFrame.from_ndarray(np.full((8, 8, 3), 9, np.uint8))
        return add_cover(container).encode(picture)

    media = film(tmp_path / "phone.mp4", prepare=prepare)
    cover = packets(media, video=1)
    assert cover[0].startswith(b"\x89PNG")
    for name in ["a.mp4", "b.mkv", "c.mp4"]:
        media = dubbed(media, name)
        assert packets(media, video=1) == cover
        with av.open(str(media)) as container:
            assert container.metadata["title"] == "Lección 1"
            assert [chapter["metadata"]["title"] for chapter in container.chapters()] == ["Uno"]
            assert container.streams.video[1].disposition & Disposition.attached_pic
            assert len(container.streams.data) <= 1
            assert next(container.decode(video=0)).rotation == 90
    for name in ["d.mp3", "e.m4a", "f.flac"]:
        assert packets(dubbed(media, name), video=0) == cover


def test_subtitles_and_fonts_are_copied_or_else_named(tmp_path, caplog):
    (tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHola\n")

    def prepare(container):
        container.add_attachment("font.ttf", "font/ttf", b"letters")
        with av.open(str(tmp_path / "a.srt")) as source:
            packet = next(source.demux())
            packet.stream = container.add_stream_from_template(source.streams[0], opaque=True)
        return [packet]

    media = film(tmp_path / "talk.mkv", prepare=prepare)
    output = dubbed(media, "dubbed.mkv")
    assert packets(output, subtitles=0) == [b"Hola"]
    with av.open(str(output)) as container:
        assert container.streams.attachments[0].data == b"letters"
    assert not caplog.text
    assert heard(dubbed(media, "dubbed.mp4")) == THEIR_TIMES
    assert "cannot hold the subtitle stream" in caplog.text


def test_the_voice_is_interleaved_with_the_picture(tmp_path):
    with av.open(str(dubbed(film(tmp_path / "long.mkv", 15, sound=False), "dubbed.mkv"))) as result:
        times = [float(p.pts * p.time_base) for p in result.demux() if p.size]
    assert (np.maximum.accumulate(times) - times).max() < 0.5


@pytest.mark.parametrize(("extension", "code"), [("mp4", "eus"), ("mov", "baq"), ("mkv", "baq")])
def test_basque_has_the_code_that_the_format_asks_for(tmp_path, extension, code):
    voice = Hum()
    voice.language = "eu-ES"
    output = tmp_path / f"dubbed.{extension}"
    dub(film(tmp_path / "a.mp4", 1), subtitles((0, 1, "Kaixo.")), output, voice=voice)
    with av.open(str(output)) as container:
        assert container.streams.audio[0].language == code


@pytest.mark.parametrize(("source", "target"), [("mp4", "webm"), ("webm", "mov")])
def test_a_format_that_cannot_hold_the_picture_is_refused_before_any_speech(
    tmp_path, source, target
):
    voice, media = Hum(), film(tmp_path / f"talk.{source}", 1)
    with pytest.raises(InputError, match=r"cannot hold the picture .*\((h264|vp8)\)"):
        dub(media, TWO_SENTENCES, tmp_path / f"dubbed.{target}", voice=voice)
    assert not voice.said
    assert list(tmp_path.iterdir()) == [media]


def test_recordings_joined_end_to_end_are_refused_and_leave_no_file(tmp_path):
    media = film(tmp_path / "joined.ts")
    media.write_bytes(2 * media.read_bytes())
    with pytest.raises(InputError, match="jump back"):
        dubbed(media, "dubbed.mp4")
    assert list(tmp_path.iterdir()) == [media]


def test_frames_that_avi_stores_out_of_order_get_their_times(tmp_path):
    output = dubbed(film(tmp_path / "screen.avi", codecs=("libx264", "mp2")), "dubbed.mp4")
    assert frame_times(output) == pytest.approx(np.arange(100) / 25, abs=0.001)


def test_a_film_that_was_cut_short_is_reported(tmp_path, caplog):
    media = film(tmp_path / "talk.mkv", 15, sound=False)
    media.write_bytes(media.read_bytes()[: media.stat().st_size // 2])
    assert heard(dubbed(media, "voice.wav")) == THEIR_TIMES
    assert "Check that it was copied whole" in caplog.text


def test_hevc_keeps_the_tag_that_apples_players_need(tmp_path):
    def prepare(container):
        container.streams.video[0].codec_context.codec_tag = "hvc1"
        container.streams.video[0].options = {"x265-params": "log-level=none:pools=none"}

    media = film(tmp_path / "phone.mov", 1, codecs=("libx265", "aac"), prepare=prepare)
    with av.open(str(dubbed(media, "dubbed.mp4"))) as container:
        assert container.streams.video[0].codec_tag == "hvc1"
