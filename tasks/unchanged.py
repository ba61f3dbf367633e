"""The projects that have no new commit, all in two tasks."""

from collections.abc import Sequence

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run

from codeheat.exports.text import one_line
from codeheat.pipeline import cooling, unchanged
from codeheat.pipeline.job import Job
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.unchanged import Unchanged
from codeheat.progress import listener
from codeheat.stop import Stop


@task(task_run_name="find unchanged projects", cache_policy=NO_CACHE, persist_result=False)
def find_unchanged(jobs: Sequence[Job]) -> list[Unchanged]:
    """Ask each repository for its refs, side by side, and hold them against the project's latest run."""
    listener().announce("Asking for new commits")
    return unchanged.find_unchanged(jobs, Stop())


@task(task_run_name="cool unchanged projects", cache_policy=NO_CACHE, persist_result=False)
def cool(projects: Sequence[Unchanged]) -> list[Outcome]:
    """Work out their heat for today from the stored rows. One that has no outcome needs `measure` after all."""
    listener().announce("")
    outcomes = cooling.cool(projects, flow_run.id, Stop())
    for outcome in outcomes:
        if outcome.warning:
            get_run_logger().warning(one_line(f"{outcome.project}: {outcome.warning}"))
    return outcomes
