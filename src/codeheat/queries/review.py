"""A period's review for each team, project or tag. docs/review.md has the definitions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Literal

from codeheat.config.dates import today
from codeheat.forges.links import Site, site_of
from codeheat.queries import past
from codeheat.queries.changes import joins_as_written
from codeheat.queries.changes_pairs import pair_units
from codeheat.queries.changes_rule import KINDS
from codeheat.queries.database import Connection, Row, fetch, stream
from codeheat.queries.review_groups import LEADERS, Groups
from codeheat.queries.review_refactorings import commit_of, refactorings
from codeheat.queries.review_steps import ENOUGH_SHARE, Step, UnitKey, did_most, read_steps
from codeheat.queries.review_tables import follow_units, make_tables
from codeheat.storage.folder import DataFolder

By = Literal["team", "project", "tag"]
ChooseTeams = Callable[[list[str]], Sequence[str | None]]
"""From the teams that there were in the period to those that are wanted. None is for the units without one."""

TABLES_READ = ("projects", "hotspots", *past.TABLES_READ)
FATES = (
    "simplified",
    "deleted",
    "still hot",
    "left alone",
    "no longer hot",
    "accepted",
    "excluded",
    "unread",
)

_KNOWN_TEAMS = """
SELECT project, team, as_of = until AS is_present FROM hotspots JOIN periods USING (project)
UNION SELECT project, team, false FROM owners UNION SELECT project, team, false FROM owners_before"""
_FIGURES = """
SELECT project, team_before, team, cause,
    CASE
        WHEN NOT (was_hard AND is_hard) OR (was_accepted AND cause = 'worse') THEN cause
        WHEN is_accepted <> was_accepted THEN 'accepted'
        WHEN is_hot THEN 'revised again' ELSE 'cooled'
    END AS hot_cause,
    count(*) FILTER (was_hard) AS hard_count_before, count(*) FILTER (is_hard) AS hard_count,
    sum(if(was_hard, loc_before, 0)) AS hard_loc_before, sum(if(is_hard, loc, 0)) AS hard_loc,
    count(*) FILTER (was_hot) AS hot_count_before, count(*) FILTER (is_hot) AS hot_count
FROM reviewed WHERE was_hard OR is_hard GROUP BY ALL"""
_UNIT = "project, unit_id, path, qualified_name, team, difficulty_before, difficulty"
_CHANGES = f"""
SELECT change, {_UNIT}, loc_before, loc, scope FROM reviewed WHERE change IS NOT NULL
ORDER BY list_position({list(KINDS)}, change),
    round(abs(if(change = 'excluded', 0, coalesce(difficulty, 0)) - coalesce(difficulty_before, 0)), 1) DESC,
    project, path, qualified_name, unit_id"""
_LEADERS = f"""
SELECT CASE
        WHEN cause IN ('excluded', 'unread') THEN cause
        WHEN cause = 'gone' THEN 'deleted'
        WHEN cause = 'better' AND (NOT is_hard OR difficulty <= {1 - ENOUGH_SHARE} * difficulty_before)
            THEN 'simplified'
        WHEN is_accepted THEN 'accepted'
        WHEN revisions = 0 AND difficulty = difficulty_before THEN 'left alone'
        WHEN is_hot THEN 'still hot' ELSE 'no longer hot'
    END AS fate, {_UNIT}, team_before, revisions
