"""Results that a working copy has and its store lacks, as after a failed upload or a run without the store.

Such a project is first copied to a small data folder below `unmerged/`. Once the store's version has taken its place,
the two are merged: the snapshots and runs of both, and the hot spots and history of the one that ran last.
"""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime

from propcache.api import cached_property

from codeheat.config.sources import is_same_source
from codeheat.pipeline.receipt import RECEIPT_FILE
from codeheat.pipeline.targets import has_heat
from codeheat.publishing import publish_project
from codeheat.storage import parquet
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects.index import project_of
from codeheat.storage.recovery import known_states, repair
from codeheat.storage.schema import conform, from_records
from codeheat.storage.store import ProjectStore, Record

_NEW = ".new"
_OF_ALL_DAYS = ("snapshots", "runs", "files", "units")


def set_aside(folder: DataFolder, paths: Iterable[str], keys: Collection[str], *, are_new: bool) -> None:
    """Copy the files of the projects with these keys, each project all or nothing. Hold the portfolio's lock.

    A project is new if the store has never had its name.
    """
    by_project = defaultdict(list)
    for path in paths:
        if (key := project_of(path)) in keys:
            by_project[key].append(path)
    for key, files in by_project.items():
        unfinished = folder.scratch(None) / str(key)
        for path in files:
            (unfinished / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder.root / path, unfinished / path)
        folder.unmerged.mkdir(exist_ok=True)
        unfinished.replace(folder.unmerged / f"{key}-{time.time_ns()}{_NEW if are_new else ''}")


def merge_all(folder: DataFolder, note: Callable[[str], None]) -> None:
    """What belongs to no project any more, or is damaged, stays where it is."""
    if not (places := sorted(folder.unmerged.glob("*/"))):
        return
    repair(folder)
    homes = _Homes(folder)
    for place in places:
        with suppress(parquet.DamagedFileError):
            if homes.take(DataFolder(place)):
                shutil.rmtree(place)
                continue
        note(
            f"{place} was not added to the store: it is damaged, or the store has dropped that project or "
            "has another repository under its name. Delete it if you don't need it."
        )


class _Homes:
    """The projects of a working copy that has just been fetched."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._states = {state["project"]: state for state in known_states(folder)}

    def take(self, aside: DataFolder) -> bool:
        """Merge a project that was set aside into the one that it is. False if there is none."""
        if not (states := known_states(aside)):
            return False
        own = ProjectStore(aside, states[0]["project"])
        if not (name := self._name_of(own, states[0])):
            return not own.has_results()
        with self._folder.locked(name):
            _merge(own, ProjectStore(self._folder, name))
        return True

    def _name_of(self, own: ProjectStore, state: Record) -> str | None:
        holder = self._states.get(own.project)
        if holder and self._is_same(own, state, holder):
            return own.project
        is_free = not holder and own.folder.root.suffix == _NEW
        return self._by_first_run.get(min(_runs(own), default=None)) or (own.project if is_free else None)

    def _is_same(self, own: ProjectStore, state: Record, holder: Record) -> bool:
        """Of two projects with one name. An address may have gone to another repository, and a fork has the commits."""
        home = ProjectStore(self._folder, own.project)
        if not home.has_results():
            return True
        if state["forge_id"] and holder["forge_id"]:
            return bool(state["forge_id"] == holder["forge_id"])
        return is_same_source(holder["source"], state["source"]) or bool(_commits(own) & _commits(home))

    @cached_property
    def _by_first_run(self) -> dict[object, str]:
        """A project's first run tells it through a rename."""
        runs = ((name, _runs(ProjectStore(self._folder, name))) for name in self._states)
        return {min(keys): name for name, keys in runs if keys}


def _merge(own: ProjectStore, home: ProjectStore) -> None:
    """A merge that is cut short can be repeated."""
    is_newer = _recency(own.state()) > _recency(home.state())
    snapshots = home.snapshots()
    for day, row in own.snapshots().items():
        is_better = day not in snapshots or (has_heat(row), is_newer) > (has_heat(snapshots[day]), False)
        if is_better and _add_contents(own, home, row["commit_sha"], may_replace=is_newer and has_heat(row)):
            snapshots[day] = row
    if snapshots:
        home.write_snapshots(snapshots)
    runs = _runs(own) | _runs(home)
    home.write("runs", from_records("runs", [runs[key] for key in sorted(runs)]))
    if is_newer and own.project == home.project:
        _take_latest(own, home)


def _add_contents(own: ProjectStore, home: ProjectStore, commit: str, *, may_replace: bool) -> bool:
    """Whether `home` now has the commit's `files` and `units`."""
    stamp, had = own.contents_stamp(commit), home.contents_stamp(commit)
    if stamp and stamp != had and (may_replace or not had):
        for table, source, target in (("files", own.files, home.files), ("units", own.units, home.units)):
            target.put({commit: (conform(table, source.get(commit), project=home.project), stamp)})
    return bool(stamp or had)


def _take_latest(own: ProjectStore, home: ProjectStore) -> None:
    """The hot spots, the history and the state; then the exports, which a receipt vouches for."""
    if commit := own.state()["commit_sha"]:
        _add_contents(own, home, commit, may_replace=False)
    aside, folder = own.folder, home.folder
    paths = [path for path in aside.stored_files() if aside.table_of(path) not in _OF_ALL_DAYS]
    home.beside_state(RECEIPT_FILE).unlink(missing_ok=True)
    for path in sorted(paths, key=own.path("projects").__eq__):
        parquet.check(path)
        with folder.replacing(folder.root / path.relative_to(aside.root), home.project) as temporary:
            shutil.copyfile(path, temporary)
    if home.state()["has_run"]:
        publish_project(folder, home.project)
    with suppress(FileNotFoundError):
        shutil.copyfile(own.beside_state(RECEIPT_FILE), home.beside_state(RECEIPT_FILE))


def _recency(state: Record) -> tuple[bool, bool, date, datetime]:
    success = state.get("last_success_at") or datetime.min.replace(tzinfo=UTC)
    return bool(state), bool(state.get("has_run")), state.get("as_of") or date.min, success


def _commits(store: ProjectStore) -> set[str]:
    return {row["commit_sha"] for row in store.snapshots().values()} | set(
        store.read("commits")["commit_sha"].to_pylist()
    )


def _runs(store: ProjectStore) -> dict[tuple[datetime, str], Record]:
    return {(row["started_at"], row["run_id"]): row for row in store.read("runs").to_pylist()}
