"""A batch on Ray. Workers only hear and translate; this process alone writes files.

So a worker that dies, or that is cut off and lives on, can leave nothing half written.
"""

import logging
import os
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, NamedTuple, cast
from urllib.parse import urlsplit

from aulari.lecture.batch import BatchError, describe
from aulari.lecture.job import Job
from aulari.lecture.outcomes import FAILED
from aulari.lecture.settings import Settings
from aulari.lecture.subtitling import Subtitler
from aulari.runtime import progress
from aulari.runtime.errors import InputError

TRIES = 3
USUAL_THREADS = 4
SECONDS_TO_ANSWER = 5
RAY_PORT = 6379

PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray finds this machine's address by opening a socket towards a public DNS server.
    # A driver has no need to, as it takes the address of the node that it runs on.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}
_PROMPT = {
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_py_gcs_connect_timeout_s": str(SECONDS_TO_ANSWER),
}
_WAY_OUT = "Give the address that `ray start --head` printed, as HOST:PORT, or `auto`."

Attempt = Callable[[Job, Subtitler], Iterator[Path]]


class _WorkerDied(BatchError):
    """It passes through the batch, to be tried again here."""


@contextmanager
def connect(address: str, settings: Settings) -> Iterator["Workers"]:
    for name, value in (PRIVATE | _PROMPT).items():
        os.environ.setdefault(name, value)
    try:
        import ray
        from ray._private.services import find_node_ids
    except ImportError:
        raise InputError('--cluster needs Ray. Install it: pip install ".[cluster]"') from None
    if address != "auto":
        address = _answering(address)
    # Ray would wait a minute for a node on this machine.
    if not find_node_ids():  # type: ignore[no-untyped-call]
        raise InputError(
            "This machine is not a node of a Ray cluster. Start one with `ray start --head`, or "
            "join one with `ray start --address HOST:PORT --num-cpus 0`."
        )
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(f"Cannot join the cluster at {address}: {cause}. {_WAY_OUT}") from error
    try:
        yield Workers(ray, settings)
    finally:
        ray.shutdown()


def _answering(address: str) -> str:
    """`HOST:PORT`, if anything listens there. Ray itself would keep trying for minutes."""
    try:
        parts = urlsplit(f"//{address.strip()}")
        host, port = parts.hostname, parts.port or RAY_PORT
    except ValueError:
        host = None
    if not host or "://" in address:
        raise InputError(f"{address!r} is not the address of a cluster. {_WAY_OUT}")
    try:
        socket.create_connection((host, port), SECONDS_TO_ANSWER).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"No Ray cluster answers at {address}: {cause}. {_WAY_OUT}") from None
    return parts.netloc if parts.port else f"{parts.netloc}:{port}"


class Plan(NamedTuple):
    workers: int
    cores: int
    gpus: int


