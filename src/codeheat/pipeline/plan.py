"""From what the user typed to a plan. Making one checks everything and writes nothing."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from codeheat.config import dates
from codeheat.config.dates import Every, parse_date
from codeheat.config.settings import read_settings
from codeheat.errors import UsageError
from codeheat.forges.listings import Listings
from codeheat.git.command import check_git
from codeheat.git.repository import GitError, Repository
from codeheat.pipeline.job import Job, Options
from codeheat.pipeline.selection import StrPath, select
from codeheat.pipeline.succession import Move
from codeheat.storage.folder import OWN_NAMES, DataFolder, typed_path

if TYPE_CHECKING:  # The engine is imported later, while Prefect's server starts.
    from codeheat.pipeline.outcome import Outcome

_SHAPED_AS_A_DATE = re.compile(r"\d{1,4}([-/])\d\d?\1\d{1,4}|\d\d?\.\d\d?\.\d{4}")


@dataclass(frozen=True)
class Plan:
    """A run or backfill: a job for each project, and whether to prune all others."""

    options: Options
    jobs: tuple[Job, ...]
    moves: tuple[Move, ...]
    listings: Listings
    prune: bool = False

    @property
    def folder(self) -> DataFolder:
        return self.options.folder

    @property
    def names(self) -> list[str]:
        return [job.project.name for job in self.jobs]

    @property
    def keep(self) -> list[str] | None:
        """The projects that are not to be pruned; None without `--prune`, and after a failed listing."""
        return self.names if self.prune and not self.listings.failures else None

    def without(self, done: Iterable["Outcome"]) -> list[Job]:
        """The jobs that have no outcome yet."""
        names = {outcome.project for outcome in done}
        return [job for job in self.jobs if job.project.name not in names]

    def in_order(self, outcomes: Iterable["Outcome"]) -> list["Outcome"]:
        """An outcome for each job."""
        by_name = {outcome.project: outcome for outcome in outcomes}
        return [by_name[name] for name in self.names]


def plan_run(
    sources: Sequence[StrPath] = (),
    *,
    repos: StrPath | None = None,
    at: str | None = None,
    history: bool = True,
    prune: bool = False,
    data: StrPath | None = None,
    lists_in: DataFolder | None = None,
    follow_head: bool = False,
) -> Plan:
    folder, at = checked_folder(data), (at or "").strip() or None
    settings = read_settings(folder.settings_file)
    options = Options("run", folder, settings, history, at, _at_date(at), follow_head=follow_head)
    return Plan(options, *select(options, sources, repos, lists_in), prune)


def plan_backfill(
    sources: Sequence[StrPath] = (),
    *,
    since: str,
    until: str | None = None,
    every: Every = "month",
    repos: StrPath | None = None,
    history: bool = True,
    prune: bool = False,
    data: StrPath | None = None,
    lists_in: DataFolder | None = None,
) -> Plan:
    if every not in get_args(Every):
        raise UsageError(f"--every can't be {every!r}. Choose from {', '.join(get_args(Every))}.")
    first = _past(parse_date(since), "--since")
    last = min(parse_date(until, last_day=True) if until else date.max, dates.today())
    if last < first:
        raise UsageError(f"--until ({last}) is before --since ({first}). Swap them.")
    folder = checked_folder(data)
    settings = read_settings(folder.settings_file)
    options = Options("backfill", folder, settings, history, since=first, until=last, every=every)
    return Plan(options, *select(options, sources, repos, lists_in), prune)


def _at_date(at: str | None) -> date | None:
    """The day that `--at` names; None if it can only be a revision."""
    if at is None:
        return None
    try:
        day = parse_date(at)
    except UsageError:
        if _SHAPED_AS_A_DATE.fullmatch(at):
            raise
        return None
    could_be_a_version = at.replace(".", "").isdecimal()
    return None if could_be_a_version and day > dates.today() else _past(day, "--at")


def _past(day: date, flag: str) -> date:
    if day > dates.today():
        raise UsageError(f"{flag} {day} is in the future. Give a day up to today ({dates.today()}, in UTC).")
    return day


def checked_folder(data: StrPath | None) -> DataFolder:
    check_git()
    folder = DataFolder.at(data)
    folder.check_is_no_store()
    if trap := next(_committed_traps(typed_path(data)), None):
        raise UsageError(
            f"{trap} came with the repository, so it can't be trusted as a part of the data folder. Give a folder "
            "outside the repository with --data or, if it is your own, remove it from git and commit."
        )
    if taken := folder.taken_by_others():
        raise UsageError(
            f"{taken} holds files that codeheat didn't write, and could overwrite. Give another folder with --data."
        )
    return folder


def _committed_traps(data: Path) -> Iterator[Path]:
    """A repository could bring clones whose configuration runs programs, and links that lead writes elsewhere."""
    data = Path(os.path.normpath(data.absolute()))
    top = next((parent for parent in (data, *data.parents) if (parent / ".git").exists()), None)
    if top is None or not os.path.lexists(data):
        return
    try:
        with Repository(top) as repository:
            entries = repository.tree("HEAD", sizes=False)
    except GitError:  # It has no commits.
        return
    inside = "" if data == top else f"{data.relative_to(top)}/"
    written = tuple(inside + name for name in OWN_NAMES)
    for entry in entries:
        is_link = entry.mode == "120000" and (
            entry.path.startswith(written) or inside.startswith(f"{entry.path}/")
        )
        if is_link or entry.path.startswith((f"{inside}clones/", f"{inside}cache/")):
            yield top / entry.path
