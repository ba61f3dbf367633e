"""Where everything lives in a data folder. Importing this loads no heavy library."""

import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from codeheat.errors import UsageError
from codeheat.stop import Stop

FORMAT_VERSION = 2
FRAGMENT_FOLDERS = ("longest_unit", "most_complex_unit", "hottest_unit")
EXPORT_FILES = (
    "units.txt",
    "hotspots.txt",
    "hotspots.csv",
    "projects.txt",
    "teams.txt",
    "changes.md",
    "review.md",
)
PORTFOLIO_TABLES = ("hotspots", "copies", "people", "projects")
"""Each is one file, made anew from the states of all projects."""
OWN_FOLDERS = ("tables", "state", "exports", "report", "clones", "cache", "locks", "tmp", "pruned", "damaged")
OWN_NAMES = (
    *OWN_FOLDERS,
    "upgraded",
    "unmerged",
    "format-version",
    "report-omits.txt",
    "store.json",
    ".gitignore",
)
"""All that codeheat writes at the top of the folder."""
STORE_HEAD = "_codeheat/head.json"
"""Only a store has it."""
_PORTFOLIO = "all-projects"
_SIGNS_OF_USE = (
    *("format-version", "repos.yaml", "locks", "exports/projects.txt"),
    *(f"tables/*/{_PORTFOLIO}.parquet", "state/*/projects.parquet"),
)
_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]+):/")


@cache
def project_key(name: str) -> str:
    """A file name for one project only. It never starts with `.` or `_`, which pandas would skip."""
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[-60:].strip("-") or "project"
    return f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def typed_path(path: str | os.PathLike[str] | None) -> Path:
    """The data folder as it was given, before any link is followed."""
    typed = os.fspath(path or os.environ.get("CODEHEAT_DATA") or "data")
    if url := _URL.match(typed):
        raise UsageError(
            f"The data folder can't be a {url[1]}:// address. Give a plain path, as /srv/codeheat, "
            "and the address with --store."
        )
    return Path(typed).expanduser()


