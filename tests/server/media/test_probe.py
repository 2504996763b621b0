import subprocess
import sys

import pytest

from aulari import InputError
from aulari.server.media import probe
from tests.server.media.clips import add_cover, clip


def variable_bit_rate(container):
    container.streams.audio[0].codec_context.qscale = True


def interlaced(container):
    container.streams.video[0].codec_context.options = {"flags": "+ildct"}


KINDS = {
    "H.264 and AAC": ({}, "video/mp4"),
    "AAC alone": ({"picture": None}, "audio/mp4"),
    "AAC with a cover": ({"picture": None, "prepare": add_cover}, "audio/mp4"),
    "MP3": ({"format": "mp3", "picture": None, "sound": "mp3"}, "audio/mpeg"),
    "WAV": ({"format": "wav", "picture": None, "sound": "pcm_s16le"}, "audio/wav"),
    "uneven MP3": (
        {"format": "mp3", "picture": None, "sound": "mp3", "prepare": variable_bit_rate},
        None,
    ),
    "QuickTime": ({"format": "mov"}, None),
    "Matroska": ({"format": "matroska"}, None),
    "fragments": ({"options": {"movflags": "frag_keyframe+empty_moov"}}, None),
    "4:4:4": ({"pix_fmt": "yuv444p"}, None),
    "ten bits": ({"pix_fmt": "yuv420p10le"}, None),
    "interlaced": ({"prepare": interlaced}, None),
    "MPEG-4 part 2": ({"picture": "mpeg4"}, None),
    "AC-3": ({"sound": "ac3"}, None),
    "a hole in the sound": ({"hole": range(5, 20)}, None),
    "a late start": ({"start": 3}, None),
}


@pytest.mark.parametrize("kind", KINDS)
def test_only_what_every_browser_plays_in_step_is_playable(tmp_path, kind):
    settings, mime_type = KINDS[kind]
    facts = probe(clip(tmp_path / "original", **settings))
    assert facts.playable_as == mime_type
    assert facts.has_video == (settings.get("picture", True) is not None)
    assert facts.seconds == pytest.approx(2, abs=0.15)


def test_a_file_that_was_cut_short_is_not_playable(tmp_path):
    path = clip(tmp_path / "original", options={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[:-2000])
    assert probe(path).playable_as is None


def test_a_live_recording_states_no_length(tmp_path):
    path = clip(tmp_path / "original", "webm", "libvpx", "libopus", options={"live": "1"})
    assert probe(path) == (None, True, None)


def test_what_cannot_be_a_lecture_is_refused_with_its_cause(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "notes").write_text("Lecture notes.\n" * 100)
    clip(tmp_path / "mute", sound=None)
    clip(tmp_path / "hollow", "matroska", hole=range(50))
    clip(tmp_path / "wide", size=(10_016, 16), frames=[0])
    for name, cause in [
        ("empty", "is empty"),
        ("notes", "another kind of file"),
        ("mute", "has no sound track"),
        ("hollow", "sound track of .* is empty"),
        ("wide", "the limit is 10,000 a side"),
    ]:
        with pytest.raises(InputError, match=cause):
            probe(tmp_path / name)


def test_sound_whose_decoder_cannot_start_is_refused(tmp_path):
    path = clip(tmp_path / "original", "webm", None, "libopus")
    path.write_bytes(path.read_bytes().replace(b"OpusHead\1\1", b"OpusHead\1\0"))
    with pytest.raises(InputError, match="cannot be decoded"):
        probe(path)


def test_importing_loads_no_model_library():
    program = "import sys, aulari.server.media; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"faster_whisper", "ctranslate2", "torch", "numba"} & set(loaded)
