"""The listings of one run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from codeheat.config.group import Group
from codeheat.config.settings import Settings
from codeheat.errors import ListingError
from codeheat.forges.folders import list_folder
from codeheat.forges.found import Found, listing_file, remember, remembered
from codeheat.git.credentials import remedy, token, variable
from codeheat.storage.folder import DataFolder


@dataclass
class Listings:
    """Each group is asked at most once. `fresh` is by the group's key; `failures` has the causes by its address."""

    folder: DataFolder
    settings: Settings
    fresh: dict[str, Sequence[Found]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    _unreachable: dict[str, ListingError] = field(default_factory=dict)
    """A host that is down is waited for only once."""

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
        return self._list_host(group, before)

    def _list_host(self, group: Group, before: Sequence[Found] | None) -> Sequence[Found]:
        # A list with no `org` is spared the import of httpx.
        from codeheat.forges.api import UnreachableError
        from codeheat.forges.hosts import list_host

        address, origin = group.address, urlsplit(group.address).netloc
        if origin in self._unreachable:
            raise self._unreachable[origin]
        if not token(address)[1] and any(found.is_private for found in before or ()):
            file = listing_file(self.folder, group.key).relative_to(self.folder.root)
            raise ListingError(
                f"It has private ones, and {variable(address)} is not set. Set it or, to go on with only the "
                f"public ones, delete {file} from the data folder, and from its store if it has one."
            )
        try:
            listing = list_host(group, self.settings, before)
        except UnreachableError as error:
            self._unreachable[origin] = error
            raise
        if before and not listing:
            raise ListingError(f"The host shows none any more. {remedy(address, helpers=False)}")
        return listing
