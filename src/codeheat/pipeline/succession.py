"""Which stored results may be a job's, though they are under another name or pruned. `identity.py` moves them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count, product
from typing import NamedTuple

from codeheat.config.project import Project
from codeheat.config.sources import SourceIndex, is_same_source
from codeheat.forges.found import Found
from codeheat.pipeline.job import Job
from codeheat.storage.pruned import StoredProject


class Move(NamedTuple):
    """Results that give way, as their name has gone to another repository."""

    before: StoredProject
    after: StoredProject


def with_predecessors(
    jobs: Sequence[Job],
    stored: Sequence[StoredProject],
    listed: Iterable[Found],
    is_listed: Callable[[StoredProject], bool],
) -> tuple[tuple[Job, ...], tuple[Move, ...]]:
    """Offer each new project the results that nothing claims: those of its repository, else of its list."""
    moves = _moves(jobs, stored, listed)
    moved = dict(moves)
    stored = [moved.get(project, project) for project in stored]
    live = {project.name for project in stored if not project.is_pruned}
    new = [job for job in jobs if job.project.name not in live]
    names = {job.project.name for job in jobs}

    def is_unclaimed(project: StoredProject) -> bool:
        return project.is_pruned or not (project.name in names or is_listed(project))

    certain = _of_the_same_repository(new, stored, is_unclaimed)
    lists, taken = {job.list_file for job in new} - {None}, set(certain.values())
    displaced = set(moved.values())
    left = [p for p in stored if p.is_pruned or p.list_file in lists or p in displaced]
    candidates = _Candidates([p for p in left if p not in taken and is_unclaimed(p)])
    offers = {job.project.name: candidates.of(job) for job in new} | {
        name: (p,) for name, p in certain.items()
    }
    return tuple(replace(job, predecessors=offers.get(job.project.name, ())) for job in jobs), moves


def is_same_repository(project: Project, stored: StoredProject) -> bool:
    """By the host's ids where both have one, else by address."""
    if project.forge_id and stored.forge_id:
        return project.forge_id == stored.forge_id
    return is_same_source(project.source, stored.source)


def _moves(jobs: Sequence[Job], stored: Sequence[StoredProject], listed: Iterable[Found]) -> tuple[Move, ...]:
    """Each goes to its repository's present name if that is free, and else gets a number."""
    live = {project.name: project for project in stored if not project.is_pruned}
    present = {found.forge_id: found for found in listed if found.forge_id}
    stored_ids = {project.forge_id for project in stored}
    taken = {name.casefold() for name in (*live, *(job.project.name for job in jobs))}
    moves = []
    for project in (job.project for job in jobs if job.project.forge_id):
        holder = live.get(project.name)
        if holder is None or holder.forge_id == project.forge_id:
            continue
        found = present.get(holder.forge_id or "")
        is_replaced = holder.forge_id and is_same_source(holder.source, project.source)
        if found or is_replaced or project.forge_id in stored_ids:
            own = [f"{found.owner}/{found.path}"] if found else []
            names = chain(own, (f"{holder.name}~{number}" for number in count(1)))
            after = replace(holder, name=next(name for name in names if name.casefold() not in taken))
            taken.add(after.name.casefold())
            moves.append(
                Move(holder, replace(after, source=found.source, web_url=found.web_url) if found else after)
            )
    return tuple(moves)


def _of_the_same_repository(
    new: Sequence[Job], stored: Sequence[StoredProject], is_unclaimed: Callable[[StoredProject], bool]
) -> dict[str, StoredProject]:
    """Of several entries for one repository, that with the same name chooses first, then that with the same ref."""
    by_source = SourceIndex((project.source, project) for project in stored if new)
    by_id = _grouped(stored, lambda project: project.forge_id)
    pairs = [
        (job, earlier)
        for job in new
        for earlier in (*by_id.get(job.project.forge_id, ()), *by_source.at(job.project.source))
        if is_same_repository(job.project, earlier)
    ]
    found: dict[str, StoredProject] = {}
    taken: set[StoredProject] = set()
    for fits, (job, earlier) in product((_has_same_name, _has_same_ref, _has_same_list), pairs):
        is_open = job.project.name not in found and earlier not in taken
        if is_open and fits(job, earlier) and is_unclaimed(earlier):
            found[job.project.name] = earlier
            taken.add(earlier)
    return found


class _Candidates:
    """Results that only the commits can assign. Two ids that differ rule that out, so that no fork takes them."""

    def __init__(self, projects: Sequence[StoredProject]) -> None:
        self._by_name = _grouped(projects, lambda project: project.name)
        self._by_source = SourceIndex((project.source, project) for project in projects)
        self._by_list = _grouped(projects, lambda project: project.list_file)
        self._without_id = _grouped(
            (p for p in projects if not p.forge_id), lambda project: project.list_file
        )

    def of(self, job: Job) -> tuple[StoredProject, ...]:
        """The jobs of a list share one tuple, unless a repository was made anew or has moved to another host."""
        project = job.project
        of_list = (self._without_id if project.forge_id else self._by_list).get(job.list_file, ())
        own = (*self._by_name.get(project.name, ()), *filter(_has_id, self._by_source.at(project.source)))
        return own + of_list


def _grouped(
    projects: Iterable[StoredProject], key: Callable[[StoredProject], str | None]
) -> dict[str | None, tuple[StoredProject, ...]]:
    """Those with no key are left out."""
    groups = defaultdict(list)
    for project in projects:
        groups[key(project)].append(project)
    return {name: tuple(group) for name, group in groups.items() if name}


def _has_id(project: StoredProject) -> bool:
    return project.forge_id is not None


def _has_same_name(job: Job, project: StoredProject) -> bool:
    return job.project.name == project.name


def _has_same_ref(job: Job, project: StoredProject) -> bool:
    return job.project.ref == project.ref


def _has_same_list(job: Job, project: StoredProject) -> bool:
    return job.list_file is not None and job.list_file == project.list_file
