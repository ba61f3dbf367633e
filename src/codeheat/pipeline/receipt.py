"""What a project's latest run was made from. While all of it holds, a later run needs no repository."""

from contextlib import suppress
from datetime import date
from functools import cache
from importlib.metadata import version

import msgspec

from codeheat.git.repository import Repository
from codeheat.pipeline.job import Job
from codeheat.pipeline.stamps import digest, listed_settings, settings_hash
from codeheat.storage.store import ProjectStore

RECEIPT_FILE = "receipt.json"
_DAILY = ("hotspots", "snapshots")
_version = cache(lambda: version("codeheat"))


class Receipt(msgspec.Struct, frozen=True):
    """A job tears it up before it changes a table, and only a plain run that could read everything leaves one."""

    refs: str
    """What the repository's refs said: for a URL the tip, for a folder a digest of all of them."""
    last_day: date
    """An `accept` entry runs out after it."""
    stamp: str
    """That of the run's snapshot."""
    file_count: int
    warning: str | None = None
    conditions: str = ""
    """A digest of the settings, and of the stored files."""


def local_refs(repository: Repository) -> str | None:
    """A folder's `Receipt.refs`."""
    refs = repository.all_refs()
    return digest(refs) if refs else None


def read_receipt(job: Job) -> Receipt | None:
    """None unless the job is a plain run, and the project has a receipt."""
    if job.options.command == "run" and not job.options.at:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(job.store().beside_state(RECEIPT_FILE).read_bytes(), type=Receipt)
    return None


def still_holds(job: Job, receipt: Receipt) -> bool:
    """Whether nothing but the repository can have changed. Hold the project's lock."""
    is_current = job.options.today <= receipt.last_day and read_receipt(job) == receipt
    return is_current and receipt.conditions == _conditions(job, job.store())


def write_receipt(job: Job, receipt: Receipt, warning: str | None) -> None:
    """Hold the project's lock."""
    store = job.store()
    receipt = msgspec.structs.replace(receipt, warning=warning, conditions=_conditions(job, store))
    text = msgspec.json.encode(receipt).decode()
    store.folder.write_text(store.beside_state(RECEIPT_FILE), text, store.project)


def tear_up_receipt(job: Job) -> None:
    """Hold the project's lock."""
    job.store().beside_state(RECEIPT_FILE).unlink(missing_ok=True)


def _conditions(job: Job, store: ProjectStore) -> str:
    project, options = job.project, job.options
    return digest(
        (_version(), project.name, project.source, project.ref, options.follow_head),
        (settings_hash(job, history=options.history), listed_settings(project)),
        store.checksum(without=(*_DAILY, "runs", "projects")),
        [store.path(table).exists() for table in _DAILY],
    )
