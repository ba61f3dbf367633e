"""Which projects a command means."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from codeheat.config.group import Group, is_organisation, organisation
from codeheat.config.listing import Entry, distinct, read_list
from codeheat.config.project import Project, project_from
from codeheat.config.sources import SourceIndex
from codeheat.errors import UsageError
from codeheat.forges.expansion import expand
from codeheat.forges.listings import Listings
from codeheat.pipeline.job import Job, Options
from codeheat.pipeline.succession import Move, with_predecessors
from codeheat.storage.folder import DataFolder
from codeheat.storage.pruned import StoredProject, pruned_projects
from codeheat.storage.recovery import known_states

StrPath = str | os.PathLike[str]

_DEFAULT_LIST = "repos.yaml"


class Selection(NamedTuple):
    """`moves` must be made before any job starts."""

    jobs: tuple[Job, ...]
    moves: tuple[Move, ...]
    listings: Listings


def select(
    options: Options, sources: Sequence[StrPath], repos: StrPath | None, lists_in: DataFolder | None
) -> Selection:
    """A job for each of the `sources` and each project of `repos`; with neither, of the data folder's list.

    `lists_in` is the user's data folder, if that of the options is only a copy of a store's results.
    """
    folder = lists_in or options.folder
    if not sources and repos is None and not folder.list_file.exists():
        raise UsageError(
            f"No projects. Give git URLs or folders, or --repos FILE, or list them in {folder.list_file}."
        )
    typed = [project_from(os.fspath(source), Path.cwd()) for source in sources]
    catalog = _Catalog(options, folder.root)
    jobs = catalog.read(folder.list_file if repos is None else Path(repos)) if repos or not sources else []
    jobs += chain.from_iterable(map(catalog.jobs_for, typed))
    if not (jobs or catalog.listings.failures):
        raise UsageError(
            "No repository was chosen. Check `include`, `exclude`, `archived` and `forks`; "
            "a host lists private repositories only with a token in CODEHEAT_TOKEN_<HOST>."
        )
    listed = list(chain.from_iterable(catalog.listings.fresh.values()))
    chosen, moves = with_predecessors(_distinct(jobs), catalog.stored, listed, catalog.is_listed)
    return Selection(chosen, moves, catalog.listings)


def _distinct(jobs: Sequence[Job]) -> list[Job]:
    by_name = {job.project.name: job for job in reversed(jobs)}
    return [by_name[project.name] for project in distinct(job.project for job in jobs)]


class _List(NamedTuple):
    by_name: dict[str, Job]
    by_source: SourceIndex[Job]


class _Catalog:
    """The projects that have results, and the lists that named them. Each list is read once, if it is needed."""

    def __init__(self, options: Options, lists_root: Path) -> None:
        self._options, self._lists_root = options, lists_root
        self.listings = Listings(options.folder, options.settings)
        self._entries: dict[str, list[Entry]] = {}
        self._groups: dict[str, list[Group]] = {}
        self._lists: dict[str, _List] = {}
        self._live = {
            state["project"]: StoredProject.of(state)
            for state in known_states(options.folder)
            if state["last_success_at"] or options.folder.table_file("snapshots", state["project"]).exists()
        }
        self.stored = [*self._live.values(), *pruned_projects(options.folder)]
        self._by_source = SourceIndex(
            ((project.source, project) for project in self.stored),
            any_case=((project.source, project) for project in self.stored if project.forge_id),
        )

    def read(self, path: Path) -> list[Job]:
        """A list inside the data folder is known by a relative path, so that the folder can be moved."""
        path, root = path.expanduser().absolute(), self._lists_root
        name = str(path.relative_to(root) if path.is_relative_to(root) else path)
        self._entries[name] = read_list(path)
        self._ask(name, lambda group: True)
        return list(self._list(name).by_name.values())

    def jobs_for(self, typed: Project) -> list[Job]:
        """A source on the command line has the options of the list that names it, else those it had last."""
        if is_organisation(typed.source):
            return self._jobs_of_group(Group(organisation(replace(typed, name=""))))
        if not typed.is_local and (listed := self._listed(Group(typed).key, self._list_names(()))):
            return self._jobs_of_group(listed[1])
        return self._jobs_of_repository(typed)

    def _listed(self, key: str, names: Iterable[str]) -> tuple[str, Group] | None:
        """The first of these lists that has the group, and its entry there."""
        entries = ((name, group) for name in names for group in self._groups_of(name) if group.key == key)
        return next(entries, None)

    def _jobs_of_repository(self, typed: Project) -> list[Job]:
        earlier = self._by_source.at(typed.source)
        for name in self._list_names(earlier):
            self._ask(name, lambda group: group.may_hold(typed.source))
            if jobs := self._list(name).by_source.at(typed.source):
                return [
                    replace(job, project=replace(job.project, user=typed.user or job.project.user))
                    for job in jobs
                ]
        if earlier:
            typed = self._as_last_time(typed, earlier)
        elif (owner := self._live.get(typed.name)) and self.is_listed(owner):
            raise UsageError(
                f"The name {typed.name!r} already belongs to {owner.source}, which is in a list. "
                f"To measure {typed.source} too, list it under another `name`."
            )
        return [Job(self._options, typed)]

    def _as_last_time(self, typed: Project, earlier: Sequence[StoredProject]) -> Project:
        last = next((project for project in earlier if project.name == typed.name), earlier[0])
        was_taken_off_its_list = last.list_file and self._entries_of(last.list_file)
        typed = replace(typed, name=last.name, forge=last.forge, forge_id=last.forge_id, web_url=last.web_url)
        return typed if was_taken_off_its_list else replace(typed, ref=last.ref, tags=last.tags)

    def _jobs_of_group(self, group: Group) -> list[Job]:
        """If no list has it, its repositories still get the options of a list that has them."""
        listing = self.listings.current(group)
        self._lists.clear()
        if listed := self._listed(group.key, self._list_names(self.stored)):
            name, _ = listed
            expanded = expand(self._entries_of(name), self.listings.known, self._live)
            return [Job(self._options, project, name) for project, keys in expanded if group.key in keys]
        jobs = []
        for project, _ in expand([group], lambda _: listing, self._live):
            names = self._list_names(self._by_source.at(project.source))
            own = next(filter(None, (self._list(name).by_source.at(project.source) for name in names)), [])
            jobs += own or [Job(self._options, project)]
        return jobs

    def is_listed(self, project: StoredProject) -> bool:
        return project.name in self._list(project.list_file or _DEFAULT_LIST).by_name

    def _list_names(self, stored: Sequence[StoredProject]) -> Iterator[str]:
        """The lists to look in, in order."""
        return filter(None, dict.fromkeys((*self._entries, _DEFAULT_LIST, *(p.list_file for p in stored))))

    def _ask(self, name: str, is_needed: Callable[[Group], bool]) -> None:
        """List some of a list's groups afresh. All others count with their last listing."""
        for group in self._groups_of(name):
            if is_needed(group) and not self.listings.was_asked(group):
                self.listings.current(group)
                self._lists.clear()

    def _list(self, name: str) -> _List:
        if name not in self._lists:
            expanded = expand(self._entries_of(name), self.listings.known, self._live)
            jobs = [Job(self._options, each.project, name) for each in expanded]
            by_source = SourceIndex(
                ((job.project.source, job) for job in jobs),
                any_case=((source, job) for job in jobs for source in job.project.listed_as),
            )
            self._lists[name] = _List({job.project.name: job for job in jobs}, by_source)
        return self._lists[name]

    def _groups_of(self, name: str) -> list[Group]:
        if name not in self._groups:
            self._groups[name] = [entry for entry in self._entries_of(name) if isinstance(entry, Group)]
        return self._groups[name]

    def _entries_of(self, name: str) -> list[Entry]:
        """Empty if the list is gone, or was a pipe."""
        if name not in self._entries:
            path = self._lists_root / name
            is_there = path.is_file() and not path.is_relative_to("/dev")
            self._entries[name] = read_list(path, may_be_empty=True) if is_there else []
        return self._entries[name]
