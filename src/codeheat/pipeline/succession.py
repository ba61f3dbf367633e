"""Which stored results may be a job's, though they are under another name or pruned. `identity.py` moves them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, filterfalse, product
from typing import NamedTuple

from codeheat.config.project import Project
from codeheat.config.sources import SourceIndex, is_same_in_any_case, is_same_source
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
    listed: Sequence[Found],
    is_listed: Callable[[StoredProject], bool],
) -> tuple[tuple[Job, ...], tuple[Move, ...]]:
    """Offer each new project the results that nothing claims: those of its repository, else of its list."""
    moves = tuple(_moves(jobs, stored, listed))
    moved = dict(moves)
    stored = [moved.get(project, project) for project in stored]
    live, names = _live(stored), {job.project.name for job in jobs}
    new = [job for job in jobs if job.project.name not in live]

    def is_unclaimed(project: StoredProject) -> bool:
        return project.is_pruned or not (project.name in names or is_listed(project))

    offers = _offers(new, stored, listed, is_unclaimed) if new else {}
    return tuple(replace(job, predecessors=offers.get(job.project.name, ())) for job in jobs), moves


def certain_predecessor(job: Job) -> StoredProject | None:
    """One that is the job's own repository, whatever the commits say."""
    return next((first for first in job.predecessors[:1] if is_same_repository(job.project, first)), None)


def is_same_repository(project: Project, stored: StoredProject) -> bool:
    """By the host's ids where both have one, else by address."""
    if project.forge_id and stored.forge_id:
        return project.forge_id == stored.forge_id
    is_listed_so = any(is_same_in_any_case(source, stored.source) for source in project.listed_as)
    return is_listed_so or is_same_source(project.source, stored.source)


def _live(stored: Iterable[StoredProject]) -> dict[str, StoredProject]:
    return {project.name: project for project in stored if not project.is_pruned}


def _moves(jobs: Sequence[Job], stored: Sequence[StoredProject], listed: Sequence[Found]) -> Iterator[Move]:
    live, stored_ids = _live(stored), {project.forge_id for project in stored}
    present = {found.identity: found for found in listed}
    taken = set(map(str.casefold, (*live, *(job.project.name for job in jobs))))
    for job in jobs:
        project, holder = job.project, live.get(job.project.name)
        if holder is None or project.forge_id in (None, holder.forge_id):
            continue
        found = present.get(holder.forge_id or "")
        is_replaced = holder.forge_id and is_same_source(holder.source, project.source)
        if found or is_replaced or project.forge_id in stored_ids:
            after = _out_of_the_way(holder, found, taken)
            taken.add(after.name.casefold())
            yield Move(holder, after)


def _out_of_the_way(project: StoredProject, found: Found | None, taken: set[str]) -> StoredProject:
    """Under its repository's present name if that is free, and else with a number."""
    names: Iterator[str] = (f"{project.name}~{number}" for number in count(1))
    if found:
        names = chain([found.full_name], names)
        project = replace(project, source=found.source, web_url=found.web_url)
    return replace(project, name=next(name for name in names if name.casefold() not in taken))


def _offers(
    new: Sequence[Job],
    stored: Sequence[StoredProject],
    listed: Sequence[Found],
    is_unclaimed: Callable[[StoredProject], bool],
) -> dict[str, tuple[StoredProject, ...]]:
    certain = _of_the_same_repository(new, stored, is_unclaimed)
    lists, taken = {job.list_file for job in new}, set(certain.values())
    left = [p for p in stored if (p.is_pruned or p.list_file in lists) and p not in taken]
    candidates = _Candidates(list(filter(is_unclaimed, left)), listed)
    uncertain = {job.project.name: candidates.of(job) for job in new}
    return uncertain | {name: (earlier,) for name, earlier in certain.items()}


def _of_the_same_repository(
    new: Sequence[Job], stored: Sequence[StoredProject], is_unclaimed: Callable[[StoredProject], bool]
) -> dict[str, StoredProject]:
    """Of several entries for one repository, that with the same name chooses first, then that with the same ref."""
    sources = [(project.source, project) for project in stored]
    by_source = SourceIndex(sources, any_case=sources)
    by_id = _grouped(stored, lambda project: project.forge_id)
    pairs = [
        (job, earlier)
        for job in new
        for earlier in chain(
            by_id.get(job.project.forge_id, ()),
            *map(by_source.at, (job.project.source, *job.project.listed_as)),
        )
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
    """Results that only the commits can assign.

    A fork has those too. So none pass to a new name if their repository is still where it was, or has another id.
    """

    def __init__(self, projects: Sequence[StoredProject], listed: Sequence[Found]) -> None:
        self._by_name = _grouped(projects, lambda project: project.name)
        self._by_source = SourceIndex((project.source, project) for project in projects)
        present = SourceIndex(any_case=((source, found) for found in listed for source in found.sources))
        gone = [project for project in projects if not present.at(project.source)]
        self._by_list = _grouped(gone, lambda project: project.list_file)
        self._without_id = _grouped(filterfalse(_has_id, gone), lambda project: project.list_file)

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
