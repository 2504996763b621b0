import av
import numpy as np
import pytest
from av.stream import Disposition

from aulari.speech.audio import RATE, Recording


@pytest.mark.parametrize(("default", "level"), [(0, 0.25), (1, 0.5), (None, 0.25)])
def test_the_default_sound_track_is_recognised_or_else_the_first(tmp_path, default, level):
    with av.open(str(tmp_path / "two.mkv"), "w") as container:
        tracks = [container.add_stream("pcm_s16le", rate=RATE, layout="mono") for _ in range(2)]
        if default is not None:
            tracks[default].disposition = Disposition.default
        for track, value in zip(tracks, [2**13, 2**14], strict=True):
            frame = av.AudioFrame.from_ndarray(np.full((1, 800), value, np.int16), layout="mono")
            frame.sample_rate, frame.pts = RATE, 0
            container.mux(track.encode(frame))
    assert set(np.concatenate(list(Recording(tmp_path / "two.mkv").samples()))) == {level}
