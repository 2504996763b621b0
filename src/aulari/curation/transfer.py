"""Fetching over HTTP, and going on where a download stopped."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import httpx2

from aulari.runtime import progress
from aulari.runtime.errors import InputError

MAX_BYTES = 32 << 30
MAX_REPLY_BYTES = 16 << 20
SECONDS_OF_SILENCE = 30.0
PAUSES = 0.5, 2.0, 5.0
"""In seconds, between tries that bring nothing new."""

_RANGE = re.compile(r"bytes (\d{1,18})-\d+/(\d{1,18})")
_PASSING = {408, 429, 500, 502, 503, 504}


class _Interrupted(InputError):
    """Another try may go better."""


def fetch_json(url: str, parameters: dict[str, str]) -> Any:
    body = bytearray()
    with _get(url, parameters=parameters) as reply:
        _check_status(url, reply)
        for piece in reply.iter_raw():
            body += piece
            if len(body) > MAX_REPLY_BYTES:
                raise InputError(f"The answer of {url} is too long for a list of corpora.")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


class Download:
    """`file` grows until it is whole. A note beside it says which version of `url` it holds."""

    def __init__(self, url: str, file: Path, description: str) -> None:
        self._url, self._file, self._description = url, file, description
        self._note = file.with_name(f"{file.name}.json")
        self.was_resumed = False

    def finish(self) -> None:
        most, pauses = self._size(), iter(PAUSES)
        while True:
            try:
                return self._try()
            except _Interrupted as error:
                if self._size() > most:
                    most, pauses = self._size(), iter(PAUSES)
                elif pause := next(pauses, None):
                    time.sleep(pause)
                else:
                    raise InputError(f"{error} The same command goes on from there.") from None

    def discard(self) -> None:
        self._file.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)
        self.was_resumed = False

    def _size(self) -> int:
        return self._file.stat().st_size if self._file.exists() else 0

    def _known(self) -> dict[str, Any] | None:
        try:
            known = json.loads(self._note.read_bytes())
        except (OSError, ValueError):
            return None
        match known:
            case {"format": 1, "url": self._url, "version": str(), "total": int() | None}:
                return dict(known) if self._size() else None
        return None

    def _try(self) -> None:
        known, headers = self._known(), {}
        if known and known["total"] == self._size():
            self.was_resumed = True
            return
        if known:
            headers["Range"] = f"bytes={self._size()}-"
            if known["version"]:
                headers["If-Range"] = known["version"]
        with _get(self._url, headers=headers) as reply:
            if known and reply.status_code in (206, 416):
                if not self._goes_on(reply, known):
                    self.discard()
                    raise _Interrupted(f"{self._url} changed while it was downloaded.")
                self.was_resumed = True
            else:
                _check_status(self._url, reply)
                self.discard()
                length = reply.headers.get("Content-Length", "")
                total = int(length) if length.isdecimal() else None
                known = {"format": 1, "url": self._url, "version": _version(reply), "total": total}
                self._check_size(total or 0)
                self._note.write_text(json.dumps(known))
            self._append(reply, known["total"])

    def _goes_on(self, reply: httpx2.Response, known: dict[str, Any]) -> bool:
        """Not every server heeds If-Range."""
        sent = _RANGE.fullmatch(reply.headers.get("Content-Range", ""))
        if not sent or int(sent[1]) != self._size() or known["total"] not in (None, int(sent[2])):
            return False
        known["total"] = int(sent[2])
        return _version(reply) in ("", known["version"])

    def _append(self, reply: httpx2.Response, total: int | None) -> None:
        with progress.task(self._description, total) as advance, self._file.open("ab") as file:
            advance(file.tell())
            for piece in reply.iter_raw():
                file.write(piece)
                advance(len(piece))
                self._check_size(file.tell())
        if total and self._size() < total:
            raise _Interrupted(f"{self._url} stopped short.")

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            self.discard()
            raise InputError(
                f"{self._url} has over {MAX_BYTES / 2**30:g} GiB. Choose a smaller corpus."
            )


def _version(reply: httpx2.Response) -> str:
    """What If-Range may hold: a weak ETag is not allowed there."""
    tag = reply.headers.get("ETag", "")
    found = tag if tag and not tag.startswith("W/") else reply.headers.get("Last-Modified", "")
    return found if found.isascii() else ""


@contextmanager
def _get(
    url: str, *, parameters: dict[str, str] | None = None, headers: dict[str, str] | None = None
) -> Iterator[httpx2.Response]:
    """The library speaks only HTTP and HTTPS. It would read a redirection's body, however long."""
    headers = {"Accept-Encoding": "identity", **(headers or {})}
    try:
        with httpx2.Client(timeout=SECONDS_OF_SILENCE) as client:
            request = client.build_request("GET", url, params=parameters, headers=headers)
            for _ in range(client.max_redirects):
                with closing(client.send(request, stream=True)) as reply:
                    if not reply.next_request:
                        yield reply
                        return
                    request = reply.next_request
        raise InputError(f"{url} redirects without end. Check the address in a browser.")
    except (httpx2.UnsupportedProtocol, httpx2.InvalidURL, UnicodeError):
        raise InputError(f"{url!r} is not an http or https address, or leads to none.") from None
    except httpx2.RequestError as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise _Interrupted(f"Cannot fetch {url}: {cause}. Check the network.") from None


def _check_status(url: str, reply: httpx2.Response) -> None:
    if reply.status_code != 200:
        problem = f"{url} answers with the status {reply.status_code}."
        if reply.status_code in _PASSING:
            raise _Interrupted(f"{problem} Try again later.")
        raise InputError(f"{problem} Check the address in a browser.")
