import numpy as np
import pytest

from aulari.server.media import PEAKS_PER_SECOND, waveform
from aulari.speech.audio import RATE
from tests.server.media.clips import clip, wav


@pytest.mark.parametrize("level", [0.01, 0.8])
def test_quiet_and_loud_speech_draw_alike_beside_a_click(tmp_path, level):
    wave = level * np.repeat([0, 1, -0.2] * 4, RATE)
    wave[RATE // 2] = 0.99
    expected = np.repeat([0, 255, 51] * 4, PEAKS_PER_SECOND)
    expected[PEAKS_PER_SECOND // 2] = 255
    assert list(waveform(wav(tmp_path / "original", wave))) == pytest.approx(expected, abs=1)


def test_silence_and_faint_noise_stay_flat(tmp_path):
    assert waveform(wav(tmp_path / "silent", np.zeros(RATE))) == bytes(PEAKS_PER_SECOND)
    assert max(waveform(wav(tmp_path / "faint", np.full(RATE, 2**-15)))) < 8


def test_a_hole_in_the_sound_keeps_its_place(tmp_path):
    peaks = waveform(clip(tmp_path / "original", "matroska", sound="pcm_s16le", hole=range(5, 20)))
    assert [peak > 100 for peak in peaks] == [False] * 50 + [True] * 50
