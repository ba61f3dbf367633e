"""What the commands that only read share: the open data folder, names as typed, and warnings about projects."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from codeheat.cli.options import as_text
from codeheat.cli.output import note
from codeheat.errors import CodeheatError, UsageError
from codeheat.exports.text import listed
from codeheat.migrations import readable
from codeheat.queries.database import Connection, Row, connect, is_read_error
from codeheat.queries.projects import project_rows
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects import folder_to_read
from codeheat.storage.objects.address import store_to_read


@dataclass(frozen=True)
class Reading:
    folder: DataFolder
    connection: Connection
    projects: list[Row]

    def choose(self, names: Sequence[str] | None, tags: Sequence[str] | None = None) -> list[Row]:
        """The projects named, in that order, or all; of these, those with any of the tags."""
        by_name = {row["project"]: row for row in self.projects}
        wanted = dict.fromkeys(resolve("project", name, by_name) for name in names or ()) or by_name
        known_tags = sorted({tag for row in self.projects for tag in row["tags"] or ()})
        wanted_tags = {resolve("tag", tag, known_tags) for tag in tags or ()}
        return [
            by_name[name] for name in wanted if not tags or wanted_tags & set(by_name[name]["tags"] or ())
        ]


@contextmanager
def opened(
    data: Path | None, tables: Iterable[str] = (), store: str | None = None, *, only_these: bool = False
) -> Iterator[Reading]:
    """With views of `projects` and these tables. A folder without projects is a UsageError.

    Of a store, all tables are fetched, unless the command reads `only_these`.
    """
    views = list(dict.fromkeys(["projects", *tables]))
    with (
        folder_to_read(data, store, views if only_these else None) as folder,
        readable(folder) as current,
        _naming_damage(current),
        connect(current, views) as connection,
    ):
        projects = project_rows(connection)
        if not projects:
            raise UsageError(
                f"There is no data in {store_to_read(store, data) or folder.root} yet. "
                "Start with `codeheat run URL_OR_FOLDER`, or name another folder with --data."
            )
        yield Reading(current, connection, projects)


@contextmanager
def _naming_damage(folder: DataFolder) -> Iterator[None]:
    """DuckDB may not say which file it can't read. If one is damaged, that error takes the place of DuckDB's."""
    try:
        yield
    except CodeheatError as error:
        if isinstance(error.__context__, duckdb.Error) and is_read_error(error.__context__):
            from codeheat.storage import parquet

            for path in folder.stored_files():
                parquet.check(path)
        raise


def resolve(noun: str, typed: str, known: Iterable[str]) -> str:
    """The one known name that is meant. Case may differ, and an `@` or what comes before a `/` may be left out."""
    known = list(known)
    if typed in known:
        return typed
    meant = [name for name in known if typed.lower() in _spellings(name)]
    if len(meant) == 1:
        return meant[0]
    if near := meant or _similar(typed.lower(), known):
        hint = f"Did you mean {' or '.join(near[:3])}?"
    elif known:
        hint = f"There {'is' if len(known) == 1 else 'are'} {listed(known, 8)}."
    else:
        hint = f"No project has any {noun}s."
    raise UsageError(f"There is no {noun} '{typed}'. {hint}")


def resolve_teams(typed: Sequence[str] | None, known: Sequence[str]) -> list[str | None]:
    """The teams that `--team` names. None stands for no team, typed as `none` or as nothing."""
    return [
        None if name not in known and name.lower() in ("", "none") else resolve("team", name, known)
        for name in map(as_text, typed or ())
    ]


def _spellings(name: str) -> tuple[str, ...]:
    return name.lower(), name.lower().removeprefix("@"), name.lower().rpartition("/")[2]


def _similar(typed: str, known: Sequence[str]) -> list[str]:
    """The names that hold what was typed, or else the one most like it."""
    if holding := [name for name in known if typed and typed in name.lower()]:
        return holding
    names = {spelling: name for name in known for spelling in _spellings(name)}
    return [names[spelling] for spelling in difflib.get_close_matches(typed, names, n=1)]


def caveat(text: str, names: Sequence[str]) -> None:
    """A note about some projects, if there are any."""
    if names:
        note(f"{text}: {listed(names)}.")


def warn_about(projects: Sequence[Row]) -> None:
    """Say where the figures of these projects are stale, old or measured differently."""
    measured = [row for row in projects if row["commit_sha"]]
    dated = [row for row in measured if f"as of {row['as_of']}" in row["flags"]]
    for is_stale, text in ((True, "Stale, as the latest run failed"), (False, "These figures are old")):
        caveat(
            text, [f"{r['project']} (as of {r['as_of']})" for r in dated if bool(r["is_stale"]) is is_stale]
        )
    caveat("No run has succeeded", [r["project"] for r in projects if "failed" in r["flags"]])
    caveat(
        "Measured with other settings or rules than the rest; run again to compare",
        [row["project"] for row in measured if "other settings" in row["flags"]],
    )
