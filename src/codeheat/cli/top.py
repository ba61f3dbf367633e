"""`codeheat top`."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import chain, islice
from typing import Annotated

import typer

from codeheat.cli.options import (
    Data,
    Format,
    FormatOption,
    Paths,
    Projects,
    Store,
    Tags,
    Teams,
    as_text,
    limit_option,
)
from codeheat.cli.output import note, print_rows
from codeheat.cli.reading import Reading, caveat, opened, resolve, resolve_teams, warn_about
from codeheat.config.dates import parse_date, today
from codeheat.errors import UsageError
from codeheat.exports.layout import Column, Row
from codeheat.exports.text import NONE_HOT, figure, place, reason_with_limits
from codeheat.queries import past
from codeheat.queries.database import column_names
from codeheat.queries.hotspots import (
    GROUP_COLUMNS,
    By,
    Filter,
    Group,
    Top,
    languages,
    team_names,
    top_groups,
    top_units,
)
from codeheat.queries.past_rules import PastRules, rules_on

_DEFAULT_LIMIT = 20
_LANGUAGE_ALIASES = {"c++": "cpp", "c#": "csharp", "js": "javascript", "ts": "typescript", "py": "python"}
_RANK = Column("#", lambda row: str(row["rank"]), right=True)
_WHY = Column("Why", "why", below=True, style="dim")
_PROJECT = Column("Project", "project", below=True)
_REASON = Column("Reason", reason_with_limits, below=True)
_LAST_CHANGE = Column("Note", lambda row: f"last changed on {figure(row['last_changed_at'])}", below=True)


def top(
    by: Annotated[By, typer.Option(help="What to sort by.", case_sensitive=False)] = "rank",
    at: Annotated[str | None, typer.Option(metavar="DATE", help="The ranking as it was on this day.")] = None,
    per_project: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=2**31, help="At most N rows of each project.")
    ] = None,
    group: Annotated[
        Group | None, typer.Option(help="Add up the units of each file or folder.", case_sensitive=False)
    ] = None,
    project: Projects = None,
    tag: Tags = None,
    team: Teams = None,
    language: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only units in this language. Repeatable.")
    ] = None,
    path: Paths = None,
    accepted: Annotated[
        bool, typer.Option("--accepted", help="Only accepted units, with their reasons.")
    ] = False,
    orphaned: Annotated[
        bool, typer.Option("--orphaned", help="Only hard units that no active author has worked on.")
    ] = False,
    limit: Annotated[int | None, limit_option("How many rows: 20, or all with --per-project.")] = None,
    why: Annotated[bool, typer.Option(help="Say in the table why each unit ranks where it does.")] = False,
    format: FormatOption = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """List the units that are most worth refactoring, across all projects.

    Hot units come first: those that are hard, changed in the last year, and are not accepted. Changes are the days
    of that year on which a unit was added or revised. The first column is the rank, which `codeheat show` takes.
    """
    day = None if at is None else _past_day(at)
    head = Top(by, per_project, _DEFAULT_LIMIT if limit is None and not per_project else limit)
    with opened(data, ["hotspots", *(past.TABLES_READ if day else ())], store, only_these=not day) as reading:
        chosen = reading.choose(project, tag)
        names = [row["project"] for row in chosen]
        hot_counts, known_teams, rules = _ranked(reading, names, day, with_teams=bool(team))
        within = Filter(
            names if project or tag else None,
            _languages(reading, language or ()),
            [*map(as_text, path or ())],
            resolve_teams(team, known_teams),
            accepted=accepted,
            orphaned=orphaned,
        )
        has_heat = any(name in hot_counts for name in names)
        remarks = [_WHY] * why + [_REASON] * accepted + [_LAST_CHANGE] * orphaned
        if day and (orphaned or not group):
            _describe_past(reading, day, rules, within, head, format)
        if group:
            rows = top_groups(reading.connection, head, within, group)
            shape = GROUP_COLUMNS, _group_columns(group, by, has_heat=has_heat)
        else:
            rows = top_units(reading.connection, head, within)
            shape = column_names("hotspots"), hotspot_columns(by, has_heat=has_heat) + remarks
        first = list(islice(rows, 1))
        print_rows(format, shape[0], chain(first, rows), shape[1])
        if not first:
            note(_nothing(chosen, within, day))
        if day:
            _explain_past(reading, chosen, day)
        else:
            _explain_gaps(chosen, by, has_heat=has_heat, needs_authors=orphaned)
    if not (team or accepted or orphaned):
        caveat(NONE_HOT, [name for name in names if hot_counts.get(name) == 0])


def hotspot_columns(by: By = "rank", *, has_heat: bool = True) -> list[Column]:
    """For rows of `hotspots`."""
    return [
        _RANK,
        Column("Unit", "qualified_name", style="cyan"),
        *_figures(by, has_heat=has_heat, is_unit=True),
        Column("State", _state, style="red"),
        _PROJECT,
        Column("File", place, below=True, style="dim"),
    ]


def _state(row: Row) -> str:
    return next((word for word in ("hot", "accepted", "hard") if row[f"is_{word}"]), "")


def _group_columns(group: Group, by: By, *, has_heat: bool) -> list[Column]:
    counts = [("Hot", "hot_count")] * has_heat + [("Hard", "hard_count"), ("Units", "unit_count")]
    return [
        _RANK,
        Column(group.capitalize(), "path", style="cyan"),
        *_figures(by, has_heat=has_heat, is_unit=False),
        *(Column(title, name, right=True) for title, name in counts),
        _PROJECT,
        Column("First unit", "first_unit", below=True, style="dim"),
    ]


def _figures(by: By, *, has_heat: bool, is_unit: bool) -> list[Column]:
    figures = [
        ("Changes", "days_last_year", has_heat),
        ("Heat", "heat", has_heat and (is_unit or by == "heat")),
        ("Hot heat", "hot_heat", has_heat and not (is_unit or by == "heat")),
        ("McCabe", "mccabe", by == "mccabe" or is_unit),
        ("Cognitive", "cognitive", by == "cognitive" or not has_heat),
        ("Lines", "loc", True),
        ("Revisions", "revisions", by == "revisions" and has_heat),
    ]
    return [
        Column("Difficulty", lambda row: f"{row['difficulty']:,.1f}", right=True),
        *(Column(title, name, right=True) for title, name, is_shown in figures if is_shown),
    ]


def _past_day(text: str) -> date:
    if (day := parse_date(text)) > today():
        raise UsageError(f"--at {day} is in the future. Give today or an earlier day.")
    return day


def _hot_counts(projects: Sequence[Row]) -> dict[str, int]:
    """Of the projects whose `hotspots` have heat."""
    return {
        row["project"]: row["hot_count"]
        for row in projects
        if row["has_run"] and row["hot_count"] is not None
    }


def _ranked(
    reading: Reading, names: Sequence[str], day: date | None, *, with_teams: bool
) -> tuple[dict[str, int], list[str], dict[str, PastRules]]:
    """Make `hotspots` that of the day, if one is given.

    Returns the hot counts, the teams of now and then, and that day's rules.
    """
    teams = team_names(reading.connection) if with_teams else []
    if day is None:
        return _hot_counts(reading.projects), teams, {}
    rules = rules_on(reading.connection, day)
    known = [row for row in reading.projects if past.has_main_line(reading.folder, row)]
    hot_counts = past.rank_on(reading.connection, reading.folder, known, day, rules)
    if with_teams:
        past.add_teams(reading.connection, names, rules)
        teams = sorted({*teams, *team_names(reading.connection)})
    return hot_counts, teams, rules


def _describe_past(
    reading: Reading, day: date, rules: Mapping[str, PastRules], within: Filter, head: Top, format: Format
) -> None:
    """Active authors cost most, and only csv, json and `--orphaned` need them. The last needs them of all units."""
    departed = _departed(reading) if within.orphaned or format != "table" else None
    past.describe(reading.connection, day, rules, within, Top() if within.orphaned else head, departed)


def _nothing(chosen: Sequence[Row], within: Filter, day: date | None) -> str:
    if within != Filter(within.projects) or not chosen:
        return "No unit matches."
    return f"No units are known on {day}." if day else "There are no units in scope main."


def _departed(reading: Reading) -> Sequence[str]:
    from codeheat.config.settings import read_settings

    return read_settings(reading.folder.settings_file).departed


def _languages(reading: Reading, typed: Sequence[str]) -> list[str]:
    """A language that codeheat reads is no mistake, though no project is written in it."""
    if not typed:
        return []
    from codeheat.languages.registry import can_read

    present = languages(reading.connection)
    names = (_LANGUAGE_ALIASES.get(name.lower(), name.lower()) for name in typed)
    return [name if can_read(name) else resolve("language", name, present) for name in names]


def _explain_past(reading: Reading, projects: Sequence[Row], day: date) -> None:
    measured = [row for row in projects if row["commit_sha"]]
    known = [row for row in measured if past.has_main_line(reading.folder, row)]
    caveat(
        "Left out, as their past is not stored before a `codeheat run` with history",
        sorted({row["project"] for row in measured} - {row["project"] for row in known}),
    )
    fetched = {row["project"]: row["last_success_at"].date() for row in known if row["last_success_at"]}
    caveat(
        f"Commits up to {day} may be missing",
        [f"{name} (last read on {last})" for name, last in fetched.items() if last < day],
    )
    caveat("No run has succeeded", [row["project"] for row in projects if "failed" in row["flags"]])


def _explain_gaps(projects: Sequence[Row], by: By, *, has_heat: bool, needs_authors: bool) -> None:
    warn_about(projects)
    caveat(
        "Only backfilled, so there are no hot spots before a `codeheat run`",
        [row["project"] for row in projects if "backfill only" in row["flags"]],
    )
    without_history = [row["project"] for row in projects if row["has_run"] and "no history" in row["flags"]]
    if needs_authors:
        caveat("Left out, as their authors are not known without history", without_history)
    elif by in ("rank", "heat", "revisions"):
        where = "after the others, " if has_heat else ""
        caveat(f"Run without history, so ranked {where}by difficulty", without_history)
