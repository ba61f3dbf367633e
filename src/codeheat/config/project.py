"""A project: one repository under one name."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codeheat.config.rules import Accepted
from codeheat.config.scopes import Scope
from codeheat.config.sources import (
    CONTROL_CHARACTER,
    Forge,
    clean_source,
    forge_of,
    http_user,
    locate,
    without_login,
)
from codeheat.errors import UsageError

_LONGEST_NAME_BYTES = 200
_USERS_VARIABLE = "CODEHEAT_SOURCE_USERS"


@dataclass(frozen=True)
class Project:
    """`source` is a URL without credentials, or an absolute path."""

    name: str
    source: str
    ref: str | None = None
    tags: tuple[str, ...] = ()
    scopes: Mapping[Scope, tuple[str, ...]] = field(default_factory=dict)
    team: str | None = None
    """The team of whatever nothing else assigns."""
    teams: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    accept: tuple[Accepted, ...] = ()
    forge: Forge | None = None
    """What its host runs, where the list says so."""
    forge_id: str | None = None
    """The host's id of the repository, and `web_url` its page, where a listing gave them."""
    web_url: str | None = None
    listed_as: tuple[str, ...] = field(default=(), repr=False, compare=False, kw_only=True)
    """All the addresses that a listing gave for it."""
    given: frozenset[str] = field(default=frozenset(), repr=False, compare=False, kw_only=True)
    """The keys that its entry in the list has."""
    user: str = field(default="", repr=False, compare=False, kw_only=True)
    """The user name of an http(s) source. It may be a token, so it goes to git and nowhere else."""

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()

    @property
    def host_kind(self) -> Forge | None:
        return self.forge or forge_of(self.source)


def project_from(text: str, base: Path) -> Project:
    """The project for a bare source, as typed on the command line."""
    source = clean_source(text, base)
    user = http_user(text) or json.loads(os.environ.get(_USERS_VARIABLE, "{}")).get(source, "")
    return Project(checked_name(default_name(source)), source, user=user)


def users_environment(sources: Iterable[str]) -> dict[str, str]:
    """The environment in which `project_from` gives these sources, once cleaned, their user names back.

    That is how a command hands them to its flow, whose parameters Prefect stores.
    """
    users = {clean_source(text, Path()): user for text in sources if (user := http_user(text))}
    return {_USERS_VARIABLE: json.dumps(users)} if users else {}


def default_name(source: str, forge: Forge | None = None) -> str:
    """A URL's path or a folder's name, less `.git`."""
    host, path = locate(source, forge)
    return path if host else path.rpartition("/")[2]


def checked_name(name: str) -> str:
    """Refuse a name that can't be a path below `exports/`."""
    has_bad_part = any(part.strip() in ("", ".", "..") for part in name.split("/"))
    if has_bad_part or "\\" in name or CONTROL_CHARACTER.search(name):
        raise UsageError(
            f"{without_login(name)!r} can't be a project's name. Set `name` in the list to words that are "
            "joined by '/', with no '..', backslash or control character."
        )
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        raise UsageError(
            f"The name {name[:40]!r}... is over {_LONGEST_NAME_BYTES} bytes. Set a shorter `name` in the list."
        )
    return name
