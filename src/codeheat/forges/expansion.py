"""From a list's entries and their groups' listings to projects, each repository once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from codeheat.config.group import Group
from codeheat.config.listing import Entry
from codeheat.config.project import Project, checked_name
from codeheat.config.sources import SourceIndex, is_same_source, locate
from codeheat.errors import UsageError
from codeheat.forges.found import Found
from codeheat.storage.folder import project_key
from codeheat.storage.pruned import StoredProject

_SHARED_KEYS = ("ref", "tags", "scopes", "team", "teams", "accept")


class Expanded(NamedTuple):
    """`sources` are all the project's addresses, and `groups` the keys of the groups that stand for it."""

    project: Project
    sources: tuple[str, ...]
    groups: tuple[str, ...] = ()


@dataclass(eq=False)
class _Repository:
    """`groups` are those whose globs choose it, the most particular first. `home` gives it its name."""

    found: Found
    home: Group
    groups: list[Group] = field(default_factory=list)
    is_wanted: bool = False
    own_entries: list[Project] = field(default_factory=list)


def expand(
    entries: Sequence[Entry],
    listing_of: Callable[[Group], Sequence[Found]],
    stored: Mapping[str, StoredProject],
) -> list[Expanded]:
    """`stored` has the projects that have results, by name."""
    repositories = _repositories([entry for entry in entries if isinstance(entry, Group)], listing_of)
    projects = [entry for entry in entries if isinstance(entry, Project)]
    _match(projects, repositories, stored)
    matched = {id(own) for repository in repositories for own in repository.own_entries}
    expanded = [Expanded(project, (project.source,)) for project in projects if id(project) not in matched]
    for repository in repositories:
        expanded += [
            _expanded(own.name, repository, own) for own in repository.own_entries if "name" in own.given
        ]
    taken = {each.project.name.casefold() for each in expanded}
    # Where two want one name, each keeps the one that it has.
    kept = {repository: _stored_name(repository, stored) for repository in repositories}
    for repository in sorted(repositories, key=lambda repository: kept[repository] is None):
        unnamed = next((own for own in repository.own_entries if "name" not in own.given), None)
        if unnamed or (repository.is_wanted and not repository.own_entries):
            names = filter(None, (kept[repository], *_names(repository)))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            expanded.append(_expanded(name, repository, unnamed))
    return expanded


def _repositories(groups: list[Group], listing_of: Callable[[Group], Sequence[Found]]) -> list[_Repository]:
    by_source: dict[str, _Repository] = {}
    for group in sorted(groups, key=lambda group: (-group.address.count("/"), not group.include)):
        for found in listing_of(group):
            repository = by_source.setdefault(found.forge_id or found.source, _Repository(found, group))
            if group.includes(found.path):
                if not repository.groups:
                    repository.found, repository.home = found, group
                repository.groups.append(group)
                is_left_out = (found.is_archived and not group.archived) or (
                    found.is_fork and not group.forks
                )
                repository.is_wanted |= found.has_code and not is_left_out
    return list(by_source.values())


def _match(
    projects: list[Project], repositories: list[_Repository], stored: Mapping[str, StoredProject]
) -> None:
    """Give each repository its own entries: by address, or by the one that it had before it was renamed."""
    by_address = SourceIndex(
        (_caseless(source), repository)
        for repository in repositories
        for source in (repository.found.source, *repository.found.other_sources)
    )
    by_id = {repository.found.forge_id: repository for repository in repositories}
    known = (project for project in stored.values() if project.forge_id and project.forge_id in by_id)
    former = SourceIndex((project.source, by_id[project.forge_id]) for project in known)
    for project in projects:
        if found := by_address.at(_caseless(project.source)) or former.at(project.source):
            found[0].own_entries.append(project)


def _caseless(source: str) -> str:
    return source.casefold() if locate(source).host else source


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
        if (found.forge_id and project.forge_id == found.forge_id) or is_same_source(
            project.source, found.source
        ):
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
        user=own.user if own else home.user,
    )
    sources = project.source, found.source, *found.other_sources
    return Expanded(project, sources, tuple(group.key for group in repository.groups))
