"""The options that several commands share. Give `Data` the default None and pass it to `DataFolder.at`."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Format = Literal["table", "csv", "json"]

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. Default: $CODEHEAT_DATA, else ./data."),
]
Store = Annotated[
    str | None,
    typer.Option(
        "--store", metavar="URL", help="Where results are kept: s3://… or file://…. Default: $CODEHEAT_STORE."
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", help="A table for people, or csv or json with all columns.")
]
Projects = Annotated[
    list[str] | None,
    typer.Option("--project", metavar="NAME", help="Only this project. Repeat it for several."),
]
Tags = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Only projects with this tag. Repeat it for any of several."),
]
Teams = Annotated[
    list[str] | None,
    typer.Option(
        "--team", metavar="NAME", help="Only this team's units; none for those without. Repeatable."
    ),
]
Paths = Annotated[
    list[str] | None,
    typer.Option(
        "--path", metavar="TEXT", help="Only files whose path has this text or fits this glob. Repeatable."
    ),
]


def as_text(argument: str) -> str:
    """Bytes that are not UTF-8, which DuckDB can't take, become the replacement character."""
    return os.fsencode(argument).decode(errors="replace")


def limit_option(help: str) -> Any:
    return typer.Option("--limit", "-n", metavar="N", help=f"{help} 0 for all.", callback=_checked_limit)


def _checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise typer.BadParameter("Give a count of rows, or 0 for all.")
    return limit and min(limit, 2**31)