FROM reviewed WHERE was_hot
QUALIFY row_number() OVER (PARTITION BY project, team_before ORDER BY rank_before) <= {LEADERS}
ORDER BY rank_before"""
_PLACES = """
WITH named AS (SELECT project, unit_id FROM followed WHERE has_been_hard)
SELECT DISTINCT ON (project, unit_id) * FROM (
    SELECT project, unit_id, commit_sha, path, if(cell IS NULL, start_line, NULL) AS line, NULL AS position
    FROM hotspots SEMI JOIN named USING (project, unit_id)
    UNION ALL
    SELECT project, unit_id, commit_sha, path, NULL, position
    FROM main_line SEMI JOIN named USING (project, unit_id) WHERE difficulty IS NOT NULL
) SEMI JOIN (FROM reviewed WHERE was_hot OR is_hot OR cause <> 'minor' OR revisions > 0) USING (project, unit_id)
ORDER BY position DESC NULLS FIRST"""
_TEAMS = """
SELECT project, unit_id, team FROM (SELECT project, unnest([unit_id, unit_id_before]) AS unit_id, team FROM reviewed)
SEMI JOIN (FROM steps WHERE has_been_hard AND after < before) USING (project, unit_id)"""


@dataclass(frozen=True)
class Review:
    """`groups` have `review_groups.COLUMNS`, the most hot units first. `caveats` are as those of `Changes`."""

    since: date
    until: date
    by: By
    groups: list[Row]
    caveats: dict[str, list[str]]


def review(
    connection: Connection,
    folder: DataFolder,
    projects: Sequence[Row],
    since: date,
    until: date | None = None,
    *,
    by: By | None = None,
    tags: Sequence[str] = (),
    teams: ChooseTeams | None = None,
) -> Review:
    """Of these rows of `projects`. Without `by`: by team if there is any, else by project.

    By tag, only the `tags` make groups, if any are given. The connection needs TABLES_READ, and is used up.
    """
    with joins_as_written(connection):
        follow_units(connection, since, until)
        _, caveats = pair_units(
            connection, since, until, [row["project"] for row in projects], snapshots=False
        )
        periods = {row["project"]: row for row in fetch(connection, "FROM periods")}
        until = max((row["until"] for row in periods.values()), default=until or today())
        if not periods:
            return Review(since, until, by or "project", [], caveats)
        covered = {row["project"]: row for row in projects if row["project"] in periods}
        has_teams = by in (None, "team") or teams is not None
        make_tables(connection, folder, list(covered.values()), since, until, teams=has_teams)
        known = fetch(connection, _KNOWN_TEAMS) if has_teams else []
        names = sorted({row["team"] for row in known} - {None})
        by = by or ("team" if names else "project")
        groups = _groups(covered, by, tags, teams(names) if teams else None)
        for row in (row for row in known if row["is_present"]):
            groups.of(row["project"], row["team"])  # Also those with no hard code.
        _fill(
            groups,
            connection,
            folder,
            periods,
            {name: site_of(row) for name, row in covered.items()},
        )
    rows: list[Row] = [
        {"group": name, "by": by, "since": since, "until": until} | group.row()
        for name, group in groups.by_name.items()
    ]
    rows.sort(key=lambda row: (row["group"] is None, -row["hot_count"], -row["hard_loc"], row["group"]))
    return Review(since, until, by, rows, caveats)


def _groups(
    projects: Mapping[str, Row], by: By, tags: Sequence[str], teams: Sequence[str | None] | None
) -> Groups:
    @cache
    def groups_of(project: str, team: str | None) -> Sequence[str | None]:
        if teams is not None and team not in teams:
            return ()
        if by == "tag":
            own = dict.fromkeys(projects[project]["tags"] or ())
            return [tag for tag in own if not tags or tag in tags] or [None]
        return [team if by == "team" else project]

    groups = Groups(groups_of)
    for project in projects if by != "team" and teams is None else ():
        groups.of(project, None)
    return groups


def _fill(
    groups: Groups,
    connection: Connection,
    folder: DataFolder,
    periods: Mapping[str, Row],
    sites: Mapping[str, Site | None],
) -> None:
    groups.add_figures(stream(connection, _FIGURES))
    groups.add_revisions(stream(connection, "FROM revised"))
    steps = read_steps(connection)
    linked = _Links(connection, sites)
    for row in _changes(connection, steps):
        for group in groups.of(row["project"], row["team"]):
            group.changes.append(linked(row))
    for row in fetch(connection, _LEADERS):
        for group in groups.of(row["project"], row["team_before"]):
            group.leaders.append(linked(row))
    for row in _refactorings(connection, refactorings(connection, folder, steps, periods)):
        for group in groups.of(row["project"], row["team"]):
            group.refactorings.append(linked(row))


def _changes(connection: Connection, steps: Mapping[UnitKey, Sequence[Step]]) -> Iterator[Row]:
    for row in fetch(connection, _CHANGES):
        own = steps.get((row["project"], row["unit_id"]), ())
        if row["change"] == "excluded":
            own = ()
        elif row["change"] == "gone":
            own = own[-1:]
        yield row | commit_of(did_most(own, 1 if row["change"] in ("worse", "new") else -1))


def _refactorings(connection: Connection, rows: list[Row]) -> list[Row]:
    """With their teams, the largest first. Those of a unit that was there on neither day are left out."""
    teams = (
        {(row["project"], row["unit_id"]): row["team"] for row in fetch(connection, _TEAMS)} if rows else {}
    )
    rows = [row | {"team": teams[key]} for row in rows if (key := (row["project"], row["unit_id"])) in teams]
    return sorted(
        rows, key=lambda row: (round((row["difficulty"] or 0) - row["difficulty_before"], 1), row["project"])
    )


class _Links:
    """Adds `url` and `commit_url`. A unit that the latest run lacks is linked by its file, when it was last there."""

    def __init__(self, connection: Connection, sites: Mapping[str, Site | None]) -> None:
        self._sites = sites
        self._places: dict[UnitKey, tuple[str, str, int | None]] = {}
        if any(sites.values()):
            for row in stream(connection, _PLACES):
                self._places[row["project"], row["unit_id"]] = row["commit_sha"], row["path"], row["line"]

    def __call__(self, row: Row) -> Row:
        site, place = self._sites[row["project"]], self._places.get((row["project"], row["unit_id"]))
        links = {"url": site.file(*place) if site and place else None}
        if "commit_sha" in row:
            links["commit_url"] = site.commit(row["commit_sha"]) if site and row["commit_sha"] else None
        return row | links
