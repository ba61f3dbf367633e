"""Spread projects over an existing Dask cluster: the flow's side. `cluster_worker.py` is the workers' side."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import distributed
from prefect.context import get_settings_context
from prefect_dask.task_runners import DaskTaskRunner

from codeheat.errors import ProjectError, UsageError
from codeheat.pipeline.job import Job
from codeheat.pipeline.outcome import Outcome
from codeheat.progress import listener
from codeheat.runtime import cluster_worker
from codeheat.runtime.cluster_worker import ClusterPool
from codeheat.runtime.flow_run import ProjectTask, give_up, outcome_of

_CONNECT_SECONDS = 5
_WAIT_FOR_WORKERS_SECONDS = 60


@contextmanager
def connected(address: str) -> Iterator[DaskTaskRunner]:
    with DaskTaskRunner(address=address, client_kwargs={"timeout": _CONNECT_SECONDS}) as runner:
        _connect(runner, address)
        yield runner


def on_cluster(
    runner: DaskTaskRunner, run_id: str, workers: int | None, task: ProjectTask, jobs: Sequence[Job]
) -> list[Outcome]:
    """Dask gives the project of a worker that dies to another, which takes over its lock and its cache."""
    if not jobs:
        return []
    marker = jobs[0].options.folder.root / "locks" / f"{run_id}.dask"
    pool, outcomes = ClusterPool(run_id, workers, marker, cluster_worker.version()), {}
    with _checked_workers(runner.client, pool):
        futures = [runner.submit(task, {"job": job, "pool": pool}) for job in jobs]
        for index in _as_finished(runner.client, [future.wrapped_future for future in futures]):
            outcome = outcomes[index] = _collect(futures[index], jobs[index], run_id)
            listener().finished(outcome.project, outcome.status, outcome.total_seconds)
    return [outcomes[index] for index in sorted(outcomes)]


def _connect(runner: DaskTaskRunner, address: str) -> None:
    listener().announce("Connecting to Dask")
    try:
        client: Any = runner.client
    except (OSError, ValueError):
        raise UsageError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or leave out --dask."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
    except TimeoutError:
        raise UsageError(
            f"The Dask scheduler at {address} has had no worker for {_WAIT_FOR_WORKERS_SECONDS} s. "
            f"Start one with `dask worker {address}`."
        ) from None


@contextmanager
def _checked_workers(client: Any, pool: ClusterPool) -> Iterator[None]:
    """Check every worker before any project starts, and afterwards end whatever still runs on them."""
    pool.marker.parent.mkdir(exist_ok=True)
    pool.marker.touch()
    try:
        _check_workers(client, pool)
        yield
    finally:
        pool.marker.unlink(missing_ok=True)
        with suppress(Exception):
            client.run(cluster_worker.leave, pool.run_id, on_error="ignore")


def _check_workers(client: Any, pool: ClusterPool) -> None:
    settings = get_settings_context().serialize()
    answers = client.run(cluster_worker.check, pool, settings, on_error="return")
    for worker, answer in answers.items():
        if isinstance(answer, UsageError | ProjectError):
            raise UsageError(str(answer))
        # A worker that has just gone is Dask's to deal with.
        if isinstance(answer, Exception) and not isinstance(answer, OSError):
            raise UsageError(
                f"The Dask worker {worker} can't load codeheat ({type(answer).__name__}: {answer}). "
                "Install the same codeheat, with the extra `dask`, on the scheduler and on every worker."
            )


def _as_finished(client: Any, futures: Sequence[Any]) -> Iterator[int]:
    """The futures' positions, as they end. Those that wait too long for any worker at all are cancelled."""
    waiting = dict(enumerate(futures))
    last_seen = time.monotonic()
    while waiting:
        for index in [index for index, future in waiting.items() if future.done()]:
            del waiting[index]
            yield index
        if _has_workers(client):
            last_seen = time.monotonic()
        if time.monotonic() - last_seen > _WAIT_FOR_WORKERS_SECONDS:
            for future in waiting.values():
                future.cancel()
            yield from waiting
            return
        time.sleep(0.2 if waiting else 0)


def _has_workers(client: Any) -> bool:
    try:
        return client.status == "running" and bool(client.nthreads())
    except OSError:
        return False


def _collect(future: Any, job: Job, run_id: str) -> Outcome:
    """A project that no worker could finish is recorded from here."""
    wrapped = future.wrapped_future
    if wrapped.status == "finished":
        return outcome_of(future, job, run_id)
    error = None if wrapped.cancelled() else wrapped.exception()
    if isinstance(error, distributed.KilledWorker):
        cause = "Every Dask worker that took this project died. Give the workers more memory."
    elif error is None:
        cause = "The Dask cluster lost its scheduler or all of its workers. Start them, and run again."
    else:
        cause = f"Dask could not run this project: {type(error).__name__}: {error}"
    return give_up(job, run_id, cause)
