"""A server on loopback in a thread of this process, so that tests can watch its models."""

from contextlib import contextmanager
from threading import Thread

import httpx2
import uvicorn

from aulari.server.serving import listen
from aulari.server.site import open_site
from aulari.server.web.app import make_app
from aulari.server.web.calls import Service
from tests.server.campus import Campus, until


@contextmanager
def listening(folder, setup):
    site, listener = open_site(folder), listen("127.0.0.1", 0)
    service = Service(site, setup, "cpu", threads=1)
    config = uvicorn.Config(make_app(service), log_config=None, timeout_graceful_shutdown=5)
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=[[listener]])
    thread.start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    try:
        until(lambda: server.started)
        with httpx2.Client(base_url=url, timeout=120) as client:
            campus = Campus(site, client)
            campus.url, campus.service = url, service
            yield campus
    finally:
        server.should_exit = True
        thread.join()
        site.database.close()
