"""A recording is one file: nothing that it names is opened."""

import struct
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import pytest

from aulari import InputError
from aulari.speech import Recording
from tests.server.media.clips import clip

HLS = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n"
PLAYLISTS = {
    "list.m3u8": HLS,
    "original": "ffconcat version 1.0\nfile '{}'\n",
    "list.mpd": '<?xml version="1.0"?>\n<MPD><Period><BaseURL>{}</BaseURL></Period></MPD>',
}


@pytest.fixture
def server():
    """The address of a server on this machine, and the requests that it has seen."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{http.server_port}", seen
        http.shutdown()


@pytest.mark.parametrize("name", PLAYLISTS)
def test_a_playlist_does_not_lead_to_another_file(tmp_path, name):
    clip(tmp_path / "private.ts", "mpegts", None)
    (tmp_path / name).write_text(PLAYLISTS[name].format("private.ts"))
    with pytest.raises(InputError, match=r"is a playlist.*Give the video itself"):
        Recording(tmp_path / name)


def test_a_playlist_does_not_lead_to_an_address(tmp_path, server):
    address, seen = server
    path = tmp_path / "list.m3u8"
    path.write_text(HLS.format(f"{address}/a.ts"))
    with pytest.raises(InputError, match="is a playlist"):
        Recording(path)
    assert not seen
    with pytest.raises(av.FFmpegError):
        av.open(str(path), options={"protocol_whitelist": "file,http,tcp"})
    assert seen  # The playlist does lead there, if it is allowed to.


def test_a_quicktime_reference_does_not_lead_to_another_file(tmp_path):
    content = clip(tmp_path / "private", "mov", None).read_bytes()
    folder = tmp_path.name.encode()
    target = b"/" + folder + b"/private"
    target += bytes(len(target) % 2)
    # An alias record: volume and file names, one level up and down, and the path.
    alias = bytes(130) + struct.pack(">HH16xHH", 1, 1, 2, len(target)) + target + b"\xff\xff\0\0"
    entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
    at = content.rindex(b"url ") - 4
    changed = bytearray(content[:at] + entry + content[at + 12 :])
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = content.rindex(box, 0, at) - 4
        (size,) = struct.unpack_from(">I", content, start)
        struct.pack_into(">I", changed, start, size + len(alias))
    path = tmp_path / "original"
    path.write_bytes(changed)
    with av.open(str(path), options={"enable_drefs": "1"}) as unguarded:
        assert list(unguarded.decode(audio=0))
    assert not list(Recording(path).samples())


FORMATS = {
    "3gp": "aac", "ac3": "ac3", "adts": "aac", "aiff": "pcm_s16be", "asf": "mp2",
    "au": "pcm_s16be", "avi": "mp2", "caf": "pcm_s16le", "flac": "flac", "flv": "aac",
    "matroska": "flac", "mp2": "mp2", "mp3": "mp3", "mpegts": "mp2", "ogg": "libopus",
    "rm": "ac3", "vob": "ac3", "w64": "pcm_s16le", "wav": "pcm_s16le",
}  # fmt: skip


@pytest.mark.parametrize("format", FORMATS)
def test_the_content_alone_tells_the_format(tmp_path, format):
    path = clip(tmp_path / "original", format, None, FORMATS[format])
    assert max(piece.max() for piece in Recording(path).samples()) == pytest.approx(0.5, abs=0.15)
