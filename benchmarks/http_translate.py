"""`POST /translate` of `aulari serve`, beside `translator.translate` in Python.

A request holds one sentence of the test set, and each client sends its next as soon as it has an
answer, over one connection. The clients are threads of this process, so they take some of the
machine. Times are by the clock, after a first pass that loads the model. The model is the one that
`benchmarks.train` left in --work, and is trained if it is missing; --model gives another.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

import aulari
from aulari.server.records import accounts, credentials
from aulari.server.site import open_site
from benchmarks import corpora, models
from benchmarks.options import Options, parser, positive
from benchmarks.report import Row, print_table
from benchmarks.timing import installed

CLIENTS = 1, 8, 50


@contextmanager
def serving(model: Path, threads: int) -> Iterator[tuple[int, str]]:
    """The port of a new server, and an API key for it."""
    with tempfile.TemporaryDirectory() as data:
        site = open_site(data)
        with site.database.write() as connection:
            account = accounts.add_user(connection, "benchmark", "", is_admin=True)
            _, key = credentials.add_key(connection, account.id, "benchmark", None)
        site.database.close()
        command = [installed("aulari"), "serve", "--data", data, "--port", 0, "--no-worker"]
        command += ["-m", model, "--threads", threads]
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield int(server.stdout.readline().rpartition(":")[2]), key
            finally:
                server.terminate()


def timed(translate: Callable[[str], object], sentences: list[str]) -> list[float]:
    seconds = []
    for sentence in sentences:
        start = time.perf_counter()
        translate(sentence)
        seconds.append(time.perf_counter() - start)
    return seconds


def client(port: int, fields: dict[str, str], sentences: list[str]) -> list[float]:
    def post(sentence: str) -> None:
        body = json.dumps(fields | {"q": sentence}).encode()
        connection.request("POST", "/translate", body, {"content-type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise SystemExit(f"The server answered {response.status}: {answer.decode()}")

    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        return timed(post, sentences)


def row(way: str, work: Callable[[list[str]], list[float]], shares: list[list[str]]) -> Row:
    """Each share has a thread. `work` returns the seconds that each sentence took, if it knows."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(shares)) as pool:
        seconds = [one for share in pool.map(work, shares) for one in share]
    speed = sum(map(len, shares)) / (time.perf_counter() - start)
    cells = {"way": way, "sentences a second": f"{speed:,.0f}"}
    if seconds[1:]:
        cells["median ms"] = f"{1000 * median(seconds):,.1f}"
        cells["95% under, ms"] = f"{1000 * quantiles(seconds, n=20)[-1]:,.1f}"
    return cells


def rows(model: Path, sentences: list[str], threads: int) -> Iterator[Row]:
    translator = aulari.load(model, threads=threads)

    def together(share: list[str]) -> list[float]:
        translator.translate(share)
        return []

    together(sentences)
    yield row("Python, one list", together, [sentences])
    yield row("Python, one by one", partial(timed, translator.translate), [sentences])
    with serving(model, threads) as (port, key):
        fields = {"source": translator.source, "target": translator.target, "api_key": key}
        work = partial(client, port, fields)
        work(sentences)
        for count in CLIENTS:
            way = f"HTTP, {count} client{'s' * (count > 1)}"
            yield row(way, work, [sentences[n::count] for n in range(count)])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", choices=corpora.CORPORA, default="es-eu")
    arguments.add_argument("--model", type=Path, metavar="DIR", help="from the corpus's language")
    arguments.add_argument(
        "--sentences", type=positive, default=1000, metavar="N", help="default: 1000"
    )
    options = arguments.parse_args(namespace=Options())
    corpus = corpora.prepare(options.corpus, options)
    model = options.model or models.model_folder(corpus, [])
    if not (options.model or model.exists()):
        models.train_model(corpus, [], options.threads)
    sentences = corpora.read(corpus.file("test", corpus.source), options.sentences)
    print_table(list(rows(model, sentences, options.threads)))


if __name__ == "__main__":
    main()
