"""The `hotspots` rows of one project's snapshot."""

from datetime import date

import pyarrow as pa

from codeheat.ranking import accepted
from codeheat.ranking.accepted import Acceptance, Entries
from codeheat.ranking.activity import Activity
from codeheat.ranking.database import select
from codeheat.ranking.sql import RANKED, described
from codeheat.storage.schema import conform, schema

_NO_HISTORY = Activity("", {name: schema(name).empty_table() for name in Activity.TABLES})
_RANKED_BY_PROJECT = f"""
SELECT * REPLACE (project_rank AS rank) FROM ({described(RANKED)}) ORDER BY project, project_rank
"""
_NO_ENTRIES = Acceptance()
_ACCEPTED = pa.schema(map(schema("hotspots").field, accepted.COLUMNS))


def rank_units(
    units: pa.Table,
    activity: Activity | None,
    commit: str,
    as_of: date,
    hard_from: float,
    unit_authors: pa.Table,
    acceptance: Acceptance = _NO_ENTRIES,
) -> pa.Table:
    """The `hotspots` of one project's `units` at a commit, best first. `rank` is `project_rank`.

    Without `activity`, heat and all else that comes from history is null.
    """
    if not units.num_rows:
        return schema("hotspots").empty_table()
    snapshot = {"project": units["project"][0].as_py(), "as_of": as_of, "hard_from": float(hard_from)}
    return ranked_by_project(
        snapshot=pa.Table.from_pylist([snapshot | {"has_history": activity is not None}]),
        snapshot_units=units,
        edits=activity.up_to(commit, activity.edits) if activity else _NO_HISTORY.edits,
        landed_line=_landed_line(activity, commit),
        unit_authors=unit_authors,
        accepted=pa.Table.from_pylist(acceptance.rows, _ACCEPTED),
    )


def ranked_by_project(**tables: pa.Table) -> pa.Table:
    """The `hotspots` of one project after another, each ranked alone, from the tables that `sql.py` names."""
    rows = select(_RANKED_BY_PROJECT, **tables)
    return conform("hotspots", rows)


def accept_units(
    units: pa.Table, activity: Activity | None, commit: str, as_of: date, entries: Entries
) -> Acceptance:
    """What the entries make of one project's `units` at a commit. With `activity` they follow renames and moves."""
    if not (entries.paths and units.num_rows):
        return Acceptance(unmatched=entries)
    paths = sorted(entries.paths)
    candidates = select(
        accepted.CANDIDATES,
        entry_paths=pa.table({"project": pa.repeat(units["project"][0], len(paths)), "path": paths}),
        snapshot_units=units,
        landed_line=_landed_line(activity, commit),
    )
    return accepted.apply_entries(entries, candidates.to_pylist(), as_of)


def _landed_line(activity: Activity | None, commit: str) -> pa.Table:
    return activity.main_line(commit) if activity else schema("main_line").empty_table()
