"""A store's URL. Importing this loads no heavy library."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from codeheat.errors import UsageError

_IN_A_BUCKET = re.compile(r"(?:s3|gs|az)://[\w.-]+(?:/(?!\.\.?(?:/|$))[^/\x00-\x1f]+)*")
_ON_A_DISK = re.compile(r"file://(?:localhost)?(/.*)")
_LOGIN_OR_QUERY = re.compile(r"://[^/]*@|://[^/]*:.*@|\?")


def store_url(typed: str | None) -> str | None:
    """The store that is given, else `CODEHEAT_STORE`; None if that is empty. No error quotes it."""
    text = (os.environ.get("CODEHEAT_STORE", "") if typed is None else typed).strip()
    if not text:
        return None
    if _LOGIN_OR_QUERY.search(text):
        raise UsageError(
            "The store's URL can't hold a login or a query. Put the keys in AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY, or in a profile, and a server of your own in AWS_ENDPOINT_URL."
        )
    if on_a_disk := _ON_A_DISK.fullmatch(text):
        return Path(unquote(on_a_disk[1])).resolve().as_uri()
    if not _IN_A_BUCKET.fullmatch(text := text.rstrip("/")):
        raise UsageError(
            "The store must be s3://BUCKET/PREFIX, file:///ABSOLUTE/PATH, or a gs:// or az:// address. "
            "An S3 server of your own goes in AWS_ENDPOINT_URL."
        )
    return text


def store_to_read(typed: str | None, data: object) -> str | None:
    """For whatever only reads, a data folder that is given overrules `CODEHEAT_STORE`."""
    return None if typed is None and data is not None else store_url(typed)


def local_path(url: str) -> Path | None:
    """The folder of a `file://` store."""
    return Path(unquote(url.removeprefix("file://"))) if url.startswith("file://") else None
