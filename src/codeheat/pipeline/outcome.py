"""How a project's job ended, and what that makes of its rows in `runs` and `projects`."""

import errno
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal

from codeheat.config.rules import OWN_FILE
from codeheat.config.sources import is_same_source
from codeheat.errors import CodeheatError
from codeheat.exports.text import listed, one_line
from codeheat.languages.masking import mask
from codeheat.pipeline.extraction import Extract
from codeheat.pipeline.job import Job
from codeheat.pipeline.targets import Targets, is_only_a_look
from codeheat.ranking.accepted import Entries
from codeheat.storage.parquet import DamagedFileError
from codeheat.storage.recovery import repair_project
from codeheat.storage.store import Record, blank_state, figures_of

TOP = 10
"""How many units a run's summary lists."""

_INTERRUPTED = "The run was interrupted. Run it again."
_GAPS = (
    "The history has gaps, so heat may be too low: {:,} of its file versions are missing or timed out. "
    "If this is a partial clone, give its URL instead."
)


@dataclass(frozen=True)
class Outcome:
    """The fields are columns of `runs`, but for the last."""

    project: str
    status: Literal["ok", "empty", "failed"] = "ok"
    error: str | None = None
    warning: str | None = None
    commit_sha: str | None = None
    snapshots_written: int = 0
    files_parsed: int = 0
    files_reused: int = 0
    clone_seconds: float = 0
    history_seconds: float = 0
    extract_seconds: float = 0
    export_seconds: float = 0
    total_seconds: float = 0
    ranking: tuple[Record, ...] | None = field(default=None, repr=False)
    """The first rows of a ranking that `--at` asked for and that is not stored."""


def succeeded(job: Job, targets: Targets, extract: Extract, gaps: int) -> Outcome:
    """`gaps` counts the file versions that history could not read."""
    is_empty = not targets.heads or (job.options.command == "run" and not targets.ranked)
    unstored = extract.hotspots if extract.figures is None else None
    warnings = targets.warning, _GAPS.format(gaps) if gaps else None, *_unmatched(extract.unmatched)
    return Outcome(
        job.project.name,
        "empty" if is_empty else "ok",
        warning=mask(" ".join(filter(None, warnings))) or None,
        commit_sha=extract.written[-1].commit if extract.written else None,
        snapshots_written=len(extract.written),
        ranking=None if unstored is None else tuple(unstored[:TOP].to_pylist()),
    )


def _unmatched(entries: Entries) -> Iterator[str]:
    for place, part in zip(("The list", OWN_FILE), entries, strict=True):
        if units := [one_line(f"{entry.path}:{entry.qualified_name}")[:200] for entry in part]:
            yield f"{place} accepts {listed(units, 3)}, but no unit in scope main matches. Update or remove that."


def failed(job: Job, error: BaseException) -> Outcome:
    return Outcome(job.project.name, "failed", cause_of(error))


def cause_of(error: BaseException) -> str:
    """The cause of a failure, in one line for a person."""
    if isinstance(error, CodeheatError):
        text = str(error)
    elif not isinstance(error, Exception):
        text = _INTERRUPTED
    elif getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "disk is full" in str(error):
        text = "No space left on the data folder's disk. Free some, and run again."
    elif isinstance(error, OSError):
        text = f"{error}. Mend that, and run again."
    else:
        text = f"Unexpected {type(error).__name__}: {error}. Run with --verbose to see where."
    return " ".join(text.split())


def record_start(job: Job) -> None:
    """From now on `status`, `forget` and `--prune` know of a new project, even after SIGKILL."""
    store = job.store()
    if not store.has_results():
        state = store.state() or blank_state(job.project.name, job.project.source) | _failure(_INTERRUPTED)
        store.write_state(state | _listed(job))


def record_end(
    job: Job, run_id: str, started_at: datetime, outcome: Outcome, figures: Record | None = None
) -> None:
    """`figures` is the snapshot that now stands for the project: empty for none, None to keep the last one."""
    store = job.store()
    run = {"run_id": run_id, "command": job.options.command, "started_at": started_at}
    try:
        store.append("runs", asdict(outcome) | run)
    except DamagedFileError:
        repair_project(store)
        store.append("runs", asdict(outcome) | run)
    state = store.state() or blank_state(job.project.name, job.project.source)
    state |= _changes(job, state, outcome) | ({} if figures is None else figures_of(figures))
    store.write_state(store.with_figures(state))


def _changes(job: Job, state: Record, outcome: Outcome) -> Record:
    is_own = is_same_source(state["source"], job.project.source)
    if is_only_a_look(job.options, state) or not (is_own or job.list_file):
        return {}
    is_run = job.options.command == "run"
    changes = _listed(job) if is_own and (is_run or not state["has_run"]) else {}
    if outcome.error:
        is_stale = state["commit_sha"] is not None if is_run else state["is_stale"]
        return changes | _failure(outcome.error) | {"is_stale": is_stale}
    if not is_run and state["is_stale"] and state["has_run"]:  # A backfill doesn't make the hot spots fresh.
        return changes
    if not state["last_success_at"] and state["last_error"] == _INTERRUPTED:  # As `record_start` left it.
        changes |= {"last_error": None, "last_error_at": None}
    if is_run:
        changes |= {"is_pinned": job.options.at is not None, "has_run": True}
    success = {"status": outcome.status, "warning": outcome.warning, "last_success_at": datetime.now(UTC)}
    return changes | success | {"is_stale": False}


def _listed(job: Job) -> Record:
    project = job.project
    return {
        "source": project.source,
        "ref": project.ref,
        "tags": list(project.tags),
        "list_file": job.list_file,
        "forge": project.host_kind,
        "forge_id": project.forge_id,
        "web_url": project.web_url,
    }


def _failure(error: str) -> Record:
    return {"status": "failed", "last_error": error, "last_error_at": datetime.now(UTC)}
