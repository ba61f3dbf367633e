"""The aggregates. Each is over all of a project's units, embedded or not."""

from collections import defaultdict

from codeheat.forges.links import site_of
from codeheat.queries.database import Connection, Row, stream
from codeheat.queries.hotspots import Filter, Top, top_groups
from codeheat.queries.projects import Flag, project_rows
from codeheat.report.privacy import Mask, without_paths
from codeheat.report.section import Section, fill
from codeheat.storage.columns import MCCABE_BANDS, SIZE_BANDS, Band
from codeheat.storage.folder import DataFolder

MAX_TREND_POINTS = 30_000
MAX_FILES = 25_000
MAX_FOLDERS = 10_000
_LONGEST_MESSAGE = 700
_MOST_POINTS_A_PROJECT = 120
_MOST_FILES_A_PROJECT = 1_500


def _lines(measure: str, bands: tuple[Band, ...]) -> str:
    tests = (f"{measure} >= {b.low}" + (f" AND {measure} <= {b.high}" if b.high else "") for b in bands)
    return "[" + ", ".join(f"sum(if({test}, loc, 0))::BIGINT" for test in tests) + "]"


_PROJECT_COLUMNS = (
    *("tags", "is_stale", "has_run", "as_of", "commit_sha", "main_language", "file_count", "loc"),
    *("unit_count", "unit_loc", "hard_from", "hot_count", "hard_share", "total_heat"),
    *("revisions_last_year", "hard_revision_share"),
)
_FOLDER_COLUMNS = ("path", "loc", "unit_count", "hard_count", "hot_count", "hot_heat", "difficulty")

_GROUPS = f"""
SELECT project, language, team, count(*) AS unit_count, sum(loc)::BIGINT AS loc,
    {_lines("mccabe", MCCABE_BANDS)} AS mccabe_lines, {_lines("loc", SIZE_BANDS)} AS size_lines,
    sum(heat::DECIMAL(18, 9))::DOUBLE AS total_heat,
    sum(if(is_hard, loc, 0))::BIGINT AS hard_lines,
    sum(revisions_last_year)::BIGINT AS revisions_last_year,
    sum(if(is_hard, revisions_last_year, 0))::BIGINT AS hard_revisions, sum(is_hot::INT)::BIGINT AS hot_count,
    min(rank) FILTER (is_missing) AS missing_rank,
    max(heat) FILTER (is_missing) AS missing_heat,
    max(mccabe) FILTER (is_missing) AS missing_mccabe,
    max(loc) FILTER (is_missing) AS missing_loc,
    max(cognitive) FILTER (is_missing) AS missing_cognitive,
    max(difficulty) FILTER (is_missing) AS missing_difficulty,
    max(days_last_year) FILTER (is_missing) AS missing_days_last_year
FROM (SELECT *, rank NOT IN (SELECT rank FROM picked WHERE n < $embedded) AS is_missing FROM hotspots)
GROUP BY project, language, team ORDER BY min(rank)
"""

# Thinned evenly in time, so that a year of nightly snapshots doesn't crowd out a decade of monthly ones. A point's last
# field says what else than the code changed since the point before.
_TRENDS = """
WITH spans AS (
    SELECT project, as_of, settings_hash, hard_share, hard_revision_share, total_heat, loc, hot_count,
        unit_loc, revisions_last_year,
        if(count(*) OVER whole <= $points, as_of - min(as_of) OVER whole,
            ceil((as_of - min(as_of) OVER whole) * ($points - 1)
                / greatest(1, max(as_of) OVER whole - min(as_of) OVER whole))) AS step
    FROM snapshots WINDOW whole AS (PARTITION BY project)
), kept AS (
    SELECT *, lag(as_of) OVER in_order AS day_before, settings_hash <> lag(settings_hash) OVER in_order AS is_resettled
    FROM (FROM spans QUALIFY as_of = max(as_of) OVER (PARTITION BY project, step))
    WINDOW in_order AS (PARTITION BY project ORDER BY as_of)
), exclusions AS (
    SELECT project, list(DISTINCT landed_on) AS days FROM main_line
    WHERE scope IN ('vendored', 'generated') AND kind = 'changed' GROUP BY project
)
SELECT project,
    list((as_of, round(hard_share, 5), round(hard_revision_share, 5), round(total_heat, 3), loc, hot_count,
        unit_loc, revisions_last_year, CASE
            WHEN is_resettled THEN 'settings'
            WHEN len(list_filter(days, lambda day: day > day_before AND day <= as_of)) > 0 THEN 'scope'
        END) ORDER BY as_of) AS points
FROM kept LEFT JOIN exclusions USING (project) GROUP BY project ORDER BY project
"""

