"""A group: an `org` or `folder` entry of the list, which stands for many repositories."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from propcache.api import cached_property

from codeheat.config.globs import GlobGroups
from codeheat.config.project import Project
from codeheat.config.sources import is_http, locate
from codeheat.errors import UsageError

# The addresses that a browser shows for an organisation. On gitlab.com, `a/b` may just as well be a project.
_PUBLIC_ORGANISATION = re.compile(
    r"https?://(?:www\.)?(?:(?:github\.com(?:/orgs/[^/]+(?:/repositories)?|/[^/]+))"
    r"|gitlab\.com/(?:groups/.+|[^/]+))",
    re.IGNORECASE,
)
_PUBLIC_HOST = re.compile(r"^https?://(?:www\.)?(git(?:hub|lab)\.com)/", re.IGNORECASE)
_PAGE = {"github": r"/orgs(/[^/]+)(?:/repositories)?", "gitlab": r"(?:/groups)?(/.+?)(?:/-(?:/.*)?)?"}


@dataclass(frozen=True)
class Group:
    """`shared` has what holds for all its repositories.

    Its source is the group's address. Its name, unless it is empty, takes the place of the owner in theirs.
    """

    shared: Project
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    archived: bool = False
    forks: bool = False

    @property
    def address(self) -> str:
        return self.shared.source

    @property
    def key(self) -> str:
        """Equal for two spellings of one address."""
        return self.address if self.shared.is_local else self.address.casefold()

    def includes(self, path: str, source: str) -> bool:
        """Whether the globs choose the repository at this path below the group. A path has no `.git`."""
        include, exclude = self._globs[".git" if source.endswith(".git") else ""]
        return bool(include.of(_folded(path)) or not self.include) and not exclude.of(_folded(path))

    def may_hold(self, source: str) -> bool:
        """Whether it is worth listing the group to find this repository."""
        (host, path), (own_host, own_path) = locate(source), locate(self.address)
        if self.shared.is_local:
            return not host and path.startswith(f"{own_path}/")
        return host == own_host and own_path.rpartition("/")[2].casefold() in path.casefold().split("/")

    @cached_property
    def _globs(self) -> dict[str, list[GlobGroups[bool]]]:
        """`include` and `exclude`, for the sources that end in `.git` and for the others."""
        return {
            ending: [
                GlobGroups({True: [text for glob in globs for text in self._readings(glob, ending)]})
                for globs in (self.include, self.exclude)
            ]
            for ending in (".git", "")
        }

    def _readings(self, glob: str, ending: str) -> Iterator[str]:
        """A glob may start with the owner, as a project's name does, and end as the source does.

        On a disk a repository is a folder, so a slash at the end fits it too.
        """
        owner = _folded(f"{locate(self.address).path.rpartition('/')[2]}/")
        sign, body = "!" * glob.startswith("!"), _folded(glob.removeprefix("!"))
        body = body.rstrip("/") if self.shared.is_local else body
        for text in dict.fromkeys((body, re.sub(rf"(?<=[^/]){re.escape(ending)}$", "", body))):
            yield sign + text
            if text.startswith(owner):
                yield f"{sign}/{text.removeprefix(owner)}"


def _folded(text: str) -> str:
    """macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", text.casefold())


def is_organisation(source: str) -> bool:
    """Whether the address alone tells that this is no repository."""
    return bool(_PUBLIC_ORGANISATION.fullmatch(source))


def organisation(shared: Project) -> Project:
    """With the host's kind, and with the plain address in place of that of one of the organisation's pages."""
    url = urlsplit(_PUBLIC_HOST.sub(lambda found: f"https://{found[1].lower()}/", shared.source))
    if not is_http(shared.source) or not url.path or {".", ".."} & set(unquote(url.path).split("/")):
        raise UsageError("`org` takes the web address of an organisation, group or user: https://host/name.")
    if (forge := shared.host_kind) is None:
        raise UsageError(f"What does {url.hostname} run? Add `forge: github`, `gitlab` or `gitea`.")
    page = re.fullmatch(_PAGE.get(forge, ""), url.path)
    path = page[1] if page else url.path
    if forge == "github" and path.count("/") > 1:
        raise UsageError(f"{shared.source} is no organisation or user. For one repository, write `source`.")
    return replace(shared, source=f"{url.scheme}://{url.netloc}{path}", forge=forge)
