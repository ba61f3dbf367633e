"""`codeheat compare` and `codeheat status`: a row for each project or team."""

from typing import Annotated, Literal

import typer

from codeheat.cli.options import Data, FormatOption, Store, Tags, Teams
from codeheat.cli.output import note, page_width, print_lines, print_rows
from codeheat.cli.reading import Reading, caveat, opened, resolve_teams, warn_about
from codeheat.exports.comparison import comparison, hardest_first, team_comparison
from codeheat.exports.layout import Column, Row
from codeheat.queries import teams
from codeheat.queries.hotspots import Filter, team_names
from codeheat.queries.projects import COLUMNS

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[PROJECT]...", help="The projects. Default: all of them.")
]


def compare(
    projects: Names = None,
    by: Annotated[
        Literal["project", "team"], typer.Option(help="What each row is.", case_sensitive=False)
    ] = "project",
    tag: Tags = None,
    team: Teams = None,
    format: FormatOption = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """Put projects or teams, and their risk profiles, side by side.

    Projects stand in the order that you name them, or else with the highest share of hard code first.
    """
    needs_teams = bool(team) or by == "team"
    with opened(data, ["hotspots"] if needs_teams else [], store, only_these=True) as reading:
        chosen, wanted = reading.choose(projects, tag), _teams(reading, team)
        shown = teams.parts_of(reading.connection, chosen, wanted) if team else chosen
        if by == "team":
            within = Filter([row["project"] for row in shown], teams=wanted)
            rows = hardest_first(teams.team_rows(reading.connection, within))
        else:
            rows = shown if projects else hardest_first(shown)
    if format != "table":
        print_rows(format, teams.COLUMNS if by == "team" else COLUMNS, rows, ())
    elif rows and by == "team":
        print_lines(team_comparison(rows, shown, page_width()))
    elif rows:
        print_lines(comparison(rows, page_width()))
    if not rows:
        note(_nothing(chosen))
    elif team and by == "project":
        note("The figures are those of the team's units in each project.", style="dim")
    warn_about(shown)
    if needs_teams:
        _explain_unknown_teams(chosen)


def status(
    projects: Names = None,
    tag: Tags = None,
    team: Teams = None,
    format: FormatOption = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """Show each project's last success, last error and age.

    Projects that failed come first. Times are UTC. With --team, the projects in which that team has units.
    """
    with opened(data, ["hotspots"] if team else [], store, only_these=True) as reading:
        rows = chosen = reading.choose(projects, tag)
        if team:
            parts = teams.parts_of(reading.connection, chosen, _teams(reading, team))
            names = {row["project"] for row in parts}
            rows = [row for row in chosen if row["project"] in names]
    print_rows(format, COLUMNS, sorted(rows, key=lambda row: row["status"] != "failed"), _STATUS)
    if not rows:
        note(_nothing(chosen))
    if team:
        _explain_unknown_teams(chosen)


def _teams(reading: Reading, typed: list[str] | None) -> list[str | None]:
    return resolve_teams(typed, team_names(reading.connection)) if typed else []


def _nothing(chosen: list[Row]) -> str:
    return "None of these projects has such units." if chosen else "None of these projects has such a tag."


def _explain_unknown_teams(projects: list[Row]) -> None:
    caveat(
        "Left out, as their teams are not known before a `codeheat run` has succeeded",
        [row["project"] for row in projects if not row["has_run"]],
    )


def _age(row: Row) -> str:
    days = row["age_days"]
    if days is None:
        return "-"
    if days >= 2:
        return f"{int(days)} days"
    return f"{int(days * 24)} h" if days * 24 >= 1 else f"{max(0, int(days * 24 * 60))} min"


def _remarks(row: Row) -> str:
    remarks = [flag for flag in row["flags"] if flag in ("backfill only", "no history", "other settings")]
    if row["is_pinned"]:
        remarks.append("run with --at")
    if row["last_error"]:
        remarks.append(f"last error ({_minute(row, 'last_error_at')}): {row['last_error'].rstrip('.')}")
    return "; ".join(filter(None, [*remarks, row["warning"]]))


def _minute(row: Row, name: str) -> str:
    return f"{row[name]:%Y-%m-%d %H:%M}" if row[name] else "never"


_STATUS = (
    Column("Project", "project", style="cyan"),
    Column("Status", lambda row: f"{row['status']}, stale" if row["is_stale"] else row["status"]),
    Column("Last success", lambda row: _minute(row, "last_success_at")),
    Column("Age", _age, right=True),
    Column("As of", "as_of"),
    Column("Notes", _remarks, below=True, style="yellow"),
)
