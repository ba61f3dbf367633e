"""The report's size, and the time to build and to use it, on a generated portfolio.

    python benchmarks/report_size.py FOLDER [--projects 500] [--units 2000]

FOLDER is filled once, with tables alone: no repository is read. Times in the page need `chromium` on PATH.
"""

import argparse
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

from codeheat.migrations.folder import make_writable
from codeheat.publishing import write_portfolio_tables
from codeheat.storage import parquet
from codeheat.storage.columns import MCCABE_BANDS, SIZE_BANDS
from codeheat.storage.folder import DataFolder
from codeheat.storage.schema import conform, schema

COMMITS = 1000
SNAPSHOTS = 60
VIEWS = (
    "units",
    "units?sort=name",
    "units?state=hot",
    "units?q=handle+77",
    "overview?language=go",
    "changes",
    "projects",
    "changes?period=year",
    "projects?group=tag",
    "project?name=company/service-7",
)
_SHARES = ", ".join(
    f"{share} AS {band.column}"
    for bands in (SIZE_BANDS, MCCABE_BANDS)
    for band, share in zip(bands, ("0.7 - x", "0.3", "x * 0.6", "x * 0.3", "x * 0.1"), strict=True)
)
_SETUP = f"""
SET TimeZone = 'UTC';
CREATE MACRO chance(a, b) AS (hash(a || '/' || b) % 1000000 + 1) / 1000001;
CREATE MACRO sha(p, c) AS sha1(p || '/' || c);
CREATE MACRO moment(c) AS current_date::TIMESTAMPTZ - to_days(({COMMITS} - c)::INT);
CREATE TABLE names AS SELECT p, 'company/service-' || p AS project FROM range($projects) AS t(p);
CREATE TABLE base AS
SELECT project, p, u, left(md5(p || '/' || u), 16) AS unit_id, sha(p, {COMMITS}) AS commit_sha,
    'src/main/package_' || u // 120 || '/module_number_' || u // 12 || '.src' AS path,
    'RequestProcessor' || u // 12 || '.handle_case_' || u AS qualified_name, 'main' AS scope,
    ['python', 'java', 'go', 'typescript', 'cpp', 'rust'][1 + (p + (u // 12 % 7 = 0)::INT + (u < 12)::INT) % 6]
        AS language,
    least(400, 1 / chance(unit_id, 'm') ** 0.6)::INT AS mccabe, mccabe * 4 + u % 9 AS loc,
    least(300, 1 / chance(unit_id, 'r') ** 0.7)::INT - 1 AS revisions,
    revisions * chance(p, 'a') AS activity, mccabe - 1 + loc / 10 AS difficulty, activity * difficulty AS heat
FROM names, range($units) AS t(u);
CREATE TABLE hotspots AS
SELECT *, row_number() OVER (ORDER BY heat DESC, mccabe DESC, loc DESC, unit_id) AS rank,
    row_number() OVER (PARTITION BY p ORDER BY heat DESC, mccabe DESC, loc DESC, unit_id) AS project_rank,
    1 + u % 12 * 50 AS start_line, start_line + loc AS end_line, mccabe + u % 5 AS cognitive,
    difficulty >= 15 AS is_hard, is_hard AND revisions > 2 AS is_hot, revisions // 3 AS days_last_year,
    current_date AS as_of, revisions // 3 AS revisions_last_year, 1 + revisions // 9 AS authors,
    'changed on ' || revisions // 3 || ' days in the last year by 5 authors; McCabe ' || mccabe AS why
FROM base ORDER BY rank;
CREATE TABLE snapshots AS
SELECT project, 'https://github.com/' || project AS source, current_date - (30 * s)::INT AS as_of,
    sha(p, {COMMITS} - s) AS commit_sha, 'same' AS settings_hash, 'python' AS main_language,
    $units // 12 AS file_count, $units * 16 AS loc, $units AS unit_count, $units * 13 AS unit_loc,
    chance(p, 'x') * 0.4 + 0.05 * (1 + sin(p + s / 9)) AS x, {_SHARES}, x AS hard_share, 15 AS hard_from,
    chance(p, 'a') * 9000 AS total_heat, 900 AS revisions_last_year, x * 1.5 AS hard_revision_share, p
FROM names, range({SNAPSHOTS}) AS t(s) ORDER BY p;
CREATE TABLE projects AS
SELECT *, ['team-' || p % 12] AS tags, 'ok' AS status, false AS is_stale, true AS has_run
FROM snapshots WHERE as_of = current_date;
CREATE VIEW commits AS
SELECT project, p, sha(p, c) AS commit_sha, c AS position, 'Author ' || (p + c) % 40 AS author,
    moment(c) AS committed_at, moment(c) AS landed_at, false AS is_boundary, c % 4 = 0 AS is_fix,
    'Handle one more of the cases that customers have reported, number ' || c AS subject
FROM names, range(1, {COMMITS} + 1) AS t(c);
CREATE VIEW unit_changes AS
SELECT * REPLACE (greatest(1, mccabe - (revisions - r) // 2) AS mccabe, sha(p, c) AS commit_sha),
    if(r = 0, 'added', 'modified') AS kind, r > 0 AS is_revision, moment(c) AS changed_at
FROM (SELECT *, 1 + floor((r + chance(unit_id, 'c')) * {COMMITS} / (revisions + 1))::INT AS c
    FROM (SELECT *, unnest(range(revisions + 1)) AS r FROM base));
CREATE VIEW main_line AS
SELECT * REPLACE (mccabe - 1 + loc / 10 AS difficulty, if(r = 0, 'added', 'changed') AS kind),
    c AS position, changed_at::DATE AS landed_on
FROM unit_changes;
CREATE VIEW sources AS
SELECT project, p, unit_id, repeat(E'    if left < right and items[left] < limit: left += 1\\n', loc) AS source
FROM base;
"""


