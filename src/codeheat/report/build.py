"""Gathers the report's data and writes the file."""

import uuid
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from codeheat.errors import UsageError
from codeheat.forges.links import site_of
from codeheat.queries.database import VIEWS, Connection, connect, fetch
from codeheat.ranking import HEAT_FORMULA, HEAT_IN_WORDS
from codeheat.report import changes, page, projects, reviews, units
from codeheat.report.cache import Cache
from codeheat.report.histories import commits_a_unit, histories
from codeheat.report.privacy import Contents, Mask
from codeheat.report.section import fill
from codeheat.report.source import sources
from codeheat.storage.columns import MCCABE_BANDS, SIZE_BANDS
from codeheat.storage.folder import DataFolder
from codeheat.storage.links import linked_copy

_TABLES_READ = [table for table in VIEWS if table != "runs"]
_UNITS_WORTH_THREADS = 50_000
_DEFINITIONS = {
    "heat_in_words": HEAT_IN_WORDS,
    "heat_formula": HEAT_FORMULA,
    "bands": {
        "mccabe_bands": [band.label for band in MCCABE_BANDS],
        "size_bands": [band.label for band in SIZE_BANDS],
    },
}


def write_report(
    folder: DataFolder,
    *,
    source: bool = True,
    authors: bool = True,
    target: Path | None = None,
    tables: DataFolder | None = None,
) -> Path:
    """Replace the folder's report, or `target`, and return its path.

    Hold the portfolio's lock, or give the `tables` to read.

    What `Contents.remember` has left out of the folder's own report stays out of it, and out of every copy.
    """
    contents = Contents(source=source, authors=authors) & Contents.remembered(folder)
    tables, kept = tables or linked_copy(folder), Cache(folder)
    with connect(tables, _TABLES_READ) as db:
        html = page.render(_gather(db, folder, tables, Mask(db, contents), kept), kept)
    if target is not None:
        _write_elsewhere(target, html)
        return target
    with folder.replacing(folder.report, sync=False) as temporary:
        temporary.write_bytes(html)
    kept.save()
    return folder.report


def _gather(
    db: Connection, folder: DataFolder, tables: DataFolder, mask: Mask, kept: Cache
) -> dict[str, bytes]:
    today = datetime.now(UTC).date()
    stored = fetch(db, "SELECT project, source, forge, web_url, as_of, unit_count FROM projects")
    if sum(row["unit_count"] or 0 for row in stored) < _UNITS_WORTH_THREADS:
        fetch(db, "SET threads = 1")
    count, newest = len(stored), max((row["as_of"] for row in stored if row["as_of"]), default=today)
    has_teams = bool(fetch(db, "SELECT 1 FROM hotspots WHERE team IS NOT NULL LIMIT 1"))
    periods = changes.periods(db, newest, count, has_teams=has_teams)
    picked = units.pick(db, (row for period in periods.values() for row in period.changes), mask)
    detailed = units.detailed_count(len(picked.rows), count)
    gathered = [
        projects.projects(db, folder, mask),
        projects.groups(db, len(picked.rows), mask),
        projects.trends(db, count),
        projects.files(db, count),
        projects.folders(db, count),
        *changes.sections(periods, mask),
        picked,
        histories(db, detailed, {row["project"]: site_of(row) for row in stored}, mask),
        sources(db, detailed, count, mask, kept),
    ]
    reviewed, caveats = (
        reviews.reviews(db, tables, periods[reviews.PERIOD].since, mask)
        if has_teams
        else (fill("reviews", ()), {})
    )
    sections = {section.name: section for section in (*gathered, reviewed)}
    meta = {
        **_DEFINITIONS,
        "today": today,
        "until": newest,
        "periods": {name: period.facts(newest) for name, period in periods.items()},
        "review": {"period": reviews.PERIOD, "caveats": caveats},
        "max_commits": commits_a_unit(count),
        "has_source": mask.contents.source,
        "has_authors": mask.contents.authors,
        "history_count": len(sections["histories"].rows),
        "source_count": len(sections["sources"].rows),
        "cut": [name for name, section in sections.items() if section.is_cut],
    }
    return {
        "meta": msgspec.json.encode(meta),
        **{name: section.to_json() for name, section in sections.items()},
    }


def _write_elsewhere(target: Path, html: bytes) -> None:
    """The temporary file stands beside the target, which may be on another disk than the data folder."""
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(html)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Can't write {target}: {error.strerror}. Give another --output.") from None
