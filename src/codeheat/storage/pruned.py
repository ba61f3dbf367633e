"""Projects that are set aside: out of every table, but whole, so that they can return under any name.

Each is a small data folder below `pruned/`, with a note. The note is written before any file moves, so that
`finish_moves` can complete what a killed run began.
"""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path
from typing import Self

import msgspec

from codeheat.config.sources import Forge
from codeheat.stop import Stop
from codeheat.storage import parquet
from codeheat.storage.folder import DataFolder, project_key
from codeheat.storage.schema import conform
from codeheat.storage.store import ProjectStore, Record

KEPT_DAYS = 30


@dataclass(frozen=True)
class StoredProject:
    """A project that has results. `place` is its folder below `pruned/`, if it is set aside."""

    name: str
    source: str
    ref: str | None
    tags: tuple[str, ...]
    list_file: str | None
    commit: str | None
    place: str | None = None
    forge: Forge | None = None
    forge_id: str | None = None
    web_url: str | None = None

    @classmethod
    def of(cls, state: Record) -> Self:
        tags = tuple(state["tags"] or ())
        host = {column: state[column] for column in ("forge", "forge_id", "web_url")}
        return cls(
            state["project"],
            state["source"],
            state["ref"],
            tags,
            state["list_file"],
            state["commit_sha"],
            **host,
        )

    @property
    def is_pruned(self) -> bool:
        return self.place is not None


@dataclass(frozen=True)
class _Note:
    project: StoredProject
    pruned_on: date
    is_whole: bool = False
    returns_as: str | None = None


def pruned_projects(folder: DataFolder) -> list[StoredProject]:
    """Of several with one name, the last to be pruned comes first."""
    return [note.project for note in reversed(_notes(folder))]


def pruned_as(folder: DataFolder, name: str) -> list[StoredProject]:
    """Those of one name, the last to be pruned first."""
    return [note.project for note in reversed(_notes(folder, f"{project_key(name)}-*"))]


def set_aside(folder: DataFolder, name: str, today: date) -> None:
    """Hold the project's lock."""
    if state := ProjectStore(folder, name).state():
        place = f"{project_key(name)}-{time.time_ns()}"
        _move_out(folder, _Note(replace(StoredProject.of(state), place=place), today))


def bring_back(folder: DataFolder, project: StoredProject, name: str) -> bool:
    """Make a pruned project's results those of `name`, whose lock the caller holds. False if they are gone."""
    note = _read_note(_aside(folder, project))
    if note is None or not note.is_whole or note.returns_as not in (None, name):
        return False
    _move_back(folder, replace(note, returns_as=name), name)
    return True


def finish_moves(folder: DataFolder, stop: Stop | None = None) -> None:
    for seen in _notes(folder):
        if seen.returns_as or not seen.is_whole:
            with folder.locked(seen.returns_as or seen.project.name, stop):
                if _read_note(_aside(folder, seen.project)) != seen:
                    continue  # Its run was not killed, and has gone on.
                if seen.returns_as:
                    _move_back(folder, seen, seen.returns_as)
                else:
                    _move_out(folder, seen)


def expired(folder: DataFolder, today: date) -> list[StoredProject]:
    last_day = today - timedelta(days=KEPT_DAYS)
    return [note.project for note in _notes(folder) if note.pruned_on < last_day and not note.returns_as]


def delete(folder: DataFolder, projects: Iterable[StoredProject]) -> None:
    for project in projects:
        shutil.rmtree(_aside(folder, project).root)


def _move_out(folder: DataFolder, note: _Note) -> None:
    aside, name = _aside(folder, note.project), note.project.name
    _write_note(aside, note)
    for path, target in zip(
        ProjectStore(folder, name).paths(), ProjectStore(aside, name).paths(), strict=True
    ):
        _move(path, target)
    _write_note(aside, replace(note, is_whole=True))


def _move_back(folder: DataFolder, note: _Note, name: str) -> None:
    aside = _aside(folder, note.project)
    _write_note(aside, note)
    pairs = zip(
        ProjectStore(aside, note.project.name).paths(), ProjectStore(folder, name).paths(), strict=True
    )
    if name != note.project.name:
        for path in aside.stored_files():
            with suppress(
                parquet.DamagedFileError
            ):  # It moves as it is, and is then repaired like any other.
                rows = conform(table := aside.table_of(path), parquet.read(path, table), project=name)
                parquet.write(aside, path, rows, None, parquet.stamps(path))
    for path, target in reversed(list(pairs)):
        if not (target == folder.clone(name) and target.exists()):  # A clone of the new address is in use.
            _move(path, target)
    shutil.rmtree(aside.root)


def _move(path: Path, target: Path) -> None:
    if path.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            shutil.rmtree(target)
        shutil.move(path, target)


def _aside(folder: DataFolder, project: StoredProject) -> DataFolder:
    assert project.place
    return DataFolder(folder.root / "pruned" / project.place)


def _notes(folder: DataFolder, places: str = "*") -> list[_Note]:
    notes = (_read_note(DataFolder(path)) for path in sorted(folder.root.glob(f"pruned/{places}/")))
    return [note for note in notes if note]


def _read_note(aside: DataFolder) -> _Note | None:
    """A folder without a readable note is left alone. Its place is where it is, whatever the note says."""
    try:
        note = msgspec.json.decode((aside.root / "note.json").read_bytes(), type=_Note)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return replace(note, project=replace(note.project, place=aside.root.name))


def _write_note(aside: DataFolder, note: _Note) -> None:
    with aside.replacing(aside.root / "note.json") as temporary:
        temporary.write_bytes(msgspec.json.encode(note))
