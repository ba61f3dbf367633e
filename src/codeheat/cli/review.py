"""`codeheat review`."""

import sys
from functools import partial
from typing import Annotated, Literal

import typer

from codeheat.cli.changes import command_line, days, stale
from codeheat.cli.options import Data, Format, Projects, Store, Tags, Teams, limit_option
from codeheat.cli.output import note, page_width, print_lines, print_rows, print_table, say
from codeheat.cli.reading import Reading, caveat, opened, resolve, resolve_teams, warn_about
from codeheat.exports.digest import movement
from codeheat.exports.layout import Column, wrap
from codeheat.exports.review import (
    PLAIN,
    USUAL_LIMIT,
    blocks,
    heading,
    is_cut,
    is_quiet,
    label,
    review_digest,
)
from codeheat.exports.text import percent
from codeheat.queries import past
from codeheat.queries import review as query
from codeheat.queries.changes_rule import KINDS
from codeheat.queries.database import Row, narrow
from codeheat.queries.review_groups import COLUMNS

_MOST_GROUPS_TOLD = 10


def review(
    since: Annotated[
        str, typer.Option(metavar="DATE", help="From the end of this day: 2024-03-31, 2024-03, 3m, 1y.")
    ],
    until: Annotated[
        str | None,
        typer.Option(
            metavar="DATE", help="Up to the end of this day, month or quarter. Default: the latest figures."
        ),
    ] = None,
    by: Annotated[
        query.By | None,
        typer.Option(
            help="What makes a group. Default: team, or project if there are no teams.", case_sensitive=False
        ),
    ] = None,
    project: Projects = None,
    tag: Tags = None,
    team: Teams = None,
    limit: Annotated[
        int | None,
        limit_option("How many changes of each kind, and refactorings. Default: 3, but all in json."),
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json", "markdown"],
        typer.Option(
            help="A table for people, csv or json with a row for each group, or markdown for a ticket."
        ),
    ] = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """Review a period for each team, project or tag.

    It gives hard and hot code at the start and the end, the largest changes with their commits, what became of the
    leading hot spots, and what was observed after each refactoring. Changes of scope or team are kept apart.
    """
    first, last = days(since, until)
    most = USUAL_LIMIT if limit is None and format != "json" else limit or None
    with opened(data, query.TABLES_READ, store) as reading:
        chosen = reading.choose(project, tag)
        if project or tag:
            _narrow_past(reading, chosen)
        known_tags = {name for row in reading.projects for name in row["tags"] or ()}
        found = query.review(
            reading.connection,
            reading.folder,
            chosen,
            first,
            last,
            by=by,
            tags=[resolve("tag", name, known_tags) for name in tag or ()],
            teams=partial(resolve_teams, team) if team else None,
        )
    if format == "markdown":
        command = command_line(
            "review", since=[first], until=[found.until], by=[found.by], project=project, tag=tag, team=team
        )
        sys.stdout.write(review_digest(found, stale(chosen), most, command))
    else:
        _print(found, format, most)
    warn_about(chosen)


def _narrow_past(reading: Reading, projects: list[Row]) -> None:
    for table in past.TABLES_READ:
        narrow(reading.connection, reading.folder, table, [row["project"] for row in projects])


def _print(found: query.Review, format: Format, limit: int | None) -> None:
    if format == "table":
        _print_review(found, limit)
    else:
        print_rows(format, COLUMNS, (_cut(group, limit) for group in found.groups), ())
    for text, about in found.caveats.items():
        caveat(text, about)


def _cut(group: Row, limit: int | None) -> Row:
    kinds = ([row for row in group["changes"] if row["change"] == kind][:limit] for kind in KINDS)
    return group | {
        "changes": [row for rows in kinds for row in rows],
        "refactorings": group["refactorings"][:limit],
    }


def _print_review(found: query.Review, limit: int | None) -> None:
    say(f"From {found.since} to {found.until}{'' if found.groups else ': nothing to review'}.", style="bold")
    if found.groups:
        say()
    columns = [
        Column(found.by.capitalize(), label, style="cyan"),
        Column("Hard\nunits", lambda row: movement(row, "hard_count"), right=True),
        Column("Hot\nunits", lambda row: movement(row, "hot_count"), right=True),
        Column("Revisions\nin hard", lambda row: percent(row["hard_revision_share"]), right=True),
        *(Column(f"\n{kind.capitalize()}", kind, right=True) for kind in KINDS[:4]),
    ]
    print_table(columns, found.groups)
    busy = [group for group in found.groups if not is_quiet(group)]
    told = busy[: _MOST_GROUPS_TOLD if limit else None]
    for group in told:
        _print_group(group, limit)
    if len(told) < len(busy) or any(is_cut(group, limit) for group in told):
        groups = f", for the first {len(told)} groups" if len(told) < len(busy) else ""
        note(f"These are the first {limit:,} of each kind{groups}. --limit 0 lists all.", style="dim")


def _print_group(group: Row, limit: int | None) -> None:
    say()
    say(heading(group, PLAIN), style="bold cyan")
    width = page_width()
    for line in (line for lines in blocks(group, PLAIN, limit) for line in lines):
        if line.startswith("- "):
            parts = wrap(line[2:], width - 4) if width else [line[2:]]
            print_lines([(f"{'    ' if number else '  - '}{part}", "")] for number, part in enumerate(parts))
        else:
            say(line, style="bold")
