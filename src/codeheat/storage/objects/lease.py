"""A store's head, and the lease on it.

The head is the one object that is written conditionally. It names both the current upload and the run that may make
the next, so a run that has lost its lease can't commit. No two clocks are compared: a lease has expired when whoever
waits for it has seen no renewal for `EXPIRY_SECONDS`.
"""

import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from codeheat.errors import StoreError, UsageError
from codeheat.storage.folder import FORMAT_VERSION, STORE_HEAD
from codeheat.storage.objects.bucket import Bucket, Version

EXPIRY_SECONDS = 30.0
_RENEWALS = 6
"""So many within the time to expiry."""
REMEDY = (
    "Restore it from a backup, or copy all but _codeheat/ to a folder and give that with --data, "
    "with an empty prefix for --store."
)
"""For a store whose own records are lost."""


class Head(msgspec.Struct, frozen=True):
    store_id: str
    format: int = FORMAT_VERSION
    generation: int = 0
    """How many uploads were committed."""
    upload: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]*$")] = ""
    """The id of the last one."""
    is_installed: bool = True
    """Whether all of its files have reached their places."""
    lease: str = ""
    """The holder's token; empty if the store is free."""
    holder: str = ""
    """Where it runs, for whoever waits."""
    renewals: int = 0


def read_head(bucket: Bucket) -> tuple[Head | None, Version | None]:
    """A store of a newer format is refused."""
    if not (found := bucket.read(STORE_HEAD)):
        return None, None
    try:
        fields = msgspec.json.decode(found[0], type=dict)
        check_format(bucket, fields.get("format"))
        return msgspec.convert(fields, Head), found[1]
    except msgspec.DecodeError:
        raise StoreError(f"{bucket.url}/{STORE_HEAD} is damaged. {REMEDY}") from None


def check_format(bucket: Bucket, format: object) -> None:
    if isinstance(format, int) and format > FORMAT_VERSION:
        raise UsageError(
            f"The store {bucket.url} has format {format}, which is newer than this codeheat's format "
            f"{FORMAT_VERSION}. Nothing was changed. Upgrade codeheat."
        )


class Lease:
    """The right to write to a store. `head` is what this holder wrote last."""

    def __init__(self, bucket: Bucket, head: Head, version: Version) -> None:
        self.bucket, self.head = bucket, head
        self._version, self._token = version, head.lease
        self._mutex = threading.Lock()

    def update(self, **changes: Any) -> None:
        """Renew the lease, with these changes to the head. Raises if it is lost."""
        with self._mutex:
            for _ in range(3):
                head = replace(self.head, renewals=self.head.renewals + 1, **changes)
                if version := self.bucket.swap(STORE_HEAD, msgspec.json.encode(head), self._version):
                    self.head, self._version = head, version
                    return
                # A write whose answer was lost may have gone through.
                found, version = read_head(self.bucket)
                if found is None or found.lease != self._token:
                    break
                self.head, self._version = found, version
        raise StoreError(f"Another run has taken over the store {self.bucket.url}, or it was emptied.")


@contextmanager
def leased(bucket: Bucket, token_file: Path, note: Callable[[str], None]) -> Iterator[Lease]:
    """Wait for the lease, and keep renewing it.

    `token_file` is the caller's alone while it lives. So a lease that is noted there is that of a run that was
    killed, and is taken over at once.
    """
    lease, has_ended = _acquire(bucket, token_file, note), threading.Event()

    def keep_renewing() -> None:
        while not has_ended.wait(EXPIRY_SECONDS / _RENEWALS):
            with suppress(StoreError, UsageError):  # The run finds out when it uploads.
                lease.update()

    threading.Thread(target=keep_renewing, daemon=True).start()
    try:
        if bucket.swap(STORE_HEAD, msgspec.json.encode(lease.head), None):
            raise UsageError(
                f"The store {bucket.url} ignores conditional writes, so two runs could overwrite each other. "
                "Use a server that honours If-Match and If-None-Match."
            )
        yield lease
    finally:
        has_ended.set()
        with suppress(StoreError, UsageError):  # It then expires.
            lease.update(lease="", holder="")


def _noted(token_file: Path) -> list[str]:
    return token_file.read_text(errors="replace").split() if token_file.exists() else []


def _acquire(bucket: Bucket, token_file: Path, note: Callable[[str], None]) -> Lease:
    token, holder = uuid.uuid4().hex, f"process {os.getpid()} on {socket.gethostname()}"
    own = ["", token, *_noted(token_file)]
    while True:
        head, version = _when_free(bucket, own, note)
        token_file.write_text(f"{token} {head.lease}")
        head = replace(head, lease=token, holder=holder)
        if version := bucket.swap(STORE_HEAD, msgspec.json.encode(head), version):
            return Lease(bucket, head, version)
        time.sleep(_pause())


def _when_free(bucket: Bucket, own: list[str], note: Callable[[str], None]) -> tuple[Head, Version | None]:
    """The head, once its lease is one of `own` or has expired."""
    seen, since = None, 0.0
    while True:
        head, version = read_head(bucket)
        head = head or Head(uuid.uuid4().hex)
        if head.lease in own or (head == seen and time.monotonic() - since > EXPIRY_SECONDS):
            return head, version
        if seen is None:
            note(
                f"Waiting for the store {bucket.url}, which {head.holder} is using. "
                f"If that run was killed, this takes {EXPIRY_SECONDS:.0f} s."
            )
        if head != seen:
            seen, since = head, time.monotonic()
        time.sleep(_pause())


def _pause() -> float:
    return EXPIRY_SECONDS / _RENEWALS / 5
