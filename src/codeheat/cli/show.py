"""`codeheat show`."""

from typing import Annotated

import typer

from codeheat.cli.options import Data, FormatOption, Paths, Projects, Store, as_text, limit_option
from codeheat.cli.output import note, print_rows
from codeheat.cli.reading import Reading, opened, warn_about
from codeheat.cli.top import hotspot_columns
from codeheat.cli.unit import print_unit
from codeheat.errors import UsageError
from codeheat.exports.layout import Row
from codeheat.queries.database import column_names
from codeheat.queries.hotspots import Filter, find_units, is_rank, nearest_name
from codeheat.queries.places import parse_place, units_at
from codeheat.queries.unit_details import unit_details


def show(
    unit: Annotated[
        str,
        typer.Argument(
            metavar="UNIT", help="A rank from `codeheat top`, FILE:LINE, a unit_id, or part of a name."
        ),
    ],
    project: Projects = None,
    path: Paths = None,
    limit: Annotated[int, limit_option("How many matches, and rows of each table, to list.")] = 20,
    format: FormatOption = "table",
    data: Data = None,
    store: Store = None,
) -> None:
    """Show one unit: its source, hardest lines, whom to ask, history, coupled units and copies.

    If several units match, they are listed. With one --project, a number is the rank within that project.
    """
    with opened(data, ["hotspots", "copies", "people"], store) as reading:
        names = [row["project"] for row in reading.choose(project)] if project else None
        within = Filter(names, paths=tuple(map(as_text, path or ())))
        text = as_text(unit).strip()
        text = text[1:] if text.startswith("#") and is_rank(text[1:]) else text
        matches, count = _find(reading, text, within, limit or None)
        if not count:
            raise UsageError(_no_match(reading, text, within))
        if count > 1:
            columns = hotspot_columns(has_heat=matches[0]["heat"] is not None)
            print_rows(format, column_names("hotspots"), matches, columns)
            extent = f"; these are the first {len(matches):,}" if count > len(matches) else ""
            note(f"{count:,} units match{extent}. Pick one by its rank: codeheat show {matches[0]['rank']}")
            return
        found = matches[0] | unit_details(reading.connection, reading.folder, matches[0])
    if format == "table":
        print_unit(found, limit or None)
    else:
        print_rows(format, list(found), [found], ())
    if found["source"] is None:
        note("The unit's source isn't stored. `codeheat run` stores it again.")
    warn_about(reading.choose([found["project"]]))


def _no_match(reading: Reading, text: str, within: Filter) -> str:
    where = " with these filters" if within != Filter() else ""
    if not any(row["has_run"] for row in reading.projects):
        return "There are no hot spots before a `codeheat run` has succeeded."
    if is_rank(text):
        return f"No unit has rank {text}{where}. `codeheat top` lists the ranks, from 1."
    if place := parse_place(text):
        return f"No file like {place.path} has a ranked unit{where}. Only units in scope main are ranked."
    near = nearest_name(reading.connection, text, within)
    hint = f"Did you mean {near}?" if near else "Only units in scope main are ranked; see `codeheat top`."
    return f"No unit's name has '{text}'{where}. {hint}"


def _find(reading: Reading, text: str, within: Filter, limit: int | None) -> tuple[list[Row], int]:
    """The first matches, and how many there are. A callback's name may look like a file and line."""
    place = parse_place(text)
    if place and (units := units_at(reading.connection, reading.folder, place, within)):
        return units[:limit], len(units)
    return find_units(reading.connection, text, within, limit)
