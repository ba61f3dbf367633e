"""How a run looks in Prefect: its name, its final state and its artifact."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from prefect import State, Task, get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.states import Completed, Failed

from codeheat.errors import CodeheatError, ProjectError, ProjectsFailed
from codeheat.exports.text import counted, one_line
from codeheat.pipeline.job import Job
from codeheat.pipeline.outcome import Outcome, failed, record_end
from codeheat.pipeline.plan import Plan
from codeheat.progress import Listener, listener, reporting_to
from codeheat.runtime.pool import Pool
from codeheat.runtime.summary import as_markdown, headline, summarise
from codeheat.runtime.usage import check_absolute

ProjectTask = Task[[Job, Pool], State[list[Outcome]]]

_NAMED_PROJECTS = 3
_NAMED_FAILURES = 5


def check_deployed_paths(sources: Sequence[str] | None, repos: str | None, data: str | None) -> None:
    """Refuse relative paths, if this run was started from a deployment."""
    context = FlowRunContext.get()
    if context and context.flow_run and context.flow_run.deployment_id:
        check_absolute(sources or (), repos, data)


def name_after(plan: Plan) -> None:
    """Name the flow run after its projects, which only the plan knows when they come from a list."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    name = f"{plan.options.command} {_some(plan.names or [*plan.listings.failures], _NAMED_PROJECTS, ', ')}"
    get_client(sync_client=True).set_flow_run_name(context.flow_run.id, name)
    context.flow_run.name = name


def notes_logged() -> AbstractContextManager[Listener]:
    """Put the run's notes into Prefect's log too, as a scheduled run has nobody who listens."""
    outer, logger = listener(), get_run_logger()

    def note(sentence: str) -> None:
        logger.warning(one_line(sentence))
        outer.note(sentence)

    return reporting_to(replace(outer, note=note))


def conclude_project(outcome: Outcome) -> State[list[Outcome]]:
    """The final state of a project's task."""
    listener().finished(outcome.project, outcome.status, outcome.total_seconds)
    if outcome.warning:
        get_run_logger().warning(one_line(outcome.warning))
    work = f"{counted(outcome.snapshots_written, 'snapshot')}, {counted(outcome.files_parsed, 'file')} parsed"
    return _state(one_line(outcome.error or work), [outcome], has_failed=outcome.status == "failed")


def outcome_of(future: PrefectFuture[Any], job: Job, run_id: str) -> Outcome:
    """Wait for a project's task. One that could not say how it fared is recorded as failed."""
    try:
        result = future.result()
        outcomes: list[Outcome] = result.result() if isinstance(result, State) else result
    except ProjectsFailed as failure:
        outcomes = list(failure.outcomes)
    except Exception as error:
        return give_up(job, run_id, str(error))
    return outcomes[0]


def give_up(job: Job, run_id: str, cause: str) -> Outcome:
    """Record a failure for a project whose task could not."""
    outcome = failed(job, ProjectError(cause))
    with suppress(OSError, CodeheatError), job.options.folder.locked(job.project.name):
        record_end(job, run_id, datetime.now(UTC), outcome)
    return outcome


def conclude(plan: Plan, outcomes: list[Outcome]) -> State[list[Outcome]]:
    """Publish the run's artifact, and give its final state: failed if any project or listing failed."""
    summary = summarise(plan, outcomes)
    create_markdown_artifact(
        as_markdown(summary), f"codeheat-{plan.options.command}", "Hot spots and failures"
    )
    failures = [one_line(f"{name}: {cause}") for name, cause in summary.failures]
    message = f"{headline(summary)} {_some(failures, _NAMED_FAILURES, ' ')}".strip()
    return _state(message, outcomes, has_failed=bool(failures))


def _state(message: str, outcomes: list[Outcome], *, has_failed: bool) -> State[Any]:
    if has_failed:
        return Failed(message=message, data=ProjectsFailed(message, outcomes))
    return Completed(message=message, data=outcomes)


def _some(texts: Sequence[str], most: int, separator: str) -> str:
    return separator.join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
