"""`aulari serve` and `aulari worker`: the review platform, and more hands for its jobs."""

from contextlib import suppress

import click

from aulari.cli import options
from aulari.runtime import progress


@click.command("serve")
@options.site
@click.option(
    "--host", default="127.0.0.1", metavar="H", help="Default: 127.0.0.1, this machine only."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="Default: 8000."
)
@options.models(default_for="each pair of languages")
@options.asr
@click.option(
    "--languages",
    multiple=True,
    metavar="L,L",
    help="To translate between, besides the models'. Default without -m: es,ca,eu,en.",
)
@click.option(
    "--max-upload",
    type=click.FloatRange(0, 10**4, min_open=True),
    default=20,
    metavar="GB",
    help="Default: 20.",
)
@click.option(
    "--proxy",
    "proxies",
    multiple=True,
    metavar="ADDRESS",
    help="A reverse proxy on another machine, whose X-Forwarded headers are believed.",
)
@click.option("--no-worker", is_flag=True, help="Leave the jobs to `aulari worker`.")
@options.common("threads", "device")
def serve_command(
    data: str,
    database: str | None,
    host: str,
    port: int,
    models: tuple[str, ...],
    asr: str | None,
    languages: tuple[str, ...],
    max_upload: float,
    proxies: tuple[str, ...],
    no_worker: bool,
    threads: int | None,
    device: str,
) -> None:
    """Run the platform on which lectures are uploaded, corrected, published and searched.

    Prints its address and, until there is an administrator, a link that makes one.
    """
    from aulari.server import serving
    from aulari.server.site import open_site
    from aulari.server.web.calls import GIGABYTE, Service

    listener = serving.listen(host, port)
    site = open_site(data, database)
    setup = serving.make_setup(site, models, asr, languages)
    address, link = serving.addresses(site, listener)
    progress.remark(f"The data is in {site.folder.root}. Stop the server with Ctrl-C.")
    click.echo(f"Aulari is at {address}")
    if link:
        click.echo(f"Make the first administrator at {link}")
    service = Service(site, setup, device, threads, round(max_upload * GIGABYTE))
    with suppress(KeyboardInterrupt):
        serving.serve(service, listener, proxies, has_worker=not no_worker)


@click.command("worker")
@options.site
@click.option(
    "-m", "--model", "models", multiple=True, metavar="MODEL", help="Default: the server's."
)
@click.option("--asr", metavar="NAME", help="Default: the server's.")
@options.common("threads", "device")
def worker_command(
    data: str,
    database: str | None,
    models: tuple[str, ...],
    asr: str | None,
    threads: int | None,
    device: str,
) -> None:
    """Do a server's jobs, on any machine that shares its data folder and its database."""
    from aulari.server.serving import make_setup
    from aulari.server.site import open_site
    from aulari.server.work.worker import Equipment, work

    site = open_site(data, database, create=False)
    # A worker that lacks a model must not take jobs only to fail them.
    make_setup(site, models or site.setup().models, asr, ())
    work(site, Equipment(models, asr, device, threads), progress.is_shown())
