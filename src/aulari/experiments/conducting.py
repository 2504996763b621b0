"""A whole experiment: doing what is missing, and reporting on what is done."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from aulari.experiments import crew
from aulari.experiments.design import Experiment, System
from aulari.experiments.folder import Folder
from aulari.experiments.jobs import Job, Result
from aulari.experiments.recipes import Identities
from aulari.experiments.reports import Report, write_reports
from aulari.experiments.texts import Texts, read_texts
from aulari.runtime import progress
from aulari.runtime.threads import thread_count
from aulari.store.arrays import fingerprint
from aulari.systems.recipe import PhraseRecipe
from aulari.systems.training import code_version

JOBS_AT_ONCE = 4
"""By default at most. Each has its corpus and its model in memory."""


class Outcome(NamedTuple):
    reports: list[Report]
    failures: dict[str, str]
    """Why each system that failed did so."""


def conduct(
    experiment: Experiment,
    output: str | Path,
    *,
    force: bool = False,
    jobs: int | None = None,
    threads: int | None = None,
    device: str = "auto",
) -> Outcome:
    """With `force`, the chosen systems are trained again even if they are up to date."""
    folder, threads = Folder(Path(output)), thread_count(threads)
    texts = read_texts(experiment)
    planned = _plan(experiment, texts, folder, device)
    chosen = [job for job in planned if job.system.is_chosen]
    folder.check([job.label for job in chosen])
    if missing := [job for job in chosen if force or not job.result()]:
        with progress.held_back():  # A corpus with no usable pair is not each system's failure.
            texts.for_training(missing[0].system)
    with folder.taken():
        if force:
            folder.clear_stages()
        if len(missing) < len(chosen):
            progress.remark(f"Done already: {len(chosen) - len(missing)} of {len(chosen)} models")
        folder.remove_reports()
        for name, test in texts.tests.items():
            folder.write_test(name, texts.languages, test)
        at_once = min(jobs or min(threads, JOBS_AT_ONCE), len(planned))
        failures = _do(missing, at_once, threads, anew=force)
        results = _results(planned, len(experiment.seeds))
        if len(results) == len(experiment.systems):
            folder.clear_stages()
        return Outcome(write_reports(experiment, texts.tests, results, folder, threads), failures)


def _plan(experiment: Experiment, texts: Texts, folder: Folder, device: str) -> list[Job]:
    """All systems with the first seed come first."""
    code, identities = code_version(), Identities()
    keys = {uses_mono: texts.key(uses_mono) for uses_mono in (False, True)}
    return [
        Job(
            system.name if seed == experiment.seeds[0] else f"{system.name}@{seed}",
            system,
            seed,
            fingerprint(
                code, keys[system.uses_mono], identities.of(system.recipe), system.minutes, seed
            ),
            texts,
            folder,
            device,
        )
        for seed in experiment.seeds
        for system in experiment.systems
    ]


def _do(jobs: list[Job], at_once: int, threads: int, *, anew: bool) -> dict[str, str]:
    if not jobs:
        return {}

    def share(system: System) -> int:
        """A network's size and checkpoint go by its threads, so they may not go by what is left."""
        is_fixed = not isinstance(system.recipe, PhraseRecipe) or system.minutes
        return max(threads // (at_once if is_fixed else min(at_once, len(jobs))), 1)

    work = {job.label: partial(job.do, share(job.system), anew=anew) for job in jobs}
    failures = {}
    with progress.task("Training and translating", len(jobs)) as advance:
        for ended, (label, failure) in enumerate(crew.run_all(work, at_once), 1):
            progress.remark(f"{label}: {'Failed' if failure else 'Done'} ({ended} of {len(jobs)})")
            if failure:
                progress.remark(f"{label}: {failure}")
                failures[label] = failure
            advance(1)
    return failures


def _results(jobs: list[Job], seeds: int) -> dict[str, list[Result]]:
    """Of the systems that are done with every seed."""
    found: dict[str, list[Result]] = {job.system.name: [] for job in jobs}
    for job in jobs:
        if result := job.result():
            found[job.system.name].append(result)
    return {name: results for name, results in found.items() if len(results) == seeds}
