from fractions import Fraction

import av
import numpy as np
import pytest
from av.stream import Disposition

from aulari.runtime.progress import counted_in
from aulari.server.media import make_playable, probe
from tests.dubbing.films import packets
from tests.server.media.clips import (
    EVENT,
    add_cover,
    clip,
    heard_at,
    pictures,
    played_at,
    seen_at,
    white_corner,
)

SOURCES = {
    "QuickTime with PCM": {"format": "mov", "sound": "pcm_s16le"},
    "a late transport stream": {"format": "mpegts", "start": 600},
    "a late MPEG-2": {
        "format": "mpeg",
        "picture": "mpeg2video",
        "sound": "mp2",
        "start": 9,
    },
    "a late MP4": {"start": 3},
    "a hole in the sound": {"hole": range(5, 20)},
    "sound that starts late": {"format": "matroska", "hole": range(15)},
    "a late picture": {
        "format": "matroska",
        "picture": "mpeg4",
        "frames": range(15, 50),
    },
    "slides": {
        "format": "webm",
        "picture": "libvpx",
        "sound": "libopus",
        "frames": [0, 25],
    },
    "AVI": {"format": "avi", "picture": "mjpeg", "sound": "pcm_u8", "pix_fmt": "yuvj422p"},
    "RGB of odd size": {"format": "mov", "picture": "png", "pix_fmt": "rgb24", "size": (65, 49)},
    "ten bits and six channels": {"pix_fmt": "yuv420p10le", "sound": "ac3", "layout": "5.1"},
}


def copy_of(source):
    output = source.with_name("copy")
    assert make_playable(source, output, threads=1) == probe(output).playable_as
    return output


@pytest.mark.parametrize("kind", SOURCES)
def test_a_copy_plays_in_step_with_the_subtitles(tmp_path, kind):
    source = clip(tmp_path / "original", **SOURCES[kind])
    copy = copy_of(source)
    assert heard_at(source) == pytest.approx(EVENT, abs=0.04)
    assert played_at(copy) == pytest.approx(heard_at(source), abs=0.025)
    assert seen_at(copy) == pytest.approx(heard_at(source), abs=0.025)
    assert probe(copy).seconds == pytest.approx(2, abs=0.1)
    assert copy.read_bytes().index(b"moov") < copy.read_bytes().index(b"mdat")


def test_streams_that_are_fine_are_not_encoded_again(tmp_path):
    source = clip(tmp_path / "original", "matroska")
    copy = copy_of(source)
    assert packets(copy, video=0) == packets(source, video=0)
    assert packets(copy, audio=0) == packets(source, audio=0)


def test_sound_with_a_cover_becomes_sound_alone(tmp_path):
    source = clip(tmp_path / "original", "flac", None, "flac", prepare=add_cover)
    assert make_playable(source, tmp_path / "copy") == "audio/mp4"
    assert played_at(tmp_path / "copy") == pytest.approx(EVENT, abs=0.01)


def test_the_copy_has_the_track_that_was_recognised(tmp_path):
    def add_default_track(container):
        track = container.add_stream("pcm_s16le", 8000, layout="mono")
        track.disposition = Disposition.default
        frame = av.AudioFrame.from_ndarray(np.repeat(np.int16([[0, 9000]]), 4000, 1), layout="mono")
        frame.sample_rate, frame.pts = 8000, 0
        return track.encode(frame)

    source = clip(tmp_path / "original", "mov", prepare=add_default_track)
    assert played_at(copy_of(source)) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("degrees", "mirrored", "shape", "corner"),
    [
        (90, False, (64, 48), "bottom left"),
        (-90, False, (64, 48), "top right"),
        (180, False, (48, 64), "bottom right"),
        (0, True, (48, 64), "top right"),
    ],
)
def test_an_encoded_picture_is_upright(tmp_path, degrees, mirrored, shape, corner):
    def turn(container):
        container.streams.video[0].set_display_rotation(degrees, hflip=mirrored)

    _, pixels = pictures(copy_of(clip(tmp_path / "original", picture="mpeg4", prepare=turn)))[-1]
    assert (pixels.shape, white_corner(pixels)) == (shape, [corner])


