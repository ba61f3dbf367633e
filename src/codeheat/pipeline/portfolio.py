"""What comes before and after the projects: preparing the data folder, pruning, and comparing them all."""

import difflib
import shutil
import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import duckdb

from codeheat.errors import CodeheatError, ProjectsFailed, UsageError
from codeheat.exports.project import remove_project_exports
from codeheat.measuring.workers import Workers
from codeheat.migrations.folder import make_writable
from codeheat.pipeline.cooling import cool
from codeheat.pipeline.identity import give_way
from codeheat.pipeline.job import Job, Options
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import Plan
from codeheat.pipeline.project import PLAIN_STAGES, measure
from codeheat.pipeline.threads import side_by_side
from codeheat.pipeline.unchanged import find_unchanged
from codeheat.progress import listener
from codeheat.publishing import publish_portfolio, write_portfolio_tables
from codeheat.stop import Stop
from codeheat.storage import pruned
from codeheat.storage.folder import DataFolder, project_key
from codeheat.storage.recovery import known_states, repair
from codeheat.storage.store import ProjectStore

Publish = Callable[[DataFolder], None]


def prepare(folder: DataFolder) -> None:
    """Make or upgrade the data folder, and mend what a crash or a bad disk has left in it."""
    make_writable(folder)
    pruned.finish_moves(folder)
    repair(folder)


def start(plan: Plan) -> None:
    """Prepare the data folder, and bring it in line with the plan's listings."""
    prepare(plan.folder)
    for move in plan.moves:
        give_way(plan.options, move)
    plan.listings.remember()


def compare(options: Options, keep: Collection[str] | None, publish: Publish = publish_portfolio) -> None:
    """Prune all projects but those to `keep`, if given. Then rank across projects and write exports and report."""
    folder = options.folder
    for name in [] if keep is None else unlisted(folder, keep):
        with folder.locked(name):
            remove_project_exports(folder, name)
            pruned.set_aside(folder, name, options.today)
        listener().note(
            f"Pruned {name}. It returns whole if it is listed again within {pruned.KEPT_DAYS} days."
        )
    pruned.delete(folder, pruned.expired(folder, options.today))
    _publish(folder, publish)


def execute(plan: Plan, workers: Workers, *, tables_only: bool = False) -> list[Outcome]:
    """A whole run or backfill without Prefect. An error that is a fault of codeheat's own is raised."""
    run_id = str(uuid.uuid4())
    stages = replace(PLAIN_STAGES, export=lambda job: None) if tables_only else PLAIN_STAGES

    def outcome(job: Job) -> Outcome:
        try:
            return measure(job, run_id, workers, stages)
        except ProjectsFailed as failure:
            if not isinstance(failure.__cause__, CodeheatError | OSError):
                raise
            failed: Outcome = failure.outcomes[0]
            return failed

    start(plan)
    stop = Stop()
    cooled = cool(find_unchanged(plan.jobs, stop), run_id, stop, exports=not tables_only)
    measured = side_by_side(outcome, plan.without(cooled), workers.count + 1, workers.stop)
    compare(plan.options, plan.keep, write_portfolio_tables if tables_only else publish_portfolio)
    return plan.in_order([*cooled, *measured])


def unlisted(folder: DataFolder, listed: Collection[str]) -> list[str]:
    """The projects to prune. None if no listed one has ever worked, as when the only source is mistyped."""
    states, names = known_states(folder), set(listed)
    if not any(state["last_success_at"] for state in states if state["project"] in names):
        return []
    return sorted(state["project"] for state in states if state["project"] not in names)


def forget(folder: DataFolder, names: Sequence[str]) -> list[str]:
    """Delete all that is stored of these projects, pruned or not. If one is unknown, none is deleted."""
    _check_known(folder, names)
    prepare(folder)
    pruned.delete(folder, [project for project in pruned.pruned_projects(folder) if project.name in names])
    for name in names:
        with folder.locked(name):
            remove_project_exports(folder, name)
            ProjectStore(folder, name).remove()
            for path in list(folder.root.glob(f"damaged/**/{project_key(name)}*")):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    _publish(folder)
    return list(dict.fromkeys(names))


def _check_known(folder: DataFolder, names: Sequence[str]) -> None:
    known = {state["project"] for state in known_states(folder)}
    known |= {project.name for project in pruned.pruned_projects(folder)}
    for name in (name for name in names if name not in known):
        close = [other for other in sorted(known) if other.endswith(f"/{name}")]
        close += difflib.get_close_matches(name, known, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else "`codeheat status` lists the projects."
        raise UsageError(f"There is no project {name!r} in {folder.root}. {remedy}")


def _publish(folder: DataFolder, publish: Publish = publish_portfolio) -> None:
    """DuckDB doesn't say which file it can't read, so after a failure all are checked."""
    try:
        with folder.locked(None):
            publish(folder)
    except duckdb.OutOfMemoryException:
        raise
    except (CodeheatError, duckdb.Error):
        repair(folder, everything=True)
        with folder.locked(None):
            publish(folder)
