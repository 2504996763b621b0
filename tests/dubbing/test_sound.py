import numpy as np
import pytest

from aulari.dubbing.sound import at_rate, levelled


def tone(seconds, amplitude):
    return (amplitude * np.sin(2 * np.pi * 440 * np.arange(seconds * 16_000) / 16_000)).astype("f")


@pytest.mark.parametrize("rate", [0.9, 1, 1.4])
def test_a_change_of_rate_keeps_the_pitch_and_the_last_sound(rate):
    sound = at_rate(tone(2, 0.2), 16_000, rate)
    assert np.abs(np.fft.rfft(sound, 48_000)).argmax() == 440
    assert np.flatnonzero(np.abs(sound) > 0.1)[-1] / 48_000 == pytest.approx(2 / rate, abs=0.03)
    assert np.abs(sound[-100:]).max() < 0.01


@pytest.mark.parametrize("amplitude", [0.003, 0.9])
def test_quiet_and_loud_sentences_come_out_alike_without_their_silence(amplitude):
    sound = levelled(np.pad(tone(1, amplitude), 8000), 16_000)
    assert len(sound) / 16_000 == pytest.approx(1.04)
    assert 20 * np.log10(sound[1000:-1000].std()) == pytest.approx(-19, abs=0.1)


def test_a_peak_is_limited_and_the_rest_keeps_its_loudness():
    sound = at_rate(np.concatenate([tone(1, 0.2), tone(0.01, 2), tone(1, 0.2)]), 16_000, 1)
    assert np.abs(sound).max() < 0.72
    assert np.abs(sound[:40_000]).max() == pytest.approx(0.2, abs=0.01)
