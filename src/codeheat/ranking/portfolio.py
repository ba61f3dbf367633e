"""What no project knows alone: ranks across projects, active authors, and copies.

DuckDB does the sorting within a fixed memory, and spills the rest to disk.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from codeheat.ranking.people import with_active_authors
from codeheat.ranking.sql import RANK_ORDER
from codeheat.storage.schema import schema

SMALLEST_COPY_LOC = 5
_BATCH_ROWS = 50_000

_RANKED = f"""
SELECT * REPLACE (row_number() OVER (ORDER BY {RANK_ORDER})::INT AS rank)
FROM ({with_active_authors("FROM units")}) ORDER BY rank
"""
_COPIES = f"""
SELECT project, unit_id, code_hash, (count(*) OVER same)::INT AS copy_count,
       (count(DISTINCT project) OVER same)::INT AS project_count, path, qualified_name, start_line, loc, mccabe
FROM units WHERE loc >= {SMALLEST_COPY_LOC}
WINDOW same AS (PARTITION BY code_hash)
QUALIFY copy_count > 1
ORDER BY max(loc) OVER (PARTITION BY code_hash) DESC, code_hash, project, path, start_line, unit_id
"""


@contextmanager
def ranked_and_copies(
    hotspots: Iterable[pa.Table], unit_authors: Iterable[pa.Table], people: pa.Table, scratch: Path
) -> Iterator[Iterator[tuple[str, pa.RecordBatchReader]]]:
    """From each project's rows, the tables `hotspots` and `copies`. Read each before asking for the next."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": "1GB",
        "preserve_insertion_order": False,  # To keep it, each arriving batch takes memory that can't spill.
        "temp_directory": str(scratch / "sort"),
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=config) as database:
        database.execute("SET enable_progress_bar = false")
        database.register("people", people)
        database.register("arriving", _batches("hotspots", hotspots))
        database.execute("CREATE TEMP TABLE units AS FROM arriving")
        database.register("arriving", _batches("unit_authors", unit_authors))
        database.execute(
            "CREATE TEMP TABLE unit_authors AS SELECT project, unit_id, author, author_email FROM arriving"
        )
        yield (
            (table, database.sql(query).to_arrow_reader(_BATCH_ROWS).cast(schema(table)))
            for table, query in (("hotspots", _RANKED), ("copies", _COPIES))
        )


def _batches(table: str, projects: Iterable[pa.Table]) -> pa.RecordBatchReader:
    return pa.RecordBatchReader.from_batches(
        schema(table), (batch for rows in projects for batch in rows.to_batches())
    )
