"""A CODEOWNERS file, in the dialect of GitHub, GitLab or Gitea. docs/teams.md has the differences."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from codeheat.config.globs import Glob, GlobRules
from codeheat.config.sources import Forge

_GITHUB_PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_GITLAB_PATHS = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_GITLAB_SIGNS = (".gitlab-ci.yml", ".gitlab/CODEOWNERS")
_GITEA_PATHS = ("CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS")
TELLING_PATHS = (*_GITHUB_PATHS, *_GITLAB_SIGNS, _GITEA_PATHS[-1])
"""The paths that `find_codeowners` looks at."""
_DIALECT_BY_PLACE: dict[str, Forge] = {
    _GITHUB_PATHS[0]: "github",
    _GITLAB_PATHS[-1]: "gitlab",
    _GITEA_PATHS[-1]: "gitea",
}

_SECTION = re.compile(r"\^?\[(?P<name>[^]]+)\](?:\[\d*\])?(?P<owners>\s.*)?")
_ENTRY = re.compile(r"(?P<glob>(?:\\.?|[^\s\\])+)(?P<owners>.*)")
# Gitea takes regular expressions. As one, these would match no file, or not those that were meant.
_MEANT_AS_A_GLOB = re.compile(r"^\*|/\*|/$|^/[\w./-]*$")
_OWNER = re.compile(r"@@?[\w.-]{1,100}(?:/[\w.-]{1,100}){0,20}|[\w.+'-]{1,100}@[\w.-]{1,100}")


class _Entry(NamedTuple):
    section: str
    owner: str | None


class CodeOwners:
    """`mistakes` has a message, with file and line, for each line that is skipped in whole or in part."""

    def __init__(self, path: str = "", text: str = "", forge: Forge | None = None) -> None:
        lines = [line.strip() for line in text.split("\n")]
        self._is_gitlab = forge == "gitlab" or (forge is None and any(map(_SECTION.fullmatch, lines)))
        self._path = path
        self.mistakes: list[str] = []
        self._expressions = list(self._gitea_entries(lines)) if forge == "gitea" else []
        self._rules = GlobRules(() if forge == "gitea" else self._entries(lines))

    def owner(self, path: str) -> str | None:
        """The first owner of the last entry that matches. Of GitLab's sections, that with the longest glob wins."""
        if self._expressions:
            return next((owner for matches, owner in reversed(self._expressions) if matches(path)), None)
        matching = self._rules.matching(path)
        excluded = {entry.section for glob, entry in matching if glob.is_negated}
        last = {entry.section: (glob, entry.owner) for glob, entry in matching}
        owned = [found for section, found in last.items() if found[1] and section not in excluded]
        return max(owned, key=lambda found: len(found[0].text))[1] if owned else None

    def _entries(self, lines: Iterable[str]) -> Iterable[tuple[Glob, _Entry]]:
        section, default = "", None
        for number, line in enumerate(lines, 1):
            if self._is_gitlab and (header := _SECTION.fullmatch(line)):
                section = header["name"].strip().casefold()
                default, _ = self._first_owner(number, header["owners"] or "")
            elif not line.startswith("#") and (entry := _ENTRY.fullmatch(line)):
                if not self._is_gitlab and re.search(r"^!|(?<!\\)\[", entry["glob"]):
                    self._mistake(number, r"GitHub takes no `!` or `[ ]`. Write a bracket in a name as `\[`.")
                    continue
                owner, is_valid = self._first_owner(number, entry["owners"])
                if is_valid or self._is_gitlab:
                    yield self._glob(entry["glob"]), _Entry(section, owner or default)

    def _gitea_entries(self, lines: Iterable[str]) -> Iterable[tuple[Callable[[str], bool], str]]:
        for number, line in enumerate(lines, 1):
            if entry := _ENTRY.fullmatch(re.sub(r"(?<!\\)#.*", "", line)):
                owner, _ = self._first_owner(number, entry["owners"])
                if (matches := _gitea_matcher(entry["glob"])) is None:
                    self._mistake(number, r"Gitea takes a regular expression, such as src/.*\\.go.")
                elif owner:
                    yield matches, owner

    def _first_owner(self, number: int, text: str) -> tuple[str | None, bool]:
        """The first owner, and whether all the words are owners."""
        words = text.partition("#")[0].replace(",", " ").split()
        owners = [word for word in words if _OWNER.fullmatch(word)]
        if len(owners) < len(words):
            self._mistake(number, r"An owner is @name, @group/team or an address; a space in a path is `\ `.")
        return next(iter(owners), None), len(owners) == len(words)

    def _glob(self, text: str) -> Glob:
        glob = Glob.parse(text)
        if self._is_gitlab and not text.removeprefix("!").startswith("/"):
            glob = glob.at_any_depth()
        return glob._replace(matches_folders=not text.endswith("/*"))

    def _mistake(self, number: int, message: str) -> None:
        self.mistakes.append(f"{self._path}, line {number}: {message}")


def _gitea_matcher(text: str) -> Callable[[str], bool] | None:
    """None for a malformed expression. RE2 has Go's syntax, and takes linear time whatever a repository holds."""
    import re2

    is_negated, body = text.startswith("!"), text.removeprefix("!")
    if _MEANT_AS_A_GLOB.search(body):
        glob = Glob.parse(body)._replace(matches_folders=not body.endswith("/*"))
        return lambda path: glob.matches(path.split("/")) != is_negated
    options = re2.Options()
    options.log_errors = False
    try:
        expression = re2.compile(re.sub(r"\\([\\ #])", r"\1", body.removeprefix("/")), options)
    except re2.error:
        return None
    return lambda path: bool(expression.fullmatch(path.encode(errors="replace").decode())) != is_negated


def find_codeowners(paths: Collection[str], forge: Forge | None) -> tuple[str, Forge | None] | None:
    """The file that counts among a commit's paths, and its dialect; None for a dialect that only its text can tell."""
    if forge is None and _GITHUB_PATHS[0] not in paths and any(sign in paths for sign in _GITLAB_SIGNS):
        forge = "gitlab"
    own = {"gitlab": _GITLAB_PATHS, "gitea": _GITEA_PATHS}.get(forge or "", ())
    order = (*own, *_GITHUB_PATHS, *_GITLAB_PATHS, *_GITEA_PATHS)
    return next(((path, _DIALECT_BY_PLACE.get(path, forge)) for path in order if path in paths), None)
