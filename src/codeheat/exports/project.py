"""One project's exports: units.txt and the three folders of fragments. The caller holds the project's lock."""

import os
import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from codeheat.exports.files import BATCH_ROWS, rewriting
from codeheat.exports.fragment import fragment
from codeheat.exports.records import on_one_line, unit_records
from codeheat.storage.folder import FRAGMENT_FOLDERS, DataFolder

FRAGMENTS = 50

_LONGEST, _MOST_COMPLEX, _HOTTEST = FRAGMENT_FOLDERS
_COLUMNS = (
    *("unit_id", "declaration", "path", "cell", "start_line", "end_line"),
    *("loc", "mccabe", "parameters", "heat", "why"),
)
_BY_PLACE = [
    ("path", "ascending"),
    ("cell", "ascending"),
    ("start_line", "ascending"),
    ("unit_id", "ascending"),
]
_BY_SIZE = [("loc", "descending"), *_BY_PLACE]
_BY_MCCABE = [("mccabe", "descending"), *_BY_SIZE]


def write_project_exports(
    folder: DataFolder, project: str, hotspots: pa.Table, sources: Mapping[str, str]
) -> None:
    """`hotspots` is best first, and `sources` is by `unit_id`. Files that are right already aren't touched."""
    root = folder.project_exports(project)
    units = hotspots.select(_COLUMNS)
    longest = units.sort_by(_BY_SIZE)
    with rewriting(folder, root / "units.txt", project) as file:
        written = 0
        for batch in longest.drop_columns("why").to_batches(BATCH_ROWS):
            file.write(unit_records(on_one_line(batch), pa.arange(written + 1, written + 1 + len(batch))))
            written += len(batch)

    most_complex = units.take(pc.sort_indices(units, _BY_MCCABE)[:FRAGMENTS])
    _write_fragments(folder, project, _LONGEST, longest[:FRAGMENTS], sources)
    _write_fragments(folder, project, _MOST_COMPLEX, most_complex, sources)
    write_hottest(folder, project, hotspots, sources)


def write_hottest(folder: DataFolder, project: str, hotspots: pa.Table, sources: Mapping[str, str]) -> None:
    """The only exports that a new day changes."""
    first = hotspots.select(_COLUMNS)[:FRAGMENTS]
    _write_fragments(folder, project, _HOTTEST, first.filter(first["heat"].is_valid()), sources)


def has_project_exports(folder: DataFolder, project: str, unit_count: int, *, has_heat: bool) -> bool:
    """Whether no file is missing or empty, as a power cut may leave one: exports are not synced to the disk."""
    root = folder.project_exports(project)
    units = root / "units.txt"
    has_units = units.exists() and (units.stat().st_size > 0 or not unit_count)
    counts = (_count_filled(root / name) for name in FRAGMENT_FOLDERS[: 2 + has_heat])
    return has_units and all(count == min(unit_count, FRAGMENTS) for count in counts)


def _count_filled(directory: Path) -> int:
    with suppress(FileNotFoundError), os.scandir(directory) as entries:
        return sum(entry.name.endswith(".txt") and entry.stat().st_size > 0 for entry in entries)
    return 0


def _write_fragments(
    folder: DataFolder, project: str, name: str, units: pa.Table, sources: Mapping[str, str]
) -> None:
    texts = {
        f"{name}_{number}.txt": fragment(unit, sources[unit["unit_id"]], with_heat=name == _HOTTEST)
        for number, unit in enumerate(units.to_pylist(), 1)
    }
    _fill(folder, project, folder.project_exports(project) / name, texts)


def remove_project_exports(folder: DataFolder, project: str) -> None:
    """The folders of other projects, such as `horovod/horovod` inside `horovod`, stay."""
    root = folder.project_exports(project)
    (root / "units.txt").unlink(missing_ok=True)
    for name in FRAGMENT_FOLDERS:
        _fill(folder, project, root / name, {})
    while root != folder.exports:
        with suppress(OSError):  # It isn't empty, or another project's job has removed it.
            root.rmdir()
        root = root.parent


def _fill(folder: DataFolder, project: str, directory: Path, texts: dict[str, str]) -> None:
    """Leave these fragments in the directory and no others. An empty directory is removed.

    A new directory takes the place of the old one, which costs a third of replacing its files one by one.
    """
    contents, present = {name: text.encode() for name, text in texts.items()}, _fragments_in(directory)
    right = {name for name in present & contents.keys() if (directory / name).read_bytes() == contents[name]}
    if contents and right == present == contents.keys():
        return
    new, old = (folder.scratch(project) / uuid.uuid4().hex for _ in range(2))
    new.mkdir(parents=True)
    for name, content in contents.items():
        if not (name in right and _linked(directory / name, new / name)):
            (new / name).write_bytes(content)
    _swap(directory, new, old, present, is_empty=not contents)


def _swap(directory: Path, new: Path, old: Path, fragments: set[str], *, is_empty: bool) -> None:
    """Put `new` in the directory's place, by way of `old`. Files other than its `fragments` stay."""
    with suppress(FileNotFoundError):
        directory.replace(old)
    foreign = _names_in(old) - fragments
    for name in foreign:
        (old / name).replace(new / name)
    if foreign or not is_empty:
        new.replace(directory)
    else:
        new.rmdir()
    shutil.rmtree(old, ignore_errors=True)


def _fragments_in(directory: Path) -> set[str]:
    return {name for name in _names_in(directory) if name.endswith(".txt")}


def _names_in(directory: Path) -> set[str]:
    return set(os.listdir(directory)) if directory.is_dir() else set()  # noqa: PTH208  (ten times as fast)


def _linked(path: Path, link: Path) -> bool:
    """Not every shared file system has links."""
    with suppress(OSError):
        link.hardlink_to(path)
        return True
    return False
