"""What a run or backfill would do. Nothing is fetched and nothing is written."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from codeheat.config.dates import period_starts
from codeheat.errors import ProjectError
from codeheat.git.clone import check_local
from codeheat.git.repository import Repository
from codeheat.pipeline.job import Job
from codeheat.pipeline.plan import Plan
from codeheat.pipeline.portfolio import unlisted
from codeheat.pipeline.stamps import settings_hash
from codeheat.pipeline.succession import certain_predecessor
from codeheat.pipeline.targets import choose_targets


class Preview(NamedTuple):
    project: str
    to_write: Sequence[date] = ()
    stored: Sequence[date] = ()
    note: str | None = None


def fates(plan: Plan) -> Iterator[tuple[Job, str]]:
    """Each job, with a sentence if it has no results under its name."""
    vacated = {move.before.name for move in plan.moves}
    former = {move.after.name: move.before.name for move in plan.moves}
    for job in plan.jobs:
        if job.project.name not in vacated and job.store().has_results():
            yield job, ""
        elif earlier := certain_predecessor(job):
            name = former.get(earlier.name, earlier.name)
            yield job, f"It would take over the {'pruned ' * earlier.is_pruned}results of {name}."
        else:
            yield (
                job,
                "It is new, unless its commits show that it was renamed."
                if job.predecessors
                else "It is new.",
            )


def to_prune(plan: Plan) -> list[str]:
    if plan.keep is None:
        return []
    adopted = {
        earlier.name for earlier in map(certain_predecessor, plan.jobs) if earlier and not earlier.is_pruned
    }
    names = [*unlisted(plan.folder, {*plan.keep, *adopted}), *(move.after.name for move in plan.moves)]
    return [name for name in names if name not in adopted]


def preview(plan: Plan) -> list[Preview]:
    previews = []
    for job in plan.jobs:
        try:
            previews.append(_preview(job))
        except ProjectError as error:
            previews.append(Preview(job.project.name, note=str(error)))
    return previews


def _preview(job: Job) -> Preview:
    if job.project.is_local:
        check_local(job.repository)
    elif not job.repository.is_dir():
        return _without_clone(job)
    with Repository(job.repository) as repository:
        targets = choose_targets(job, repository)
    note = targets.warning if targets.heads else "It has no commits."
    return Preview(job.project.name, list(targets.past), list(targets.stored), note)


def _without_clone(job: Job) -> Preview:
    options = job.options
    if options.every == "tag":
        return Preview(job.project.name, note="Not cloned yet, so its tags are unknown.")
    days, current = (
        period_starts(options.since, options.until, options.every),
        settings_hash(job, history=options.history),
    )
    snapshots = job.store().snapshots()
    stored = {day for day in days if day in snapshots and snapshots[day]["settings_hash"] == current}
    note = "Not cloned yet. Days before its first commit will be left out."
    return Preview(job.project.name, [day for day in days if day not in stored], sorted(stored), note)
