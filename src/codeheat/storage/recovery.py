"""Stored files that are lost or damaged: they are found, moved out of the tables, and made again where possible.

A project's state is made again here, from the portfolio's tables. All that comes from the repository has no stamp
once it is gone, so the project's next run or backfill makes it again.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pyarrow.compute as pc

from codeheat.progress import listener
from codeheat.stop import Stop
from codeheat.storage import parquet
from codeheat.storage.folder import PORTFOLIO_TABLES, DataFolder, project_key
from codeheat.storage.parquet import DamagedFileError
from codeheat.storage.store import ProjectStore, Record, blank_state

_LOSSES = {
    "runs": "The record of its earlier runs is lost.",
    "snapshots": "Its snapshots are made again if their days can be read; `codeheat backfill` fills any gap.",
}


def repair(folder: DataFolder, stop: Stop | None = None, *, everything: bool = False) -> None:
    """Check the files that have changed since their project's last job, or `everything`."""
    states = {project_key(state["project"]): state for state in known_states(folder)}
    files: defaultdict[str, list[Path]] = defaultdict(list)
    for path in folder.stored_files():
        files[folder.key_of(path)].append(path)
    for key, paths in files.items():
        state = states.get(key)
        name = state["project"] if state else None
        damaged = list(filter(parquet.is_damaged, paths if everything else _suspects(folder, name, paths)))
        if damaged or (state and not _has_whole_state(folder, state)):
            with folder.locked(name, stop):
                set_aside_damaged(folder, filter(parquet.is_damaged, damaged))
                if state:
                    restore_state(folder, state)
                else:
                    parquet.add_empty_tables(folder)


def repair_project(store: ProjectStore) -> None:
    """Check all of one project's files. Hold its lock."""
    folder = store.folder
    states = _rows(store.path("projects")) or [
        s for s in known_states(folder) if s["project"] == store.project
    ]
    files = (
        file
        for path in store.paths()
        for file in (path, *path.glob("*.parquet"))
        if file.suffix == ".parquet"
    )
    set_aside_damaged(folder, filter(parquet.is_damaged, files))
    for state in states:
        restore_state(folder, state)


def set_aside_damaged(folder: DataFolder, paths: Iterable[Path]) -> None:
    """Move these files to `damaged/`, and say so. Hold their lock."""
    for path in list(paths):
        table, key = folder.table_of(path), folder.key_of(path)
        if table == "snapshots":
            with suppress(DamagedFileError):
                days = "".join(f"{day}\n" for day in parquet.stamps(path))
                (folder.states / key).mkdir(parents=True, exist_ok=True)
                (folder.states / key / ProjectStore.LOST_DAYS).write_text(days)
        kept = folder.keep_damaged(path)
        if table == "snapshots":  # No snapshot refers to these now, so they are about to be dropped.
            for packs in (
                packs for name in ("files", "units") if (packs := folder.table(name) / key).exists()
            ):
                shutil.copytree(packs, kept.parents[1] / packs.relative_to(folder.tables), dirs_exist_ok=True)
        fate = _LOSSES.get(table, "It is made again from the repository.")
        listener().note(f"{path} was damaged, and is now {kept}. {fate}")


def known_states(folder: DataFolder) -> list[Record]:
    """Each project's state. Where that is lost: its row of `projects`, else what its snapshots say."""
    states = {
        path.parent.name: row for path in folder.states.glob("*/projects.parquet") for row in _state(path)
    }
    stored = {path.stem for table in ("snapshots", "runs") for path in folder.table(table).glob("*.parquet")}
    if lost := stored - states.keys() - {folder.table_file("runs").stem}:
        published = {project_key(row["project"]): row for row in _rows(folder.table_file("projects"))}
        for key in lost:
            snapshots = _rows(folder.table("snapshots") / f"{key}.parquet")
            if key in published:
                states[key] = published[key]
            elif snapshots:
                states[key] = blank_state(snapshots[-1]["project"], snapshots[-1]["source"]) | {
                    "status": "ok"
                }
    return list(states.values())


def restore_state(folder: DataFolder, state: Record) -> None:
    """Write what is missing of a project's state, unless the project has been removed. Hold its lock."""
    store = ProjectStore(folder, state["project"])
    if not (
        store.path("snapshots").exists() or store.path("runs").exists() or store.path("projects").exists()
    ):
        return
    if state["has_run"] and not store.path("hotspots").exists():
        with suppress(DamagedFileError):
            hotspots = parquet.read(folder.table_file("hotspots"), "hotspots")
            store.write("hotspots", hotspots.filter(pc.equal(hotspots["project"], store.project)))
    if not store.path("projects").exists():
        store.write_state(state)


def _has_whole_state(folder: DataFolder, state: Record) -> bool:
    needed = ("projects", "hotspots") if state["has_run"] and state["commit_sha"] else ("projects",)
    return all(folder.state_file(table, state["project"]).exists() for table in needed)


def _suspects(folder: DataFolder, project: str | None, paths: list[Path]) -> list[Path]:
    """A job writes the project's state last. Every run writes the portfolio's tables anew."""
    if project is None:
        return [path for path in paths if folder.table_of(path) not in PORTFOLIO_TABLES]
    state = folder.state_file("projects", project)
    if not _state(state):
        return paths
    checked_at = state.stat().st_mtime_ns
    with suppress(FileNotFoundError):  # Another run is changing the project.
        return [path for path in paths if path != state and path.stat().st_mtime_ns > checked_at]
    return []


def _state(path: Path) -> list[Record]:
    try:
        return parquet.read_states(path)
    except DamagedFileError:
        return []


def _rows(path: Path) -> list[Record]:
    try:
        return list(parquet.read(path, "projects").to_pylist())
    except DamagedFileError:
        return []
