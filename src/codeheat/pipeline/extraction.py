"""The stage `extract`: from the units of each commit to snapshots and hot spots."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from itertools import starmap

import pyarrow as pa

from codeheat.config.rules import OWN_FILE
from codeheat.git.repository import Repository
from codeheat.git.rule_files import read_own_file
from codeheat.languages.masking import mask
from codeheat.pipeline.contents import Contents
from codeheat.pipeline.job import Job
from codeheat.pipeline.latest import clear_latest, store_latest, unit_authors
from codeheat.pipeline.receipt import Receipt
from codeheat.pipeline.snapshots import commits_with_history, store_contents, store_snapshots, tidy
from codeheat.pipeline.stamps import settings_hash
from codeheat.pipeline.targets import Snapshot, Targets, displaces_main_line, is_only_a_look
from codeheat.progress import listener
from codeheat.ranking.accepted import Acceptance, Entries
from codeheat.ranking.activity import Activity
from codeheat.ranking.hotspots import accept_units, rank_units
from codeheat.ranking.profile import profile
from codeheat.ranking.totals import Totals
from codeheat.storage.store import ProjectStore, Record


@dataclass(frozen=True)
class Extract:
    """What was measured of a project."""

    written: tuple[Snapshot, ...] = ()
    hotspots: pa.Table | None = None
    """The ranking of a run's own snapshot."""
    figures: Record | None = None
    """The row of `snapshots` that now stands for the project: empty for none, None if the last one stays."""
    unmatched: Entries = field(default_factory=Entries)
    """The `accept` entries that are for none of the project's ranked units."""
    receipt: Receipt | None = None
    """For a plain run that could read everything. It lacks the run's warning."""


class Extraction:
    """Makes and stores the rows of one job's targets. Days come oldest first, so the last commit's work is kept."""

    def __init__(
        self,
        job: Job,
        targets: Targets,
        store: ProjectStore,
        repository: Repository,
        activity: Activity | None,
        contents_of: Callable[[str], Contents],
    ) -> None:
        self._job, self._targets, self._store = job, targets, store
        self._repository, self._activity, self._totals = repository, activity, Totals(activity)
        self._hard_from = job.options.settings.hard_from
        self._label = {
            "source": job.project.source,
            "settings_hash": settings_hash(job, history=job.options.history),
            "hard_from": self._hard_from,
        }
        self._contents = lru_cache(maxsize=1)(contents_of)
        self._profile = lru_cache(maxsize=1)(self._find_profile)
        self._acceptance = lru_cache(maxsize=1)(self._find_acceptance)

    def store_all(self) -> Extract:
        """The past days first, then a run's own snapshot."""
        options, store, state = self._job.options, self._store, self._store.state()
        store_snapshots(store, self._past_rows())
        store.forget_lost_days()
        is_latest = options.command == "run" and not is_only_a_look(options, state)
        if self._targets.ranked:
            extract = self._rank(self._targets.ranked, is_latest=is_latest)
        elif is_latest:
            clear_latest(store, has_commits=bool(self._targets.heads))
            extract = Extract(figures={})
        else:
            extract = Extract(unmatched=self._still_unmatched(state.get("commit_sha")))
        keep_days = options.settings.keep_daily_days if is_latest else None
        tidy(store, state if extract.figures is None else extract.figures, options.today, keep_days)
        return replace(extract, written=(*starmap(Snapshot, self._targets.past.items()), *extract.written))

    def _past_rows(self) -> Iterator[tuple[Record, Contents]]:
        past = self._targets.past
        fuller = set() if self._activity else commits_with_history(self._store)
        for done, (day, commit) in enumerate(past.items(), 1):
            row, contents = self._row(day, commit), self._contents(commit)
            listener().advanced(self._job.project.name, "extract", done, len(past))
            yield row, contents._replace(stamp=None) if commit in fuller else contents

    def _rank(self, ranked: Snapshot, *, is_latest: bool) -> Extract:
        (day, commit), store, activity = ranked, self._store, self._activity
        contents, acceptance = self._contents(commit), self._acceptance(day, commit)
        authors = unit_authors(store, activity, commit, contents, keep=is_latest)
        hotspots = rank_units(contents.units, activity, commit, day, self._hard_from, authors, acceptance)
        if not is_latest:
            return Extract((), hotspots, None, acceptance.unmatched)
        row = self._row(day, commit)
        store_latest(store, self._repository, self._targets, activity, contents, hotspots)
        if self._job.options.at and displaces_main_line(store, self._repository, self._targets):
            store_contents(store, {commit: contents})
            return Extract((), hotspots, row, acceptance.unmatched)
        store_snapshots(store, [(row, contents)])
        return Extract((ranked,), hotspots, row, acceptance.unmatched, self._receipt(ranked, row["stamp"]))

    def _receipt(self, ranked: Snapshot, stamp: str) -> Receipt | None:
        (day, commit), targets = ranked, self._targets
        is_whole = stamp == targets.stamps.final and (not self._activity or self._store.stamp("rules"))
        if self._job.options.at or not (is_whole and targets.refs):
            return None
        ends = (entry.until for part in self._entries(commit) for entry in part if entry.until)
        last_day = min((end for end in ends if end >= day), default=date.max)
        lines = self._contents(commit).files["loc"]
        return Receipt(targets.refs, last_day, stamp, len(lines) - lines.null_count)

    def _row(self, day: date, commit: str) -> Record:
        contents, accepted = self._contents(commit), self._acceptance(day, commit).unit_ids
        key = {"as_of": day, "commit_sha": commit, "stamp": contents.stamp or self._targets.stamps.final}
        totals = self._totals.on(contents.units, commit, day, self._hard_from, accepted)
        return self._label | key | self._profile(commit) | totals

    def _find_profile(self, commit: str) -> Record:
        contents = self._contents(commit)
        return profile(contents.files, contents.units, self._hard_from)

    def _find_acceptance(self, day: date, commit: str) -> Acceptance:
        return accept_units(self._contents(commit).units, self._activity, commit, day, self._entries(commit))

    def _entries(self, commit: str) -> Entries:
        own = read_own_file(self._repository, f"{commit}:{OWN_FILE}")[0].accept
        return Entries(
            self._job.project.accept, tuple(entry._replace(reason=mask(entry.reason)) for entry in own)
        )

    def _still_unmatched(self, commit: str | None) -> Entries:
        """Among the hot spots of the latest run, so that a backfill doesn't take that run's warning away."""
        if not (
            commit and self._store.path("hotspots").exists() and (entries := self._entries(commit)).paths
        ):
            return Entries()
        activity = self._activity if self._activity and commit in self._activity.graph else None
        return accept_units(
            self._store.read("hotspots"), activity, commit, self._job.options.today, entries
        ).unmatched
