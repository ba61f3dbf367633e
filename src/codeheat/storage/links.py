"""A copy of the tables, made of hard links, that another run's renames can't change.

DuckDB opens a file by name several times in one query, and fails or misreads if it was replaced in between.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from codeheat.storage import parquet
from codeheat.storage.folder import DataFolder
from codeheat.storage.schema import schema

_OFTEN_READ = ("main_line", "snapshots")
"""A report reads these up to twenty times, and a small file costs mostly its opening. So those are joined."""
_SMALL_BYTES = 100_000
_FILES_JOINED = 200


def linked_copy(folder: DataFolder) -> DataFolder:
    """A folder to read from. It lasts while the caller holds the portfolio's lock."""
    copy = DataFolder(folder.scratch(None) / "links")
    if copy.root.exists():
        return copy
    copy.root.mkdir(parents=True)
    paths = {*folder.tables.rglob("*.parquet"), *folder.states.glob("*/sources.parquet")}
    for table in _OFTEN_READ:
        small = sorted(_small(folder.table(table).glob("*.parquet")))
        paths.difference_update(small)
        _join(small, table, copy.table(table))
    for path in paths:
        link = copy.root / path.relative_to(folder.root)
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # It was forgotten or thinned just now.
            try:
                os.link(path, link)
            except OSError:  # Not every shared file system has links.
                shutil.copyfile(path, link)
    return copy


def _small(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        with suppress(FileNotFoundError):
            if path.stat().st_size < _SMALL_BYTES:
                yield path


def _join(paths: Iterable[Path], table: str, directory: Path) -> None:
    directory.mkdir(parents=True)
    remaining = iter(paths)
    while part := list(islice(remaining, _FILES_JOINED)):
        rows = pa.concat_tables(_rows(part, table))
        pq.write_table(rows, directory / part[0].name, compression="lz4", store_schema=False)


def _rows(paths: Iterable[Path], table: str) -> Iterator[pa.Table]:
    yield schema(table).empty_table()
    for path in paths:
        with suppress(FileNotFoundError):
            yield parquet.read(path, table)
