"""Whose results are stored under a name. A project keeps them through a new name, a new address and a prune."""

from contextlib import nullcontext
from datetime import date

from codeheat.config.sources import is_same_source
from codeheat.errors import ProjectError
from codeheat.exports.project import remove_project_exports
from codeheat.git.repository import Repository
from codeheat.pipeline.job import Job, Options
from codeheat.pipeline.succession import Move, certain_predecessor, is_same_repository
from codeheat.progress import listener
from codeheat.publishing import publish_project
from codeheat.stop import Stop
from codeheat.storage import pruned
from codeheat.storage.pruned import StoredProject
from codeheat.storage.recovery import repair_project
from codeheat.storage.store import ProjectStore


def give_way(options: Options, move: Move) -> None:
    """Free a name that has gone to another repository. No job of this run may have started."""
    store, (before, after) = ProjectStore(options.folder, move.after.name), move
    with options.folder.locked(after.name):
        if _take_over(store, before, options.today, None):
            store.write_state(store.state() | {"source": after.source, "web_url": after.web_url})
            listener().note(
                f"{before.name} is another repository now. Its old results are under {after.name}."
            )


def adopt_by_source(job: Job, stop: Stop) -> None:
    """Take over the results that the project's repository has under another name, or had when it was pruned."""
    if earlier := certain_predecessor(job):
        _adopt(job, earlier, stop)


def confirm_by_history(job: Job, repository: Repository, stop: Stop) -> None:
    """At a new address, the commits tell which project this is. Raises if its name belongs to another."""
    store = job.store()
    state = store.state()
    if store.has_results() and not is_same_source(state["source"], job.project.source):
        commits = repository.ancestry("--all")
        stored = set(store.read("commits")["commit_sha"].to_pylist())
        stored |= {snapshot["commit_sha"] for snapshot in store.snapshots().values()}
        is_foreign = (
            stored and state["commit_sha"] not in commits and 2 * len(stored & commits) <= len(stored)
        )
        if is_foreign and not is_same_repository(job.project, StoredProject.of(state)):
            raise ProjectError(
                f"The name {job.project.name!r} belongs to {state['source']}, and {job.project.source} has another "
                f"history. Give it another `name` in a list, or run `codeheat forget {job.project.name}`."
            )
        store.write_state(state | {"source": job.project.source})
    elif job.predecessors and not store.has_results():
        commits = repository.ancestry("--all")
        for earlier in (earlier for earlier in job.predecessors if earlier.commit in commits):
            _adopt(job, earlier, stop)


def _adopt(job: Job, earlier: StoredProject, stop: Stop) -> None:
    store, name = job.store(), job.project.name
    if _take_over(store, earlier, job.options.today, stop):
        store.write_state(store.state() | {"source": job.project.source, "forge_id": job.project.forge_id})
        is_back = earlier.name == name
        listener().note(
            f"{name} has its results back."
            if is_back
            else f"{name} takes over the results of {earlier.name}."
        )


def _take_over(store: ProjectStore, earlier: StoredProject, today: date, stop: Stop | None) -> bool:
    """The caller holds the new name's lock. No job of a project with results waits for a second lock."""
    folder, name = store.folder, store.project

    def is_it(project: StoredProject) -> bool:
        return (project.source, project.forge_id) == (earlier.source, earlier.forge_id)

    if store.has_results():
        return False
    with nullcontext() if earlier.name == name else folder.locked(earlier.name, stop):
        # Since the plan was made, another run may have moved it, or a move that a killed run began was finished.
        state = {} if earlier.is_pruned else ProjectStore(folder, earlier.name).state()
        if state and is_it(StoredProject.of(state)):
            remove_project_exports(folder, earlier.name)
            pruned.set_aside(folder, earlier.name, today)
        aside = next(filter(is_it, pruned.pruned_as(folder, earlier.name)), None)
        if not (aside and pruned.bring_back(folder, aside, name)):
            return False
    repair_project(store)
    if store.state().get("has_run"):
        publish_project(folder, name)
    return True
