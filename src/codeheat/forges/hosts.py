"""The repositories of an organisation, group or user, as GitHub, GitLab and Gitea list them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import quote, unquote, urlsplit

import httpx
import msgspec

from codeheat.config.group import Group
from codeheat.config.settings import Settings
from codeheat.config.sources import Forge, clean_source, is_http
from codeheat.errors import ListingError, UsageError
from codeheat.forges.api import AnswerError, Api, ForbiddenError, NotFoundError, connected, is_same_origin
from codeheat.forges.found import Found

_MOST_READINGS = 4

_FullName = Annotated[str, msgspec.Meta(pattern=r"^(?!(?:.*/)?\.\.?(?:/|$))[\w.+-]+(?:/[\w.+-]+)+\Z")]


class _Repository(msgspec.Struct):
    """As GitHub and Gitea describe one."""

    full_name: _FullName
    id: int | None = None
    created_at: datetime | None = None
    clone_url: str | None = None
    ssh_url: str | None = None
    html_url: str | None = None
    topics: list[str] | None = None
    archived: bool | None = None
    fork: bool | None = None
    private: bool | None = None
    empty: bool | None = None
    disabled: bool | None = None
    has_code: bool = True


class _GitLabProject(msgspec.Struct):
    path_with_namespace: _FullName
    id: int | None = None
    created_at: datetime | None = None
    http_url_to_repo: str | None = None
    ssh_url_to_repo: str | None = None
    web_url: str | None = None
    topics: list[str] | None = None
    archived: bool | None = None
    forked_from_project: dict[str, object] | None = None
    visibility: str = "public"
    empty_repo: bool | None = None
    repository_access_level: str | None = None
    marked_for_deletion_on: str | None = None

    def as_repository(self) -> _Repository:
        return _Repository(
            full_name=self.path_with_namespace,
            id=self.id,
            created_at=self.created_at,
            clone_url=self.http_url_to_repo,
            ssh_url=self.ssh_url_to_repo,
            html_url=self.web_url,
            topics=self.topics,
            archived=self.archived,
            fork=self.forked_from_project is not None,
            private=self.visibility != "public",
            empty=self.empty_repo,
            disabled=self.repository_access_level == "disabled" or bool(self.marked_for_deletion_on),
        )


class _User(msgspec.Struct):
    login: str


class _Place(NamedTuple):
    """`site` is the host's front page, and `owner` the path below it."""

    site: str
    owner: str


_Pages = list[list[_Repository]]


def list_host(group: Group, settings: Settings, before: Sequence[Found] | None) -> list[Found]:
    """`before` is the last good listing. Raises `ListingError`.

    When a repository is deleted between two requests, the pages shift and hide another. So a listing of several pages
    counts only if it has all that was there before, or is the same twice.
    """
    assert group.shared.forge
    expected, last = None if before is None else _identities(before), None
    with connected(group.address, settings) as api:
        for _ in range(_MOST_READINGS):
            place, pages = _search(api, group.shared.forge)
            listing = list(map(partial(_found, place), chain.from_iterable(pages)))
            seen = _identities(listing)
            is_whole = len(pages) == 1 or seen == last or (expected is not None and expected <= seen)
            if is_whole and len(seen) == len(listing):
                return listing
            last = seen
    raise ListingError("Its pages kept shifting while they were read. Run again.")


def _identities(listing: Sequence[Found]) -> set[str]:
    return {found.identity for found in listing}


def github_api(site: str) -> str:
    host = urlsplit(site).hostname or ""
    return f"https://api.{host}" if host == "github.com" or host.endswith(".ghe.com") else f"{site}/api/v3"


def _search(api: Api, forge: Forge) -> tuple[_Place, _Pages]:
    errors = []
    for place in _places(api.address, forge):
        try:
            return place, _READERS[forge](api, place)
        except AnswerError as error:
            errors.append(error)
    raise max(errors, key=lambda error: error.is_json)


