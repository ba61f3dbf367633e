"""What a listing gives, and the last good listing of each group, which stands in for one that fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from codeheat.config.group import Group
from codeheat.storage.folder import DataFolder, project_key


@dataclass(frozen=True)
class Found:
    """A repository. `path` starts below the group, whose own path on its host is `owner`."""

    owner: str
    path: str
    source: str
    forge_id: str | None = None
    """The same through any rename, and never that of another repository."""
    web_url: str | None = None
    other_sources: tuple[str, ...] = ()
    """Addresses by which the list may name it."""
    topics: tuple[str, ...] = ()
    is_archived: bool = False
    is_fork: bool = False
    is_private: bool = False
    has_code: bool = True
    """False if it is empty, disabled or about to be deleted."""

    @property
    def identity(self) -> str:
        return self.forge_id or self.source

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.path}"

    @property
    def sources(self) -> tuple[str, ...]:
        return self.source, *self.other_sources

    def is_chosen_by(self, group: Group) -> bool:
        """Its globs aside."""
        return (
            self.has_code and (group.archived or not self.is_archived) and (group.forks or not self.is_fork)
        )


def remembered(folder: DataFolder, group: Group) -> list[Found] | None:
    """None if the group has never been listed."""
    try:
        return msgspec.json.decode(listing_file(folder, group.key).read_bytes(), type=list[Found])
    except (OSError, ValueError):
        return None


def remember(folder: DataFolder, key: str, listing: Sequence[Found]) -> None:
    """Hold the portfolio's lock."""
    folder.write_text(listing_file(folder, key), msgspec.json.encode(listing).decode())


def listing_file(folder: DataFolder, key: str) -> Path:
    return folder.states / "listings" / f"{project_key(key)}.json"
