"""One repository, measured in a temporary data folder and without Prefect: for `analyze` and `scan`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codeheat.config.group import is_organisation
from codeheat.config.sources import clean_source
from codeheat.errors import ProjectError, UsageError
from codeheat.measuring.workers import Workers
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import plan_run
from codeheat.pipeline.portfolio import execute
from codeheat.storage.folder import DataFolder


@contextmanager
def measured_alone(
    source: str | os.PathLike[str], *, at: str | None = None, history: bool = True, workers: int | None = None
) -> Iterator[tuple[DataFolder, Outcome]]:
    """The folder has all tables, but neither exports nor report. A work tree is measured at `HEAD`."""
    if is_organisation(clean_source(os.fspath(source), Path.cwd())):
        raise UsageError("This is an organisation. Give one repository, or measure all with `codeheat run`.")
    with tempfile.TemporaryDirectory(prefix="codeheat-") as data:
        with Workers(workers) as pool:
            plan = plan_run([source], at=at, history=history, data=data, follow_head=True)
            [outcome] = execute(plan, pool, tables_only=True)
        if outcome.error:
            raise ProjectError(outcome.error)
        yield plan.folder, outcome
