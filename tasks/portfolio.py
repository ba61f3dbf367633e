"""What comes before and after the projects."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from codeheat.pipeline import portfolio
from codeheat.pipeline.job import Options
from codeheat.pipeline.plan import Plan
from codeheat.progress import listener


@task(task_run_name="prepare the data folder", cache_policy=NO_CACHE, persist_result=False)
def prepare(plan: Plan) -> None:
    """Make, upgrade or repair the data folder, and store what the plan has listed."""
    listener().announce("Preparing the data folder")
    portfolio.start(plan)
    listener().announce("")


@task(task_run_name="compare all projects", cache_policy=NO_CACHE, persist_result=False)
def compare(options: Options, keep: list[str] | None) -> None:
    """Prune all projects but those to `keep`, if given; rank across the rest, and write their exports and report."""
    listener().announce("Comparing projects and writing the report")
    portfolio.compare(options, keep)
