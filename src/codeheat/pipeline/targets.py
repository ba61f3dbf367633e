"""Which commits a job is to measure, and which snapshots are stored already."""

from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import NamedTuple

from codeheat.config.dates import period_starts
from codeheat.errors import ProjectError
from codeheat.git.repository import Repository
from codeheat.git.rule_files import read_rule_files
from codeheat.git.tip import commits_on, followed_tip, named_commit
from codeheat.pipeline.job import Job, Options
from codeheat.pipeline.receipt import local_refs
from codeheat.pipeline.stamps import Stamps
from codeheat.storage.store import ProjectStore, Record

_SHALLOW = "A shallow clone: the history is cut off, so heat is too low. Run `git fetch --unshallow` in it."


class Snapshot(NamedTuple):
    day: date
    commit: str


@dataclass(frozen=True)
class Targets:
    """What to measure of one project."""

    stamps: Stamps
    heads: tuple[str, ...] = ()
    """The history tables are to hold their ancestry: a pinned commit, if any, then the tip. Empty without commits."""
    ranked: Snapshot | None = None
    """A run's own snapshot, whose units are ranked."""
    past: dict[date, str] = field(default_factory=dict)
    """The other snapshots to store, oldest first."""
    stored: tuple[date, ...] = ()
    """The days that were asked for and need no work."""
    warning: str | None = None
    refs: str | None = None
    """For the run's `Receipt`; None if the refs can't tell that the repository is unchanged."""

    @property
    def commits(self) -> list[str]:
        return list(dict.fromkeys([*self.past.values(), *([self.ranked.commit] if self.ranked else [])]))


def is_only_a_look(options: Options, state: Record) -> bool:
    """`--at` leaves the hot spots of a project that has a plain run alone."""
    return bool(options.at and state.get("has_run") and not state["is_pinned"])


def choose_targets(job: Job, repository: Repository) -> Targets:
    options, store = job.options, job.store()
    refs = local_refs(repository) if job.project.is_local else None  # First, as its owner may be committing.
    tip, note = followed_tip(repository, job.project.ref, follow_head=options.follow_head)
    stamps, state = Stamps.of(job, repository, tip or "HEAD"), store.state()
    if tip is None:
        return Targets(stamps)
    ranked, wanted, pinned = None, {}, None
    if options.command == "backfill":
        wanted = _backfill_days(options, repository, tip)
        pinned = repository.resolve(state["commit_sha"] or tip) if state.get("is_pinned") else None
    elif not (ranked := _at(options, repository, tip) if options.at else Snapshot(options.today, tip)):
        return Targets(stamps, (tip,), warning=f"It had no commits yet on {options.at_date}.")
    elif is_only_a_look(options, state):
        wanted = commits_on(repository.first_parent_line(tip), [ranked.day])
    else:
        pinned = ranked.commit
    snapshots = store.snapshots()
    stored = _stored_days(job, repository, stamps, wanted, snapshots)
    past = _lost(store, snapshots, repository, tip) | {day: wanted[day] for day in wanted.keys() - stored}
    return Targets(
        stamps,
        tuple(dict.fromkeys([pinned or tip, tip])),
        ranked,
        dict(sorted(past.items())),
        stored,
        _warning(job, repository, pinned or tip, note),
        refs if job.project.is_local or repository.boundary() else tip,
    )


def _warning(job: Job, repository: Repository, commit: str, about_branch: str | None) -> str | None:
    shallow = _SHALLOW if job.options.history and repository.boundary() else None
    mistakes = read_rule_files(repository, commit, job.project.host_kind).warning
    return " ".join(filter(None, (None if job.options.at else about_branch, shallow, mistakes))) or None


def _backfill_days(options: Options, repository: Repository, tip: str) -> dict[date, str]:
    if options.every != "tag":
        days = period_starts(options.since, options.until, options.every)
        return commits_on(repository.first_parent_line(tip), days)
    tagged = {when.date(): commit for commit, when in repository.tagged()}
    return {day: commit for day, commit in tagged.items() if options.since <= day <= options.until}


def _at(options: Options, repository: Repository, tip: str) -> Snapshot | None:
    """A tag or branch that is spelt like a date wins over the date, and a date over an abbreviated id."""
    assert options.at
    if day := options.at_date:
        commit = repository.resolve(f"refs/tags/{options.at}") or repository.resolve(
            f"refs/heads/{options.at}"
        )
        if not commit:
            commit = commits_on(repository.first_parent_line(tip), [day]).get(day)
            return Snapshot(day, commit) if commit else None
    elif not (commit := named_commit(repository, options.at)):
        raise ProjectError(
            f"Unknown ref {options.at!r}. Give --at a commit, tag or branch of this project, or a date."
        )
    return Snapshot(repository.first_parent_line(commit, limit=1)[0].committed_at.date(), commit)


def has_heat(snapshot: Record) -> bool:
    """Whether it was made with history. Its `total_heat` may be lost in an upgrade; its revisions are not."""
    return snapshot["revisions_last_year"] is not None


def _stored_days(
    job: Job, repository: Repository, stamps: Stamps, wanted: dict[date, str], snapshots: dict[date, Record]
) -> tuple[date, ...]:
    """The days whose snapshots this job could not better."""
    store, usable = job.store(), (*stamps.reusable, stamps.unsettled)
    reachable = cache(lambda: repository.ancestry("--all"))

    def stays(snapshot: Record, commit: str) -> bool:
        if has_heat(snapshot) and not job.options.history:
            return True
        if snapshot["commit_sha"] != commit:  # After a force-push it could never be made again.
            return snapshot["commit_sha"] not in reachable()
        return snapshot["stamp"] in usable and store.contents_stamp(commit) in usable

    return tuple(day for day, commit in wanted.items() if day in snapshots and stays(snapshots[day], commit))


def displaces_main_line(store: ProjectStore, repository: Repository, targets: Targets) -> bool:
    """Whether storing the ranked commit would replace the snapshot that a backfill takes for its day."""
    assert targets.ranked
    day, commit = targets.ranked
    stored: str = store.snapshots().get(day, {}).get("commit_sha", commit)
    return stored != commit and stored == commits_on(
        repository.first_parent_line(targets.heads[-1]), [day]
    ).get(day)


def _lost(
    store: ProjectStore, snapshots: dict[date, Record], repository: Repository, tip: str
) -> dict[date, str]:
    """The snapshots that a damaged file has taken with it, as far as the repository still has their commits."""
    days = [day for day in store.lost_days() if day not in snapshots]
    lost = commits_on(repository.first_parent_line(tip), days) if days else {}
    hollow = {
        day: row["commit_sha"]
        for day, row in snapshots.items()
        if store.contents_stamp(row["commit_sha"]) is None
    }
    reachable = repository.ancestry("--all") if hollow else set()
    return lost | {day: commit for day, commit in hollow.items() if commit in reachable}
