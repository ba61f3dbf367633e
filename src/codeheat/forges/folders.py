"""The repositories below a folder."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from codeheat.config.sources import CONTROL_CHARACTER
from codeheat.errors import ListingError
from codeheat.forges.found import Found
from codeheat.progress import listener
from codeheat.storage.folder import OWN_FOLDERS, DataFolder


def list_folder(top: Path, data: DataFolder, before: Sequence[Found]) -> list[Found]:
    """`before` is the last good listing. Raises `ListingError`."""
    unreadable: dict[str, OSError] = {}
    by_git_folder: dict[Path, Found] = {}
    # A linked work tree is measured only if its repository is not here itself.
    for place in sorted(_repositories(top, data, unreadable), key=lambda place: (place / ".git").is_file()):
        path, source = place.relative_to(top).as_posix(), place.resolve()
        if CONTROL_CHARACTER.search(f"{path}{source}"):
            listener().note(f"{str(place)!r} is left out: its path is not plain text. Rename it.")
        else:
            by_git_folder.setdefault(_git_folder(source), Found("", path.removesuffix(".git"), str(source)))
    needed = {".", *(str(part) for found in before for part in (found.path, *Path(found.path).parents))}
    for path, error in unreadable.items():
        if path.removesuffix(".git") in needed:
            raise ListingError(f"Can't read {top / path}: {error.strerror}. Check the path, and its mount.")
    if not by_git_folder:
        raise ListingError(
            "There is no repository below it. Check that it is mounted; if it is one itself, write `source`."
        )
    return sorted(by_git_folder.values(), key=lambda found: (found.path, found.source))


def _repositories(top: Path, data: DataFolder, unreadable: dict[str, OSError]) -> Iterator[Path]:
    """Links are followed last, so that a repository is named after its own place."""
    waiting, links, seen = deque([top]), deque[Path](), set(top.parents)
    while waiting or links:
        place = (waiting or links).popleft()
        try:
            real = Path(os.path.realpath(place, strict=True))
            if real in seen or _is_written_by_us(real, data):
                continue
            seen.add(real)
            if place != top and _is_repository(place):
                yield place
                continue
            inside = _inside(place, top)
        except OSError as error:
            unreadable[place.relative_to(top).as_posix()] = error
        else:
            links += filter(Path.is_symlink, inside)
            waiting += filterfalse(Path.is_symlink, inside)


def _inside(place: Path, top: Path) -> list[Path]:
    """The folders and links to look at."""
    if place != top and place.name.startswith("."):
        return []
    with os.scandir(place) as entries:
        return sorted(Path(e.path) for e in entries if e.name != ".git" and (e.is_symlink() or e.is_dir()))


def _is_repository(place: Path) -> bool:
    is_bare = (place / "HEAD").is_file() and (place / "objects").is_dir() and (place / "refs").is_dir()
    return is_bare or (place / ".git" / "HEAD").exists() or (place / ".git").is_file()


def _is_written_by_us(place: Path, data: DataFolder) -> bool:
    """Any data folder's clones are copies."""
    parent = DataFolder(place.parent)
    return place.name in OWN_FOLDERS and (parent == data or parent.version_file.exists())


def _git_folder(place: Path) -> Path:
    """The same for all work trees of one repository."""
    with suppress(OSError, ValueError):
        own = place / (place / ".git").read_text().removeprefix("gitdir:").strip()
        return (own / (own / "commondir").read_text().strip()).resolve()
    return place / ".git" if (place / ".git").exists() else place
