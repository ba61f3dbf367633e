"""Uploads that are all or nothing, although a store can change only one object at a time.

The changed files and the new index are staged in a folder of their own. One conditional write of the head commits
them. Then they are installed: copied, within the store, to where DuckDB and pandas read them. Whoever holds the lease
next repeats an installation that was cut short.
"""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import xxhash

from codeheat.errors import StoreError
from codeheat.storage.objects.bucket import Bucket, MissingObject, side_by_side
from codeheat.storage.objects.index import Files, Index, content_of, project_of
from codeheat.storage.objects.lease import REMEDY, Head, Lease

_UPLOADS = "_codeheat/uploads"
_BATCH = 1000


def read_index(bucket: Bucket, head: Head) -> Index:
    if not head.upload:
        return Index()
    key = _index_key(head.upload)
    try:
        return Index.decode(b"".join(bucket.chunks(key)))
    except (ValueError, MissingObject) as error:
        cause = "it is gone" if isinstance(error, MissingObject) else error
        raise StoreError(f"{bucket.url}/{key} can't be read: {cause}. {REMEDY}") from None


def staged_key(upload: str, path: str) -> str:
    """It has no suffix, so that no glob for Parquet files finds it."""
    return f"{_UPLOADS}/{upload}/{xxhash.xxh3_128_hexdigest(path.encode())}"


def commit(lease: Lease, root: Path, files: Files, changed: Iterable[str], removed: Iterable[str]) -> Index:
    """Make `files` the store's contents. Those that have `changed` are taken from the folder `root`."""
    upload, index = uuid.uuid4().hex, Index(dict(files), frozenset(changed), frozenset(removed))

    def stage(path: str) -> None:
        with (root / path).open("rb") as file:
            index.files[path] = content_of(file)  # A run without the store may have replaced it since.
            file.seek(0)
            lease.bucket.write(staged_key(upload, path), file, named=path)

    lease.update()
    side_by_side(stage, sorted(index.changed))
    lease.bucket.write(_index_key(upload), index.encode())
    lease.update(upload=upload, generation=lease.head.generation + 1, is_installed=False)
    return index


def install(lease: Lease, index: Index) -> None:
    """Put the committed upload's files in their places, if they aren't yet. Then delete all that is staged.

    Files go before others come, so that a reader sees no renamed project twice.
    """
    bucket, upload = lease.bucket, lease.head.upload

    def put_in_place(path: str) -> None:
        with suppress(MissingObject):  # It then counts as lost, like any file that was deleted by hand.
            bucket.copy(staged_key(upload, path), path)

    if not lease.head.is_installed:
        for paths in reversed(list(_in_order(index.removed))):
            _delete(lease, paths)
        for paths in _in_order(index.changed):
            side_by_side(put_in_place, paths)
        lease.update(is_installed=True)
    _delete(lease, [key for key in bucket.sizes(_UPLOADS) if key != _index_key(upload)])


def _delete(lease: Lease, keys: list[str]) -> None:
    """No delete is conditional, so each batch first makes sure of the lease."""
    for start in range(0, len(keys), _BATCH):
        lease.update()
        lease.bucket.delete(keys[start : start + _BATCH])


def _in_order(paths: Iterable[str]) -> Iterator[list[str]]:
    """As a run writes them: a `snapshots` row after its `files` and `units`, and what spans projects last."""

    def step(path: str) -> int:
        return 2 if project_of(path) is None else int(path.startswith("tables/snapshots/"))

    return (sorted(some) for _, some in groupby(sorted(paths, key=step), step))


def _index_key(upload: str) -> str:
    return f"{_UPLOADS}/{upload}/index"
