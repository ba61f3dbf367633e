"""The store of `--store URL`: a data folder's results on object storage. docs/store.md describes its layout."""

import os
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from codeheat.storage.folder import DataFolder
from codeheat.storage.objects.address import store_to_read


def folder_to_read(
    data: str | os.PathLike[str] | None, store: str | None, tables: Collection[str] | None
) -> AbstractContextManager[DataFolder]:
    """The data folder or, if there is a store to read, a copy of these of its tables; for None, of all."""
    if url := store_to_read(store, data):
        from codeheat.storage.objects.download import cached_copy

        return cached_copy(url, tables)
    return nullcontext(DataFolder.at(data))