def plan_workers(nodes: list[dict[str, float]], device: str, threads: int | None) -> Plan:
    """The workers that fit `nodes`. Where some nodes have GPUs, only those work."""
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1 and device != "cpu"]
    if device == "cuda" and not with_gpus:
        raise BatchError("No node of the cluster has a GPU. Use --device cpu.")
    working = [node for node in with_gpus or nodes if node.get("CPU", 0) >= 1]
    shares = [max(node["CPU"] // (node["GPU"] if with_gpus else 1), 1) for node in working]
    cores = threads or int(min([USUAL_THREADS, *shares]))
    room = [node["CPU"] // cores for node in working]
    if with_gpus:
        room = [min(fit, node["GPU"] // 1) for fit, node in zip(room, working, strict=True)]
    if not sum(room):
        raise BatchError(
            f"No node of the cluster has the {cores} cores that a worker needs. "
            "Use fewer --threads, or add a node."
        )
    return Plan(int(sum(room)), cores, int(bool(with_gpus)))


class Workers:
    """Each recording has a thread here, which borrows a worker that is ready and idle."""

    def __init__(self, ray: Any, settings: Settings) -> None:
        self._ray = ray
        self._count, self._cores, self._gpus = self._plan(settings.device, settings.threads)
        # Slides and the transcript are read here, and travel as text.
        self._settings = replace(settings, threads=self._cores, slides=(), transcript=None)
        self._kind = ray.remote(num_cpus=self._cores, num_gpus=self._gpus)(_Worker)
        self._all: list[Any] = []
        self._started: SimpleQueue[tuple[Any, Future[Any]]] = SimpleQueue()
        self._stillborn = 0
        self._is_stopping = Event()

    def run(self, jobs: list[Job], attempt: Attempt, advance: progress.Advance) -> Iterator[Path]:
        if not (count := min(self._count, len(jobs))):
            return
        progress.remark(f"Workers: {count}, with {self._cores} cores and {self._gpus} GPUs each.")
        for _ in range(count):
            self._start()
        news: SimpleQueue[Path | Future[Job]] = SimpleQueue()
        threads = ThreadPoolExecutor(count)
        try:
            for job in jobs:
                threads.submit(self._carry_out, job, attempt, news.put).add_done_callback(news.put)
            for _ in jobs:
                while isinstance(item := news.get(), Path):
                    yield item
                advance(item.result().outcome.seconds or 0)
        finally:
            self._is_stopping.set()
            threads.shutdown(wait=False, cancel_futures=True)
            for actor in self._all:
                self._ray.kill(actor)
            threads.shutdown()

    def _plan(self, device: str, threads: int | None) -> Plan:
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        return plan_workers(nodes, device, threads)

    def _start(self) -> None:
        """Where a node has gone, the new worker waits for room, and holds nothing up."""
        self._all.append(actor := self._kind.remote())
        opening = actor.open.remote(self._settings, Path.cwd()).future()
        opening.add_done_callback(lambda future: self._started.put((actor, future)))

    def _borrow(self) -> tuple[Any, Future[Any]]:
        while not self._is_stopping.is_set():
            try:
                actor, opening = self._started.get(timeout=1)
            except Empty:
                self._plan("cuda" if self._gpus else "cpu", self._cores)
                continue
            # An idle worker may have gone with its node, which is no recording's fault.
            error = opening.exception() or actor.__ray_ready__.remote().future().exception()
            if not error:
                if refusal := opening.result():
                    raise BatchError(refusal)
                self._stillborn = 0
                return actor, opening
            self._stillborn += 1
            if self._stillborn >= TRIES * self._count:
                raise BatchError(
                    "The cluster's workers do not start. Install the same Aulari on every node. "
                    f"Ray says: {str(error).strip().splitlines()[-1]}"
                )
            self._start()
        raise BatchError("The run was stopped.")

    def _carry_out(self, job: Job, attempt: Attempt, report: Callable[[Path], None]) -> Job:
        for _ in range(TRIES):
            actor, opening = self._borrow()
            try:
                for path in attempt(job, cast(Subtitler, _Remote(self._ray, actor, job.media))):
                    report(path)
            except _WorkerDied:
                self._ray.kill(actor)
                if self._is_stopping.is_set():
                    return job
                progress.warn(f"The worker that had {job.media} has died.")
                self._start()
            else:
                self._started.put((actor, opening))
                return job
        job.outcome.status = FAILED
        job.outcome.error = f"{TRIES} workers died on it. Check the file, and the nodes' memory."
        progress.warn(f"Skipped {job.media}: {job.outcome.error}")
        return job


class _Remote:
    """Stands in for the `Subtitler` of a worker."""

    def __init__(self, ray: Any, actor: Any, media: Path) -> None:
        self._ray, self._actor, self._media = ray, actor, media

    def __getattr__(self, step: str) -> Callable[..., Any]:
        return partial(self._call, step)

    def _call(self, step: str, *arguments: Any) -> Any:
        size, errors = self._media.stat().st_size, self._ray.exceptions
        try:
            result, said = self._ray.get(self._actor.take.remote(step, arguments, size))
        except (errors.RayActorError, errors.OutOfMemoryError, errors.ObjectLostError) as error:
            raise _WorkerDied from error
        progress.repeat(said)
        if isinstance(result, InputError):
            raise result
        return result


class _Worker:
    """A Ray actor. It returns errors, and what it had to say, for the driver to raise and print."""

    def open(self, settings: Settings, folder: Path) -> str | None:
        """What is wrong, if anything. The driver has made the same remarks already."""
        with suppress(OSError):  # Absolute paths work without it.
            os.chdir(folder)
        try:
            with progress.held_back():
                self._subtitler = Subtitler(settings)
        except InputError as error:
            return f"On the node {socket.gethostname()}: {error} {_SHARE}"
        return None

    def take(self, step: str, arguments: tuple[Any, ...], size: int) -> tuple[Any, progress.Said]:
        media = arguments[0]
        with progress.held_back() as said:
            try:
                if isinstance(media, Path) and not (
                    media.is_file() and media.stat().st_size == size
                ):
                    node = socket.gethostname()
                    raise BatchError(f"The node {node} does not see the same {media}. {_SHARE}")
                return getattr(self._subtitler, step)(*arguments), said
            except InputError as error:
                return error, said
            except Exception as error:
                return InputError(describe(error)), said


_SHARE = "Every node must have the recordings, models, glossary and memory under the same paths."
