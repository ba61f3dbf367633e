"""`codeheat query`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Annotated, Any

import typer

from codeheat.cli.options import Data, FormatOption, Store, as_text
from codeheat.cli.output import as_json, note, print_rows, print_table
from codeheat.cli.reading import opened
from codeheat.exports.layout import Column, Row
from codeheat.exports.text import one_line, safe_lines
from codeheat.queries.sql import run_sql, sandbox

TABLE_ROWS = 10_000


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="A query in DuckDB's SQL, or - to read stdin.")],
    format: FormatOption = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """Run SQL over all the tables.

    "SHOW TABLES" lists them, and "DESCRIBE hotspots" lists one's columns.
    """
    with _killed_by_ctrl_c(), opened(data, store=store) as reading, sandbox(reading.folder) as connection:
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if sql == "-" else as_text(sql)
        names, rows = run_sql(connection, text)
        if format != "table":
            print_rows(format, names, rows, ())
            return
        first = list(islice(rows, TABLE_ROWS + 1))
    if _is_text(names, first):
        print("\n\n".join(safe_lines(_cell(row[names[-1]])) for row in first[:TABLE_ROWS]))
    else:
        print_table([_column(name, first) for name in names], first[:TABLE_ROWS])
    if not first:
        note("No rows.")
    elif len(first) > TABLE_ROWS:
        note(f"A table stops at {TABLE_ROWS:,} rows. --format csv and json give all.")


@contextmanager
def _killed_by_ctrl_c() -> Iterator[None]:
    """Python's handler can't run while DuckDB is in one long step, and a query leaves nothing to finish."""
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _is_text(names: list[str], rows: list[Row]) -> bool:
    """A plan, or the column `source` alone, reads better with its lines kept."""
    is_single = names in (["source"], ["explain_key", "explain_value"])
    return is_single and any("\n" in _cell(row[names[-1]]) for row in rows)


def _column(name: str, rows: list[Row]) -> Column:
    sample = next((row[name] for row in rows if row[name] is not None), None)
    is_number = isinstance(sample, int | float | Decimal) and not isinstance(sample, bool)
    return Column(one_line(name), lambda row: _cell(row[name]), right=is_number)


def _cell(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, float):
        return str(round(value, 4)) if abs(value) >= 0.01 else f"{value:.3g}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    return as_json(value) if isinstance(value, bool | list | dict) else str(value)
