"""The store, for the flows."""

from contextlib import AbstractContextManager, nullcontext

from prefect import get_run_logger

from codeheat.exports.text import one_line
from codeheat.pipeline.working_copy import working_copy
from codeheat.runtime.command import command_plan


def stored(store: str | None, data: str | None) -> AbstractContextManager[None]:
    """Fetch before the block and upload after it. A command has fetched already, to make its plan, and uploads."""
    if command_plan():
        return nullcontext()
    logger = get_run_logger()
    return working_copy(store, data, lambda text: logger.warning(one_line(text)), logger.info)