def generate(folder: DataFolder, projects: int, units: int) -> None:
    make_writable(folder)
    database = duckdb.connect()
    database.execute(_SETUP.replace("$projects", str(projects)).replace("$units", str(units)))

    def write(table: str, path: Path, where: str = "true") -> None:
        rows = database.sql(f"FROM {table} WHERE {where}").to_arrow_table()
        absent = {name: None for name in schema(table).names if name not in rows.column_names}
        parquet.write(folder, path, conform(table, rows, **absent), None)

    for number, name in database.sql("FROM names").fetchall():
        for table in ("sources", "hotspots", "projects"):
            write(table, folder.state_file(table, name), f"p = {number}")
        for table in ("snapshots", "commits", "unit_changes", "main_line"):
            write(table, folder.table_file(table, name), f"p = {number}")
    write_portfolio_tables(folder)


def measure_build(folder: DataFolder) -> None:
    command = [
        sys.executable,
        "-c",
        "from codeheat.cli import main; main()",
        "report",
        "--data",
        folder.root,
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"size   {folder.report.stat().st_size / 1e6:.1f} MB")
    print(f"build  {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB at most")


def measure_page(report: Path, chromium: str) -> None:
    """CPU time of the page's main thread for each step. The first chart starts the library."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page(offline=True)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        spent = 0.0
        for view in ("overview", "the first chart", *VIEWS, None):
            if view == "the first chart":
                page.locator(".chart").scroll_into_view_if_needed()
                page.wait_for_selector(".chart.is-drawn", timeout=120_000)
            elif view:
                page.goto(f"{report.as_uri()}#{view}", timeout=120_000)
                page.wait_for_selector(f"body[data-shown='#{view}']")
            else:
                page.locator(".ranking a.name").first.click()
                page.wait_for_selector(".of-unit")
            metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
            print(f"page   {(metrics['TaskDuration'] - spent) * 1000:5.0f} ms  {view or 'a unit'}")
            spent = metrics["TaskDuration"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--projects", type=int, default=500)
    parser.add_argument("--units", type=int, default=2000, help="in each project")
    arguments = parser.parse_args()
    folder = DataFolder.at(arguments.folder)
    if not folder.root.exists():
        generate(folder, arguments.projects, arguments.units)
        print("Generated. Run this again to measure, in a process that is free of the generator's memory.")
        return
    measure_build(folder)
    if chromium := shutil.which("chromium"):
        measure_page(folder.report, chromium)


if __name__ == "__main__":
    main()
