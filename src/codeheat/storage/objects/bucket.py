"""The objects below a store's URL, through obstore. Every failure is one line that names the store."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import IO, Any, TypeVar

from filelock import FileLock
from obstore import exceptions
from obstore.store import LocalStore, S3Store, from_url

from codeheat.errors import StoreError
from codeheat.storage.objects.address import local_path

T = TypeVar("T")
Version = Any
"""What a conditional write needs to know of the object that it replaces."""

_THREADS = 16
_CLIENT: Any = {"connect_timeout": "5s", "read_timeout": "30s", "timeout": "1h"}
_RETRIES: Any = {
    "max_retries": 5,
    "retry_timeout": timedelta(seconds=20),
    "backoff": {"init_backoff": timedelta(seconds=0.3), "max_backoff": timedelta(seconds=3), "base": 3},
}
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".csv": "text/csv; charset=utf-8",
    ".parquet": "application/vnd.apache.parquet",
}
_CAUSES = {
    "NoSuchBucket": "There is no such bucket. Create it, or mend the URL.",
    "InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken": (
        "It doesn't accept these keys. Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
    ),
    "AccessDenied|403 Forbidden": (
        "Access is denied. Reading needs the rights to get and list; writing also to put and delete."
    ),
    "AuthorizationHeaderMalformed|incorrectly configured region": "The bucket is in another region. Set AWS_REGION.",
    "error sending request|timed out": "It doesn't answer. Check the network and AWS_ENDPOINT_URL.",
}


class MissingObject(StoreError):
    """The store has no object of that key."""


class Bucket:
    """Keys are relative to the URL. Each write replaces one object whole."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.path = local_path(url)
        with self._errors():
            if self.path:
                self._objects: Any = LocalStore(self.path, automatic_cleanup=True)
            elif url.startswith("s3://"):
                self._objects = _s3(*url.removeprefix("s3://").split("/", 1))
            else:
                self._objects = from_url(url, client_options=_CLIENT, retry_config=_RETRIES)

    def read(self, key: str) -> tuple[bytes, Version] | None:
        with suppress(MissingObject), self._errors():
            found = self._objects.get(key)
            version = _version(found.meta)
            content = bytes(found.bytes())
            return content, content if self.path else version
        return None

    def chunks(self, key: str) -> Iterator[bytes]:
        with self._errors():
            yield from self._objects.get(key).stream(1 << 20)

    def write(self, key: str, content: bytes | IO[bytes], named: str = "") -> None:
        """`named` is the file name that gives it its content type."""
        content_type = None if self.path else _CONTENT_TYPES.get(PurePosixPath(named).suffix)
        with self._errors():
            attributes = {"Content-Type": content_type} if content_type else None
            self._objects.put(key, content, attributes=attributes, max_concurrency=2)

    def swap(self, key: str, content: bytes, expected: Version | None) -> Version | None:
        """Write only if the object is as `expected`, or absent for None. Returns its new version, else None."""
        with self._errors():
            if self.path:  # obstore has no conditional update of a file.
                with FileLock(self.path / f"{key}.lock"):
                    if (self.read(key) or (None, None))[1] != expected:
                        return None
                    self._objects.put(key, content)
                    return content
            with suppress(exceptions.PreconditionError, exceptions.AlreadyExistsError):
                return _version(self._objects.put(key, content, mode=expected or "create"))
            return None

    def copy(self, key: str, target: str) -> None:
        with self._errors():
            self._objects.copy(key, target)

    def delete(self, keys: list[str]) -> None:
        """A key that is gone already is no error."""
        for some in keys if self.path else filter(None, [keys]):
            with suppress(MissingObject), self._errors():
                self._objects.delete(some)

    def sizes(self, folder: str) -> dict[str, int]:
        """Of the objects below `folder`, or for "" of those at the top alone."""
        with self._errors():
            pages = self._objects.list(folder) if folder else [self._objects.list_with_delimiter()["objects"]]
            return {found["path"]: found["size"] for page in pages for found in page}

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.BaseError, OSError, ValueError) as error:
            text = " ".join(str(error).split("Debug source:")[0].split())
            known = next((cause for pattern, cause in _CAUSES.items() if re.search(pattern, text)), None)
            is_missing = isinstance(error, FileNotFoundError) and not known
            cause = known or f"{text[:400].rstrip('.')}."
            raise (MissingObject if is_missing else StoreError)(
                f"Can't use the store {self.url}. {cause}"
            ) from None


def _version(found: Any) -> Version:
    return {name: found[name] for name in ("e_tag", "version") if found[name]}


def _s3(bucket: str, prefix: str | None = None) -> S3Store:
    """botocore finds the keys as AWS's own tools do; obstore alone knows no profiles."""
    import botocore.exceptions
    import botocore.session

    def credentials() -> Any:
        keys = found.get_frozen_credentials()
        # botocore renews temporary keys ten minutes or more before they expire.
        expires_at = datetime.now(UTC) + timedelta(minutes=9)
        return {
            "access_key_id": keys.access_key,
            "secret_access_key": keys.secret_key,
            "token": keys.token,
            "expires_at": expires_at,
        }

    try:
        session = botocore.session.get_session()
        profile = session.get_scoped_config()
        if not (found := session.get_credentials()):
            raise ValueError(
                "There are no keys. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
            )
        credentials()
    except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError) as error:
        raise ValueError(error) from None
    settings = {
        "region": os.environ.get("AWS_REGION") or session.get_config_variable("region"),
        "endpoint": os.environ.get("AWS_ENDPOINT_URL") or profile.get("endpoint_url"),
    }
    config: Any = {name: value for name, value in settings.items() if value}
    return S3Store(
        bucket,
        prefix=prefix,
        config=config,
        client_options=_CLIENT | {"allow_http": True},  # Only an endpoint that says http:// is asked so.
        retry_config=_RETRIES,
        credential_provider=credentials,
    )


def side_by_side(work: Callable[[T], object], items: Iterable[T]) -> None:
    """Call `work` for each item, in several threads. The first error, or Ctrl-C, ends them all."""
    waiting, has_ended = list(items)[::-1], threading.Event()

    def take_turns() -> None:
        try:
            while not has_ended.is_set():
                try:
                    item = waiting.pop()
                except IndexError:
                    return
                work(item)
        finally:
            has_ended.set()

    with ThreadPoolExecutor(_THREADS) as threads:
        try:
            for future in [threads.submit(take_turns) for _ in waiting[:_THREADS]]:
                future.result()
        finally:
            has_ended.set()
