"""The commands that write: run, backfill, serve and forget. Each checks all it can before Prefect is imported."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from codeheat.cli.interrupts import interruptible
from codeheat.cli.options import Data, Store
from codeheat.cli.output import note, say
from codeheat.cli.storing import places_to_plan, stored
from codeheat.errors import CodeheatError, ProjectsFailed, UsageError
from codeheat.progress import Listener, reporting_to
from codeheat.startup import lasting_imports
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects.address import store_url

if TYPE_CHECKING:
    from codeheat.pipeline.plan import Plan

_INTERRUPTED = "Interrupted. What was finished is kept; the same command goes on from there."

Sources = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="SOURCE",
        help="Git URLs, folders, or organisations on github.com or gitlab.com. Default: the list.",
    ),
]
Repos = Annotated[
    Path | None,
    typer.Option(
        "--repos", metavar="FILE", help="The list: YAML, or one source a line. Default: repos.yaml in --data."
    ),
]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="REV|DATE", help="Measure this commit, tag, branch or day, not the tip."),
]
NoHistory = Annotated[
    bool, typer.Option("--no-history", help="Skip the history: no heat, and units rank by difficulty.")
]
Prune = Annotated[
    bool, typer.Option("--prune", help="Set aside the projects that are not in this run, for 30 days.")
]
WorkerCount = Annotated[
    int | None, typer.Option("--workers", metavar="N", help="Worker processes. Default: one a core.")
]
Dask = Annotated[
    str | None,
    typer.Option("--dask", metavar="ADDRESS", help="Spread the projects over the cluster of this scheduler."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would be done; fetch and write nothing.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show Prefect's logs.")]


def run(
    sources: Sources = None,
    repos: Repos = None,
    at: At = None,
    dry_run: DryRun = False,
    no_history: NoHistory = False,
    prune: Prune = False,
    workers: WorkerCount = None,
    dask: Dask = None,
    data: Data = None,
    store: Store = None,
    verbose: Verbose = False,
) -> None:
    """Fetch, measure and rank projects; write the tables, exports and report."""
    with (
        interruptible(_INTERRUPTED),
        reporting_to(Listener(note=note)),
        places_to_plan(store, data, dry_run=dry_run) as places,
    ):
        with lasting_imports():
            from codeheat.pipeline.plan import plan_run

        options: dict[str, Any] = {"at": at, "history": not no_history, "prune": prune}
        plan = plan_run(sources or (), repos=repos, **places, **options)
        parameters = options | _shared_parameters(plan, sources, repos, workers, dask, store)
        _preview(plan) if dry_run else _execute(plan, parameters, verbose)


def backfill(
    sources: Sources = None,
    *,
    since: Annotated[
        str, typer.Option("--since", metavar="DATE", help="The first day: 2024-03-01, 2024-03, 2024 or 2y.")
    ],
    until: Annotated[
        str | None, typer.Option("--until", metavar="DATE", help="The last day. Default: today.")
    ] = None,
    every: Annotated[
        Literal["day", "week", "month", "quarter", "year", "tag"],
        typer.Option("--every", help="A snapshot on the first day of each such period, or at each tag."),
    ] = "month",
    dry_run: DryRun = False,
    repos: Repos = None,
    no_history: NoHistory = False,
    prune: Prune = False,
    workers: WorkerCount = None,
    dask: Dask = None,
    data: Data = None,
    store: Store = None,
    verbose: Verbose = False,
) -> None:
    """Write past snapshots, for trends. Those that are stored are skipped."""
    with (
        interruptible(_INTERRUPTED),
        reporting_to(Listener(note=note)),
        places_to_plan(store, data, dry_run=dry_run) as places,
    ):
        with lasting_imports():
            from codeheat.pipeline.plan import plan_backfill

        days: dict[str, Any] = {"since": since, "until": until, "every": every}
        options: dict[str, Any] = days | {"history": not no_history, "prune": prune}
        plan = plan_backfill(sources or (), repos=repos, **places, **options)
        parameters = options | _shared_parameters(plan, sources, repos, workers, dask, store)
        _preview(plan) if dry_run else _execute(plan, parameters, verbose)


def serve(
    sources: Sources = None,
    cron: Annotated[
        str, typer.Option("--cron", metavar="EXPR", help="When to run: minute, hour, day, month, weekday.")
    ] = "0 2 * * *",
    timezone: Annotated[
        str, typer.Option("--timezone", metavar="ZONE", help="The schedule's time zone, as Europe/Paris.")
    ] = "UTC",
    port: Annotated[
        int | None,
        typer.Option(
            "--port", min=1, max=65535, metavar="N", help="For its own server. Default: 4200 if that is free."
        ),
    ] = None,
    repos: Repos = None,
    at: At = None,
    no_history: NoHistory = False,
    prune: Prune = False,
    workers: WorkerCount = None,
    dask: Dask = None,
    data: Data = None,
    store: Store = None,
    verbose: Verbose = False,
) -> None:
    """Run on a schedule until stopped. Each run reads the list afresh."""
    with interruptible("Stopped serving."), reporting_to(Listener(note=note)):
        from codeheat.cli.summary import print_failed_listings
        from codeheat.pipeline.plan import plan_run
        from codeheat.pipeline.portfolio import prepare
        from codeheat.runtime.schedule import next_tick
        from codeheat.runtime.server import prefect_server

        first_tick = next_tick(cron, timezone)
        if repos and repos.is_fifo():
            raise UsageError(f"{repos} can be read only once, and each run reads the list. Give a file.")
        options: dict[str, Any] = {"at": at, "history": not no_history, "prune": prune}
        with stored(store, data):  # So that a store that can't be used is refused now, and not at night.
            plan = plan_run(sources or (), data=data, repos=repos, **options)
        parameters = options | _shared_parameters(plan, sources, repos, workers, dask, store)
        print_failed_listings(plan)
        with (
            _without_tracebacks(verbose),
            prefect_server(verbose=verbose, is_lasting=True, port=port) as server,
        ):
            from codeheat import flows
            from codeheat.runtime.serving import deploy, serve_forever

            runner = deploy(flows.run, plan.folder, parameters, cron, timezone, verbose=verbose)
            prepare(plan.folder)
            say(
                f"Serving {plan.folder.root} on the schedule '{cron}'. Next run: {first_tick:%Y-%m-%d %H:%M %Z}."
            )
            say(f"Prefect's UI: {server.page}")
            if server.password_file:
                say(f"Its password is in {server.password_file}")
            note("Ctrl-C stops.", style="")
            serve_forever(runner)


def forget(
    projects: Annotated[list[str], typer.Argument(metavar="PROJECT", help="Names, as `status` shows them.")],
    data: Data = None,
    store: Store = None,
) -> None:
    """Remove projects from the data folder and its store: tables, exports, clone and cache."""
    with interruptible(_INTERRUPTED), reporting_to(Listener(note=note)), stored(store, data):
        from codeheat.pipeline import portfolio

        names = portfolio.forget(DataFolder.at(data), projects)
    for name in names:
        say(f"Forgot {name}.")


def _shared_parameters(
    plan: "Plan",
    sources: list[str] | None,
    repos: Path | None,
    workers: int | None,
    dask: str | None,
    store: str | None,
) -> dict[str, Any]:
    """Prefect stores these, so paths are absolute and URLs have no credentials. User names go by the environment."""
    from codeheat.config.project import users_environment
    from codeheat.config.sources import clean_source
    from codeheat.runtime.usage import check_execution

    check_execution(workers, dask)
    os.environ.update(users_environment(sources or ()))
    return {
        "sources": [clean_source(source, Path.cwd()) for source in sources] if sources else None,
        "repos": repos and str(repos.expanduser().absolute()),
        "workers": workers,
        "dask": dask,
        "data": str(plan.folder.root),
        "store": store_url(store) or "",
    }


def _preview(plan: "Plan") -> None:
    from codeheat.cli.summary import print_preview

    print_preview(plan)
    if plan.listings.failures:
        raise typer.Exit(1)


def _execute(plan: "Plan", parameters: dict[str, Any], verbose: bool) -> None:
    from codeheat.cli.progress import showing_progress
    from codeheat.runtime.command import planned
    from codeheat.runtime.server import prefect_server

    progress = showing_progress(len(plan.jobs), verbose=verbose)
    server = prefect_server(verbose=verbose)
    with _without_tracebacks(verbose), progress, planned(plan), server:
        from codeheat import flows
        from codeheat.cli.summary import print_summary

        try:
            outcomes = getattr(flows, plan.options.command)(**parameters)
        except ProjectsFailed as failure:
            outcomes = failure.outcomes
    print_summary(plan, outcomes)
    if plan.listings.failures or any(outcome.status == "failed" for outcome in outcomes):
        raise typer.Exit(1)


@contextmanager
def _without_tracebacks(verbose: bool) -> Iterator[None]:
    if verbose:
        yield
        return
    warnings.simplefilter("ignore")
    try:
        yield
    except CodeheatError:
        raise
    except Exception as error:
        from codeheat.pipeline.outcome import cause_of

        raise CodeheatError(cause_of(error)) from None
