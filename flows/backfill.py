"""Write every project's past snapshots."""

from prefect import State, flow

from codeheat.config.dates import Every
from codeheat.flows.wiring import carry_out
from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import plan_backfill
from codeheat.runtime.command import command_plan
from codeheat.runtime.flow_run import check_deployed_paths
from codeheat.runtime.parameters import Place, When
from codeheat.runtime.safe_flow import safe_flow
from codeheat.runtime.storing import stored


@safe_flow
@flow(name="codeheat-backfill", persist_result=False)
def backfill(
    since: When,
    until: When | None = None,
    every: Every = "month",
    sources: list[Place] | None = None,
    repos: Place | None = None,
    history: bool = True,
    prune: bool = False,
    workers: int | None = None,
    dask: str | None = None,
    data: Place | None = None,
    store: str | None = None,
) -> State[list[Outcome]]:
    """Write past snapshots, each as a run on that day would have. Those that are stored already are skipped.

    A call returns each project's outcome. If a project fails the others are written, the flow run fails, and the
    call raises `codeheat.errors.ProjectsFailed`.

    Args:
        since: The first day: 2024-03-01, 2024-03, 2024, or an age such as 2y.
        until: The last day. Default: today.
        every: A snapshot on the first day of each such period, or at each tag.
        sources: Git URLs or paths of repositories, with no token in them. Default: the list.
        repos: The list of projects, in YAML or plain text. Default: repos.yaml in the data folder.
        history: Whether to follow units through history. Without it there is no heat.
        prune: Whether to set aside the projects that are not in this backfill.
        workers: Worker processes. Default: one a core; on Dask, one a thread of each worker.
        dask: The address of a Dask scheduler to spread the projects over.
        data: The data folder. Default: $CODEHEAT_DATA, else ./data. A deployment needs an absolute path.
        store: Where results are kept: s3://… or file://…, with no keys in it. Default: $CODEHEAT_STORE.
    """
    check_deployed_paths(sources, repos, data)
    with stored(store, data):
        plan = command_plan() or plan_backfill(
            sources or (),
            since=since,
            until=until,
            every=every,
            repos=repos,
            history=history,
            prune=prune,
            data=data,
        )
        return carry_out(plan, workers, dask)
