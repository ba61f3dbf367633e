"""The projects, and what a reader should know before comparing them."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from codeheat.queries.database import Connection, Row, column_names, fetch

COLUMNS = [*column_names("projects"), "age_days", "flags"]
OLD_AFTER_DAYS = 7
NOTABLY_UNANALYSED = 0.01


class Flag(NamedTuple):
    """A reason to read a project's figures with care. Every command, export and page takes its flags from here."""

    label: str
    meaning: str
    summary: str | None = None
    """What follows a count of such projects, if the flag is worth a place on a first screen."""


def project_rows(connection: Connection) -> list[Row]:
    """The rows of `projects` by name, with `age_days` (since the last success), `notes` and their labels, `flags`."""
    rows = fetch(connection, "FROM projects ORDER BY lower(project), project")
    now = datetime.now(UTC)
    newest_first = sorted((row for row in rows if row["as_of"]), key=lambda row: row["as_of"], reverse=True)
    hashes = Counter(map(_shared_hash, newest_first))
    usual = max(hashes, key=hashes.__getitem__, default=None)
    for row in rows:
        success = row["last_success_at"]
        row["age_days"] = round((now - success).total_seconds() / 86400, 3) if success else None
        row["notes"] = list(_flags(row, usual, now.date())) if row["commit_sha"] else [_why_unmeasured(row)]
        row["flags"] = [flag.label for flag in row["notes"]]
    return rows


def _shared_hash(row: Row) -> str:
    """Less the part for the project's own scope globs, which are meant to differ."""
    return str(row["settings_hash"]).partition("-")[0]


def _why_unmeasured(row: Row) -> Flag:
    if row["status"] == "failed":
        return Flag("failed", f"It has never been read. {row['last_error']}", "failed")
    if row["status"] == "empty":
        return Flag("no commits", "The repository has no commits.")
    return Flag("no snapshot", "It has no commit up to the days that were asked for.")


def _flags(row: Row, usual_hash: str | None, today: date) -> Iterator[Flag]:
    as_of, unanalysed = row["as_of"], row["unanalysed_share"] or 0
    if row["is_stale"]:
        meaning = f"The latest run failed, so the figures are from an earlier one. {row['last_error']}"
        yield Flag("stale", meaning, "stale")
    if row["is_stale"] or (today - as_of).days > OLD_AFTER_DAYS:
        meaning = f"The figures are those of that day{', as asked with --at' if row['is_pinned'] else ''}."
        yield Flag(f"as of {as_of}", meaning, "with old figures")
    if unanalysed >= NOTABLY_UNANALYSED:
        meaning = f"{unanalysed:.0%} of the code could not be read, and is in none of the figures."
        yield Flag(f"{unanalysed:.0%} not analysed", meaning, "with unanalysed code")
    if _shared_hash(row) != usual_hash:
        meaning = (
            "It was measured with other settings or rules than most projects, so comparisons may mislead."
        )
        yield Flag("other settings", meaning, "measured with other settings")
    if row["total_heat"] is None and row["unit_count"]:
        yield Flag("no history", "It was read without history, so its units have no heat and none is hot.")
    if not row["has_run"]:
        meaning = "The figures are from its newest snapshot. Its units are ranked after a `codeheat run`."
        yield Flag("backfill only", meaning, "only backfilled")
