"""One project's rows in every table."""

import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import xxhash

from codeheat.storage import parquet
from codeheat.storage.columns import TABLES
from codeheat.storage.folder import PORTFOLIO_TABLES, DataFolder
from codeheat.storage.packs import Packs
from codeheat.storage.schema import conform, from_records, schema

Record = dict[str, Any]

_PRIVATE = ("projects", "hotspots", "sources")
_ONE_FILE = [table for table in TABLES if table not in (*PORTFOLIO_TABLES, "files", "units")]


class ProjectStore:
    """Writing needs the project's lock. A stamp says what rows were made from."""

    LOST_DAYS = "lost-days.txt"
    """Beside the state: the days of the snapshots that a damaged file held."""

    def __init__(self, folder: DataFolder, project: str) -> None:
        self.folder = folder
        self.project = project
        self.files = Packs(folder, "files", project)
        self.units = Packs(folder, "units", project)

    def path(self, table: str) -> Path:
        locate = self.folder.state_file if table in _PRIVATE else self.folder.table_file
        return locate(table, self.project)

    def beside_state(self, name: str) -> Path:
        return self.path("projects").with_name(name)

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return parquet.read(self.path(table), table, columns)

    def sources(self) -> dict[str, str]:
        """The source text of the hot spots, by `unit_id`."""
        return dict(zip(*self.read("sources", ["unit_id", "source"]).to_pydict().values(), strict=True))

    def stamp(self, table: str) -> str | None:
        """For a table that a run can make again, so a damaged file merely has no stamp."""
        try:
            return parquet.stamps(self.path(table)).get(table)
        except parquet.DamagedFileError:
            return None

    def write(self, table: str, rows: pa.Table, stamp: str = "") -> None:
        rows = conform(table, rows, project=self.project)
        parquet.write(self.folder, self.path(table), rows, self.project, {table: stamp})

    def clear(self, *tables: str) -> None:
        for table in tables:
            self.path(table).unlink(missing_ok=True)

    def append(self, table: str, record: Record) -> None:
        self.write(table, pa.concat_tables([self.read(table), from_records(table, [record])]))

    def state(self) -> Record:
        """The project's row of `projects`; empty for a new one."""
        return next(iter(parquet.read_states(self.path("projects"))), {})

    def write_state(self, state: Record) -> None:
        self.write("projects", from_records("projects", [state]))

    def has_results(self) -> bool:
        return bool(self.state().get("last_success_at")) or self.path("snapshots").exists()

    def with_figures(self, state: Record) -> Record:
        """Until a run has succeeded, a project's newest snapshot stands for it."""
        snapshots = {} if state["has_run"] else self.snapshots()
        return state | figures_of(snapshots[max(snapshots)]) if snapshots else state

    def contents_stamp(self, commit: str) -> str | None:
        """Of a commit's `files` and `units`; None unless both are stored, and from one making."""
        stamp = self.files.stamp(commit)
        return stamp if stamp == self.units.stamp(commit) else None

    def lost_days(self) -> list[date]:
        path = self.beside_state(self.LOST_DAYS)
        return list(map(date.fromisoformat, path.read_text().split())) if path.exists() else []

    def forget_lost_days(self) -> None:
        self.beside_state(self.LOST_DAYS).unlink(missing_ok=True)

    def snapshots(self) -> dict[date, Record]:
        """Beside its columns, each record has its `stamp`."""
        stamps = parquet.stamps(self.path("snapshots"))
        rows = self.read("snapshots").to_pylist()
        return {row["as_of"]: row | {"stamp": stamps.get(str(row["as_of"]), "")} for row in rows}

    def write_snapshots(self, snapshots: Mapping[date, Record]) -> None:
        rows = from_records(
            "snapshots", [snapshots[day] | {"project": self.project} for day in sorted(snapshots)]
        )
        stamps = {str(day): row["stamp"] for day, row in snapshots.items()}
        parquet.write(self.folder, self.path("snapshots"), rows, self.project, stamps)

    def last_day(self) -> date | None:
        """Of the newest snapshot."""
        return max(map(date.fromisoformat, parquet.stamps(self.path("snapshots"))), default=None)

    def add_snapshot(self, snapshot: Record) -> None:
        """One that is newer than all others."""
        path = self.path("snapshots")
        new = from_records("snapshots", [snapshot | {"project": self.project}])
        stamps = parquet.stamps(path) | {str(snapshot["as_of"]): snapshot["stamp"]}
        parquet.write(
            self.folder, path, pa.concat_tables([self.read("snapshots"), new]), self.project, stamps
        )

    def checksum(self, without: Collection[str]) -> str:
        """Of the project's files, but for those of some tables. Of a full pack of past commits, only the size."""
        files = [self.path(table) for table in (*_ONE_FILE, *_PRIVATE) if table not in without]
        total = xxhash.xxh3_128()
        for packs in (sorted(packs.path.glob("*.parquet")) for packs in (self.files, self.units)):
            total.update(repr([path.stat().st_size for path in packs]).encode())
            files += packs[-1:]
        for path in files:
            with suppress(FileNotFoundError):
                total.update(path.read_bytes())
        return total.hexdigest()

    def keep_commits(self, commits: Iterable[str]) -> None:
        """Drop the `files` and `units` of all other commits."""
        wanted = set(commits)
        self.files.keep(wanted)
        self.units.keep(wanted)

    def paths(self) -> list[Path]:
        """All that is stored, in the order in which to take it away: snapshots first, and the state last."""
        folder, project = self.folder, self.project
        folders = self.files.path, self.units.path, folder.clone(project), folder.cache(project)
        return [*map(self.path, _ONE_FILE), *folders, self.path("projects").parent]

    def remove(self) -> None:
        """An interrupted removal can be repeated."""
        for path in self.paths():
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def blank_state(project: str, source: str) -> Record:
    state = dict.fromkeys(schema("projects").names) | {"project": project, "source": source, "tags": []}
    return state | {"is_stale": False, "is_pinned": False, "has_run": False}


def figures_of(snapshot: Record) -> Record:
    """The columns that `projects` takes from a snapshot; nulls for an empty record."""
    return {
        name: snapshot.get(name) for name in schema("snapshots").names if name not in ("project", "source")
    }


def stored_projects(folder: DataFolder) -> list[Record]:
    """The state of every project, by name."""
    states = (parquet.read_states(path) for path in folder.states.glob("*/projects.parquet"))
    return sorted((state for [state] in states), key=lambda state: state["project"])
