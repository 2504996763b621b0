"""The server under load: how long searches, page loads and saves take, and what a kill loses.

It runs `aulari serve`, with its worker, on SQLite and the archive of `benchmarks.archive`. Making
that takes about ten minutes, so keep it with --work. The clients run on the same machine. Each has
an account of its own, and in turn searches (3 in 10), loads a page (4 in 10) or saves (3 in 10).
A page load is all that its scripts ask for, in their order, but for files that a browser keeps.
A query is one to three consecutive words of a sentence, common ones too, and 1 in 10 is in quotes.

The clients pause between actions, ever less, and in the end not at all.
At last the server is killed under that load, and every save that it acknowledged is looked for.
"""

import asyncio
import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from urllib.parse import quote

import httptools
import numpy as np
import orjson
import uvloop

from aulari.server.records.cues import load_named
from aulari.server.records.tracks import get_track
from aulari.server.site import Site, open_site
from aulari.server.web.calls import COOKIE
from benchmarks.archive import Account, accounts_of, read_sentences
from benchmarks.options import Options, parser, positive
from benchmarks.report import Row, print_table, remark

PAUSES = 1, 0.5, 0.25, 0
"""The mean between a client's actions, in seconds."""

Times = dict[str, list[float]]
Acknowledged = dict[tuple[int, str, str], tuple[int, str]]


class Line(asyncio.Protocol):
    """One connection. A general client would take more of the two cores than the server does."""

    def connection_made(self, transport) -> None:
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)
        self.answer = None

    def ask(self, head: str, body: bytes) -> asyncio.Future:
        self.parts, self.answer = [], asyncio.get_running_loop().create_future()
        self.transport.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
        return self.answer

    def data_received(self, data: bytes) -> None:
        self.parser.feed_data(data)

    def on_body(self, data: bytes) -> None:
        self.parts.append(data)

    def on_message_complete(self) -> None:
        self.answer.set_result((self.parser.get_status_code(), b"".join(self.parts)))

    def connection_lost(self, error) -> None:
        if self.answer and not self.answer.done():
            self.answer.set_exception(ConnectionError())


class Client:
    def __init__(
        self, account: Account, sentences: list, chance: random.Random, saved: Acknowledged
    ):
        self.account, self.sentences, self.chance, self.saved = account, sentences, chance, saved
        self.editing = None
        self.sitting = {"id": f"s{chance.getrandbits(60)}", "seconds": 0}

    async def run(self, port: int, pause: float, end: float, times: Times) -> None:
        connect = asyncio.get_running_loop().create_connection
        self.lines = [(await connect(Line, "127.0.0.1", port))[1] for _ in range(3)]
        actions = (
            [self.search] * 3 + [self.save] * 3 + [self.home, self.watch, self.watch, self.edit]
        )
        while time.perf_counter() < end:
            await asyncio.sleep(self.chance.uniform(0, 2 * pause))
            action = self.chance.choice(actions) if self.editing else self.edit
            started = time.perf_counter()
            await action()
            times[action.__doc__].append(time.perf_counter() - started)

    async def ask(self, path: str, body: object = None, line: int = 0) -> bytes:
        if self.lines[line].transport.is_closing():
            raise ConnectionError()
        head = f"{'PATCH' if body else 'GET'} {path} HTTP/1.1\r\nhost: aulari\r\n"
        head += f"cookie: {COOKIE}={self.account.session}\r\ncontent-type: application/json\r\n"
        status, answer = await self.lines[line].ask(head, orjson.dumps(body) if body else b"")
        if status not in (200, 409):
            raise SystemExit(f"{path} gave {status}: {answer.decode()}")
        return answer

    async def together(self, *paths: str) -> list[bytes]:
        return await asyncio.gather(*(self.ask(path, line=n) for n, path in enumerate(paths)))

    async def search(self) -> None:
        """search"""
        words = self.chance.choice(self.chance.choice(self.sentences)).split()
        first = self.chance.randrange(len(words))
        query = " ".join(words[first : first + self.chance.randint(1, 3)])[:100]
        await self.ask(
            "/api/search?q=" + quote(f'"{query}"' if self.chance.random() < 0.1 else query)
        )

    async def home(self) -> None:
        """page load"""
        await self.ask("/api/session")
        await self.together("/api/lectures", "/api/lectures?state=automatic&state=in_review")

    async def watch(self) -> None:
        """page load"""
        lecture = f"/api/lectures/{self.chance.choice(self.account.watches)}"
        await self.together("/api/session", lecture)
        await self.ask(f"{lecture}/subtitles/es.vtt")

    async def edit(self) -> None:
        """page load"""
        number, language = (
            self.chance.choice(self.account.reviews),
            self.chance.choice(["en", "es"]),
        )
        lecture = f"/api/lectures/{number}"
        await self.ask("/api/session")
        draft, _ = await self.together(f"{lecture}/tracks/{language}", lecture)
        if language != "en":
            await self.ask(f"{lecture}/tracks/en")
        self.editing = number, language, orjson.loads(draft)

    async def save(self) -> None:
        """save"""
        number, language, draft = self.editing
        cue = self.chance.choice(draft["cues"])
        text = f"{self.chance.getrandbits(30)} {cue['text'][:100]}"
        self.sitting["seconds"] += 1
        body = {"changes": [{"id": cue["id"], "base": cue["revision"], "text": text}]}
        body |= {"since": draft["revision"], "sitting": self.sitting}
        answer = orjson.loads(await self.ask(f"/api/lectures/{number}/tracks/{language}", body))
        cue["revision"] = next(one["revision"] for one in answer["cues"] if one["id"] == cue["id"])
        if "code" not in answer:
            draft["revision"] = answer["revision"]
            self.saved[number, language, cue["id"]] = cue["revision"], text


