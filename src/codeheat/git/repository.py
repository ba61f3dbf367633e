"""Read access to one repository's object store.

Only git's plumbing is used, which runs no hook, filter or pager of the repository and never changes it.
"""

import os
import signal
import subprocess
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple, Self

from codeheat.errors import ProjectError
from codeheat.git.command import cause, git_command

_ENVIRONMENT = {
    # A partial clone fetches what it lacks, with programs that its own configuration names. A git that is too
    # old for the first variable finds no protocol allowed by the second.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",
}
_PARTIAL_CLONE = "This is a partial clone: give its URL instead, or clone it without --filter."
_LATEST_SECONDS = 2**33
_MOST_AHEAD = 100
"""So many ids fit into a pipe, even while git waits for its answers to be read."""


class GitError(ProjectError):
    """git could not read the repository."""


class GitKilledError(ProjectError):
    """git was ended from outside, so its silence says nothing of the repository."""


class TooLargeError(Exception):
    """A blob is over the limit that it was asked for with."""


class TreeEntry(NamedTuple):
    path: str
    mode: str
    blob: str
    size: int | None
    """None for a submodule or a missing blob."""

    @property
    def is_file(self) -> bool:
        """Not a symbolic link or a submodule."""
        return self.mode.startswith("100")


class Dated(NamedTuple):
    commit: str
    committed_at: datetime


def decode_path(path: bytes) -> str:
    """The one spelling of a path in every table. Bytes that aren't UTF-8 are written as `\\xe9`."""
    return path.decode(errors="backslashreplace")


def commit_time(seconds: bytes) -> datetime:
    """A commit's date. One that is absent or absurd is held within 1970 to 2242."""
    return datetime.fromtimestamp(min(int(seconds), _LATEST_SECONDS) if seconds.isdigit() else 0, UTC)


def _check_not_killed(status: int) -> None:
    if -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        raise GitKilledError(
            f"git was ended by {signal.Signals(-status).name}. Run again; if memory ran out, with fewer --workers."
        )


def _check(status: int, stderr: str) -> None:
    _check_not_killed(status)
    if status:
        remedy = _PARTIAL_CLONE if "promisor" in stderr else "Check it with `git fsck`."
        raise GitError(f"git can't read the repository: {cause(stderr)}. {remedy}")


