"""Files from a store: one at a time, or as a cached copy for the commands that only read."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from codeheat.errors import StoreError, UsageError
from codeheat.storage.folder import DataFolder, project_key
from codeheat.storage.objects.address import local_path
from codeheat.storage.objects.bucket import Bucket, MissingObject, side_by_side
from codeheat.storage.objects.index import TOP_FILES, Index, content_of, storable_files
from codeheat.storage.objects.lease import Head, read_head
from codeheat.storage.objects.upload import read_index, staged_key


def download(
    bucket: Bucket, head: Head, index: Index, folder: DataFolder, path: str, *, unchecked: bool = False
) -> None:
    """Raises unless the file is what the index says, or is taken `unchecked`."""
    keys = (
        [staged_key(head.upload, path), path] if path in index.changed and not head.is_installed else [path]
    )
    for key in keys:
        with suppress(MissingObject), folder.replacing(folder.root / path, sync=False) as temporary:
            with temporary.open("w+b") as file:
                file.writelines(bucket.chunks(key))
                file.seek(0)
                if not unchecked and content_of(file) != index.files[path]:
                    raise MissingObject
            return
    raise MissingObject(
        f"{bucket.url}/{path} is lost, or is not what was stored. The next run with this store mends that."
    )


@contextmanager
def cached_copy(url: str, tables: Collection[str] | None) -> Iterator[DataFolder]:
    """A data folder with these tables of the store's last upload, or for None with all that a plan needs.

    It lies in the user's cache. Nothing is written to the store, and no lease is needed.
    """
    if not (bucket := with_results(url)):
        raise UsageError(f"There are no results in the store {url}. Start with `codeheat run --store URL`.")
    caches = (
        Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser().resolve() / "codeheat" / "stores"
    )
    caches.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The states of one upload must not meet the tables of another, so a part has a folder apart from the whole.
    copy = DataFolder(caches / project_key(url) / ("whole" if tables is None else "part"))
    folders = (
        ("tables", "state", "pruned") if tables is None else tuple(f"tables/{table}" for table in tables)
    )
    with copy.locked(None):
        _refresh_until_whole(bucket, copy, folders)
        yield copy


def with_results(url: str) -> Bucket | None:
    """None if nothing was ever uploaded there."""
    if (path := local_path(url)) and not path.is_dir():
        return None
    try:
        bucket = Bucket(url)
        return bucket if _head(bucket).upload else None
    except StoreError as error:
        raise UsageError(str(error)) from None


def _head(bucket: Bucket) -> Head:
    return read_head(bucket)[0] or Head("")


def _refresh_until_whole(bucket: Bucket, copy: DataFolder, folders: Collection[str]) -> None:
    """A run may replace a file while it is read. Then the copy goes on to that run's upload."""
    head = _head(bucket)
    while True:
        try:
            return _refresh(bucket, head, copy, folders)
        except StoreError:
            if head.upload == (head := _head(bucket)).upload:
                raise


def _refresh(bucket: Bucket, head: Head, copy: DataFolder, folders: Collection[str]) -> None:
    index, had = read_index(bucket, head), storable_files(copy.root, folders)
    wanted = (*TOP_FILES, *(f"{folder}/" for folder in folders))
    remove(copy, [path for path in had if path not in index.files])
    lacking = (
        path
        for path, content in index.files.items()
        if path.startswith(wanted) and had.get(path) != content and not _is_pruned_result(path)
    )
    side_by_side(partial(download, bucket, head, index, copy), lacking)


def _is_pruned_result(path: str) -> bool:
    """A dry run needs only the note beside it."""
    return path.startswith("pruned/") and not path.endswith("/note.json")


def remove(folder: DataFolder, paths: Collection[str]) -> None:
    """Delete these files, and the folders that they leave empty."""
    for path in paths:
        (folder.root / path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (folder.root / parent).rmdir()
