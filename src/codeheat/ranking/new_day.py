"""Stored hot spots, ranked again on a later day. A small project's query is nearly all planning, so many share one."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from codeheat.ranking import accepted
from codeheat.ranking.database import select
from codeheat.ranking.hotspots import ranked_by_project
from codeheat.ranking.sql import EDITS
from codeheat.ranking.totals import TOTALS, Sums, counted_edits
from codeheat.storage.schema import schema

_UNIT_COLUMNS = schema("units").names
COLUMNS_READ = {
    "hotspots": list(dict.fromkeys([*_UNIT_COLUMNS, *accepted.COLUMNS])),
    "commits": [
        *("project", "commit_sha", "position", "authored_at", "committed_at"),
        *("is_fix", "is_bot", "is_ignored", "is_sweep"),
    ],
    "unit_changes": ["project", "commit_sha", "unit_id", "kind", "is_revision"],
    "main_line": ["project", "unit_id", "position", "landed_on", "loc", "mccabe", "difficulty"],
    "unit_authors": [
        *("project", "unit_id", "author", "author_email"),
        *("share", "last_changed_on", "is_main_author"),
    ],
}


class Stored(NamedTuple):
    """`tables` has the `COLUMNS_READ`, up to the commit of the hot spots; without history, only `hotspots`.

    No `accept` entry may have run out between their day and `as_of`.
    """

    project: str
    as_of: date
    hard_from: float
    has_history: bool
    tables: Mapping[str, pa.Table]


def rank_again(projects: Sequence[Stored]) -> dict[str, tuple[pa.Table, dict[str, Any]]]:
    """For each project, its `hotspots` and the `TOTALS` of its snapshot."""
    if not projects:
        return {}
    all_of = {table: _together(table, projects) for table in COLUMNS_READ}
    edits = select(
        f"FROM ({EDITS}) ORDER BY project", commits=all_of["commits"], unit_changes=all_of["unit_changes"]
    )
    hotspots = ranked_by_project(
        snapshot=pa.table({name: [getattr(p, name) for p in projects] for name in Stored._fields[:-1]}),
        snapshot_units=all_of["hotspots"].select(_UNIT_COLUMNS),
        edits=edits,
        landed_line=all_of["main_line"],
        unit_authors=all_of["unit_authors"],
        accepted=all_of["hotspots"].select(list(accepted.COLUMNS)),
    )
    own_hotspots, own_edits = dict(_by_project(hotspots)), dict(_by_project(edits))
    return {
        project.project: (
            own_hotspots.get(project.project, hotspots[:0]),
            _totals(project, own_edits.get(project.project, edits[:0])),
        )
        for project in projects
    }


def _together(table: str, projects: Sequence[Stored]) -> pa.Table:
    empty = schema(table).empty_table().select(COLUMNS_READ[table])
    parts = [project.tables[table] for project in projects if table in project.tables]
    return pa.concat_tables([empty, *parts]).combine_chunks()


def _by_project(rows: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    """Of rows that are in the order of their projects."""
    first = 0
    for name, count in (each.values() for each in pc.value_counts(rows["project"]).to_pylist()):
        yield name, rows.slice(first, count)
        first += count


def _totals(project: Stored, edits: pa.Table) -> dict[str, Any]:
    if not project.has_history:
        return dict.fromkeys(TOTALS)
    units, sums = project.tables["hotspots"], Sums()
    for _, unit_id, day, is_revision in counted_edits(edits):
        sums.add(unit_id, day, is_revision)
    accepted_ids = set(units["unit_id"].filter(units["is_accepted"]).to_pylist())
    return sums.on(units, project.as_of, project.hard_from, accepted_ids)
