"""From a list's entries and their groups' listings to projects, each repository once."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from codeheat.config.group import Group
from codeheat.config.listing import Entry
from codeheat.config.project import Project, checked_name
from codeheat.config.sources import SourceIndex, is_http, is_same_source, locate
from codeheat.errors import UsageError
from codeheat.forges.found import Found
from codeheat.storage.folder import project_key
from codeheat.storage.pruned import StoredProject

_SHARED_KEYS = ("ref", "tags", "scopes", "team", "teams", "accept")
# A name from ~/.ssh/config, as `work` or `github.com-work`, which doesn't tell the host.
_SSH_ALIAS = re.compile(r"[^.]+|.+\.\w+-[\w-]+")


class Expanded(NamedTuple):
    """`groups` are the keys of the groups that stand for the project."""

    project: Project
    groups: tuple[str, ...] = ()


@dataclass(eq=False)
class _Repository:
    """`groups` are those whose globs choose it, the most particular first. `home` gives it its name."""

    found: Found
    home: Group
    groups: list[Group] = field(default_factory=list)
    named: list[Project] = field(default_factory=list)
    """Its own entries that have a `name`."""
    unnamed: Project | None = None

    def add_group(self, group: Group, found: Found) -> None:
        if not self.groups:
            self.found, self.home = found, group
        self.groups.append(group)

    def add_entry(self, entry: Project) -> None:
        if "name" in entry.given:
            self.named.append(entry)
        else:
            self.unnamed = self.unnamed or entry

    @property
    def needs_name(self) -> bool:
        """Whether it is measured, other than under a name from the list."""
        is_chosen = any(map(self.found.is_chosen_by, self.groups))
        return bool(self.unnamed) or (is_chosen and not self.named)


def expand(
    entries: Sequence[Entry],
    listing_of: Callable[[Group], Sequence[Found]],
    stored: Mapping[str, StoredProject],
) -> list[Expanded]:
    """`stored` has the projects that have results, by name."""
    repositories = _repositories([entry for entry in entries if isinstance(entry, Group)], listing_of)
    index, expanded = _Index(repositories, stored.values()), []
    for entry in (entry for entry in entries if isinstance(entry, Project)):
        if repository := index.find(entry.source):
            repository.add_entry(entry)
        else:
            expanded.append(Expanded(entry))
    expanded += [_expanded(own.name, each, own) for each in repositories for own in each.named]
    return [*expanded, *_with_free_names(repositories, expanded, stored)]


def _repositories(groups: list[Group], listing_of: Callable[[Group], Sequence[Found]]) -> list[_Repository]:
    by_identity: dict[str, _Repository] = {}
    for group in sorted(groups, key=lambda group: (-group.address.count("/"), not group.include)):
        for found in listing_of(group):
            repository = by_identity.setdefault(found.identity, _Repository(found, group))
            if group.includes(found.path, found.source):
                repository.add_group(group, found)
    return list(by_identity.values())


class _Index:
    """Finds the repository that an entry means."""

    def __init__(self, repositories: Sequence[_Repository], stored: Iterable[StoredProject]) -> None:
        self._by_address = SourceIndex(
            any_case=((source, each) for each in repositories for source in each.found.sources)
        )
        self._by_name = {each.found.full_name.casefold(): each for each in repositories if each.found.owner}
        by_id = {each.found.forge_id: each for each in repositories if each.found.forge_id}
        self._by_last_address = SourceIndex(
            (p.source, by_id[p.forge_id]) for p in stored if p.forge_id in by_id
        )

    def find(self, source: str) -> _Repository | None:
        """An address that it had before a rename counts, unless another repository has it now."""
        host, path = locate(source)
        is_alias = not is_http(source) and _SSH_ALIAS.fullmatch(host)
        found = self._by_address.at(source) or self._by_last_address.at(source)
        return next(iter(found), self._by_name.get(path.casefold()) if is_alias else None)


def _with_free_names(
    repositories: Sequence[_Repository], others: Sequence[Expanded], stored: Mapping[str, StoredProject]
) -> Iterator[Expanded]:
    """Where two want one name, each keeps the one that it has."""
    taken = {other.project.name.casefold() for other in others}
    kept = {each: _stored_name(each, stored) for each in repositories if each.needs_name}
    for repository in sorted(kept, key=lambda each: kept[each] is None):
        names = filter(None, (kept[repository], *_names(repository)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        yield _expanded(name, repository, repository.unnamed)


def _names(repository: _Repository) -> Iterator[str]:
    """Its name, and then those to fall back on."""
    found, shared = repository.found, repository.home.shared
    name = "/".join(filter(None, (shared.name or found.owner, found.path)))
    place = Path(shared.source).name if shared.is_local else locate(shared.source).host
    for candidate in (name, f"{place}/{name}", project_key(found.source)):
        with suppress(UsageError):
            yield checked_name(candidate)


def _stored_name(repository: _Repository, stored: Mapping[str, StoredProject]) -> str | None:
    found = repository.found
    for project in filter(None, map(stored.get, _names(repository))):
        if project.forge_id == found.identity or is_same_source(project.source, found.source):
            return project.name
    return None


def _expanded(name: str, repository: _Repository, own: Project | None) -> Expanded:
    """Each key comes from the most particular entry that has it."""
    found, home = repository.found, repository.home.shared
    entries = [*filter(None, [own]), *(group.shared for group in repository.groups)]
    keys = {
        key: getattr(entry, key) for entry in reversed(entries) for key in _SHARED_KEYS if key in entry.given
    }
    project = Project(name, own.source if own else found.source, **keys)
    project = replace(
        project,
        tags=tuple(dict.fromkeys((*project.tags, *found.topics))),
        forge=(own and own.forge) or home.forge,
        forge_id=found.forge_id,
        web_url=found.web_url,
        listed_as=found.sources,
        user=own.user if own else home.user,
    )
    return Expanded(project, tuple(group.key for group in repository.groups))
