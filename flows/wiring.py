"""The tasks of a run or a backfill, which differ only in their plans."""

from typing import cast

from prefect import State
from prefect.utilities.annotations import quote

from codeheat.pipeline.outcome import Outcome
from codeheat.pipeline.plan import Plan
from codeheat.runtime.execution import executor
from codeheat.runtime.flow_run import conclude, name_after, notes_logged
from codeheat.tasks import compare, cool, find_unchanged, measure, prepare


def carry_out(plan: Plan, workers: int | None, dask: str | None) -> State[list[Outcome]]:
    name_after(plan)
    with notes_logged():
        with executor(workers, dask) as for_each:
            prepare(cast(Plan, quote(plan)))
            cooled = cool(quote(find_unchanged(quote(plan.jobs))))
            outcomes = plan.in_order([*cooled, *for_each(measure, plan.without(cooled))])
        compare(plan.options, plan.keep)
    return conclude(plan, outcomes)
