"""Subtitling recordings into files, here or on a cluster. One bad file does not stop the rest."""

import errno
import os
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from aulari.lecture.job import Job, Order, check_writable
from aulari.lecture.outcomes import FAILED, Outcome
from aulari.lecture.outputs import Outputs
from aulari.lecture.recordings import Entry, find_recordings
from aulari.lecture.settings import Settings
from aulari.lecture.subtitling import Subtitler
from aulari.runtime import progress
from aulari.runtime.errors import InputError
from aulari.subtitles import WRITERS


class BatchError(InputError):
    """No other recording would fare better."""


class Batch:
    """The work of writing `folder/NAME.LANG.FORMAT` for files, folders and lists of recordings.

    A bad recording fails in `outcomes`. One that is given alone raises `InputError`.
    """

    def __init__(
        self,
        media: Sequence[str | Path],
        settings: Settings,
        *,
        folder: str | Path | None = None,
        format: str = "vtt",
        force: bool = False,
    ) -> None:
        if format not in WRITERS:
            raise InputError(f"There is no format {format!r}. Use {', '.join(WRITERS)}.")
        if folder is not None:
            check_writable(Path(folder))
        self._entries = find_recordings(media, folder)
        if settings.transcript and len(self._entries) > 1:
            raise InputError(
                f"--transcript is for one recording, and there are {len(self._entries):,}. "
                "Put each text beside its recording, as NAME.LANG.txt."
            )
        self._is_alone = [entry.media for entry in self._entries] == [Path(media[0])]
        self._order = Order(Subtitler(settings), format, force)
        self._claims: dict[tuple[str, str], Path] = {}
        self.outcomes = [Outcome(entry.media) for entry in self._entries]

    def run(self, cluster: str | None = None) -> Generator[Path, None, None]:
        """Yields each path once it is written. `cluster` is the address of a Ray cluster."""
        if not cluster:
            jobs = self._survey()
            with _progress(jobs) as advance:
                for job in jobs:
                    with progress.counted_in(advance, job.outcome.seconds or 0):
                        yield from self._attempt(job, self._order.subtitler)
            return
        from aulari.lecture.cluster import connect

        with connect(cluster, self._order.subtitler.settings) as workers:
            jobs = self._survey()
            with _progress(jobs) as advance:
                yield from workers.run(jobs, self._attempt, advance)

    def _survey(self) -> list[Job]:
        """The jobs that have work to do, each with its recording's length."""
        from aulari.speech import Recording

        jobs = []
        with progress.task("Looking for what is missing", len(self._entries)) as advance:
            for entry, outcome in zip(self._entries, self.outcomes, strict=True):
                with self._failing_alone(outcome):
                    if entry.error:
                        raise InputError(entry.error)
                    job = Job(outcome, entry.folder, self._name(entry), self._order)
                    if not (entry.media.is_file() and job.is_up_to_date()):
                        outcome.seconds = Recording(entry.media).seconds
                        jobs.append(job)
                advance(1)
        return jobs

    def _name(self, entry: Entry) -> str:
        """The stem; or the whole name, for `x.webm` where `x.mp4` has taken the stem."""
        media, folder, _ = entry
        outputs = Outputs(media, folder, media.stem, self._order.format)
        if not media.is_file():
            return media.stem
        owner = outputs.owner
        if not (owner and owner.is_file() and outputs.paths()):
            owner = self._claims.get(key := (os.path.realpath(folder), media.stem.casefold()))
            owner = owner or self._claims.setdefault(key, media)
        if owner.parent.samefile(media.parent):
            if owner.name == media.name or owner.samefile(media):
                return media.stem
            progress.remark(f"{owner.name} has its stem, so the NAME of {media} is {media.name}.")
            return media.name
        if outputs.is_of_another_recording() and not self._order.force:
            raise InputError(
                f"{folder / media.stem}.* are the subtitles of {os.path.normpath(owner)}, another "
                f"recording. Give {media} another folder with -o, or replace them with --force."
            )
        return media.stem

    def _attempt(self, job: Job, worker: Subtitler) -> Iterator[Path]:
        started = time.monotonic()
        with self._failing_alone(job.outcome):
            yield from job.run(worker)
        job.outcome.work_seconds += time.monotonic() - started

    @contextmanager
    def _failing_alone(self, outcome: Outcome) -> Iterator[None]:
        from aulari.speech import RecogniserError

        try:
            yield
        except Exception as error:
            is_known = isinstance(error, InputError)
            is_full = getattr(error.__cause__, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            if isinstance(error, BatchError | RecogniserError) or is_full:
                raise
            if is_known and self._is_alone:
                raise
            outcome.status, outcome.error = FAILED, describe(error)
            progress.warn(f"Skipped {outcome.media}: {outcome.error}")


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def _progress(jobs: list[Job]) -> Iterator[progress.Advance]:
    if not jobs:
        yield lambda seconds: None
        return
    what = f"{len(jobs):,} recordings" if jobs[1:] else jobs[0].media.name
    with progress.task(f"Subtitling {what}", sum(job.outcome.seconds or 0 for job in jobs)) as step:
        yield step
