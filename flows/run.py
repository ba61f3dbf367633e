"""Measure and rank every project as it is today."""

from prefect import State, flow

from codeheat.flows.wiring import carry_out
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import plan_run
from codeheat.runtime.command import command_plan
from codeheat.runtime.flow_run import check_deployed_paths
from codeheat.runtime.parameters import Place, When
from codeheat.runtime.safe_flow import safe_flow
from codeheat.runtime.storing import stored


@safe_flow
@flow(name="codeheat-run", persist_result=False)
def run(
    sources: list[Place] | None = None,
    repos: Place | None = None,
    at: When | None = None,
    history: bool = True,
    prune: bool = False,
    workers: int | None = None,
    dask: str | None = None,
    data: Place | None = None,
    store: str | None = None,
) -> State[list[Outcome]]:
    """Fetch each project, follow its units through history, rank them, and write tables, exports and report.

    A call returns each project's outcome. If a project fails the others are written, the flow run fails, and the
    call raises `codeheat.errors.ProjectsFailed`.

    Args:
        sources: Git URLs or paths of repositories, with no token in them. Default: the list.
        repos: The list of projects, in YAML or plain text. Default: repos.yaml in the data folder.
        at: A commit, tag, branch or date to measure instead of the tip.
        history: Whether to follow units through history. Without it there is no heat.
        prune: Whether to set aside the projects that are not in this run.
        workers: Worker processes. Default: one a core; on Dask, one a thread of each worker.
        dask: The address of a Dask scheduler to spread the projects over.
        data: The data folder. Default: $CODEHEAT_DATA, else ./data. A deployment needs an absolute path.
        store: Where results are kept: s3://… or file://…, with no keys in it. Default: $CODEHEAT_STORE.
    """
    check_deployed_paths(sources, repos, data)
    with stored(store, data):
        plan = command_plan() or plan_run(
            sources or (), repos=repos, at=at, history=history, prune=prune, data=data
        )
        return carry_out(plan, workers, dask)
