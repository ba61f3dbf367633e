"""The four stages of a project. Each takes values and gives one; `project.py` has their order.

What the tables already hold for these commits and settings is read back, so an unchanged project parses nothing.
The caller holds the project's lock.
"""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial

import pyarrow as pa

from codeheat.git.clone import check_local, clone_or_update
from codeheat.git.repository import Repository
from codeheat.history import follow
from codeheat.history.rules import is_whole, listed_rules, rules_table
from codeheat.history.tables import HISTORY_TABLES
from codeheat.measuring.measurer import Measurer
from codeheat.pipeline.contents import Contents, ContentsReader
from codeheat.pipeline.extraction import Extract, Extraction
from codeheat.pipeline.identity import confirm_by_history
from codeheat.pipeline.job import Job
from codeheat.pipeline.stamps import digest
from codeheat.pipeline.targets import Targets, choose_targets
from codeheat.progress import listener
from codeheat.publishing import publish_project
from codeheat.ranking.activity import Activity
from codeheat.stop import Stop


@dataclass(frozen=True)
class History:
    """The `HISTORY_TABLES` by name, for the ancestry of all the targets."""

    tables: dict[str, pa.Table]


def clone(job: Job, stop: Stop) -> Targets:
    """Clone or fetch, and choose the commits to measure. A `TransientError` is worth another try."""
    project, options = job.project, job.options
    if project.is_local:
        check_local(job.repository)
    else:
        clone_or_update(job.remote(stop), job.repository, options.folder.scratch(project.name))
    with Repository(job.repository) as repository:
        confirm_by_history(job, repository, stop)
        return choose_targets(job, repository)


def history(job: Job, targets: Targets, measurer: Measurer) -> History:
    """Follow every unit through the commits that are new, and bring the history tables up to date."""
    store, stamp = job.store(), digest(targets.stamps.final, *targets.heads)
    _store_rules(job, targets)
    with ExitStack() as stack:
        walked = cache(lambda: stack.enter_context(closing(_walk(job, targets, measurer))))
        if all(store.stamp(table) == stamp for table in HISTORY_TABLES):
            tables = {table: store.read(table) for table in HISTORY_TABLES}
        else:
            tables = walked().tables(targets.heads)
            for table, rows in tables.items():
                store.write(table, rows, stamp if walked().is_settled else "")
        # A tag or `--at` may name a commit that was never merged. It needs its history, but the tables don't get it.
        merged = set(tables["commits"]["commit_sha"].to_pylist())
        unmerged = [commit for commit in targets.commits if commit not in merged]
        return History(walked().tables([*targets.heads, *unmerged]) if unmerged else tables)


def extract(job: Job, targets: Targets, history: History | None, measurer: Measurer) -> Extract:
    """Measure the units of each target, rank those of a run's own, and store the tables."""
    store, stamps = job.store(), targets.stamps
    advance = partial(listener().advanced, job.project.name, "extract") if len(targets.commits) == 1 else None
    with Repository(job.repository) as repository, ExitStack() as stack:
        walked = cache(lambda: stack.enter_context(closing(_walk(job, targets, measurer))))
        reader = ContentsReader(job.project, repository, measurer)

        def contents_of(commit: str) -> Contents:
            measurer.stop.check()
            if store.contents_stamp(commit) in stamps.reusable:
                files = store.files.get(commit)
                measurer.reused += len(files) - files["loc"].null_count
                return Contents(files, store.units.get(commit))
            files, units, unsettled = reader.read(
                commit, walked().unit_ids(commit) if history else {}, advance
            )
            if any(reading.status == "failed" for reading in unsettled) or (history and measurer.has_failed):
                return Contents(files, units, stamps.failed)
            is_settled = not unsettled and (not history or walked().is_settled)
            return Contents(files, units, stamps.final if is_settled else stamps.unsettled)

        activity = Activity(job.project.name, history.tables) if history else None
        return Extraction(job, targets, store, repository, activity, contents_of).store_all()


def export(job: Job) -> None:
    """Write the project's units.txt and fragments from its stored hot spots."""
    publish_project(job.options.folder, job.project.name)


def _store_rules(job: Job, targets: Targets) -> None:
    store, tip = job.store(), targets.heads[-1]
    stamp = digest(targets.stamps.final, tip, listed_rules(job.project))
    if store.stamp("rules") != stamp:
        with Repository(job.repository) as repository:
            rules = rules_table(repository, job.project, tip, store.read("rules"))
        store.write("rules", rules, stamp if is_whole(rules) else "")


def _walk(job: Job, targets: Targets, measurer: Measurer) -> follow.History:
    """Only commits that the project's cache lacks cost any parsing."""
    with Repository(job.repository) as repository:
        return follow.follow(
            repository,
            measurer,
            job.cache,
            list(dict.fromkeys([*targets.heads, *targets.commits])),
            tip=targets.heads[-1],
            globs=job.project.scopes,
            settings=job.options.settings,
            advance=partial(listener().advanced, job.project.name, "history"),
        )
