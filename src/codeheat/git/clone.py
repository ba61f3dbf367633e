"""A bare clone that mirrors a remote's branches, tags and default branch."""

import shutil
from pathlib import Path

from codeheat.errors import ProjectError
from codeheat.git.remote import Remote, StalledError
from codeheat.git.repository import GitError, Repository

_REFSPECS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_NO_DEFAULT_BRANCH = "ref: refs/heads/codeheat/no-default-branch"


def check_local(path: Path) -> None:
    """A repository on this machine is read where it is. Say why, if it can't be."""
    try:
        next(path.iterdir(), None)
    except OSError as error:
        raise ProjectError(
            f"Can't read {path}: {error.strerror}. Give a repository's folder, or a full URL (https://...)."
        ) from None
    try:
        Repository(path).output("rev-parse", "--git-dir")
    except GitError as error:
        if "dubious ownership" in str(error):
            raise ProjectError(
                f"{path} belongs to another user. Trust it with `git config --global --add safe.directory`."
            ) from None
        if "not a git repository" in str(error):
            raise ProjectError(f"{path} is not a git repository. Give the repository's top folder.") from None
        raise


def clone_or_update(remote: Remote, clone: Path, scratch: Path) -> bool:
    """Bring `clone` up to date, and say whether it was cloned afresh. One that is damaged is replaced."""
    if clone.is_dir():
        scratch.mkdir(parents=True, exist_ok=True)
        listing = remote.refs(scratch)
        try:
            _update(remote, clone, listing)
        except StalledError:
            raise
        except ProjectError:
            pass  # The remote has just answered, so the fault is the clone's.
        else:
            return False
    clone_afresh(remote, clone, scratch)
    return True


def clone_afresh(remote: Remote, clone: Path, scratch: Path) -> None:
    """The old clone stays until the new one is whole."""
    fresh = scratch / "clone.git"
    shutil.rmtree(fresh, ignore_errors=True)
    scratch.mkdir(parents=True, exist_ok=True)
    remote.git("clone", "--bare", "--progress", "--template=", "--", remote.source, str(fresh), cwd=scratch)
    shutil.rmtree(clone, ignore_errors=True)
    clone.parent.mkdir(parents=True, exist_ok=True)
    fresh.replace(clone)


def _update(remote: Remote, clone: Path, listing: list[tuple[str, str]]) -> None:
    repository = Repository(clone)
    theirs = {
        f"{value} {name}"
        for value, name in listing
        if name.startswith(("refs/heads/", "refs/tags/")) and name[-3:] != "^{}" and value[:5] != "ref: "
    }
    if theirs != set(repository.lines("for-each-ref", "--format=%(objectname) %(refname)")):
        remote.git(
            "fetch", "--prune", "--progress", "--update-shallow", "--", remote.source, *_REFSPECS, cwd=clone
        )
    if repository.boundary():
        remote.git("fetch", "--unshallow", "--progress", "--", remote.source, *_REFSPECS, cwd=clone)
    head = next((value for value, name in listing if name == "HEAD"), _NO_DEFAULT_BRANCH)
    if head.startswith("ref: "):
        repository.output("symbolic-ref", "HEAD", head.removeprefix("ref: "))
    else:
        repository.output("update-ref", "--no-deref", "HEAD", head)