def test_a_copied_picture_keeps_its_rotation_and_shape(tmp_path):
    def turn(container):
        container.streams.video[0].set_display_rotation(90)

    source = clip(tmp_path / "original", "mov", prepare=turn, sample_aspect_ratio=Fraction(3, 2))
    with av.open(str(copy_of(source))) as copy:
        assert copy.streams.video[0].sample_aspect_ratio == Fraction(3, 2)
        assert next(copy.decode(video=0)).rotation == 90


@pytest.mark.parametrize(
    ("settings", "shape"),
    [
        ({"size": (3840, 64), "frames": [25]}, (32, 1920)),
        ({"size": (64, 3840), "frames": [25]}, (1920, 32)),
        ({"picture": "mpeg4", "sample_aspect_ratio": Fraction(3, 2)}, (48, 96)),
    ],
)
def test_an_encoded_picture_keeps_its_shape_within_full_hd(tmp_path, settings, shape):
    _, pixels = pictures(copy_of(clip(tmp_path / "original", **settings)))[-1]
    assert (pixels.shape, white_corner(pixels)) == (shape, ["top left"])


def test_interlaced_motion_leaves_no_comb(tmp_path):
    def add_fields(container):
        video = container.add_stream("mpeg2video", 25, {"flags": "+ildct"}, width=64, height=48)
        for index in range(8):
            pixels = np.zeros((48, 64), np.uint8)
            pixels[1::2, 8 * index : 8 * index + 4] = pixels[::2, 8 * index + 4 :][:, :4] = 255
            yield from video.encode(av.VideoFrame.from_ndarray(pixels, "gray"))
        yield from video.encode(None)

    def comb(path):
        return np.abs(np.diff(pictures(path)[4][1].astype(int), axis=0)).mean()

    source = clip(tmp_path / "original", "matroska", None, prepare=lambda c: [*add_fields(c)])
    assert comb(copy_of(source)) < comb(source) / 5


def test_recordings_that_were_joined_play_one_after_the_other(tmp_path):
    parts = [clip(tmp_path / "a", "mpegts"), clip(tmp_path / "b", "mpegts", size=(128, 96))]
    (tmp_path / "original").write_bytes(b"".join(part.read_bytes() for part in parts))
    shown = pictures(copy_of(tmp_path / "original"))
    lit = [time for time, pixels in shown if white_corner(pixels)]
    assert lit == pytest.approx([*np.arange(25, 50) / 25, *np.arange(75, 100) / 25], abs=0.05)


def test_damaged_packets_are_left_out(tmp_path):
    source = clip(tmp_path / "original", gop_size=5)
    content = source.read_bytes()
    for packet in (packets(source, video=0)[12], packets(source, audio=0)[70]):
        content = content.replace(packet, b"\xff" * len(packet))
    source.write_bytes(content)
    copy = copy_of(source)
    assert len(pictures(copy)) >= 45
    assert (seen_at(copy), played_at(copy)) == pytest.approx((EVENT, EVENT), abs=0.03)


def test_one_wrong_time_does_not_move_the_rest_of_the_picture(tmp_path):
    with (
        av.open(str(clip(tmp_path / "whole", max_b_frames=0))) as whole,
        av.open(str(tmp_path / "original"), "w", "mpegts") as damaged,
    ):
        streams = [damaged.add_stream_from_template(stream) for stream in whole.streams]
        for packet in filter(bytes, whole.demux()):
            if packet.stream.type == "video" and packet.pts * packet.time_base == Fraction(2, 5):
                packet.pts += round(500 / packet.time_base)
            packet.stream = streams[packet.stream.index]
            damaged.mux(packet)
    copy = copy_of(tmp_path / "original")
    assert seen_at(copy) == pytest.approx(played_at(copy), abs=0.025)
    assert probe(copy).seconds == pytest.approx(2, abs=0.1)


def test_progress_adds_up_to_the_length(tmp_path):
    source, steps = clip(tmp_path / "original", "mov"), []
    with counted_in(steps.append, 2.0):
        copy_of(source)
        assert sum(steps) == pytest.approx(2, abs=0.1)