def _places(address: str, forge: Forge) -> Iterator[_Place]:
    """A host may be served below a path. GitLab's groups nest, so there only asking tells where that path ends."""
    url = urlsplit(address)
    parts = url.path.split("/")
    is_nested = forge == "gitlab"
    ends = range(1, 2 if url.hostname == "gitlab.com" else len(parts)) if is_nested else [len(parts) - 1]
    for end in ends:
        yield _Place(f"{url.scheme}://{url.netloc}{'/'.join(parts[:end])}", unquote("/".join(parts[end:])))


def _github(api: Api, place: _Place) -> _Pages:
    root, owner = github_api(place.site), quote(place.owner)
    query = "per_page=100&sort=created&direction=asc"
    with suppress(NotFoundError):
        return api.pages(f"{root}/orgs/{owner}/repos?{query}", list[_Repository])
    if api.has_token and _github_login(api, root).casefold() == place.owner.casefold():
        return api.pages(f"{root}/user/repos?affiliation=owner&{query}", list[_Repository])
    return api.pages(f"{root}/users/{owner}/repos?{query}", list[_Repository])


def _github_login(api: Api, root: str) -> str:
    """Empty for the token of an app or of a workflow, which is refused this question."""
    with suppress(ForbiddenError, NotFoundError):
        return api.one(f"{root}/user", _User).login
    return ""


def _gitlab(api: Api, place: _Place) -> _Pages:
    def read(kind: str, options: str = "") -> _Pages:
        url = f"{place.site}/api/v4/{kind}/{quote(place.owner, safe='')}/projects"
        pages = api.pages(f"{url}?per_page=100&order_by=id&sort=asc{options}", list[_GitLabProject])
        return [[project.as_repository() for project in page] for page in pages]

    with suppress(NotFoundError):
        return read("groups", "&include_subgroups=true&with_shared=false")
    return read("users")


def _gitea(api: Api, place: _Place) -> _Pages:
    root, repositories = f"{place.site}/api/v1", f"{quote(place.owner)}/repos?limit=50"
    with suppress(NotFoundError):
        return api.pages(f"{root}/orgs/{repositories}", list[_Repository])
    return api.pages(f"{root}/users/{repositories}", list[_Repository])


_READERS: dict[Forge, Callable[[Api, _Place], _Pages]] = {
    "github": _github,
    "gitlab": _gitlab,
    "gitea": _gitea,
}


def _found(place: _Place, repository: _Repository) -> Found:
    """The owner is taken from the answer, which has its letter case, and its new name after a redirect."""
    name, site = repository.full_name, urlsplit(place.site)
    *owner, path = name.split("/", min(place.owner.count("/") + 1, name.count("/")))
    page = f"{place.site}/{quote(name)}"
    source = _web_address(repository.clone_url)
    # Numbers start again on a host that is set up anew.
    created = f"@{repository.created_at.timestamp():.0f}" if repository.created_at else ""
    others = repository.clone_url, repository.ssh_url, f"git@{site.hostname}:{name}"
    return Found(
        "/".join(owner),
        path,
        source if source and is_same_origin(httpx.URL(source), httpx.URL(page)) else f"{page}.git",
        None if repository.id is None else f"{site.netloc.lower()}/{repository.id}{created}",
        _web_address(repository.html_url) or page,
        tuple(filter(None, map(_remote_address, others))),
        tuple(repository.topics or ()),
        bool(repository.archived),
        bool(repository.fork),
        bool(repository.private),
        repository.has_code and not (repository.empty or repository.disabled),
    )


def _web_address(text: str | None) -> str | None:
    return _remote_address(text) if text and is_http(text) else None


def _remote_address(text: str | None) -> str | None:
    """Without credentials. None for what is malformed or on this machine."""
    with suppress(UsageError, OSError):
        source = clean_source(text or "", Path("/"))
        return None if source.lower().startswith(("/", "file:")) else source
    return None
