"""The store, for the commands that write."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from codeheat.cli.output import note
from codeheat.startup import lasting_imports
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects.address import store_url


def stored(store: str | None, data: Path | None) -> AbstractContextManager[None]:
    """Fetch before the block and upload after it, if there is a store."""
    if not store_url(store):
        return nullcontext()
    with lasting_imports():
        from codeheat.pipeline.working_copy import working_copy

    return working_copy(store, data, note, partial(note, style="dim"))


@contextmanager
def places_to_plan(store: str | None, data: Path | None, *, dry_run: bool) -> Iterator[dict[str, Any]]:
    """As `stored`, and gives the plan's folders. A dry run is planned on a copy of the store."""
    if dry_run and (url := store_url(store)):
        from codeheat.pipeline.working_copy import stored_view

        folder = DataFolder.at(data)
        with stored_view(url, folder) as view:
            yield {"data": view.root, "lists_in": folder}
    else:
        with stored(store, data):
            yield {"data": data}
