"""Each period's changes, as `codeheat changes` finds them, and how far they moved the share of lines in hard units."""

from dataclasses import dataclass, replace
from datetime import date

from dateutil.relativedelta import relativedelta

from codeheat.queries.changes import LARGEST_FIRST, changes_since
from codeheat.queries.changes_teams import add_teams
from codeheat.queries.database import Connection, Row, fetch
from codeheat.queries.past_rules import assign_teams, rules_on
from codeheat.report.privacy import Mask
from codeheat.report.section import Section, fill

PERIODS = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
MAX_CHANGES = 1_500
"""Of each period."""

_DAYS_THAT_MATTER = """
SELECT landed_on AS day FROM main_line WHERE landed_on > $since UNION SELECT as_of FROM snapshots WHERE as_of > $since
"""
_CHANGES = f"""
SELECT overall, change, project, unit_id, left(qualified_name, 300) AS name, left(path, 1000) AS path, language,
    {{team}} AS team, cell, start_line, scope, heat, difficulty_before, difficulty, loc_before, loc,
    least(row_number() OVER (PARTITION BY change ORDER BY overall),
        row_number() OVER (PARTITION BY change, project, language, {{team}} ORDER BY overall) * $projects // 2) AS place
FROM (SELECT *, row_number() OVER (ORDER BY {LARGEST_FIRST}) AS overall FROM changed)
ORDER BY place, overall LIMIT $most
"""
_COUNTS = "SELECT project, language, {team} AS team, change, count(*) AS count FROM changed GROUP BY ALL ORDER BY ALL"

# A unit that was excluded, included or unread moves nothing, so a change of scope is never progress.
_MOVED = """
CREATE OR REPLACE TEMP TABLE moved AS
SELECT project, path, language, NULL::TEXT AS team,
    sum(if(is_edit, lines - lines_before, 0)) AS loc,
    sum(if(is_edit, if(difficulty >= hard_from, lines, 0) - if(difficulty_before >= hard_from, lines_before, 0), 0))
        AS hard_loc,
    sum(if(is_edit, 0, lines + lines_before)) AS rescoped_loc
FROM (
    SELECT *, if(scope = 'main' AND difficulty IS NOT NULL, loc, 0) AS lines,
        if(scope_before = 'main' AND difficulty_before IS NOT NULL, loc_before, 0) AS lines_before,
        scope IS NULL OR scope_before IS NULL OR (lines > 0) = (lines_before > 0) AS is_edit
    FROM unit_pairs WHERE lines + lines_before > 0
) GROUP BY project, path, language
"""
_PRESENT_TEAMS = """
UPDATE moved SET team = now.team FROM (SELECT DISTINCT project, path, team FROM hotspots) AS now
WHERE (moved.project, moved.path) = (now.project, now.path)
"""
_MOVES = """
SELECT project, language, team, sum(loc) AS loc, sum(hard_loc) AS hard_loc, sum(rescoped_loc) AS rescoped_loc
FROM moved GROUP BY ALL ORDER BY ALL
"""
_SPANS = "SELECT project, since, until, uses_main_line, is_young FROM periods ORDER BY project"


@dataclass(frozen=True)
class Period:
    """`spans` has the two days that were compared in each project."""

    since: date
    caveats: dict[str, list[str]]
    spans: list[Row]
    other_settings: list[str]
    changes: list[Row]
    counts: list[Row]
    moves: list[Row]

    def since_day(self, since: date) -> "Period":
        """The same from another day, if nothing happened between the two."""
        spans = [span | {"since": since} if span["uses_main_line"] else span for span in self.spans]
        return replace(self, since=since, spans=spans)

    def facts(self, until: date) -> Row:
        """A project has a trend if it had code at the start, and its two days are within a tenth of the period's."""
        slack = max(1, (until - self.since).days // 10)
        covered = [
            span["project"]
            for span in self.spans
            if not (span["uses_main_line"] and span["is_young"])
            and max(abs(span["since"] - self.since), until - span["until"]).days <= slack
        ]
        return {
            "since": self.since,
            "caveats": self.caveats,
            "compared": [(span["project"], span["since"]) for span in self.spans],
            "covered": covered,
            "other_settings": self.other_settings,
        }


def periods(db: Connection, until: date, project_count: int, *, has_teams: bool) -> dict[str, Period]:
    """The shortest first. One in whose added days nothing landed is not compared again."""
    days = [row["day"] for row in fetch(db, _DAYS_THAT_MATTER, {"since": until - PERIODS["year"]})]
    found: dict[str, Period] = {}
    last = None
    for name, length in PERIODS.items():
        since = until - length
        if last and not any(since < day <= last.since for day in days):
            last = last.since_day(since)
        else:
            last = _period(db, since, until, project_count, has_teams)
        found[name] = last
    return found


def _period(db: Connection, since: date, until: date, project_count: int, has_teams: bool) -> Period:
    changed = changes_since(db, since)
    spans = fetch(db, _SPANS)
    other_settings = []
    if not all(span["uses_main_line"] for span in spans):
        other_settings = [
            row["project"] for row in fetch(db, "FROM nearest WHERE has_other_settings ORDER BY ALL")
        ]
    changes, counts = [], []
    if any(changed.counts.values()):
        if has_teams:
            add_teams(db)
        team = "team" if has_teams else "NULL::TEXT"
        changes = fetch(db, _CHANGES.format(team=team), {"projects": project_count, "most": MAX_CHANGES})
        counts = fetch(db, _COUNTS.format(team=team))
    fetch(db, _MOVED)
    if has_teams:
        fetch(db, _PRESENT_TEAMS)
        assign_teams(db, "moved", rules_on(db, until))
    return Period(since, changed.caveats, spans, other_settings, changes, counts, fetch(db, _MOVES))


def sections(found: dict[str, Period], mask: Mask) -> list[Section]:
    """The top changes of each kind, overall and in each project; the counts of all; and the lines that they moved."""

    def rows(part: str) -> list[Row]:
        return [
            {"period": name} | mask(row) for name, period in found.items() for row in getattr(period, part)
        ]

    return [
        fill("changes", sorted(rows("changes"), key=lambda row: row["place"])),
        fill("change_counts", rows("counts")),
        fill("moves", rows("moves")),
    ]
