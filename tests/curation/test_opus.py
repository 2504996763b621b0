"""Against a server on loopback that answers as OPUS does."""

import io
import json
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from click.testing import CliRunner
from filelock import FileLock

from aulari import InputError
from aulari.cli.corpus import corpus_command
from aulari.corpus.files import read_corpus
from aulari.curation import archives, transfer

NUMBERS = random.Random(1).sample(range(10**9), 300)
SPANISH, BASQUE = ([f"{word} {n}" for n in NUMBERS] for word in ("Número", "Zenbakia"))


def zipped(es=SPANISH, eu=BASQUE, name="Elhuyar.es-eu", method=zipfile.ZIP_DEFLATED, **more):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for member, lines in {f"{name}.es": es, f"{name}.eu": eu, **more}.items():
            if lines is not None:
                archive.writestr(member, "".join(f"{line}\n" for line in lines))
    return data.getvalue()


class Opus(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send(self, status, body=b"", cut=None, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body[:cut])

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        if address.path == "/opusapi":
            asked = dict(parse_qsl(address.query))
            server.questions.append(asked.copy())
            name = asked.pop("corpus", None)
            fits = asked == {"source": "es", "target": "eu", "version": "latest"} | {
                "preprocessing": "moses"
            }
            found = [one for one in server.entries if fits and name in (None, one["corpus"])]
            self.send(200, server.answer or json.dumps({"corpora": found}).encode())
        elif address.path == "/file.zip":
            self.send_file(server)
        elif address.path in ("/moved", "/loop"):
            self.send(302, Location="/file.zip" if address.path == "/moved" else "/loop")
        else:
            self.send(404)

    def send_file(self, server):
        """`cuts` holds, for each request in turn, the bytes after which the line breaks."""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.starts.append(start)
        cut, size = server.cuts.pop(0) if server.cuts else None, len(server.data)
        tag = {"ETag": server.tag} if server.tag else {}
        if cut == 0:
            self.send(503)
        elif start and server.has_ranges and self.headers["If-Range"] in (None, server.tag):
            sent = f"bytes {start}-{size - 1}/{size}"
            self.send(206, server.data[start:], cut, Content_Range=sent, **tag)
        else:
            self.send(200, server.data, cut, **tag)


@pytest.fixture(autouse=True)
def opus(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Opus)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.entries = [
        {"corpus": name, "version": "v1", "url": f"{server.url}/{path}"}
        | {"size": 7, "alignment_pairs": pairs}
        for name, path, pairs in [("EhuHac", "gone.zip", ""), ("Elhuyar", "moved", 300)]
    ]
    server.data, server.tag, server.has_ranges, server.answer = zipped(), '"1"', True, None
    server.questions, server.starts, server.cuts = [], [], []
    monkeypatch.setenv("AULARI_OPUS_API", f"{server.url}/opusapi")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(transfer, "PAUSES", (0.001,))
    threading.Thread(target=server.serve_forever, args=(0.005,)).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def download(tmp_path):
    def download(*arguments, code=0):
        common = ["download", "--from", "EU", "--to", "spa", "-o", str(tmp_path), "--json"]
        done = CliRunner().invoke(corpus_command, [*common, *arguments], catch_exceptions=False)
        assert done.exit_code == code
        return json.loads(done.stdout)

    return download


def pairs_in(folder):
    return read_corpus(folder / "Elhuyar.es-eu", "es", "eu")


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def interrupt(opus, download):
    opus.cuts = [1000, 0, 0]
    with pytest.raises(InputError, match="same command goes on"):
        download("Elhuyar")
    opus.starts.clear()


def test_with_no_name_the_corpora_are_listed_largest_first(download):
    listed = [(one["corpus"], one["pairs"]) for one in download()]
    assert listed == [("Elhuyar", 300), ("EhuHac", None)]


@pytest.mark.parametrize("name", ["Elhuyar", "ELHUYAR"])
def test_a_corpus_comes_with_its_licence(opus, download, tmp_path, name):
    opus.data = zipped(LICENSE=["CC0"], other=["x"])
    assert download(name)[0]["pairs"] == 300
    assert opus.questions[0]["corpus"] == name
    assert pairs_in(tmp_path) == (SPANISH, BASQUE)
    assert names_in(tmp_path) == [f"Elhuyar.es-eu.{x}" for x in ("LICENSE.txt", "es", "eu")]


def test_a_misspelt_name_gets_a_suggestion(download):
    with pytest.raises(InputError, match="Did you mean Elhuyar"):
        download("Elhujar")


def test_a_broken_connection_is_taken_up_where_it_broke(opus, download, tmp_path):
    opus.cuts = [1000, 0, 500]
    download("Elhuyar")
    assert opus.starts == [0, 1000, 1000, 1500]
    assert pairs_in(tmp_path) == (SPANISH, BASQUE)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_the_same_command_resumes(opus, download, tmp_path, has_ranges):
    opus.has_ranges = has_ranges
    interrupt(opus, download)
    assert not list(tmp_path.glob("Elhuyar*"))
    download("Elhuyar")
    assert opus.starts == [1000]
    assert pairs_in(tmp_path) == (SPANISH, BASQUE)
    assert len(names_in(tmp_path)) == 2


@pytest.mark.parametrize("tags", [('"1"', '"2"'), (None, None)])
def test_two_versions_of_a_file_are_never_joined(opus, download, tmp_path, tags):
    opus.data, opus.tag = zipped(method=zipfile.ZIP_STORED), tags[0]
    interrupt(opus, download)
    opus.data, opus.tag = zipped(SPANISH[::-1], BASQUE[::-1], method=zipfile.ZIP_STORED), tags[1]
    download("Elhuyar")
    assert pairs_in(tmp_path) == (SPANISH[::-1], BASQUE[::-1])


def test_files_that_exist_are_replaced_only_by_force(download, tmp_path):
    side = tmp_path / "Elhuyar.es-eu.es"
    side.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        download("Elhuyar")
    download("Elhuyar", "--force")
    side.write_text("corrected")
    assert not download("Elhuyar")[0]["downloaded"]
    assert side.read_text() == "corrected"


def test_two_processes_do_not_share_a_download(download, tmp_path):
    with (
        FileLock(tmp_path / ".Elhuyar.es-eu.zip.part.lock"),
        pytest.raises(InputError, match="Another process"),
    ):
        download("Elhuyar")


def test_one_failure_does_not_stop_the_others(download):
    assert [one["corpus"] for one in download("EhuHac", "None", "Elhuyar", code=1)] == ["Elhuyar"]


def test_no_name_from_the_server_leads_out_of_the_folder(opus, download, tmp_path):
    opus.data = zipped(name="../escaped")
    opus.entries.append(opus.entries[1] | {"corpus": "../escaped"})
    download("Elhuyar", "../escaped", "-o", str(tmp_path / "in"), code=1)
    assert names_in(tmp_path) == ["in"]
    assert names_in(tmp_path / "in") == ["Elhuyar.es-eu.es", "Elhuyar.es-eu.eu"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>", "no zip file"),
        (zipped()[:200] + b"\0" * 50 + zipped()[250:], "damaged"),
        (zipped(eu=BASQUE[1:]), "299 and 300 lines"),
        (zipped(eu=None), "0 files whose names end in .eu"),
        (zipped(["a" * 10**6], ["b"]), "500 times its size"),
        (zipped(method=zipfile.ZIP_BZIP2), "another method"),
    ],
    ids=range(6),
)
def test_a_bad_archive_leaves_nothing(opus, download, tmp_path, monkeypatch, data, message):
    monkeypatch.setattr(archives, "BYTES_OF_ANY_EXPANSION", 1000)
    opus.data = data
    with pytest.raises(InputError, match=message):
        download("Elhuyar")
    assert names_in(tmp_path) == []


@pytest.mark.parametrize("answer", [b"<html>", b"[]", b'{"corpora": 1}', b"[" * 100_000], ids=len)
def test_an_answer_that_is_no_list_is_refused(opus, download, answer):
    opus.answer = answer
    with pytest.raises(InputError, match="does not answer with a list"):
        download()


def test_only_the_web_is_fetched_and_only_so_much(opus, download, tmp_path, monkeypatch):
    (tmp_path / "own.zip").write_bytes(zipped())
    monkeypatch.setattr(transfer, "MAX_BYTES", 1000)
    for url, message in [
        ((tmp_path / "own.zip").as_uri(), "not an http or https address"),
        (f"{opus.url}/loop", "redirects without end"),
        (f"{opus.url}/file.zip", "Choose a smaller corpus"),
    ]:
        opus.entries[1]["url"] = url
        with pytest.raises(InputError, match=message):
            download("Elhuyar")
    assert names_in(tmp_path) == ["own.zip"]
