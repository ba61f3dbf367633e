"""`codeheat changes`."""

import shlex
import sys
from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal

import typer

from codeheat.cli.options import Data, Format, Paths, Projects, Store, Tags, Teams, as_text, limit_option
from codeheat.cli.output import note, print_rows, say
from codeheat.cli.reading import caveat, opened, resolve_teams, warn_about
from codeheat.errors import UsageError
from codeheat.exports.digest import digest, movement, period, tally
from codeheat.exports.layout import Column
from codeheat.exports.text import place
from codeheat.queries.changes import COLUMNS, TABLES_READ, Changes, changes_since
from codeheat.queries.changes_teams import add_teams, of_teams
from codeheat.queries.database import Row, narrow
from codeheat.queries.hotspots import team_names

_DEFAULT_LIMITS = {"table": 10, "markdown": 10, "csv": 0, "json": 0}
_TABLE = (
    Column("Change", "change", style="bold"),
    Column("Unit", "qualified_name", style="cyan"),
    Column("Difficulty", lambda row: movement(row, "difficulty"), right=True),
    Column("Lines", lambda row: movement(row, "loc"), right=True),
    Column("Rank", "rank", right=True),
    Column("Project", "project", below=True),
    Column("File", place, below=True, style="dim"),
    Column("Scope", lambda row: f"now {row['scope']}" if row["change"] == "excluded" else "", below=True),
)


def changes(
    since: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="Compare with the end of this day: 2024-03-01, 2024-03, 30d, 2y. Default: a month before --until.",
        ),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(
            metavar="DATE", help="Up to the end of this day. Default: each project's latest figures."
        ),
    ] = None,
    project: Projects = None,
    tag: Tags = None,
    team: Teams = None,
    path: Paths = None,
    minor: Annotated[
        bool, typer.Option("--all", help="Also list units that are not hard, and changes of less than 1.")
    ] = False,
    limit: Annotated[
        int | None, limit_option("How many of each kind. Default: 10, but all in csv and json.")
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json", "markdown"],
        typer.Option(help="A table for people, csv or json with all columns, or markdown for a ticket."),
    ] = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """List the hard units that are worse, new, better, gone or excluded since a date.

    A unit is worse or better when its difficulty moved by 1 or more. The largest changes of each kind come first.
    """
    first, last = days(since, until)
    paths = list(map(as_text, path or ()))
    limit = _DEFAULT_LIMITS[format] if limit is None else limit
    with opened(data, [*TABLES_READ, "rules"] if team else TABLES_READ, store) as reading:
        chosen = reading.choose(project, tag)
        names = [row["project"] for row in chosen]
        for table in ("main_line", "snapshots") if project or tag else ():
            narrow(reading.connection, reading.folder, table, names)
        found = changes_since(reading.connection, first, names, until=last, paths=paths, minor=minor)
        if team:
            add_teams(reading.connection)
            found = of_teams(found, resolve_teams(team, team_names(reading.connection, "changed")))
        if format == "markdown":
            command = command_line(
                "changes",
                *["--all"] * minor,
                since=[first],
                until=[last],
                project=project,
                tag=tag,
                team=team,
                path=paths,
            )
            sys.stdout.write(digest(found, stale(chosen), limit or None, command))
        else:
            _print_changes(found, format, limit)
    warn_about(chosen)


def days(since: str | None, until: str | None) -> tuple[date, date | None]:
    from dateutil.relativedelta import relativedelta

    from codeheat.config.dates import parse_date, today

    last = None if until is None else min(parse_date(until, last_day=True), today())
    first = (last or today()) - relativedelta(months=1) if since is None else parse_date(since)
    if first > today():
        raise UsageError(f"--since {first} is in the future. Give a past day, or an age such as 30d.")
    if last and last < first:
        raise UsageError(f"--until {last} is before --since {first}. Swap them, or give a later --until.")
    return first, last


def stale(projects: Sequence[Row]) -> list[str]:
    return [row["project"] for row in projects if row["is_stale"]]


def command_line(command: str, *flags: str, **options: Sequence[object] | None) -> str:
    """The same question, with days in place of ages, so that it can be asked again later."""
    given = ((name, value) for name, values in options.items() for value in values or () if value)
    words = [word for name, value in given for word in (f"--{name}", str(value))]
    return shlex.join(["codeheat", command, *words, *flags])


def _print_changes(found: Changes, format: Format, limit: int) -> None:
    if format == "table":
        say(
            f"{period(found).capitalize()}: {tally(found) if found.compared else 'nothing to compare'}.",
            style="bold",
        )
        if any(found.counts.values()):
            say()
    print_rows(format, COLUMNS, found.rows(limit or None), _TABLE)
    if limit and max(found.counts.values()) > limit:
        note(f"These are the first {limit:,} of each kind. --limit 0 lists all.", style="dim")
    for text, about in found.caveats.items():
        caveat(text, about)
