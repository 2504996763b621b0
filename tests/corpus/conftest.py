import gzip
import logging

import pytest

from aulari.corpus.files import read_corpus


@pytest.fixture
def pairs_in(tmp_path, monkeypatch, caplog):
    """Reads a corpus in the working directory, after writing it if there is a `text`."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "aulari")

    def read(name, text=None, source="en", target="es", encoding="utf-8"):
        if text is not None:
            pack = gzip.compress if name.endswith(".gz") else bytes
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(pack(text.encode(encoding)))
        return list(zip(*read_corpus(name, source, target), strict=True))

    return read
