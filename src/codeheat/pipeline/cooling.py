"""A new day for unchanged projects: their heat is worked out again from the stored rows, many projects to a query.

Whatever goes wrong here leaves the project to its own job, which repairs it or records the cause.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import pyarrow as pa

from codeheat.errors import CodeheatError
from codeheat.exports.project import has_project_exports, write_hottest
from codeheat.pipeline.outcome import Outcome, record_end
from codeheat.pipeline.receipt import still_holds, write_receipt
from codeheat.pipeline.snapshots import tidy
from codeheat.pipeline.targets import has_heat
from codeheat.pipeline.threads import side_by_side
from codeheat.pipeline.unchanged import Unchanged
from codeheat.progress import listener
from codeheat.publishing import publish_project
from codeheat.ranking.new_day import COLUMNS_READ, Stored, rank_again
from codeheat.stop import Stop
from codeheat.storage.store import ProjectStore, Record, figures_of

_MOST_PROJECTS = 64
"""To a query. Each holds a lock, and so an open file."""
_MOST_ROWS = 500_000
_THREADS = 2
"""One works while the other waits for the disk."""


@dataclass(frozen=True)
class _Project:
    """`stored` is None if the latest run was today, and so holds as it is."""

    unchanged: Unchanged
    store: ProjectStore
    state: Record
    stored: Stored | None


def cool(unchanged: Sequence[Unchanged], run_id: str, stop: Stop, *, exports: bool = True) -> list[Outcome]:
    """Give these projects the rows of a fresh run today. Returns the outcomes of those that have them."""
    parts = [unchanged[first : first + _MOST_PROJECTS] for first in range(0, len(unchanged), _MOST_PROJECTS)]
    done = side_by_side(lambda part: list(_cool_part(part, run_id, stop, exports)), parts, _THREADS, stop)
    return [outcome for part in done for outcome in part]


def _cool_part(part: Sequence[Unchanged], run_id: str, stop: Stop, exports: bool) -> Iterator[Outcome]:
    remaining = list(reversed(part))
    while remaining:
        with ExitStack() as locks:
            projects = list(_open_some(remaining, locks, stop))
            ranked = rank_again([project.stored for project in projects if project.stored])
            for project in projects:
                stop.check()
                with suppress(OSError, CodeheatError):
                    yield _store(project, ranked.get(project.store.project), run_id, exports)


def _open_some(remaining: list[Unchanged], locks: ExitStack, stop: Stop) -> Iterator[_Project]:
    """Takes from the end of `remaining` as many as one query should have."""
    rows = 0
    while remaining and rows < _MOST_ROWS:
        stop.check()
        if project := _open(remaining.pop(), locks):
            yield project
            rows += sum(map(len, project.stored.tables.values())) if project.stored else 0


def _open(unchanged: Unchanged, locks: ExitStack) -> _Project | None:
    """None if another run has the project, or its settings or stored files have changed."""
    job, store = unchanged.job, unchanged.job.store()
    options = job.options
    with suppress(OSError, CodeheatError):
        locks.enter_context(options.folder.locked(store.project, wait=False))
        state = store.state()
        # A job that failed at another address has left that in the state.
        is_own = state.get("as_of") and state["source"] == job.project.source
        if not (is_own and still_holds(job, unchanged.receipt)):
            return None
        if state["as_of"] == options.today:
            return _Project(unchanged, store, state, None)
        if store.last_day() == state["as_of"] < options.today:
            wanted = COLUMNS_READ if options.history else ["hotspots"]
            tables = {table: store.read(table, COLUMNS_READ[table]) for table in wanted}
            stored = Stored(store.project, options.today, state["hard_from"], options.history, tables)
            return _Project(unchanged, store, state, stored)
    return None


def _store(project: _Project, ranked: tuple[pa.Table, Record] | None, run_id: str, exports: bool) -> Outcome:
    (job, receipt, asked_at, asking_seconds), store = project.unchanged, project.store
    options, started, figures = job.options, time.monotonic(), figures_of(project.state)
    hotspots, totals = ranked or (None, {})
    if hotspots is not None:
        figures |= totals | {"as_of": options.today}
        store.write("hotspots", hotspots)
        store.add_snapshot(figures | {"source": job.project.source, "stamp": receipt.stamp})
    if exports:
        _export(store, figures, hotspots)
    if options.settings.keep_daily_days is not None:
        tidy(store, figures, options.today, options.settings.keep_daily_days)
        write_receipt(job, receipt, receipt.warning)
    seconds = time.monotonic() - started
    outcome = Outcome(
        store.project,
        warning=receipt.warning,
        commit_sha=figures["commit_sha"],
        snapshots_written=1,
        files_reused=receipt.file_count,
        clone_seconds=asking_seconds,
        extract_seconds=seconds,
        total_seconds=asking_seconds + seconds,
    )
    record_end(job, run_id, asked_at, outcome, figures)
    listener().finished(outcome.project, "unchanged", outcome.total_seconds)
    return outcome


def _export(store: ProjectStore, figures: Record, new_hotspots: pa.Table | None) -> None:
    folder, name = store.folder, store.project
    if not has_project_exports(folder, name, figures["unit_count"], has_heat=has_heat(figures)):
        publish_project(folder, name)
    elif new_hotspots is not None:
        write_hottest(folder, name, new_hotspots, store.sources())
