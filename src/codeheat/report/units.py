"""Which units are embedded, and what the page knows of each.

`pick` numbers the chosen units from 0, as `n`, the most wanted first. Every section is in that order, so a
section that runs out of room loses the least wanted. In the page, `n` is a unit's index.
"""

import json
from collections.abc import Iterable

from codeheat.queries.database import Connection, Row, fetch, stream
from codeheat.report.privacy import Mask
from codeheat.report.section import Section, fill

MAX_UNITS = 12_000
MAX_DETAILED_UNITS = 3_000
_DETAILED_UNITS_A_PROJECT = 200

# A unit's turn is its best place in any list that the page can show, times the number of such lists.
_PICK = """
CREATE TEMP TABLE picked AS
WITH counts AS (
    SELECT count(DISTINCT project) AS projects, count(DISTINCT language) AS languages,
        count(DISTINCT team) + 1 AS teams
    FROM hotspots
), places AS (
    SELECT rank, project, unit_id, project_rank,
        row_number() OVER (PARTITION BY project, language ORDER BY rank) AS in_group,
        row_number() OVER (PARTITION BY language ORDER BY rank) AS in_language,
        row_number() OVER (PARTITION BY team ORDER BY rank) AS in_team,
        if(is_hard, row_number() OVER (PARTITION BY is_hard ORDER BY rank), NULL) AS among_hard,
        least(row_number() OVER (PARTITION BY project ORDER BY difficulty DESC, rank),
            row_number() OVER (PARTITION BY project ORDER BY loc DESC, rank)) AS by_measure
    FROM hotspots
), extremes AS (
    SELECT rank, min(place) AS place FROM (
        SELECT unnest(ranks) AS rank, generate_subscripts(ranks, 1) AS place FROM (
            SELECT unnest([min_by(rank, (-mccabe, rank), 200), min_by(rank, (-loc, rank), 200),
                min_by(rank, (-coalesce(cognitive, 0), rank), 200), min_by(rank, (-difficulty, rank), 200),
                min_by(rank, (-coalesce(days_last_year, 0), rank), 200)]) AS ranks
            FROM hotspots))
    GROUP BY rank
), turns AS (
    SELECT rank, least(rank, project_rank * projects / 2, in_group * projects * 1.5, in_language * languages * 2,
        in_team * teams, among_hard, by_measure * projects * 2, extremes.place * 8, listed.place * 4) AS turn
    FROM places CROSS JOIN counts LEFT JOIN extremes USING (rank)
    LEFT JOIN (
        SELECT key[1] AS project, key[2] AS unit_id, min(key[3]::BIGINT) AS place
        FROM unnest($changed::JSON::TEXT[][]) AS _(key) GROUP BY ALL
    ) AS listed USING (project, unit_id)
    ORDER BY turn, rank LIMIT $most
)
SELECT row_number() OVER (ORDER BY turn, rank) - 1 AS n, hotspots.* EXCLUDE (declaration)
FROM turns JOIN hotspots USING (rank)
"""

_UNITS = """
SELECT rank, project_rank, project, unit_id, left(qualified_name, 300) AS name, left(path, 1000) AS path, language,
    cell, start_line, end_line, loc, mccabe, cognitive, nesting, parameters, difficulty, is_hard, is_hot, heat,
    round(activity, 3) AS activity, days_last_year, revisions, revisions_last_year, fixes, authors,
    difficulty_change, mccabe_change, loc_change, left(why, 300) AS why, team, active_authors,
    is_accepted, left(accepted_reason, 500) AS accepted_reason, accepted_up_to, accepted_until
FROM picked ORDER BY n
"""


def pick(db: Connection, changes: Iterable[Row], mask: Mask) -> Section:
    """Make the table `picked`, which the other sections read. `changes` are those that the page lists."""
    changed = json.dumps([(row["project"], row["unit_id"], str(row["place"])) for row in changes])
    fetch(db, _PICK, {"most": MAX_UNITS, "changed": changed})
    return fill("units", map(mask, stream(db, _UNITS)))


def detailed_count(embedded: int, project_count: int) -> int:
    """How many of the embedded units get their source and history, if these fit."""
    return min(embedded, MAX_DETAILED_UNITS, _DETAILED_UNITS_A_PROJECT * max(2, project_count))
