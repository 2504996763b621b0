"""Running the server: the web application in this process, and a worker in a child."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

import uvicorn

from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.runtime.languages import base_language, listed_codes
from aulari.server.records.credentials import offer_setup
from aulari.server.site import USUAL_LANGUAGES, Setup, Site
from aulari.server.web.app import make_app
from aulari.server.web.calls import Service
from aulari.server.work.children import start_child
from aulari.server.work.worker import Equipment, work

SECONDS_TO_FINISH = 5
"""That requests get when the server is told to stop."""


def lasting_name(name: str) -> str:
    """A folder by its whole path, so that a worker finds it from anywhere."""
    return str(Path(name).absolute()) if Path(name).exists() else name


def make_setup(
    site: Site, models: Sequence[str], asr: str | None, languages: Sequence[str]
) -> Setup:
    """Stops at a model that cannot be opened. The languages are by default the models'."""
    setup = Setup(tuple(map(lasting_name, models)), asr and lasting_name(asr))
    codes = [base_language(code) for code in listed_codes(languages)]
    if asr:
        from aulari.speech.models import check_name

        check_name(asr)
    if models:
        from aulari.server.translators import Translators

        codes += [code for pair in Translators(site, setup).own_pairs() for code in pair]
    if len(set(codes)) == 1:
        raise InputError("--languages needs two to translate between, as in es,en.")
    return replace(setup, languages=tuple(dict.fromkeys(codes)) or USUAL_LANGUAGES)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another with --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(site: Site, listener: socket.socket) -> tuple[str, str | None]:
    """The server's, and the link that makes the first administrator if there is none.

    The secret follows a `#`, so browsers send it to no proxy's log.
    """
    host, port = listener.getsockname()[:2]
    host = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    with site.database.write() as connection:
        secret = offer_setup(connection)
    return f"http://{host}:{port}", secret and f"http://{host}:{port}/setup#{secret}"


def serve(
    service: Service, listener: socket.socket, proxies: Sequence[str], has_worker: bool
) -> None:
    """Until the process is told to end. No request is logged, so no viewer is."""
    service.site.store_setup(service.setup)
    config = uvicorn.Config(
        make_app(service),
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        forwarded_allow_ips=["127.0.0.1", "::1", *proxies],
        timeout_keep_alive=75,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    with _worker(service) if has_worker else nullcontext():
        uvicorn.Server(config).run([listener])


@contextmanager
def _worker(service: Service) -> Iterator[None]:
    """One that is started again whenever it dies."""
    stop, equipment = Event(), Equipment(device=service.device, threads=service.threads)

    def keep_one() -> None:
        while not stop.is_set():
            child = start_child(work, service.site, equipment, progress.is_shown())
            while child.is_alive() and not stop.wait(0.2):
                pass
            child.kill()
            child.join()
            if not stop.wait(1):
                progress.warn("The worker has died, and is started again.")

    keeper = Thread(target=keep_one)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()
