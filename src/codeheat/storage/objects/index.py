"""Which files of a data folder belong in a store, and the list of those that a store has."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
import xxhash
import zstandard

from codeheat.storage.folder import EXPORT_FILES, FRAGMENT_FOLDERS

FOLDERS = ("tables", "state", "exports", "report", "pruned", "damaged")
TOP_FILES = ("format-version", "settings.yaml", "report-omits.txt")

_WORD = r"[a-z0-9][a-z0-9_-]*"
_RESULT = rf"(?:tables|state)(?:/{_WORD}){{2,3}}\.[a-z]+"
_PART = r"(?!\.\.?/)[^/\\\x00-\x1f\x7f\ud800-\udfff]+"
_FRAGMENT = rf"(?:{'|'.join(FRAGMENT_FOLDERS)})/\w+_\d+\.txt"
_EXPORT = rf"{'|'.join(map(re.escape, EXPORT_FILES))}|{_FRAGMENT}"
_STORABLE = re.compile(
    rf"(?:pruned/{_WORD}/|damaged/[0-9T-]+/)?{_RESULT}|pruned/{_WORD}/note\.json|report/index\.html"
    rf"|exports(?:/{_PART})*/(?:{_EXPORT})|{'|'.join(map(re.escape, TOP_FILES))}"
)
_OF_A_PROJECT = re.compile(r"(?:state|tables/\w+)/([a-z0-9-]+-[0-9a-f]{12})[/.]")


class Content(NamedTuple):
    size: int
    digest: str


Files = dict[str, Content]
"""By path, relative to the data folder or the store."""


class Index(msgspec.Struct, frozen=True):
    """All files of a store after an upload, and what that upload did."""

    files: Files = {}
    changed: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()

    def encode(self) -> bytes:
        return zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.json.encode(self))

    @classmethod
    def decode(cls, packed: bytes) -> "Index":
        """Raises ValueError. A store is data: it can't name a clone, or a file outside the folder."""
        try:
            index = msgspec.json.decode(zstandard.decompress(packed), type=cls)
        except (zstandard.ZstdError, msgspec.DecodeError) as error:
            raise ValueError(error) from None
        for path in (*index.files, *index.changed, *index.removed):
            if not _STORABLE.fullmatch(path):
                raise ValueError(f"it names {path!r}, which codeheat never stores")
        return index


def content_of(file: IO[bytes]) -> Content:
    digest = xxhash.xxh3_128()
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return Content(file.tell(), digest.hexdigest())


def storable_files(root: Path, folders: Iterable[str] = FOLDERS) -> Files:
    """Those of a data folder, each read whole: no clock decides what has changed."""
    files = {}
    for path in filter(_STORABLE.fullmatch, _paths(root, folders)):
        with open(f"{root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123  (pathlib doubles the time)
            files[path] = content_of(file)
    return files


def _paths(root: Path, folders: Iterable[str]) -> Iterator[str]:
    yield from (name for name in TOP_FILES if (root / name).is_file())
    waiting = [name for name in folders if (root / name).is_dir()]
    for folder in waiting:
        with os.scandir(f"{root}/{folder}") as entries:
            for entry in entries:
                if entry.is_dir():
                    waiting.append(f"{folder}/{entry.name}")
                elif entry.is_file():
                    yield f"{folder}/{entry.name}"


def project_of(path: str) -> str | None:
    """The `project_key` of the project whose results a file holds; None for all other files."""
    found = _OF_A_PROJECT.match(path)
    return found[1] if found else None