async def load(clients: list[Client], port: int, pause: float, seconds: float, then=None) -> Times:
    times: Times = defaultdict(list)
    end = time.perf_counter() + seconds
    if then:
        asyncio.get_running_loop().call_later(seconds / 2, then)
    runs = (client.run(port, pause, end, times) for client in clients)
    for outcome in await asyncio.gather(*runs, return_exceptions=True):
        if outcome and not (then and isinstance(outcome, ConnectionError)):
            raise outcome
    return times


def rows_of(times: Times, pause: float, seconds: float) -> list[Row]:
    return [
        {"pause, s": f"{pause:g}", "action": action, "a second": f"{len(own) / seconds:,.0f}"}
        | {f"{share}%, ms": f"{1000 * np.percentile(own, share):,.0f}" for share in (50, 95, 99)}
        for action, own in sorted(times.items())
    ]


def lost_saves(site: Site, saved: Acknowledged) -> int:
    """A later revision may be of a save that was stored but not yet answered."""
    lost = 0
    with site.database.read() as connection:
        for (lecture, language, name), (revision, text) in saved.items():
            cue = load_named(connection, get_track(connection, lecture, language).id, [name])[name]
            lost += cue.revision < revision or (cue.revision == revision and cue.text != text)
    return lost


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("-m", "--model", required=True, help="from English to Spanish")
    arguments.add_argument("--lectures", type=positive, default=17_000)
    arguments.add_argument("--clients", type=positive, default=50)
    arguments.add_argument("--seconds", type=positive, default=30, help="of each load")
    options = arguments.parse_args(namespace=Options())
    sentences, site = read_sentences(options.data), open_site(options.folder("archive"))
    accounts = accounts_of(site, sentences, options.lectures)
    site.database.close()
    command = [
        sys.executable,
        "-m",
        "aulari",
        "serve",
        "--data",
        site.folder.root,
        "--port",
        "0",
        "--quiet",
    ]
    server = subprocess.Popen([*command, "-m", options.model], stdout=subprocess.PIPE, text=True)
    try:
        port, saved = int(server.stdout.readline().rpartition(":")[2]), {}
        clients = [
            Client(accounts[n % len(accounts)], sentences, random.Random(time.time_ns()), saved)
            for n in range(options.clients)
        ]
        remark("Warming up.")
        uvloop.run(load(clients, port, PAUSES[1], 10))
        rows = []
        for pause in PAUSES:
            times = uvloop.run(load(clients, port, pause, options.seconds))
            rows += rows_of(times, pause, options.seconds)
        uvloop.run(load(clients, port, 0, 6, then=lambda: server.send_signal(signal.SIGKILL)))
    finally:
        server.kill()
        server.wait()
    print_table(
        rows,
        f"Of {len(saved):,} cues with an acknowledged save, {lost_saves(site, saved)} lost it.",
    )


if __name__ == "__main__":
    main()
