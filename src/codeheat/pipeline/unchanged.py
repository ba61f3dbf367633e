"""Which repositories are as their latest run found them. It costs one git command each, and needs no clone."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codeheat.config.sources import locate
from codeheat.errors import ProjectError
from codeheat.git.remote import TransientError
from codeheat.git.repository import Repository
from codeheat.git.tip import advertised_tip
from codeheat.pipeline.job import Job
from codeheat.pipeline.receipt import Receipt, local_refs, read_receipt
from codeheat.pipeline.threads import side_by_side
from codeheat.stop import Stop

_MOST_AT_ONCE = 32
_FAILURES_OF_A_DEAD_HOST = 3


class Unchanged(NamedTuple):
    job: Job
    receipt: Receipt
    asked_at: datetime
    seconds: float


def find_unchanged(jobs: Sequence[Job], stop: Stop) -> list[Unchanged]:
    """One that can't be asked counts as changed, so that its own job tries again and records the cause."""
    by_host = defaultdict(list)
    for job in jobs:
        if receipt := read_receipt(job):
            by_host[locate(job.project.source).host].append((job, receipt))
    # A queue for each connection to a host, so that a slow host holds up no other.
    limit = jobs[0].options.settings.connections_per_host if jobs else 0
    queues = [own[n::limit] for n in range(limit) for own in by_host.values() if n < len(own)]
    with tempfile.TemporaryDirectory(prefix="codeheat-") as empty:
        answers = side_by_side(partial(_ask_in_turn, cwd=Path(empty), stop=stop), queues, _MOST_AT_ONCE, stop)
    return sorted((each for queue in answers for each in queue), key=lambda each: each.job.project.name)


def _ask_in_turn(queue: Sequence[tuple[Job, Receipt]], cwd: Path, stop: Stop) -> list[Unchanged]:
    unchanged, failures = [], 0
    for job, receipt in queue:
        stop.check()
        asked_at = datetime.now(UTC)
        try:
            refs = _refs(job, cwd, stop)
        except TransientError:
            if (failures := failures + 1) == _FAILURES_OF_A_DEAD_HOST:
                break
        except (ProjectError, OSError):
            continue
        else:
            failures = 0
            if refs == receipt.refs:
                unchanged.append(
                    Unchanged(job, receipt, asked_at, (datetime.now(UTC) - asked_at).total_seconds())
                )
    return unchanged


def _refs(job: Job, cwd: Path, stop: Stop) -> str | None:
    if job.project.is_local:
        return local_refs(Repository(job.repository))
    return advertised_tip({name: value for value, name in job.remote(stop).refs(cwd)}, job.project.ref)
