"""Which commit a ref or a day stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from codeheat.config.dates import end_of
from codeheat.errors import ProjectError
from codeheat.git.repository import Dated, GitError, Repository

USUAL_BRANCHES = ("main", "master", "trunk")
_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Tip(NamedTuple):
    """The commit to measure; None in a repository with no commits. `note` is a sentence for the user."""

    commit: str | None
    note: str | None = None


def followed_tip(repository: Repository, ref: str | None, *, follow_head: bool = False) -> Tip:
    """The commit of `ref`, else of the default branch.

    In a bare repository that is `HEAD`. In a work tree `HEAD` moves with its owner's work, so it is followed only
    if there is no default branch, or with `follow_head`.
    """
    is_work_tree = not ref and repository.lines("rev-parse", "--is-bare-repository") == ["false"]
    if is_work_tree and not follow_head and (tip := _default_branch(repository)):
        return tip
    return Tip(_ref_or_head(repository, ref))


def _default_branch(repository: Repository) -> Tip | None:
    """The branch that `origin/HEAD` names, the local one before the remote's; else one with a usual name."""
    named = repository.lines("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
    refs = [f"refs/{kind}/{name}" for name in named if name for kind in ("heads", "remotes/origin")]
    for ref in (*refs, *(f"refs/heads/{name}" for name in USUAL_BRANCHES)):
        if commit := repository.resolve(ref):
            branch, current = ref.split("/", 2)[2], repository.lines("branch", "--show-current")
            if current == [branch] or (not current and repository.resolve("HEAD") == commit):
                return Tip(commit)
            shown = f"the branch {current[0]!r}" if current else "the commit"
            return Tip(
                commit,
                f"Measured the default branch, {branch!r}, not {shown} that is checked out. "
                "To follow another, set `ref` in the list.",
            )
    return None


def _ref_or_head(repository: Repository, ref: str | None) -> str | None:
    if tip := named_commit(repository, ref) if ref else repository.resolve("HEAD"):
        return tip
    if not repository.output("rev-list", "--all", "--max-count=1", "--"):  # Raises on a corrupt ref.
        return None
    if ref:
        raise ProjectError(f"Unknown ref {ref!r}. Set `ref` in the list to a branch or tag that exists.")
    branches = repository.lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    if not (choice := _usual_branch(branches)):
        raise ProjectError("HEAD names no existing branch. Set `ref` in the list to the branch to follow.")
    if tip := repository.resolve(f"refs/heads/{choice}"):
        return tip
    raise GitError(f"The branch {choice!r} is corrupt. Check the repository with `git fsck`.")


def _usual_branch(branches: Sequence[str]) -> str | None:
    """The one to follow if `HEAD` names none that exists."""
    usual = branches if len(branches) == 1 else [name for name in USUAL_BRANCHES if name in branches]
    return next(iter(usual), None)


def advertised_tip(refs: Mapping[str, str], ref: str | None) -> str | None:
    """What `followed_tip` would find in a clone, from the refs that a remote lists. None if they can't tell."""
    if ref is None:
        branches = [name.removeprefix("refs/heads/") for name in refs if name.startswith("refs/heads/")]
        return refs.get("HEAD") or refs.get(f"refs/heads/{_usual_branch(branches) or ''}")
    if _COMMIT_ID.fullmatch(ref):
        return ref
    names = (
        f"{prefix}{name}{peeled}"
        for name in (ref, ref.removeprefix("origin/"))
        for prefix in ("", "refs/", "refs/tags/", "refs/heads/")
        for peeled in ("^{}", "")
    )
    return next((refs[name] for name in names if name in refs), None)


def named_commit(repository: Repository, name: str) -> str | None:
    """A revision's commit. A work tree's `origin/dev` also answers to `dev`, and a clone's `dev` to both."""
    other = name.removeprefix("origin/") if name.startswith("origin/") else f"refs/remotes/origin/{name}"
    return repository.resolve(name) or repository.resolve(other)


def commits_on(line: Sequence[Dated], days: Iterable[date]) -> dict[date, str]:
    """For each day, the last commit of a first-parent line (tip first) that was committed by its end.

    Days before the first commit are left out. The result is oldest first.
    """
    found = {}
    place = 0
    for day in sorted(days, reverse=True):
        while place < len(line) and line[place].committed_at > end_of(day):
            place += 1
        if place < len(line):
            found[day] = line[place].commit
    return dict(reversed(found.items()))