# A project's hottest and largest files, in turn. What is left of it becomes one tile in the page.
_FILES = """
WITH sums AS (
    SELECT project, path, sum(loc)::BIGINT AS loc, count(*) AS unit_count,
        min(rank) AS best_rank, round(max(heat), 6) AS heat, max(difficulty) AS difficulty
    FROM hotspots GROUP BY project, path
), placed AS (
    SELECT *, least(row_number() OVER (PARTITION BY project ORDER BY best_rank) * 2 - 1,
        row_number() OVER (PARTITION BY project ORDER BY loc DESC, path) * 2) AS turn
    FROM sums
)
SELECT project, list((left(path, 1000), loc, unit_count, heat, difficulty) ORDER BY turn) AS files
FROM (FROM placed QUALIFY row_number() OVER (PARTITION BY project ORDER BY turn) <= $files)
GROUP BY project ORDER BY min(best_rank)
"""


def projects(db: Connection, folder: DataFolder, mask: Mask) -> Section:
    """The source itself is not embedded, only the web page that it stands for."""

    def public(row: Row) -> Row:
        flags = [
            flag._asdict()
            | {"meaning": mask.text(without_paths(flag.meaning, row["source"], folder))[:_LONGEST_MESSAGE]}
            for flag in (*row["notes"], *_warnings(row, mask))
        ]
        site = site_of(row)
        return {
            "name": row["project"],
            **{name: row[name] for name in _PROJECT_COLUMNS},
            "mccabe_bands": [row[band.column] for band in MCCABE_BANDS],
            "size_bands": [row[band.column] for band in SIZE_BANDS],
            "flags": flags,
            "site": site
            and site._asdict() | {"files": site.file(row["commit_sha"], ""), "commits": site.commit("")},
        }

    hottest_first = sorted(project_rows(db), key=lambda row: -(row["total_heat"] or 0))
    return fill("projects", map(public, hottest_first))


def _warnings(row: Row, mask: Mask) -> list[Flag]:
    """What `status` says beside the flags: a warning, and the error of a backfill that left the figures whole."""
    is_unflagged = row["status"] == "failed" and row["commit_sha"] and not row["is_stale"]
    texts = [
        row["warning"] and mask.warning(row["warning"]),
        is_unflagged and f"The latest attempt failed. {row['last_error']}",
    ]
    return [Flag("warning", text) for text in texts if text]


def groups(db: Connection, embedded: int, mask: Mask) -> Section:
    """A row for each language and team of each project.

    `missing_*` is the best value among the units that are not embedded: the page tells from it how far down a
    filtered and sorted list is complete.
    """
    return fill("groups", map(mask, stream(db, _GROUPS, {"embedded": embedded})))


def trends(db: Connection, project_count: int) -> Section:
    """A project's first and last snapshots are always among its points."""
    points = min(_MOST_POINTS_A_PROJECT, max(3, MAX_TREND_POINTS // max(1, project_count)))
    return fill("trends", stream(db, _TRENDS, {"points": points}))


def files(db: Connection, project_count: int) -> Section:
    count = min(_MOST_FILES_A_PROJECT, max(2, MAX_FILES // max(1, project_count)))
    return fill("files", stream(db, _FILES, {"files": count}))


def folders(db: Connection, project_count: int) -> Section:
    """Each project's first rows of `codeheat top --group folder`."""
    top = Top(per_project=max(2, MAX_FOLDERS // max(2, project_count)))
    by_project = defaultdict(list)
    for row in top_groups(db, top, Filter(), "folder"):
        by_project[row["project"]].append([row[name] for name in _FOLDER_COLUMNS])
    return fill("folders", ({"project": name, "folders": rows} for name, rows in by_project.items()))
