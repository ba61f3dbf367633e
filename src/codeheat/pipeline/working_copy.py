"""The data folder as a working copy of a store: take the lease, fetch, let the command work, upload.

The store is the truth. A file leaves it only if the command removed that file between the fetch and the upload. What
the working copy has beyond the store is merged into the store's results, and never takes their place.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import msgspec
from filelock import FileLock, Timeout

from codeheat.errors import StoreError, UsageError
from codeheat.exports.text import counted, listed
from codeheat.migrations.folder import make_writable
from codeheat.pipeline import merging
from codeheat.pipeline.plan import checked_folder
from codeheat.pipeline.receipt import RECEIPT_FILE
from codeheat.pipeline.selection import StrPath
from codeheat.report.privacy import Contents
from codeheat.storage import pruned
from codeheat.storage.folder import DataFolder
from codeheat.storage.objects.address import local_path, store_url
from codeheat.storage.objects.bucket import Bucket, MissingObject, side_by_side
from codeheat.storage.objects.download import cached_copy, download, remove, with_results
from codeheat.storage.objects.index import (
    FOLDERS,
    TOP_FILES,
    Files,
    Index,
    project_of,
    storable_files,
)
from codeheat.storage.objects.lease import Head, Lease, check_format, leased, read_head
from codeheat.storage.objects.upload import commit, install, read_index

Note = Callable[[str], None]

_SETTINGS = "settings.yaml"


class _Record(msgspec.Struct, frozen=True):
    """What a working copy and its store had in common when they last met."""

    url: str = ""
    store_id: str = ""
    generation: int = 0
    files: Files = {}


@contextmanager
def working_copy(store: str | None, data: StrPath | None, note: Note, tell: Note) -> Iterator[None]:
    """Within the block the data folder has the store's results, and afterwards the store has the folder's.

    `note` takes what the user should heed, and `tell` what has travelled. With no store, nothing is done.
    """
    if not (url := store_url(store)):
        yield
        return
    folder = checked_folder(data)
    with ExitStack() as stack:
        try:
            bucket = _connect(url, folder)
            make_writable(folder)
            stack.enter_context(_alone_in(folder, note))
            lease = stack.enter_context(leased(bucket, folder.root / "locks" / "store.lease", note))
            index = read_index(bucket, lease.head)
            install(lease, index)
            if not index.files:
                tell(f"Starting a new store at {url}.")
            intact = _Fetch(lease, index, folder, note, tell).run()
        except StoreError as error:
            raise UsageError(str(error)) from None
        try:
            yield
        except UsageError:
            raise
        except Exception:
            # The tables are whole, and what was finished is kept. Ctrl-C doesn't wait for this.
            _upload(lease, folder, index, intact, tell)
            raise
        _upload(lease, folder, index, intact, tell)


def _connect(url: str, folder: DataFolder) -> Bucket:
    """Refuse a store that is not this folder's, or not codeheat's, before anything is written to either."""
    if path := local_path(url):
        if path.is_relative_to(folder.root) or folder.root.is_relative_to(path):
            raise UsageError(f"The store {url} and the data folder {folder.root} overlap. Give two folders.")
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"Can't use the store {url}: {error.strerror}. Give a folder.") from None
    bucket = Bucket(url)
    with suppress(ValueError):
        check_format(bucket, int((bucket.read("format-version") or [b""])[0]))
    head = read_head(bucket)[0] or Head("")
    _common(folder, bucket, head)
    # A first upload that is being installed has been committed by the time that its files are seen.
    if not head.upload and (taken := _sizes(bucket)) and not (read_head(bucket)[0] or head).upload:
        raise UsageError(
            f"{url}/{min(taken)} was not stored by codeheat, which could overwrite it. Give another prefix. "
            "To move a data folder to a store, give it with --data and an empty prefix with --store."
        )
    return bucket


@contextmanager
def _alone_in(folder: DataFolder, note: Note) -> Iterator[None]:
    lock = FileLock(folder.root / "locks" / "store.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        note(f"Waiting for another run in {folder.root}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _sizes(bucket: Bucket) -> dict[str, int]:
    """Of the objects in the places where codeheat writes."""
    sizes = {key: size for key, size in bucket.sizes("").items() if key in TOP_FILES}
    side_by_side(lambda folder: sizes.update(bucket.sizes(folder)), FOLDERS)
    return sizes


def _common(folder: DataFolder, bucket: Bucket, head: Head) -> Files:
    """The files that this folder is known to have had from this store."""
    record = _Record()
    with suppress(FileNotFoundError, msgspec.DecodeError):
        record = msgspec.json.decode(folder.store_record.read_bytes(), type=_Record)
    if head.upload and record.files and record.store_id != head.store_id and record.url != bucket.url:
        raise UsageError(
            f"{folder.root} is a working copy of {record.url}, and {bucket.url} has other results. Give another "
            f"folder with --data or, to add this one's results to that store, delete {folder.store_record}."
        )
    # A store that was restored from a backup lacks what came later.
    return record.files if record.store_id == head.store_id and record.generation <= head.generation else {}


def _remember(folder: DataFolder, lease: Lease, files: Files) -> None:
    record = _Record(lease.bucket.url, lease.head.store_id, lease.head.generation, files)
    with folder.replacing(folder.store_record) as temporary:
        temporary.write_bytes(msgspec.json.encode(record))


@dataclass(frozen=True)
class _Fetch:
    """Brings a working copy up to date."""

    lease: Lease
    index: Index
    folder: DataFolder
    note: Note
    tell: Note

    def run(self) -> Files:
        """Returns the store's files, less those that it has lost or that were changed there by hand."""
        folder, stored = self.folder, self.index.files
        sizes = _sizes(self.lease.bucket)
        self.lease.update()  # What the listing lacks is lost, then, and not on a disk that has gone away.
        pruned.finish_moves(folder)
        with folder.locked(None):
            local, omitted = storable_files(folder.root), Contents.remembered(folder)
            common = _common(folder, self.lease.bucket, self.lease.head)
            own = {path for path, found in local.items() if found not in (common.get(path), stored.get(path))}
            broken = self._take_stored(local, self._set_aside(local, own, common), sizes)
            if "report-omits.txt" in own:
                (omitted & Contents.remembered(folder)).remember(folder)
            _remember(folder, self.lease, stored)
        if broken:
            self.note(f"Lost from the store, or changed there: {listed(sorted(broken), 3)}.")
        merging.merge_all(folder, self.note)
        return {path: content for path, content in stored.items() if path not in broken}

    def _set_aside(self, local: Files, own: set[str], common: Files) -> set[str]:
        """Of the files that only the working copy has in this form: those that can stay. The rest are merged."""
        stored = self.index.files
        known, changed = _projects([*stored, *common]), _projects(own)
        kept = own - stored.keys() - common.keys()
        if known:
            merging.set_aside(self.folder, local, changed & known, are_new=False)
            merging.set_aside(self.folder, local, changed - known, are_new=True)  # Or they are renamed.
            kept = {path for path in kept if not (project_of(path) or _is_export(path))}
        if _SETTINGS in own and stored.get(_SETTINGS) not in (None, common.get(_SETTINGS)):
            self.note(f"{self.folder.settings_file} takes the place of other settings in the store.")
        return kept | own & {_SETTINGS}

    def _take_stored(self, local: Files, kept: set[str], sizes: dict[str, int]) -> set[str]:
        """Make all files but the `kept` ones those of the store. Returns those that it has lost or changed."""
        stored = self.index.files
        remove(self.folder, local.keys() - stored.keys() - kept)
        wanted = [path for path in stored if local.get(path) != stored[path] and path not in kept]
        doubtful = self._download(wanted, sizes)
        self._distrust(doubtful | (set(wanted) - sizes.keys()))
        return doubtful | {path for path, content in stored.items() if sizes.get(path) != content.size}

    def _distrust(self, paths: set[str]) -> None:
        """These files are missing, old or damaged. An unchanged project's run would take them for right."""
        receipts = [f"state/{key}/{RECEIPT_FILE}" for key in _projects(paths)]
        remove(self.folder, [*filter(_is_export, paths), *receipts])

    def _download(self, wanted: list[str], sizes: dict[str, int]) -> set[str]:
        """Returns the files that are not as the index says. They are taken as they are.

        A run checks the files that are newer than their project's state, so those alone come after it.
        """
        doubtful = set()
        fetch = partial(download, self.lease.bucket, self.lease.head, self.index, self.folder)

        def fetch_if_sound(path: str) -> None:
            try:
                fetch(path)
            except MissingObject:
                doubtful.add(path)

        present = [path for path in wanted if path in sizes]
        if present:
            self.tell(f"Fetching {counted(len(present), 'file')} from {self.lease.bucket.url}.")
        side_by_side(fetch_if_sound, (path for path in present if not path.endswith("/projects.parquet")))
        side_by_side(fetch_if_sound, (path for path in present if path.endswith("/projects.parquet")))
        side_by_side(partial(fetch, unchecked=True), doubtful)
        return doubtful


