"""Sources: the URLs and folders of repositories, and which of them are one repository."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from codeheat.errors import UsageError

T = TypeVar("T")
Forge = Literal["github", "gitlab", "gitea"]

CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_DEFAULT_PORTS = {"http": 80, "https": 443, "ssh": 22, "git+ssh": 22, "git": 9418, "file": None}
_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://")
_SCP = re.compile(r"(?:[^@/:\s]+@)?(?P<host>[^@/:\s]{2,}):(?P<path>[^:].*)")
_MISTYPED_URL = re.compile(r"https?:|https?//|[^/:]+:[^/]*@|.*://", re.IGNORECASE)
_LOGIN_WITHOUT_SCHEME = re.compile(r"[^/@]+@[\w-]+(?:\.[\w-]+)+/")
_PASSWORD_WITH_A_SLASH = re.compile(r"[^:]+://(?:[^/:]+:\d*/[^@]*@[\w.:-]+|[^/:.]+/[^@]*@[\w-]+\.[\w.:-]+)/")
_CODECOMMIT = re.compile(
    r"codecommit(?:::(?P<region>[a-z0-9-]+))?://(?:(?P<profile>[^@/:\s]+)@)?(?P<name>[\w.-]+)/?"
)
_HOST_ALIASES = {
    "www.github.com": "github.com",
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
FORGES: dict[str, Forge] = {"github": "github", "gitlab": "gitlab", "gitea": "gitea", "forgejo": "gitea"}
"""The values of the key `forge`."""
_FORGE_BY_WORD: dict[str, Forge] = {**FORGES, "ghe": "github", "codeberg": "gitea"}
_GITLAB_HOSTS = ("salsa.debian.org", "invent.kde.org", "code.videolan.org", "framagit.org")
_IGNORING_CASE = ("github.com", "gitlab.com", "bitbucket.org", "dev.azure.com")
_BITBUCKET_HTTP_PATH = re.compile(r"(?:(?:bitbucket|stash|git)/)?scm/([^/]+)/([^/]+)")
_GERRIT_LOGIN_PREFIX = re.compile(r"^(?:(?:r|gerrit)/a/|a/(?=.+/))")  # In `a/b`, `a` is rather an owner.
_GERRIT_PREFIX = re.compile(r"^(?:(?:r|gerrit)/)?(?:a/)?")


class Location(NamedTuple):
    """`host` is empty on this machine. `path` has no `.git` and no slash at either end."""

    host: str
    path: str


def clean_source(text: str, base: Path) -> str:
    """The source as it is stored and shown. A relative path starts at `base`."""
    text = text.strip()
    if not text or CONTROL_CHARACTER.search(text):
        raise UsageError("A source is empty or holds a control character. Give a git URL or a folder.")
    if text.startswith(("codecommit::", "codecommit://")):
        if not _CODECOMMIT.fullmatch(text):
            raise UsageError("Write a CodeCommit address as codecommit::REGION://[PROFILE@]REPOSITORY.")
        return text.rstrip("/")
    if scheme := _URL.match(text):
        return _clean_url(text, scheme[1].lower())
    if _MISTYPED_URL.match(text) or (_LOGIN_WITHOUT_SCHEME.match(text) and not (base / text).exists()):
        raise UsageError(
            "A source looks like a mistyped URL, or holds a password. Write it as https://host/owner/name, "
            "and put any token in CODEHEAT_TOKEN_<HOST>."
        )
    if _SCP.fullmatch(text) and not text.startswith("-") and not (base / text).exists():
        return text
    try:
        return str((base / Path(text).expanduser()).resolve())
    except RuntimeError as error:
        raise UsageError(f"The path {text!r} can't be followed ({error}). Write it out in full.") from None


def _clean_url(text: str, scheme: str) -> str:
    if scheme not in _DEFAULT_PORTS:
        raise UsageError(f"git can't fetch from '{scheme}://'. Use https, ssh, git or a folder.")
    try:
        url = urlsplit(text)
        host, _ = url.hostname, url.port
    except ValueError:
        raise UsageError(
            f"A {scheme} URL has a malformed host or port. Copy it from the host's page."
        ) from None
    if "@" not in url.netloc and _PASSWORD_WITH_A_SLASH.match(text):
        raise UsageError(
            "A URL seems to hold a password, which would be stored. Remove it and set CODEHEAT_TOKEN_<HOST> instead."
        )
    if url.password is not None:
        raise UsageError(
            f"The URL for {host} holds a password or token, which would be stored. "
            f"Remove it from the URL and set {token_variable(host or '')} instead."
        )
    if not host and scheme != "file":
        raise UsageError(f"A {scheme} URL names no host. Write it as {scheme}://host/owner/name.")
    if is_http(text):
        # A user name is often a token, and a browser's address adds a query or an anchor.
        return f"{scheme}://{url.netloc.rpartition('@')[2]}{url.path.rstrip('/')}"
    return text.rstrip("/")


def without_login(text: str) -> str:
    """For a message that quotes a URL which was typed in the wrong place. A `Path` leaves it only one slash."""
    return re.sub(r"(:/+)\S*@", r"\1", text)


def is_http(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def http_user(text: str) -> str:
    """The user name that `clean_source` takes out of an http(s) URL, percent-encoded; empty if there is none."""
    text = text.strip()
    return (urlsplit(text).username or "").replace("@", "%40") if is_http(text) else ""


def token_variable(host: str) -> str:
    """The environment variable that holds a host's token.

    A hyphen is doubled, so that `git-lab.com` never gets the token of `git.lab.com`.
    """
    return "CODEHEAT_TOKEN_" + re.sub(r"[^A-Z0-9_]", "_", host.upper().replace("-", "__"))


def locate(source: str, forge: Forge | None = None) -> Location:
    """Where a repository is, less what its host adds to the address for one protocol. A `forge` adds nothing."""
    host, path = _as_written(source)
    if host.endswith(("dev.azure.com", ".visualstudio.com")):
        return Location("dev.azure.com", _azure_path(host, path))
    if host.startswith("git-codecommit."):
        return Location(host, path.removeprefix("v1/repos/"))
    if not is_http(source) or forge or forge_of(source) or host == "bitbucket.org":
        return Location(_HOST_ALIASES.get(host, host), path)
    if bitbucket := _BITBUCKET_HTTP_PATH.fullmatch(path):
        return Location(host, f"{bitbucket[1].lower()}/{bitbucket[2]}")
    prefix = _GERRIT_PREFIX if re.search("gerrit|review", host) else _GERRIT_LOGIN_PREFIX
    return Location(host, prefix.sub("", path))


def forge_of(source: str) -> Forge | None:
    """What the source's host runs, where its name tells."""
    host = _as_written(source).host
    if host in _GITLAB_HOSTS:
        return "gitlab"
    return next((_FORGE_BY_WORD[word] for word in re.split(r"[.-]", host) if word in _FORGE_BY_WORD), None)


