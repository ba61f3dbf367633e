"""Ranking across projects, within the sort's fixed memory."""

import pyarrow as pa

from codeheat.ranking.portfolio import ranked_and_copies
from codeheat.storage.schema import from_records, schema


def test_ten_thousand_small_projects_are_ranked_in_order(tmp_path):
    count = 10_000
    units = from_records(
        "hotspots",
        [{"project": f"p{n}", "unit_id": "a", "heat": float(n * 7 % count), "loc": 1} for n in range(count)],
    )
    projects = (units.slice(n, 1) for n in range(count))
    with ranked_and_copies(projects, [], schema("people").empty_table(), tmp_path) as tables:
        found = {name: pa.table(rows) for name, rows in tables}
    assert found["hotspots"]["heat"].to_pylist() == list(reversed(range(count)))
    assert found["hotspots"]["rank"].to_pylist() == list(range(1, count + 1))
