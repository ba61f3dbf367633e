"""One project through its stages. Their order stands here alone: the flows, Dask and `analyze` all come this way."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from codeheat.errors import CodeheatError, ProjectsFailed
from codeheat.git.repository import GitError
from codeheat.measuring.cache import DAMAGE
from codeheat.measuring.measurer import MISSING, Measurer
from codeheat.measuring.workers import Workers
from codeheat.pipeline import stages as plain
from codeheat.pipeline.extraction import Extract
from codeheat.pipeline.identity import adopt_by_source
from codeheat.pipeline.job import Job
from codeheat.pipeline.outcome import Outcome, failed, record_end, record_start, succeeded
from codeheat.pipeline.receipt import tear_up_receipt, write_receipt
from codeheat.pipeline.stages import History
from codeheat.pipeline.targets import Targets
from codeheat.progress import listener
from codeheat.stop import Stop
from codeheat.storage.parquet import DamagedFileError
from codeheat.storage.recovery import repair_project

Costs = defaultdict[str, Any]
"""The columns of `runs` that count seconds and files."""


@dataclass(frozen=True)
class Stages:
    """The function for each stage. The flows give Prefect tasks that wrap the plain ones."""

    clone: Callable[[Job, Stop], Targets]
    history: Callable[[Job, Targets, Measurer], History]
    extract: Callable[[Job, Targets, History | None, Measurer], Extract]
    export: Callable[[Job], None]


PLAIN_STAGES = Stages(plain.clone, plain.history, plain.extract, plain.export)


def measure(job: Job, run_id: str, workers: Workers, stages: Stages = PLAIN_STAGES) -> Outcome:
    """Take a project through its stages, under its lock, and record how it went.

    A project that fails keeps its data, and raises `ProjectsFailed` from the cause.
    """
    costs: Costs = defaultdict(int)
    try:
        with job.options.folder.locked(job.project.name, workers.stop):
            started_at = datetime.now(UTC)
            try:
                adopt_by_source(job, workers.stop)
                record_start(job)
                with _timed(costs, "total"):
                    outcome, extract = _with_repairs(job, lambda: _in_order(job, workers, stages, costs))
            except BaseException as error:
                with suppress(OSError, CodeheatError):  # A full disk can't take the record either.
                    record_end(job, run_id, started_at, replace(failed(job, error), **costs))
                raise
            outcome = replace(outcome, **costs)
            record_end(job, run_id, started_at, outcome, extract.figures)
            if extract.receipt:
                write_receipt(job, extract.receipt, outcome.warning)
            return outcome
    except Exception as error:
        outcome = replace(failed(job, error), **costs)
        raise ProjectsFailed(outcome.error or "", [outcome]) from error


def _in_order(job: Job, workers: Workers, stages: Stages, costs: Costs) -> tuple[Outcome, Extract]:
    def stage(name: str) -> AbstractContextManager[None]:
        workers.stop.check()
        listener().advanced(job.project.name, name, 0, 0)
        return _timed(costs, name)

    with stage("clone"):
        targets = stages.clone(job, workers.stop)
    tear_up_receipt(job)
    with _measuring(job, workers, costs) as measurer:
        history = None
        if job.options.history and targets.heads:
            with stage("history"):
                history = stages.history(job, targets, measurer)
        gaps = len(measurer.unsettled)
        with stage("extract"):
            extract = stages.extract(job, targets, history, measurer)
        if extract.figures is not None:
            with stage("export"):
                stages.export(job)
    return succeeded(job, targets, extract, gaps), extract


@contextmanager
def _measuring(job: Job, workers: Workers, costs: Costs) -> Iterator[Measurer]:
    """Wait for the project's turn at the worker pool."""
    listener().advanced(job.project.name, "waiting", 0, 0)
    with (
        workers.turn(),
        closing(Measurer(job.repository, job.cache, workers, job.options.settings)) as measurer,
    ):
        yield measurer
    costs["files_parsed"] += measurer.parsed
    costs["files_reused"] += measurer.reused
    if MISSING in measurer.unsettled.values() and not job.project.is_local:
        raise GitError(
            f"The clone of {job.project.source} lacks files. Check the repository with `git fsck`."
        )


@contextmanager
def _timed(costs: Costs, name: str) -> Iterator[None]:
    started = time.monotonic()
    try:
        yield
    finally:
        costs[f"{name}_seconds"] += time.monotonic() - started


def _with_repairs(job: Job, attempt: Callable[[], tuple[Outcome, Extract]]) -> tuple[Outcome, Extract]:
    """A cache, a clone or a stored file that turns out to be damaged is put away, and all starts over. Once each."""
    repairs: dict[tuple[type[Exception], ...], Callable[[], None]] = {
        DAMAGE: lambda: shutil.rmtree(job.cache, ignore_errors=True),
        (DamagedFileError,): lambda: repair_project(job.store()),
    }
    if not job.project.is_local:
        repairs[(GitError,)] = lambda: shutil.rmtree(job.repository, ignore_errors=True)
    while True:
        try:
            return attempt()
        except Exception as error:
            if not (kind := next((kind for kind in repairs if isinstance(error, kind)), None)):
                raise
            repairs.pop(kind)()
