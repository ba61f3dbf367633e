"""Single Parquet files: versioned, stamped and replaced whole."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from codeheat.errors import CodeheatError
from codeheat.storage.columns import TABLES
from codeheat.storage.folder import FORMAT_VERSION, DataFolder, check_version
from codeheat.storage.schema import schema

ROW_GROUP_ROWS = 50_000
VERSION_KEY = "codeheat.format"
_STAMPS_KEY = "codeheat.stamps"
_FEW_ROWS = 500
_LAYOUT: dict[str, Any] = {"compression": "zstd", "store_schema": False, "write_page_checksum": True}
_SMALL_LAYOUT: dict[str, Any] = {"use_dictionary": False, "write_statistics": ["project"]}
"""For a few rows, dictionaries and statistics would be half of the file, and of the time to write and read it."""


class DamagedFileError(CodeheatError):
    """A stored file can't be read as the Parquet that was written."""


def write(
    folder: DataFolder,
    path: Path,
    rows: pa.Table | pa.RecordBatchReader,
    project: str | None,
    stamps: Mapping[str, str] | None = None,
) -> None:
    """`stamps` say what the rows were made from, so that a later run can tell whether they still hold."""
    metadata = {VERSION_KEY: str(FORMAT_VERSION), _STAMPS_KEY: json.dumps(stamps or {})}
    layout = _LAYOUT | (_SMALL_LAYOUT if isinstance(rows, pa.Table) and len(rows) <= _FEW_ROWS else {})
    with (
        folder.replacing(path, project) as temporary,
        pq.ParquetWriter(temporary, rows.schema, **layout) as writer,
    ):
        if isinstance(rows, pa.Table):
            writer.write_table(rows, row_group_size=ROW_GROUP_ROWS)
        else:
            for batch in rows:
                writer.write_batch(batch)
        writer.add_key_value_metadata(metadata)


def read(path: Path, table: str, columns: Sequence[str] | None = None) -> pa.Table:
    """A file's rows; none if there is no file. A column that the file lacks is null."""
    if not path.exists():
        empty = schema(table).empty_table()
        return empty.select(columns) if columns else empty
    with _open(path) as file:
        rows = file.read(columns, use_threads=False)
    return rows.replace_schema_metadata() if columns else _whole(table, rows)


def read_states(path: Path) -> list[dict[str, Any]]:
    """The rows of a project's state; none if there is no file. A run asks for each many times."""
    try:
        return [dict(row) for row in _states(path, path.read_bytes())]
    except FileNotFoundError:
        return []


@lru_cache(maxsize=20_000)
def _states(path: Path, content: bytes) -> list[dict[str, Any]]:
    with _open(path, content) as file:
        return list(_whole("projects", file.read(use_threads=False)).to_pylist())


def _whole(table: str, rows: pa.Table) -> pa.Table:
    rows = rows.replace_schema_metadata()
    if rows.schema == schema(table):
        return rows
    return pa.concat_tables([schema(table).empty_table(), rows], promote_options="default")


def stamps(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    with _open(path) as file:
        return dict(json.loads((file.metadata.metadata or {}).get(_STAMPS_KEY.encode(), b"{}")))


def row_count(path: Path) -> int:
    with _open(path) as file:
        return int(file.metadata.num_rows)


def format_of(path: Path) -> int:
    with _open(path) as file:
        return int((file.metadata.metadata or {}).get(VERSION_KEY.encode(), b"1"))


def check(path: Path) -> None:
    """Read the whole file, and hold each page to its checksum."""
    with _open(path) as file:
        file.read(use_threads=False).validate(full=True)


def is_damaged(path: Path) -> bool:
    try:
        check(path)
    except DamagedFileError:
        return True
    except FileNotFoundError:
        pass
    return False


@contextmanager
def _open(path: Path, content: bytes | None = None) -> Iterator[pq.ParquetFile]:
    source = path if content is None else pa.BufferReader(content)
    try:
        with pq.ParquetFile(source, page_checksum_verification=True, pre_buffer=False) as file:
            check_version((file.metadata.metadata or {}).get(VERSION_KEY.encode(), b"1").decode(), path)
            yield file
    except (pa.ArrowException, OSError, ValueError) as error:
        # Arrow reports bad bytes as an OSError too, but one with no number.
        if isinstance(error, MemoryError) or getattr(error, "errno", None):
            raise
        raise DamagedFileError(
            f"{path} is damaged. Restore it from a backup, or delete it and run or backfill again."
        ) from None


def add_empty_tables(folder: DataFolder) -> None:
    """A file of no rows in each table that lacks its portfolio's file, so that every table can always be read."""
    for table in TABLES:
        if not folder.table_file(table).exists():
            write(folder, folder.table_file(table), schema(table).empty_table(), None)
