import io
import multiprocessing
import wave
from http.client import HTTPConnection
from importlib.resources import files
from itertools import pairwise
from threading import Event

import numpy as np
import openai
import pytest
from openai.types.audio import TranscriptionVerbose

from aulari.server.live.places import Places
from aulari.server.site import Setup
from aulari.server.work.lane import Answer, Lane, Unwanted
from aulari.speech import Recording, Terms
from aulari.subtitles import Cue, Subtitles, Word
from tests.server.campus import sound, until
from tests.server.live.listening import listening

SECONDS = 4
SILENCE = "silence.wav", sound(1)
WORDS = Word("Fish", 0.5, 1, confidence=0.5), Word("&amp;", 1, 1.5), Word("chips.", 1.5, 2)
HEARD = Subtitles([Cue(0.5, 2, "Fish &amp; chips.", words=WORDS)], "en")


@pytest.fixture(scope="module")
def opening():
    """The bundled lecture starts with "Good morning everyone"."""
    pieces = Recording(files("aulari.demo") / "data" / "lecture.opus").samples()
    samples = np.concatenate(list(pieces))[: 16_000 * SECONDS]
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((1, 2, 16_000, 0, "NONE", ""))
        out.writeframes((samples * 32767).astype("<i2").tobytes())
    return "opening.wav", file.getvalue()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its recogniser is never loaded."""
    with listening(tmp_path_factory.mktemp("data"), Setup()) as server:
        yield server


@pytest.fixture(scope="module")
def transcribe(server):
    return transcriber(server, server.key(server.person()))


def transcriber(server, key):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=key, max_retries=0)
    return lambda file, **more: client.audio.transcriptions.create(
        file=file, model="whisper-1", **more
    )


def test_the_real_client_gets_what_whisper_heard_and_nothing_stays(tmp_path, whisper, opening):
    before = set(multiprocessing.active_children())
    with listening(tmp_path, Setup(asr=whisper)) as server:
        transcribe = transcriber(server, server.key(server.person()))
        answer = transcribe(
            opening, response_format="verbose_json", timestamp_granularities=["word", "segment"]
        )
        with pytest.raises(openai.BadRequestError, match="does not know zu"):
            transcribe(opening, language="zu")
        assert len(set(multiprocessing.active_children()) - before) == 1
    assert set(multiprocessing.active_children()) <= before
    assert not list(server.site.folder.incoming.iterdir())

    TranscriptionVerbose.model_validate(answer.to_dict())
    assert answer.text.lower().startswith("good morning")
    assert (answer.language, answer.duration) == ("english", SECONDS)
    assert "".join(segment.text for segment in answer.segments).strip() == answer.text
    assert [word.word for word in answer.words] == answer.text.split()
    assert all(a.start <= a.end <= b.start < SECONDS for a, b in pairwise(answer.words))


def test_each_format_is_as_the_client_expects_and_the_prompt_gives_terms(transcribe, monkeypatch):
    asked = []
    monkeypatch.setattr(Lane, "call", lambda *all: asked.append(all[-2:]) or Answer(HEARD, []))
    answer = transcribe(SILENCE, language="en-GB", prompt="On Tycho.", keywords=["Kepler"])
    assert (answer.text, asked) == ("Fish & chips.", [("en", Terms("On Tycho.", ["Kepler"]))])
    assert transcribe(SILENCE, response_format="text") == "Fish & chips.\n"
    srt, vtt = (transcribe(SILENCE, response_format=kind) for kind in ("srt", "vtt"))
    assert srt.startswith("1\n00:00:00,500 --> 00:00:02,000\nFish & chips.\n")
    assert vtt.startswith("WEBVTT\n\n00:00:00.500 --> 00:00:02.000\nFish &amp; chips.\n")
    verbose = transcribe(SILENCE, response_format="verbose_json")
    assert ([(one.start, one.end) for one in verbose.segments], verbose.words) == ([(0.5, 2)], None)


@pytest.mark.parametrize(
    ("file", "more", "named"),
    [
        (("talk.mp3", b"#EXTM3U\n#EXTINF:1,\nother.wav\n"), {}, "talk.mp3 is a playlist"),
        (("notes.wav", b"Only words."), {}, "Cannot read notes.wav"),
        (SILENCE, {"stream": True}, "does not stream"),
        (SILENCE, {"response_format": "diarized_json"}, "response_format"),
        (SILENCE, {"language": "English!"}, "not a language code"),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(server, transcribe, file, more, named):
    with pytest.raises(openai.BadRequestError, match=named) as error:
        transcribe(file, **more)
    assert str(server.site.folder.root) not in str(error.value)


def test_a_revoked_key_is_refused(server):
    account = server.person()
    key = server.key(account)
    account.request("DELETE", f"/api/keys/{account.get('/api/keys')[0]['id']}")
    with pytest.raises(openai.AuthenticationError):
        transcriber(server, key)(SILENCE)
    server.visitor("POST", "/v1/audio/transcriptions", status=401, files={"file": SILENCE})


def test_a_recogniser_that_cannot_load_does_not_show_its_folder(transcribe, monkeypatch):
    monkeypatch.setattr(Lane, "call", lambda *all: Answer("Cannot load /srv/whisper.", []))
    with pytest.raises(openai.InternalServerError, match="cannot be loaded") as error:
        transcribe(SILENCE)
    assert "/srv" not in str(error.value)


def test_the_line_is_bounded_and_work_stops_when_its_client_goes(server, transcribe, monkeypatch):
    has_begun, has_stopped = Event(), Event()

    def endless(self, setup, report, *asked):
        has_begun.set()
        until(lambda: not report(0))
        has_stopped.set()
        raise Unwanted()

    monkeypatch.setattr(Lane, "call", endless)
    monkeypatch.setattr(server.service.recognition, "places", Places(1, 1, 30))
    headers = {"authorization": f"Bearer {server.key(server.person())}"}
    request = server.client.build_request(
        "POST", "/v1/audio/transcriptions", files={"file": SILENCE}, headers=headers
    )
    leaving = HTTPConnection("127.0.0.1", request.url.port)
    leaving.request("POST", request.url.path, request.read(), dict(request.headers))
    assert has_begun.wait(60)
    with pytest.raises(openai.InternalServerError, match="busy"):
        transcribe(SILENCE)
    leaving.close()
    assert has_stopped.wait(60)
    until(lambda: not list(server.site.folder.incoming.iterdir()))