def _as_written(source: str) -> Location:
    if found := _CODECOMMIT.fullmatch(source):
        host = f"git-codecommit.{found['region']}.amazonaws.com" if found["region"] else "codecommit"
        path = found["name"]
    elif _URL.match(source):
        url = urlsplit(source)
        host, path = url.hostname or "", unquote(url.path)
    elif scp := _SCP.fullmatch(source):
        host, path = scp["host"].lower(), scp["path"]
    else:
        host, path = "", source
    return Location(host, path.rstrip("/").removesuffix(".git").strip("/"))


def _azure_path(host: str, path: str) -> str:
    """ORGANISATION/PROJECT/REPOSITORY. A web address may leave out a project that is named as its repository."""
    if path.startswith("v3/") and "ssh." in host:
        return unquote(path.removeprefix("v3/"))
    if host.endswith(".visualstudio.com"):
        path = f"{host.partition('.')[0]}/{path.removeprefix('DefaultCollection/')}"
    project, found, repository = path.partition("/_git/")
    if not found:
        return path
    return f"{project}/{repository}" if "/" in project else f"{project}/{repository}/{repository}"


def is_same_source(first: str, second: str) -> bool:
    """A host serves one repository over https and ssh, with or without `.git`. On a disk, `x.git` isn't `x`."""
    if _identity(first) != _identity(second) and _as_written(first) != _as_written(second):
        return False
    if not locate(first).host:
        return first.endswith(".git") == second.endswith(".git") or "/.git" in (first[-5:], second[-5:])
    if (one := _CODECOMMIT.fullmatch(first)) and (other := _CODECOMMIT.fullmatch(second)):
        return one["profile"] == other["profile"]  # Each may stand for another account.
    urls = urlsplit(first), urlsplit(second)
    if urls[0].scheme != urls[1].scheme or urls[0].hostname != urls[1].hostname:
        return True
    return len({url.port or _DEFAULT_PORTS.get(url.scheme) for url in urls}) == 1


class SourceIndex(Generic[T]):
    """Values by their source, to find one among thousands.

    Those of `any_case` are on hosts that are known to ignore letter case, as all do that list their repositories.
    """

    def __init__(self, pairs: Iterable[tuple[str, T]] = (), any_case: Iterable[tuple[str, T]] = ()) -> None:
        folded = [(_caseless(source), value) for source, value in any_case]
        self._folded: SourceIndex[T] | None = SourceIndex(folded) if folded else None
        self._pairs: defaultdict[Location, list[tuple[str, T]]] = defaultdict(list)
        for source, value in pairs:
            for key in self._keys(source):
                self._pairs[key].append((source, value))

    def at(self, source: str) -> list[T]:
        pairs = (pair for key in self._keys(source) for pair in self._pairs[key])
        found = [value for other, value in pairs if is_same_source(other, source)]
        found += self._folded.at(_caseless(source)) if self._folded else ()
        return list({id(value): value for value in found}.values())

    @staticmethod
    def _keys(source: str) -> Iterable[Location]:
        return dict.fromkeys((_identity(source), _as_written(source)))


def is_same_in_any_case(first: str, second: str) -> bool:
    return is_same_source(_caseless(first), _caseless(second))


def _caseless(source: str) -> str:
    """A folder's path keeps its case."""
    return source.casefold() if locate(source).host else source


def _identity(source: str) -> Location:
    host, path = locate(source)
    return Location(host, path.lower() if host in _IGNORING_CASE or ":7999/" in source else path)