def _is_export(path: str) -> bool:
    return path.startswith("exports/")


def _projects(paths: Iterable[str]) -> set[str]:
    return set(filter(None, map(project_of, paths)))


def _upload(lease: Lease, folder: DataFolder, index: Index, intact: Files, tell: Note) -> None:
    with folder.locked(None):
        local = storable_files(folder.root)
        if not (folder.store_record.exists() and folder.table_file("projects").exists()):
            raise StoreError(f"{folder.root} was emptied during the run, so the store is left as it was.")
        changed = [path for path, content in local.items() if content != intact.get(path)]
        removed = index.files.keys() - local.keys()
        if not (changed or removed):
            return
        try:
            index = commit(lease, folder.root, local, changed, removed)
            _remember(folder, lease, index.files)
            install(lease, index)
        except StoreError as error:
            raise StoreError(
                f"{error} No stored result is lost, and the next run in {folder.root} uploads the new ones."
            ) from None
    gone = f", and removed {len(removed):,}" if removed else ""
    tell(f"Stored {counted(len(changed), 'file')} in {lease.bucket.url}{gone}.")


@contextmanager
def stored_view(url: str, folder: DataFolder) -> Iterator[DataFolder]:
    """For a dry run, which writes to neither: the store's results, with the data folder's settings."""
    if not with_results(url):
        yield folder
        return
    with cached_copy(url, None) as copy:
        if folder.settings_file.exists():
            shutil.copyfile(folder.settings_file, copy.settings_file)
        yield copy
