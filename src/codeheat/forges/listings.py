"""The listings of one run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from codeheat.config.group import Group
from codeheat.config.settings import Settings
from codeheat.errors import ListingError
from codeheat.forges.folders import list_folder
from codeheat.forges.found import Found, remember, remembered
from codeheat.git.credentials import remedy
from codeheat.storage.folder import DataFolder


@dataclass
class Listings:
    """Each group is asked at most once. `fresh` is by the group's key; `failures` has the causes by its address."""

    folder: DataFolder
    settings: Settings
    fresh: dict[str, Sequence[Found]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def was_asked(self, group: Group) -> bool:
        return group.key in self.fresh or group.address in self.failures

    def known(self, group: Group) -> Sequence[Found]:
        """Without asking."""
        return self.fresh[group.key] if group.key in self.fresh else remembered(self.folder, group) or ()

    def current(self, group: Group) -> Sequence[Found]:
        """If the listing fails, the last good one."""
        if not self.was_asked(group):
            try:
                self.fresh[group.key] = self._list(group, remembered(self.folder, group))
            except ListingError as error:
                self.failures[group.address] = f"Can't list its repositories. {error}"
        return self.known(group)

    def remember(self) -> None:
        """Store the fresh ones."""
        for key, listing in self.fresh.items():
            with self.folder.locked(None):
                remember(self.folder, key, listing)

    def _list(self, group: Group, before: Sequence[Found] | None) -> Sequence[Found]:
        if group.shared.is_local:
            return list_folder(Path(group.address), self.folder, before or ())
        from codeheat.forges.hosts import list_host  # A list with no `org` is spared the import of httpx.

        listing = list_host(group, self.settings, before)
        if before and not listing:
            raise ListingError(f"The host shows none any more. {remedy(group.address, helpers=False)}")
        return listing
