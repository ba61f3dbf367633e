"""The tables as DataFrames."""

import os
from collections.abc import Sequence
from datetime import date

import pandas as pd

from codeheat.errors import UsageError
from codeheat.migrations import readable
from codeheat.storage import parquet
from codeheat.storage.columns import TABLES
from codeheat.storage.objects import folder_to_read


class Tables(dict[str, pd.DataFrame]):
    """DataFrames by table name. `tables["units"]` and `tables.units` are the same."""

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise AttributeError(f"There is no table {name!r}. The tables are {', '.join(self)}.")
        return self[name]


def analyze(
    path: str | os.PathLike[str],
    *,
    at: str | date | None = None,
    history: bool = True,
    workers: int | None = None,
) -> Tables:
    """All tables of one repository, given as a folder or a URL. It needs no server and leaves no file.

    `at` is a commit, tag, branch or date, as for `codeheat run --at`. With `history=False`, `heat` is null.
    `workers` defaults to all cores. Raises `ProjectError` if the repository can't be read.
    """
    from codeheat.pipeline.alone import measured_alone

    at = None if at is None else str(at)
    with measured_alone(path, at=at, history=history, workers=workers) as (folder, _):
        return Tables({table: load(table, data=folder.root) for table in TABLES})


def load(
    table: str,
    data: str | os.PathLike[str] | None = None,
    *,
    project: str | None = None,
    columns: Sequence[str] | None = None,
    store: str | None = None,
) -> pd.DataFrame:
    """A stored table, whole or for one project. `data` defaults to `CODEHEAT_DATA`, then `./data`.

    `store` is the URL of a store to read instead. Without `data` it defaults to `CODEHEAT_STORE`.
    """
    if table not in TABLES:
        raise UsageError(f"There is no table {table!r}. The tables are {', '.join(TABLES)}.")
    declared = [column.name for column in TABLES[table].columns]
    if unknown := [name for name in columns or () if name not in declared]:
        raise UsageError(f"`{table}` has no column {unknown[0]!r}. Its columns are {', '.join(declared)}.")
    filters = None if project is None else [("project", "==", project)]
    with folder_to_read(data, store, [table]) as folder, readable(folder) as current:
        if not folder.tables.is_dir():
            raise UsageError(f"{folder.root} holds no tables. Run `codeheat run` first, or pass `data=`.")
        try:
            wanted = None if columns is None else list(columns)
            return pd.read_parquet(
                current.table(table), columns=wanted, filters=filters, page_checksum_verification=True
            )
        except (OSError, ValueError):  # Arrow doesn't always say in which file.
            for path in current.table(table).rglob("*.parquet"):
                parquet.check(path)
            raise