class Repository:
    """A bare repository or the root of a work tree. Use one from one thread at a time, and close it."""

    def __init__(self, path: Path, index_file: str | None = None) -> None:
        self.path = path
        self._index_file = index_file
        self._objects: subprocess.Popen[bytes] | None = None
        self._asked: deque[str] = deque()
        self._common: Path | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._objects is not None:
            with self._objects as process:
                process.kill()
            self._objects = None
        self._asked.clear()

    def output(self, *arguments: str) -> bytes:
        """The output of `git ARGUMENTS`. A failure raises."""
        from git import Git  # Slow to import, and the workers that only read blobs do without.

        status, output, errors = Git().execute(
            git_command(self.path, *arguments, index_file=self._index_file),
            env=_ENVIRONMENT,
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
        _check(status, errors.encode(errors="replace").decode())
        return output

    def lines(self, *arguments: str) -> list[str]:
        return os.fsdecode(self.output(*arguments)).split("\n")[:-1]

    @contextmanager
    def stream(self, *arguments: str, stdin: IO[bytes]) -> Iterator[IO[bytes]]:
        """As `output`, for one that is too long to hold. Read it to its end. `stdin` is a real file."""
        with TemporaryFile() as errors:
            with self._start(*arguments, stdin=stdin, stderr=errors) as process:
                assert process.stdout
                try:
                    yield process.stdout
                except BaseException:
                    process.kill()
                    raise
            errors.seek(0)
            _check(process.returncode, errors.read().decode(errors="replace"))

    def _start(
        self, *arguments: str, stdin: IO[bytes] | int, stderr: IO[bytes] | int
    ) -> subprocess.Popen[bytes]:
        """Not through GitPython, which leaves stderr in a pipe that a damaged repository can fill."""
        if not self.path.is_dir():
            raise GitError(f"{self.path} is gone. Run again.")
        command, env = (
            git_command(self.path, *arguments, index_file=self._index_file),
            os.environ | _ENVIRONMENT,
        )
        return subprocess.Popen(command, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)

    def resolve(self, revision: str) -> str | None:
        """The commit that a branch, tag or abbreviated id names, if any."""
        try:
            found = self.output("rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}")
        except GitError:
            return None
        return found.decode().strip() if found.strip().isalnum() else None

    def tree(self, commit: str, *, sizes: bool = True, paths: Sequence[str] = ()) -> list[TreeEntry]:
        """Every entry below a commit, or those at `paths`, in order. For the sizes, git must open each blob."""
        entries = []
        layout = ["-l"] if sizes else []
        listing = self.output("ls-tree", "-r", *layout, "-z", "--full-tree", commit, "--", *paths)
        for record in listing.split(b"\0")[:-1]:
            details, _, path = record.partition(b"\t")
            mode, _, blob, *rest = details.decode().split()
            size = int(rest[0]) if sizes and rest[0].isdigit() else None
            entries.append(TreeEntry(decode_path(path), mode, blob, size))
        return entries

    def read(self, blob: str, max_bytes: int | None = None) -> bytes | None:
        """The content of a blob, given by its id or as `COMMIT:PATH`; None if it is missing or damaged.

        One over `max_bytes` raises `TooLargeError` without being read. GitPython's own reader is not used, as
        it takes every id of a SHA-256 repository for a missing object.
        """
        if not self._asked or self._asked[0] != blob:
            self._ask([blob])
        self._asked.popleft()
        assert self._objects and self._objects.stdout
        header = self._objects.stdout.readline().split()
        if header[-1:] == [b"missing"]:
            return None
        if header and header[1:2] != [b"blob"]:
            self.close()
            return None
        if header:
            size = int(header[2])
            if max_bytes is not None and size > max_bytes:
                self.close()
                raise TooLargeError
            content = self._objects.stdout.read(size)
            if self._objects.stdout.read(1):
                return content
        status = self._objects.wait()
        self.close()
        _check_not_killed(status)
        return None

    def read_ahead(self, blobs: Sequence[str]) -> None:
        """Have git unpack the first of these while the caller works. It pays if they are then read in order."""
        self._ask(blobs[:_MOST_AHEAD])

    def read_all(self, blobs: Sequence[str]) -> Iterator[bytes | None]:
        """What `read` gives for each."""
        for first in range(0, len(blobs), _MOST_AHEAD):
            self._ask(some := blobs[first : first + _MOST_AHEAD])
            yield from map(self.read, some)

    def _ask(self, blobs: Sequence[str]) -> None:
        if self._asked:
            self.close()
        if self._objects is None:
            # Readings are cached by a blob's id, so an id must stand for the same bytes for ever.
            self._objects = self._start(
                "--no-replace-objects",
                "cat-file",
                "--batch",
                stdin=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert self._objects.stdin
        with suppress(BrokenPipeError):
            os.write(self._objects.stdin.fileno(), "".join(f"{blob}\n" for blob in blobs).encode())
        self._asked += blobs

    def text(self, blob: str) -> str:
        """A small file of rules, such as `.gitattributes`; empty if there is none."""
        return (self.read(blob) or b"").decode("utf-8-sig", errors="replace")

    def first_parent_line(self, tip: str, limit: int = -1) -> list[Dated]:
        """The commits on the first-parent line, from `tip` back."""
        return self._dated("--first-parent", f"--max-count={limit}", tip)

    def tagged(self) -> list[Dated]:
        """The commits that have a tag, oldest first, and parents before their children."""
        tagged = set(self._dated("--no-walk", "--tags"))
        return [commit for commit in self._dated("--date-order", "--reverse", "--tags") if commit in tagged]

    def ancestry(self, *heads: str) -> set[str]:
        return set(self.lines("rev-list", *heads, "--"))

    def _dated(self, *arguments: str) -> list[Dated]:
        lines = self.output("rev-list", "--timestamp", *arguments, "--").splitlines()
        return [Dated(sha.decode(), commit_time(seconds)) for seconds, sha in map(bytes.split, lines)]

    def boundary(self) -> frozenset[str]:
        """The commits at which a shallow clone's history is cut off; none for a whole repository."""
        return frozenset(self._git_file("shallow").split())

    def replacements(self) -> list[str]:
        """The `git replace` refs and grafts in force. With others, the same commit has another history."""
        refs = self.lines("for-each-ref", "--format=%(refname) %(objectname)", "refs/replace")
        if refs and self.lines("config", "--bool", "--default=true", "core.useReplaceRefs") == ["false"]:
            refs = []
        return refs + self._git_file("info/grafts").splitlines()

    def all_refs(self) -> tuple[bytes | str, ...] | None:
        """By one command, all that decides a branch's history. None if `HEAD` is detached or commits are replaced."""
        refs = self.output(
            *("rev-parse", "--git-common-dir", "--is-bare-repository"),
            *("--revs-only", "--all", "--symbolic-full-name", "--all", "HEAD"),
        )
        common = self.path / os.fsdecode(refs.partition(b"\n")[0])
        if refs.endswith(b"\nHEAD\n") or b"\nrefs/replace/" in refs or not common.is_dir():
            return None
        return refs, *(_text(common / name) for name in ("HEAD", "shallow", "info/grafts"))

    def _git_file(self, name: str) -> str:
        if self._common is None:
            self._common = self.path / os.fsdecode(self.output("rev-parse", "--git-common-dir")[:-1])
        return _text(self._common / name)


def _text(path: Path) -> str:
    return path.read_text(errors="replace") if path.is_file() else ""