@dataclass(frozen=True)
class DataFolder:
    """`root` is absolute. Where a method takes `project`, None stands for the portfolio: all projects."""

    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> "DataFolder":
        """The folder at `path`, `CODEHEAT_DATA` or `./data`. A newer format is refused; nothing is written."""
        folder = cls(typed_path(path).resolve())
        if folder.root.exists() and not folder.root.is_dir():
            raise UsageError(f"{folder.root} is a file. Give a folder with --data.")
        if folder.version_file.exists():
            check_version(folder.version_file.read_text(errors="replace"), folder.version_file)
        return folder

    @property
    def version_file(self) -> Path:
        return self.root / "format-version"

    @property
    def list_file(self) -> Path:
        return self.root / "repos.yaml"

    @property
    def settings_file(self) -> Path:
        return self.root / "settings.yaml"

    @property
    def exports(self) -> Path:
        return self.root / "exports"

    @property
    def report(self) -> Path:
        return self.root / "report" / "index.html"

    @property
    def states(self) -> Path:
        return self.root / "state"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    @property
    def upgraded(self) -> Path:
        """The tables in the current format, while an upgrade installs them."""
        return self.root / "upgraded"

    @property
    def store_record(self) -> Path:
        """What the folder had from its store, if it is a working copy."""
        return self.root / "store.json"

    @property
    def unmerged(self) -> Path:
        """Projects of a working copy, until they are merged with the store's."""
        return self.root / "unmerged"

    def check_is_no_store(self) -> None:
        """A `file://` store can be read as a data folder. A write would pass by its lease and its list of files."""
        if (self.root / STORE_HEAD).exists():
            raise UsageError(
                f"{self.root} is a store. Give it as --store {self.root.as_uri()}, and another folder with --data."
            )

    def taken_by_others(self) -> Path | None:
        """If this is no data folder yet, but say a repository's own `data/`: a folder that we need and is in use."""
        is_own_report = self.report.is_file() and b'id="data-meta"' in self.report.read_bytes()
        if is_own_report or any(any(self.root.glob(pattern)) for pattern in _SIGNS_OF_USE):
            return None
        folders = (self.root / name for name in ("tables", "state", "exports", "report", "upgraded"))
        return next((folder for folder in folders if any(folder.glob("[!.]*"))), None)

    def stored_files(self) -> list[Path]:
        """Every Parquet file that holds results."""
        return sorted([*self.tables.glob("*/**/*.parquet"), *self.states.glob("*/*.parquet")])

    def table_of(self, path: Path) -> str:
        """The table whose rows a stored file holds."""
        return path.stem if path.is_relative_to(self.states) else path.relative_to(self.tables).parts[0]

    def key_of(self, path: Path) -> str:
        """The `project_key` of the project whose rows a stored file holds, or the portfolio's key."""
        return path.stem if path.parent.parent == self.tables else path.parent.name

    def table(self, table: str) -> Path:
        return self.tables / table

    def table_file(self, table: str, project: str | None = None) -> Path:
        """Of a portfolio table, or of one with a file for each project. `files` and `units` are packs."""
        return self.table(table) / f"{_key(project)}.parquet"

    def state_file(self, table: str, project: str) -> Path:
        """A project's private rows of `projects`, `hotspots` (with no `rank`) or `sources`."""
        return self.states / project_key(project) / f"{table}.parquet"

    def clone(self, project: str) -> Path:
        return self.root / "clones" / f"{project_key(project)}.git"

    def cache(self, project: str | None) -> Path:
        return self.root / "cache" / _key(project)

    def scratch(self, project: str | None) -> Path:
        """Temporary files. Whoever takes the lock clears what a killed run left here."""
        return self.root / "tmp" / _key(project)

    def lock_file(self, project: str | None) -> Path:
        return self.root / "locks" / f"{_key(project)}.lock"

    def project_exports(self, project: str) -> Path:
        """`exports/<project>`. It may hold other projects' folders too: `horovod` beside `horovod/horovod`.

        A part of the name that is also the name of an export gets a `~`, so that the two can't meet.
        """
        taken = (*FRAGMENT_FOLDERS, *EXPORT_FILES)
        parts = (f"{part}~" if part.lower().rstrip("~") in taken else part for part in project.split("/"))
        return self.exports.joinpath(*parts)

    @contextmanager
    def replacing(self, target: Path, project: str | None = None, *, sync: bool = True) -> Iterator[Path]:
        """A temporary path that replaces `target` by a rename, if the block ends well. Hold the lock."""
        temporary = self.scratch(project) / uuid.uuid4().hex
        temporary.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            if sync:
                with temporary.open("rb") as file:
                    os.fsync(file.fileno())
            _move_into_place(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)

    def write_text(self, target: Path, text: str, project: str | None = None) -> None:
        """Replace a text file that every run can make again, unless it holds this text already."""
        content = text.encode()
        if not (target.is_file() and target.read_bytes() == content):
            with self.replacing(target, project, sync=False) as temporary:
                temporary.write_bytes(content)

    def keep_damaged(self, path: Path) -> Path:
        """Move a file that can't be read out of the tables, and say where to. Hold the lock."""
        target = self.root / "damaged" / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}" / path.relative_to(self.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        return path.replace(target)

    @contextmanager
    def locked(self, project: str | None, stop: Stop | None = None, *, wait: bool = True) -> Iterator[None]:
        """Wait for the lock, or without `wait` raise `TimeoutError`. The system frees it when its holder dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.lock_file(project), thread_local=False)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.25 if wait else 0)
            except Timeout:
                if not wait:
                    raise
                if stop:
                    stop.check()
        try:
            shutil.rmtree(self.scratch(project), ignore_errors=True)
            yield
        finally:
            shutil.rmtree(self.scratch(project), ignore_errors=True)
            lock.release()


def check_version(text: str, path: Path) -> None:
    if not text.strip().isdecimal():
        raise UsageError(f"{path} should hold a format version, such as {FORMAT_VERSION}. Restore the file.")
    if int(text) > FORMAT_VERSION:
        raise UsageError(
            f"{path} says format {int(text)}, which is newer than this codeheat's format {FORMAT_VERSION}. "
            "Nothing was changed. Upgrade codeheat, or use another folder with --data."
        )


def _move_into_place(temporary: Path, target: Path) -> None:
    """Another project's job may remove the target's folder while that is empty."""
    for tries_left in reversed(range(20)):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary.replace(target)
            return
        except (FileNotFoundError, FileExistsError):
            if not tries_left:
                raise


def _key(project: str | None) -> str:
    return _PORTFOLIO if project is None else project_key(project)
